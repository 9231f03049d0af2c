//! The interface that every algorithm implements. It works like Detour's sliced queries.

use super::context::Context;
use super::support::counters::Counters;
use super::trace::TraceEvent;
use crate::world::{Location, RawPath};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchState {
    Searching,
    Found,
    /// Every reachable node has been expanded, and none is the goal.
    Exhausted,
}

pub(crate) trait Search: Send + Sync {
    /// Starts a query. The start and the goal must be on the algorithm's own surface, the grid or the mesh.
    fn begin(&mut self, context: &Context, ends: [Location; 2]);

    /// Expands one node.
    fn step(&mut self, context: &Context) -> SearchState;

    fn counters(&self) -> Counters;

    /// The result. Call this only after [`SearchState::Found`].
    fn path(&mut self, context: &Context) -> RawPath;

    /// Takes the events that the observer has recorded.
    fn take_trace(&mut self) -> Vec<TraceEvent>;

    /// Steps until the search ends, or its total effort since `begin` reaches `limit`.
    fn run(&mut self, context: &Context, limit: u64) -> SearchState {
        let mut state = SearchState::Searching;
        while state == SearchState::Searching && self.counters().effort() < limit {
            state = self.step(context);
        }
        state
    }
}
