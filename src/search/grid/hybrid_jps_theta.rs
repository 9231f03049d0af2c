//! The `hybrid` algorithm: JPS finds a path, and Theta* refines it. It is not related to Hybrid A* for vehicles.
//!
//! Theta* is slow because it tests a sight line for every node that it closes, all over the map. Here JPS chooses which
//! way to go around each obstacle, and Theta* then searches only a narrow corridor along that path.
//!
//! The path runs at any angle. It is a little longer than Theta*'s where the best path in eight directions and the best
//! path at any angle pass an obstacle on different sides.

use super::best_first::GridSearch;
use super::jps::Jps;
use super::theta::LazyTheta;
use crate::grid::NodeId;
use crate::search::support::Counters;
use crate::search::{Context, Observer, Search, SearchState, TraceEvent};
use crate::world::{Location, Route};

/// How far the corridor reaches on each side of the JPS path, in cells. Sight lines may leave the corridor, so it need
/// only hold the corners at which the final path turns.
const CORRIDOR_CELLS: usize = 2;

#[derive(Default)]
pub(crate) struct JpsThenTheta<O> {
    jps: GridSearch<Jps, O>,
    theta: GridSearch<LazyTheta, O>,
    is_refining: bool,
    /// The path that JPS found.
    route: Route,
    /// The corridor's nodes, in order of their distance from the JPS path.
    corridor_nodes: Vec<NodeId>,
}

impl<O: Observer> JpsThenTheta<O> {
    fn begin_refining(&mut self, context: &Context) {
        let (grid, nodes) = (&context.world.grid, &mut self.corridor_nodes);
        let corridor = self.theta.algorithm.corridor.get_or_insert_default();
        corridor.reset(grid.nodes.limit());
        nodes.clear();
        let mut add = |nodes: &mut Vec<NodeId>, node: NodeId| nodes.extend(corridor.insert(node.0).then_some(node));
        self.route.clear();
        self.jps.build_route(context, &mut self.route);
        for leg in self.route.legs() {
            let [Location::Grid(from), Location::Grid(to)] = leg else { continue };
            grid.walk_line(from, to, |node| add(nodes, node));
        }
        self.route.points.iter().filter_map(|point| point.at.on_grid()).for_each(|at| add(nodes, at.node));
        // Each pass widens the corridor by the neighbours of the nodes that the previous pass added.
        let mut newest = 0..0;
        for _ in 0..CORRIDOR_CELLS {
            newest = newest.end..nodes.len();
            for index in newest.clone() {
                let node = nodes[index];
                grid.moves(node).for_each(|heading| add(nodes, grid.step(node, heading)));
            }
        }
        self.jps.query.observer.record(|| TraceEvent::NextPhase);
        self.theta.begin(context, self.jps.query.start.into(), &[self.jps.query.goal.into()]);
    }
}

impl<O: Observer> Search for JpsThenTheta<O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        self.is_refining = false;
        self.jps.begin(context, start, goals);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        if self.is_refining {
            return self.theta.step(context);
        }
        match self.jps.step(context) {
            SearchState::Found => {
                self.begin_refining(context);
                self.is_refining = true;
                SearchState::Searching
            }
            state => state,
        }
    }

    fn counters(&self) -> Counters {
        if self.is_refining { self.jps.counters().then(self.theta.counters()) } else { self.jps.counters() }
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        self.theta.build_route(context, route);
        route.goal = self.route.goal;
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        [self.jps.take_trace(), self.theta.take_trace()].concat()
    }
}
