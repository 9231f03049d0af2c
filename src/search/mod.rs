//! The searches: one file for each algorithm, and what they share.
//!
//! A search is a state machine that expands one node at a time, so it can stop at a budget and go on later. It keeps
//! its scratch space from one query to the next.

mod algorithm;
mod astar;
mod frontier;
mod funnel;
mod grid_query;
mod jps;
mod mesh_astar;
mod mesh_query;
mod open_list;
mod polyanya;
mod stamped;
mod theta;

pub use algorithm::{Algorithm, UnknownAlgorithm};

use crate::grid::GridSpot;
use crate::world::{NavWorld, Route};

/// How much work a search did. A node is a cell on the grid, a portal for `mesh-astar`, and an interval or a corner
/// for Polyanya.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Nodes whose successors were generated.
    pub expanded: u32,
    /// Nodes put on the open list, each time that they were.
    pub generated: u32,
    /// The most nodes that were open at once.
    pub open_peak: u32,
    /// Nodes taken off the open list for good.
    pub closed: u32,
    /// Cells that jumps and sight lines passed over.
    pub scanned: u64,
}

impl Counters {
    /// Passing over a cell takes a small part of the time of an expansion.
    const SCANS_PER_EXPANSION: u64 = 16;

    /// The work in expansions, as budgets count it.
    pub(crate) fn effort(&self) -> u64 {
        u64::from(self.expanded) + self.scanned / Self::SCANS_PER_EXPANSION
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Searching,
    Found,
    /// Everything within reach has been expanded.
    Exhausted,
}

pub(crate) trait Search: Send + Sync {
    fn begin(&mut self, world: &NavWorld, start: GridSpot, goal: GridSpot);

    /// Expands one node.
    fn step(&mut self, world: &NavWorld) -> Progress;

    fn counters(&self) -> Counters;

    /// The result, once [`Progress::Found`] has been returned.
    fn route(&self, world: &NavWorld) -> Route;

    /// Steps until the search ends or its whole effort reaches `limit`.
    fn run(&mut self, world: &NavWorld, limit: u64) -> Progress {
        let mut progress = Progress::Searching;
        while progress == Progress::Searching && self.counters().effort() < limit {
            progress = self.step(world);
        }
        progress
    }
}
