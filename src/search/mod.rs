//! The searches: one file for each algorithm, and what they share.
//!
//! A search is a state machine that expands one node at a time, so it can stop at a budget and go on later. It keeps
//! its scratch space from one query to the next, and is generic over an observer, so a replay shows the code that
//! really runs.

mod algorithm;
mod frontier;
pub mod graph;
mod grid;
mod landmarks;
mod mesh;
mod open_list;
mod options;
mod prepared;
mod shortcuts;
mod smoothing;
mod stamped;
mod trace;

use std::sync::Arc;

pub use algorithm::{Algorithm, UnknownAlgorithm};
pub use options::{Caveat, Heuristic, Neighbours, SearchOptions};
pub(crate) use smoothing::smooth;
pub use trace::TraceEvent;
pub(crate) use trace::{Recorder, Unobserved};

use crate::mesh::EdgeId;
use crate::world::{Costs, Location, NavWorld, RawPath};
use prepared::Prepared;

/// How much work a search did. A node is a cell on the grid, a portal for A* and Theta* on the mesh, an interval or a
/// corner for Polyanya, and a corner for JPS on the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Nodes whose successors were generated.
    pub expanded: u32,
    /// Nodes put on the open list, each time that they were.
    pub generated: u32,
    /// The most nodes that were open at once.
    pub open_peak: u32,
    /// Nodes taken off the open list for good. The closed set only grows, so this is also its peak.
    pub closed: u32,
    /// Cells or polygons that jumps, sight lines and local searches looked at. A run of cells seen in one look is one.
    pub scanned: u64,
}

impl Counters {
    /// Passing over a cell takes a small part of the time of an expansion.
    const SCANS_PER_EXPANSION: u64 = 16;

    /// The work in expansions, as budgets count it.
    pub(crate) fn effort(&self) -> u64 {
        u64::from(self.expanded) + self.scanned / Self::SCANS_PER_EXPANSION
    }

    /// The counters of this search followed by another.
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

/// Everything that a search reads. Clones share the world and what has been prepared for it.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(crate) world: Arc<NavWorld>,
    pub(crate) options: SearchOptions,
    /// For the query at hand.
    pub(crate) costs: Costs,
    pub(crate) jam: Option<Arc<Jam>>,
    prepared: Arc<Prepared>,
}

/// Portals that a crowd has blocked, for `mesh-astar` to go round if that is worth it.
pub(crate) struct Jam {
    pub(crate) portals: Vec<EdgeId>,
    /// Of passing one, in metres.
    pub(crate) cost: f64,
}

impl Context {
    pub(crate) fn new(world: Arc<NavWorld>, options: SearchOptions) -> Self {
        let prepared = Arc::new(Prepared::new(&world));
        Self { world, options, costs: Costs::default(), jam: None, prepared }
    }

    /// The context for one of the world's other sizes.
    pub(crate) fn for_other_size(&self, other: usize) -> Self {
        Self {
            world: self.world.other_sizes[other].clone(),
            prepared: self.prepared.other_sizes[other].clone(),
            ..self.clone()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchState {
    Searching,
    Found,
    /// Everything within reach has been expanded.
    Exhausted,
}

pub(crate) trait Search: Send + Sync {
    /// The start and the goal are on the algorithm's own surface.
    fn begin(&mut self, context: &Context, ends: [Location; 2]);

    /// Expands one node.
    fn step(&mut self, context: &Context) -> SearchState;

    fn counters(&self) -> Counters;

    /// The result, once [`SearchState::Found`] has been returned.
    fn route(&mut self, context: &Context) -> RawPath;

    /// What the observer has seen.
    fn take_trace(&mut self) -> Vec<TraceEvent>;

    /// Steps until the search ends or its whole effort reaches `limit`.
    fn run(&mut self, context: &Context, limit: u64) -> SearchState {
        let mut state = SearchState::Searching;
        while state == SearchState::Searching && self.counters().effort() < limit {
            state = self.step(context);
        }
        state
    }
}
