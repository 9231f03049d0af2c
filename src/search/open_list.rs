//! The queue of nodes that wait to be expanded.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Gives out the node with the least f, and of those the least h.
///
/// Further ties go by the order of the pushes and never by the nodes' numbers, which depend on a world's edits.
///
/// Most of its work is to keep the heap small. The best entry, which is often the newest, is held beside it. And where
/// f rises in small steps, entries wait unsorted in buckets until their turn is near.
#[derive(Default)]
pub(super) struct OpenList {
    best: Option<Entry>,
    heap: BinaryHeap<Entry>,
    /// What is left of the last bucket whose turn has come, with the best last.
    due: Vec<Entry>,
    /// A ring, or empty if there are to be no buckets.
    buckets: Vec<Vec<Entry>>,
    buckets_per_unit: f64,
    /// That bucket's number.
    reached: u64,
    /// A bit for each bucket that is not empty, counted from that one.
    occupied: u64,
}

const BUCKETS: u64 = 64;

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
    /// For moves between cells, which raise f by less than three.
    pub(super) fn for_cells() -> Self {
        Self { buckets: vec![Vec::new(); BUCKETS as usize], buckets_per_unit: BUCKETS as f64 / 3.0, ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        self.heap.clear();
        self.due.clear();
        if self.occupied != 0 {
            self.buckets.iter_mut().for_each(Vec::clear);
        }
        (self.best, self.reached, self.occupied) = (None, 0, 0);
    }

    #[inline]
    fn bucket(&self, entry: Entry) -> u64 {
        // Adding this leaves the whole part in the low bits, which is quicker than a cast that must mind its range.
        const WHOLE: f64 = (1u64 << 52) as f64;
        (f64::from_bits((entry.0 >> 64) as u64) * self.buckets_per_unit + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: u32, f: f64, h: f64) {
        let key = u128::from(f.abs().to_bits()) << 64 | u128::from((h as f32).abs().to_bits()) << 32;
        let entry = Entry(key | u128::from(node));
        let bucket = self.bucket(entry);
        match bucket.saturating_sub(self.reached) {
            0 if self
                .best
                .as_ref()
                .or_else(|| self.heap.peek().max(self.due.last()))
                .is_none_or(|best| entry >= *best) =>
            {
                if let Some(second) = self.best.replace(entry) {
                    self.heap.push(second);
                }
            }
            ahead @ 1..BUCKETS => {
                self.buckets[(bucket % BUCKETS) as usize].push(entry);
                self.occupied |= 1 << ahead;
            }
            _ => self.heap.push(entry),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        self.pop_wanted(|_| true)
    }

    /// It may drop nodes that are not wanted any more, to save sorting them. It may also give them out.
    #[inline]
    pub(super) fn pop_wanted(&mut self, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        if let Some(best) = self.best.take() {
            return Some(best.0 as u32);
        }
        while self.due.is_empty() && !self.buckets.is_empty() && self.reach_next_bucket(&is_wanted) {}
        let best = if self.due.last() > self.heap.peek() { self.due.pop() } else { self.heap.pop() };
        best.map(|entry| entry.0 as u32)
    }

    /// Says whether there was one. Once there is not, or it has left something due, no bucket holds the best entry.
    #[inline]
    fn reach_next_bucket(&mut self, is_wanted: impl Fn(u32) -> bool) -> bool {
        let in_heap = self.heap.peek().map(|&top| self.bucket(top).saturating_sub(self.reached));
        let waiting = (self.occupied != 0).then(|| u64::from(self.occupied.trailing_zeros()));
        let Some(ahead @ 1..) = in_heap.into_iter().chain(waiting).min() else { return false };
        self.reached += ahead;
        if waiting == Some(ahead) {
            std::mem::swap(&mut self.due, &mut self.buckets[(self.reached % BUCKETS) as usize]);
            let mut kept = 0;
            for place in 0..self.due.len() {
                self.due[kept] = self.due[place];
                kept += usize::from(is_wanted(self.due[place].0 as u32));
            }
            self.due.truncate(kept);
            self.due.sort_unstable();
        }
        self.occupied = self.occupied.unbounded_shr(ahead.min(BUCKETS) as u32) & !1;
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn it_always_gives_out_the_least_however_far_f_rises_or_falls() {
        for (mut open, spread) in
            [(OpenList::default(), 3.0), (OpenList::for_cells(), 2.0), (OpenList::for_cells(), 9.0)]
        {
            let (mut random, mut waiting, mut last) = (StdRng::seed_from_u64(1), Vec::new(), 100.0);
            for node in 0..5_000 {
                waiting.push((last + spread * random.random_range(-0.2..1.0), node));
                open.push(node, waiting[waiting.len() - 1].0, 0.0);
                while random.random_bool(0.48) {
                    waiting.sort_by(|a: &(f64, u32), b| b.0.total_cmp(&a.0));
                    let least = waiting.pop();
                    assert_eq!(open.pop(), least.map(|entry| entry.1));
                    last = least.map_or(last, |entry| entry.0);
                }
            }
        }
    }
}
