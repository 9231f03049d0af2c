//! JPS for the route, and Theta* to refine it.
//!
//! Theta* is slow because it tests a sight line for every node that it closes, all over the map. So let JPS choose
//! which way to go round each obstacle, and let Theta* turn only in a narrow corridor along that route.
//!
//! The path is at any angle. It is a little longer than Theta*'s where the best route in eight directions passes an
//! obstacle on the other side from the best one at any angle.

use super::{GridSearch, JumpPoints, Theta};
use crate::grid::NodeId;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Search, SearchState, TraceEvent};
use crate::world::{Location, PathSections, RawPath};

/// How far the corridor reaches on each side of the route, in cells.
const CORRIDOR_CELLS: usize = 2;

#[derive(Default)]
pub(in crate::search) struct Hybrid<O> {
    routing: GridSearch<JumpPoints, O>,
    refining: GridSearch<Theta, O>,
    has_route: bool,
    /// The corridor's nodes, ring by ring.
    members: Vec<NodeId>,
}

impl<O: Observer> Hybrid<O> {
    fn begin_refining(&mut self, context: &Context) {
        let grid = &context.world.grid;
        let corridor = self.refining.rule.corridor.get_or_insert_default();
        corridor.reset(grid.nodes.limit());
        let mut join = |members: &mut Vec<NodeId>, node: NodeId| {
            if corridor.get(node.0).is_none() {
                corridor.set(node.0, ());
                members.push(node);
            }
        };
        self.members.clear();
        let PathSections::Grid(sections) = self.routing.route(context).sections else { return };
        for section in sections {
            join(&mut self.members, section[0].node);
            for pair in section.windows(2) {
                grid.walk_line(pair[0], pair[1], |node| join(&mut self.members, node));
            }
        }
        let mut ring = 0..0;
        for _ in 0..CORRIDOR_CELLS {
            ring = ring.end..self.members.len();
            for index in ring.clone() {
                let node = self.members[index];
                grid.moves(node).for_each(|heading| join(&mut self.members, grid.step(node, heading)));
            }
        }
        self.routing.query.observer.see(|| TraceEvent::NextPhase);
        self.refining.begin(context, [self.routing.query.start, self.routing.query.goal].map(Location::Grid));
    }
}

impl<O: Observer> Search for Hybrid<O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        self.has_route = false;
        self.routing.begin(context, ends);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        if self.has_route {
            return self.refining.step(context);
        }
        match self.routing.step(context) {
            SearchState::Found => {
                self.begin_refining(context);
                self.has_route = true;
                SearchState::Searching
            }
            state => state,
        }
    }

    fn counters(&self) -> Counters {
        self.routing.counters().then(if self.has_route { self.refining.counters() } else { Counters::default() })
    }

    fn route(&mut self, context: &Context) -> RawPath {
        self.refining.route(context)
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        [self.routing.take_trace(), self.refining.take_trace()].concat()
    }
}
