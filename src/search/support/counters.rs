//! Measures the work that a search does.

use serde::{Deserialize, Serialize};

/// How much work a search did. A node is a cell on the grid, a portal for A* and Theta* on the mesh, an interval or a
/// corner for Polyanya, and a corner for JPS and labels on the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Nodes whose successors were generated.
    pub expanded: u32,
    /// Pushes onto the open list. A node counts again each time that a cheaper way to it is found.
    pub generated: u32,
    /// The most nodes that were open at once.
    pub open_peak: u32,
    /// Nodes that were closed. The closed set only grows, so this is also its peak size.
    pub closed: u32,
    /// Cells, polygons or hubs that jumps, sight lines, local searches and labels read. A row of cells read at once
    /// counts as one.
    pub scanned: u64,
}

/// A budget counts this many scanned cells as one expansion, because scanning a cell is much quicker.
const SCANS_PER_EXPANSION: u64 = 16;

impl Counters {
    /// The total work in expansions, which is the unit of budgets.
    pub(crate) fn effort(&self) -> u64 {
        u64::from(self.expanded) + self.scanned / SCANS_PER_EXPANSION
    }

    /// Counts a push onto the open list, after which this many nodes are open.
    #[inline]
    pub(crate) fn count_push(&mut self, open: u32) {
        self.generated += 1;
        self.open_peak = self.open_peak.max(open);
    }

    /// The combined counters of this search and one that ran after it.
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            expanded: self.expanded + next.expanded,
            generated: self.generated + next.generated,
            open_peak: self.open_peak.max(next.open_peak),
            closed: self.closed + next.closed,
            scanned: self.scanned + next.scanned,
        }
    }
}
