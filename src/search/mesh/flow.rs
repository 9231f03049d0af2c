//! A flow field: one search backwards from a goal, which leaves every polygon with its ways there.
//!
//! It is the search of `steiner.rs` with no heuristic and no end. A path is then read off in a time that depends only on
//! its own length. Like `mesh-astar`'s, it is the shortest in its corridor, and nearly always the shortest of all.

use glam::DVec2;

use super::corridor::Corridor;
use super::steiner::{Entry, SteinerSearch};
use crate::mesh::MeshLocation;
use crate::search::{Context, Search, SearchState, Unobserved};
use crate::world::Route;

pub(crate) struct FlowSearch {
    search: SteinerSearch<Unobserved>,
    pub(crate) goal: MeshLocation,
    /// The indices of the search's entries, sorted by polygon. It is empty until the search has ended.
    by_polygon: Vec<u32>,
}

impl FlowSearch {
    pub(crate) fn begin(context: &Context, goal: MeshLocation) -> Self {
        let mut search = SteinerSearch::default();
        (search.limit, search.is_backward) = (f64::INFINITY, true);
        search.begin(context, goal.into(), &[]);
        Self { search, goal, by_polygon: Vec::new() }
    }

    /// Searches until it has ended or the budget is used up. Returns whether it has ended.
    pub(crate) fn advance(&mut self, context: &Context, budget: &mut u64) -> bool {
        let before = self.search.counters().effort();
        let has_ended = !self.by_polygon.is_empty()
            || self.search.run(context, before.saturating_add(*budget)) != SearchState::Searching;
        *budget = budget.saturating_sub(self.search.counters().effort() - before);
        if has_ended && self.by_polygon.is_empty() {
            let entries = &self.search.entries;
            self.by_polygon.extend(0..entries.len() as u32);
            self.by_polygon.sort_by_key(|&index| entries[index as usize].polygon.0);
        }
        has_ended
    }

    /// The expansions made so far, or `u64::MAX` once the search has ended.
    pub(crate) fn effort(&self) -> u64 {
        if self.by_polygon.is_empty() { self.search.counters().effort() } else { u64::MAX }
    }

    fn best_entry(&self, from: MeshLocation) -> Option<&Entry> {
        let entry = |index: &u32| &self.search.entries[*index as usize];
        let first = self.by_polygon.partition_point(|index| entry(index).polygon.0 < from.polygon.0);
        let entries = self.by_polygon[first..].iter().map(entry).take_while(|entry| entry.polygon == from.polygon);
        let costs = entries.map(|entry| (entry.cost_to(from.point.as_dvec2()), entry));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entry)| entry)
    }

    /// The unit direction to walk in, and the cost to the goal in lattice units, if the goal can be reached.
    pub(crate) fn flow_at(&self, from: MeshLocation) -> Option<(DVec2, f64)> {
        let (entry, point) = (self.best_entry(from)?, from.point.as_dvec2());
        Some(((entry.last_turn(point) - point).normalize_or_zero(), entry.cost_to(point)))
    }

    /// Fills an empty route. Returns `None` if the goal cannot be reached.
    pub(crate) fn build_route(&self, context: &Context, from: MeshLocation, route: &mut Route) -> Option<()> {
        let steps: Vec<_> = self.search.steps_from(context, self.best_entry(from)?).collect();
        Corridor::default().build_route(context, route, [from, self.goal], steps.into_iter().rev());
        Some(())
    }
}
