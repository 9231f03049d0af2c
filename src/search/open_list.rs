//! The queue of nodes that wait to be expanded.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives out the node with the least f. Ties go to the least h and then to the least number, on every run.
#[derive(Default)]
pub(super) struct OpenList(BinaryHeap<Reverse<u128>>);

impl OpenList {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, node: u32, f: f64, h: f64) {
        // Floats that are not negative sort like their bits, so one integer comparison does it all.
        let key = u128::from(f.abs().to_bits()) << 64 | u128::from((h as f32).abs().to_bits()) << 32 | u128::from(node);
        self.0.push(Reverse(key));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        self.0.pop().map(|Reverse(key)| key as u32)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}
