//! The book-keeping of a best-first search over numbered nodes: costs, parents, and the open and closed sets.

use super::Counters;
use super::open_list::OpenList;
use super::stamped::make_room;

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) g: f64,
    /// A start is its own parent.
    pub(super) parent: u32,
    pub(super) closed: bool,
}

/// A record in 16 bytes, which matters because a search on the grid mostly waits for memory.
#[derive(Clone, Copy, Default)]
struct Entry {
    g: f64,
    parent: u32,
    /// The search's own stamp if the node is open, one more if it is closed, and less if it has not been reached.
    stamp: u32,
}

#[derive(Default)]
pub(super) struct Frontier {
    entries: Vec<Entry>,
    stamp: u32,
    pub(super) counters: Counters,
    open: OpenList,
    open_count: u32,
}

impl Frontier {
    /// For a search whose costs are in cells.
    pub(super) fn for_cells() -> Self {
        Self { open: OpenList::for_cells(), ..Self::default() }
    }

    pub(super) fn reset(&mut self, node_count: usize) {
        make_room(&mut self.entries, &mut self.stamp, node_count);
        self.stamp += 2;
        self.open.clear();
        (self.counters, self.open_count) = (Counters::default(), 0);
    }

    #[inline]
    pub(super) fn get(&self, node: u32) -> Option<Record> {
        let Entry { g, parent, stamp } = self.entries[node as usize];
        (stamp >= self.stamp).then_some(Record { g, parent, closed: stamp > self.stamp })
    }

    #[inline]
    pub(super) fn is_closed(&self, node: u32) -> bool {
        self.entries[node as usize].stamp > self.stamp
    }

    /// The node must have been reached.
    #[inline]
    pub(super) fn g(&self, node: u32) -> f64 {
        self.entries[node as usize].g
    }

    /// Gives a closed node another parent.
    pub(super) fn correct(&mut self, node: u32, parent: u32, g: f64) {
        self.entries[node as usize] = Entry { g, parent, stamp: self.stamp + 1 };
    }

    /// Whether [`offer`](Self::offer) would open a node. It has no branches, which would be hard to predict.
    #[inline]
    pub(super) fn would_open(&self, node: u32, g: f64) -> bool {
        let known = &self.entries[node as usize];
        (known.stamp < self.stamp) | ((known.stamp == self.stamp) & (g < known.g))
    }

    /// Opens a node with cost `g`, unless it is closed or already as cheap. If it does, it returns the node's h.
    #[inline(always)]
    pub(super) fn offer(&mut self, node: u32, parent: u32, g: f64, heuristic: impl FnOnce() -> f64) -> Option<f64> {
        if !self.would_open(node, g) {
            return None;
        }
        let known = std::mem::replace(&mut self.entries[node as usize], Entry { g, parent, stamp: self.stamp });
        self.open_count += u32::from(known.stamp < self.stamp);
        self.counters.open_peak = self.counters.open_peak.max(self.open_count);
        let h = heuristic();
        // A dearer entry for the node may stay in the list. It is skipped when it comes up.
        self.open.push(node, g + h, h);
        self.counters.generated += 1;
        Some(h)
    }

    /// Closes the most promising open node.
    #[inline]
    pub(super) fn close_best(&mut self) -> Option<(u32, Record)> {
        loop {
            let node = self.open.pop_wanted(|node| self.entries[node as usize].stamp == self.stamp)?;
            let entry = &mut self.entries[node as usize];
            if entry.stamp == self.stamp {
                entry.stamp += 1;
                self.open_count -= 1;
                self.counters.closed += 1;
                return Some((node, Record { g: entry.g, parent: entry.parent, closed: true }));
            }
        }
    }

    /// The nodes from a start to `last`.
    pub(super) fn trail(&self, last: u32) -> Vec<u32> {
        let parent = |&node: &u32| Some(self.entries[node as usize].parent).filter(|&parent| parent != node);
        let mut trail = Vec::with_capacity(64);
        trail.extend(std::iter::successors(Some(last), parent));
        trail.reverse();
        trail
    }
}
