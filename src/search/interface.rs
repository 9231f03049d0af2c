//! The interface that every algorithm implements. It works like Detour's sliced queries.
//!
//! A search expands one node at a time, so it can stop at a budget. It is generic over an observer, so a replay shows the
//! code that really runs, and an ordinary query pays nothing for that.

use super::context::Context;
use super::support::Counters;
use super::trace::TraceEvent;
use crate::world::{Location, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchState {
    Searching,
    Found,
    /// Every reachable node has been expanded, and none is the goal.
    Exhausted,
}

pub(crate) trait Search: Send + Sync {
    /// Starts a query for the nearest of some goals. All the locations must be on the algorithm's own surface, and only
    /// some algorithms take more than one goal.
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]);

    /// Expands one node.
    fn step(&mut self, context: &Context) -> SearchState;

    fn counters(&self) -> Counters;

    /// Writes the result into an empty route. Call this only after [`SearchState::Found`].
    fn build_route(&mut self, context: &Context, route: &mut Route);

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
