//! The book-keeping of a best-first search over numbered nodes: costs, parents, and the open and closed sets.

use super::Counters;
use super::open_list::OpenList;
use super::stamped::Stamped;

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) g: f64,
    /// A start is its own parent.
    pub(super) parent: u32,
    pub(super) closed: bool,
}

#[derive(Default)]
pub(super) struct Frontier {
    pub(super) records: Stamped<Record>,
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
        self.records.reset(node_count);
        self.open.clear();
        (self.counters, self.open_count) = (Counters::default(), 0);
    }

    /// Whether [`offer`](Self::offer) would open a node. It has no branches, which would be hard to predict.
    #[inline]
    pub(super) fn would_open(&self, node: u32, g: f64) -> bool {
        let known = &self.records[node];
        self.records.get(node).is_none() | (!known.closed & (g < known.g))
    }

    /// Opens a node with cost `g`, unless it is closed or already as cheap. If it does, it returns the node's h.
    #[inline]
    pub(super) fn offer(&mut self, node: u32, parent: u32, g: f64, heuristic: impl FnOnce() -> f64) -> Option<f64> {
        match self.records.get(node) {
            Some(known) if known.closed || known.g <= g => return None,
            Some(_) => {}
            None => {
                self.open_count += 1;
                self.counters.open_peak = self.counters.open_peak.max(self.open_count);
            }
        }
        self.records.set(node, Record { g, parent, closed: false });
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
            let node = self.open.pop()?;
            let record = self.records[node];
            if !record.closed {
                self.records.set(node, Record { closed: true, ..record });
                self.open_count -= 1;
                self.counters.closed += 1;
                return Some((node, record));
            }
        }
    }

    /// The nodes from a start to `last`.
    pub(super) fn trail(&self, last: u32) -> Vec<u32> {
        let parent = |&node: &u32| Some(self.records[node].parent).filter(|&parent| parent != node);
        let mut trail: Vec<u32> = std::iter::successors(Some(last), parent).collect();
        trail.reverse();
        trail
    }
}
