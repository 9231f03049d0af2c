//! The queue of nodes that wait to be expanded.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Gives out the node with the least f, and of those the least h.
///
/// Further ties go by the order of the pushes and never by the nodes' numbers, which depend on a world's edits.
#[derive(Default)]
pub(super) struct OpenList(BinaryHeap<Entry>);

/// f, h and the node. Floats that are not negative sort like their bits, so one integer comparison does it all.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry(u128);

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0 | u128::from(u32::MAX)).cmp(&(self.0 | u128::from(u32::MAX)))
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl OpenList {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, node: u32, f: f64, h: f64) {
        let key = u128::from(f.abs().to_bits()) << 64 | u128::from((h as f32).abs().to_bits()) << 32;
        self.0.push(Entry(key | u128::from(node)));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        self.0.pop().map(|entry| entry.0 as u32)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}
