//! The state of a best-first search over numbered nodes: each node's cost and parent, and the open and closed sets.

use super::counters::Counters;
use super::open_list::OpenList;
use super::scratch_map::make_room;

/// The best known way to a node.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) g: f64,
    /// A start node is its own parent.
    pub(crate) parent: u32,
}

/// A record and its state in 16 bytes. The size matters, because a search on the grid mostly waits for memory.
#[derive(Clone, Copy, Default)]
struct Entry {
    g: f64,
    parent: u32,
    /// The pool's generation plus the node's state, or less than the generation if the node has not been reached.
    generation: u32,
}

/// The state of a node that a jump has passed over. It has a cost, but is not on the open list.
const PASSED: u32 = 0;
const OPEN: u32 = 1;
const CLOSED: u32 = 2;

#[derive(Default)]
pub(crate) struct NodePool {
    entries: Vec<Entry>,
    generation: u32,
    pub(crate) counters: Counters,
    open: OpenList,
    open_count: u32,
}

impl NodePool {
    /// A pool for a search whose costs are in cells.
    pub(crate) fn for_grid() -> Self {
        Self { open: OpenList::for_grid(), ..Self::default() }
    }

    pub(crate) fn reset(&mut self, node_count: usize) {
        make_room(&mut self.entries, &mut self.generation, node_count);
        self.generation += CLOSED + 1;
        self.open.clear();
        self.counters = Counters::default();
        self.open_count = 0;
    }

    #[inline]
    pub(crate) fn is_closed(&self, node: u32) -> bool {
        self.entries[node as usize].generation == self.generation + CLOSED
    }

    /// The cost of a node, which must have been reached.
    #[inline]
    pub(crate) fn g(&self, node: u32) -> f64 {
        self.entries[node as usize].g
    }

    /// Gives a closed node another parent and cost.
    pub(crate) fn reparent(&mut self, node: u32, Record { g, parent }: Record) {
        self.entries[node as usize] = Entry { g, parent, generation: self.generation + CLOSED };
    }

    /// Whether [`relax`](Self::relax) would accept `g`. This avoids branches, which would be hard to predict.
    #[inline]
    pub(crate) fn would_improve(&self, node: u32, g: f64) -> bool {
        let known = &self.entries[node as usize];
        (known.generation < self.generation) | ((known.generation < self.generation + CLOSED) & (g < known.g))
    }

    /// Opens a node with cost `g`, unless it is closed or already as cheap. Returns the node's h if it was opened.
    #[inline(always)]
    pub(crate) fn relax(&mut self, node: u32, parent: u32, g: f64, heuristic: impl FnOnce() -> f64) -> Option<f64> {
        if !self.would_improve(node, g) {
            return None;
        }
        let entry = &mut self.entries[node as usize];
        self.open_count += u32::from(entry.generation != self.generation + OPEN);
        *entry = Entry { g, parent, generation: self.generation + OPEN };
        self.counters.count_push(self.open_count);
        let h = heuristic();
        // A costlier entry for the same node may stay in the list. `close_best` skips it.
        self.open.push(node, g + h, h);
        Some(h)
    }

    /// Gives a node a better cost without opening it. The caller must go on to its successors.
    #[inline]
    pub(crate) fn pass_over(&mut self, node: u32, parent: u32, g: f64) {
        let entry = &mut self.entries[node as usize];
        self.open_count -= u32::from(entry.generation == self.generation + OPEN);
        *entry = Entry { g, parent, generation: self.generation + PASSED };
    }

    /// Closes the open node with the least f, and returns it.
    #[inline]
    pub(crate) fn close_best(&mut self) -> Option<(u32, Record)> {
        loop {
            let node =
                self.open.pop_pruning(|node| self.entries[node as usize].generation == self.generation + OPEN)?;
            let entry = &mut self.entries[node as usize];
            if entry.generation == self.generation + OPEN {
                entry.generation = self.generation + CLOSED;
                self.open_count -= 1;
                self.counters.closed += 1;
                return Some((node, Record { g: entry.g, parent: entry.parent }));
            }
        }
    }

    /// Dijkstra's algorithm: closes every node that `source` leads to. An edge is its far end and its cost.
    pub(crate) fn flood<E>(&mut self, count: usize, source: u32, mut edges: impl FnMut(u32) -> E)
    where
        E: Iterator<Item = (u32, f64)>,
    {
        self.reset(count);
        self.relax(source, source, 0.0, || 0.0);
        while let Some((node, record)) = self.close_best() {
            edges(node).for_each(|(next, cost)| _ = self.relax(next, node, record.g + cost, || 0.0));
        }
    }

    /// The nodes from `last` back to the start.
    pub(crate) fn path_back_from(&self, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(last), |&node| {
            Some(self.entries[node as usize].parent).filter(|&parent| parent != node)
        })
    }
}
