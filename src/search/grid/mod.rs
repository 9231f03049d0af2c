//! The searches on the grid, and what they share: the loop, links, and the route at the end.
//!
//! Costs are in cells. After the grid's own nodes there is one more node for each hop, so a route shows its links.

mod astar;
mod estimate;
mod hpa;
mod hybrid;
mod jps;
mod jps_plus;
mod scan;

mod theta;

pub(super) use astar::{AStar, wall_nearness};
pub(super) use hpa::{Clusters, Hierarchy};
pub(super) use hybrid::Hybrid;
pub(super) use jps::JumpPoints;
pub(super) use jps_plus::{JumpTables, Tables, place_landmarks};

pub(super) use theta::Theta;

use super::frontier::{Frontier, Record};
use super::trace::Observer;
use super::{Context, Counters, Neighbours, Search, SearchState, TraceEvent};
use crate::common::geometry::Cell;
use crate::grid::{GridSpot, Heading, Headings, NodeId};
use crate::world::{HopId, NavWorld, Route, Runs, Spot};
use estimate::{DIAGONAL, Estimate, euclidean};

#[inline]
fn move_cost(heading: Heading) -> f64 {
    [1.0, DIAGONAL][heading.index() % 2]
}

/// What a hop that has both its nodes costs.
fn hop_cost(world: &NavWorld, hop: HopId) -> f64 {
    let (grid, hop) = (&world.grid, &world.links.hops[hop]);
    let length = || hop.nodes.map_or(0.0, |[from, to]| euclidean(grid.nodes[to].cell - grid.nodes[from].cell));
    hop.link.cost.map_or_else(length, |metres| f64::from(metres) / grid.lattice.cell_size())
}

fn allowed_moves(context: &Context) -> Headings {
    match context.options.neighbours {
        Neighbours::Four => Headings::STRAIGHT,
        Neighbours::Eight => Headings::ALL,
    }
}

/// What makes one search on the grid differ from another.
pub(super) trait GridRule: Default + Send + Sync {
    fn begin(&mut self, context: &Context, ends: [NodeId; 2]) -> Estimate;

    /// Offers the successors of a node that has just been closed, apart from links.
    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record);

    /// A chance to correct a node's record as it is closed.
    fn settle(
        &mut self,
        _query: &mut GridQuery<impl Observer>,
        _context: &Context,
        _node: NodeId,
        record: Record,
    ) -> Record {
        record
    }

    /// Turns the nodes that the search went through into nodes of which each can see the next.
    fn refine(&mut self, _context: &Context, nodes: Vec<NodeId>) -> Vec<NodeId> {
        nodes
    }

    /// A chance to improve a run, which has its true ends by now.
    fn polish(&self, _context: &Context, _run: &mut Vec<GridSpot>) {}

    /// What a move between neighbours costs for climbing and for walls.
    fn surcharge(&self, _context: &Context, _from: NodeId, _to: NodeId) -> f64 {
        0.0
    }
}

pub(super) struct GridQuery<O> {
    frontier: Frontier,
    observer: O,
    start: GridSpot,
    goal: GridSpot,
    estimate: Estimate,
}

impl<O: Default> Default for GridQuery<O> {
    fn default() -> Self {
        let (observer, start, goal, estimate) = Default::default();
        Self { frontier: Frontier::for_cells(), observer, start, goal, estimate }
    }
}

impl<O: Observer> GridQuery<O> {
    /// The node that a closed node was reached from over the floor: not the start's, nor a hop's landing's.
    #[inline]
    fn parent_of(&self, context: &Context, node: NodeId, record: Record) -> Option<NodeId> {
        (record.parent != node.0 && (record.parent as usize) < context.world.grid.nodes.limit())
            .then_some(NodeId(record.parent))
    }

    #[inline]
    fn offer(&mut self, context: &Context, node: NodeId, parent: NodeId, g: f64) {
        self.offer_in(context, node, context.world.grid.nodes[node].cell, parent, g);
    }

    /// For a node whose cell is known.
    #[inline(always)]
    fn offer_in(&mut self, context: &Context, node: NodeId, cell: Cell, parent: NodeId, g: f64) {
        self.offer_as(context, [node.0, parent.0], [node, parent], cell, g);
    }

    /// `numbers` are the node's and its parent's in the frontier, and `places` are where those two are.
    #[inline(always)]
    fn offer_as(&mut self, context: &Context, numbers: [u32; 2], places: [NodeId; 2], cell: Cell, g: f64) {
        let estimate = || self.estimate.from(context, places[0], cell);
        if g.is_finite()
            && let Some(h) = self.frontier.offer(numbers[0], numbers[1], g, estimate)
        {
            self.observer.see(|| opened(context, numbers[0], places, g, h));
        }
    }
}

fn opened(context: &Context, node: u32, places: [NodeId; 2], g: f64, h: f64) -> TraceEvent {
    let [position, parent] = places.map(|place| context.world.node_position(place));
    let [g, h] = [g, h].map(|cells| (cells * context.world.grid.lattice.cell_size()) as f32);
    TraceEvent::Opened { node, position, parent, g, h, interval: None }
}

#[derive(Default)]
pub(super) struct GridSearch<Rule, O> {
    query: GridQuery<O>,
    rule: Rule,
}

impl<Rule: GridRule, O: Observer> Search for GridSearch<Rule, O> {
    fn begin(&mut self, context: &Context, ends: [Spot; 2]) {
        let query = &mut self.query;
        query.frontier.reset(context.world.grid.nodes.limit() + context.world.links.hops.len());
        let [Spot::Grid(start), Spot::Grid(goal)] = ends else { return };
        (query.start, query.goal, query.estimate) = (start, goal, self.rule.begin(context, [start.node, goal.node]));
        query.offer(context, start.node, start.node, 0.0);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let (query, grid, links) = (&mut self.query, &context.world.grid, &context.world.links);
        let Some((number, record)) = query.frontier.close_best() else { return SearchState::Exhausted };
        query.observer.see(|| TraceEvent::Closed { node: number });
        let first_hop = grid.nodes.limit() as u32;
        if let Some(hop) = number.checked_sub(first_hop) {
            if let Some([takeoff, landing]) = links.hops[HopId(hop)].nodes {
                query.offer_as(context, [landing.0, number], [landing, takeoff], grid.nodes[landing].cell, record.g);
            }
            return SearchState::Searching;
        }
        let node = NodeId(number);
        let record = self.rule.settle(query, context, node, record);
        if node == query.goal.node {
            return SearchState::Found;
        }
        query.frontier.counters.expanded += 1;
        self.rule.expand(query, context, node, record);
        for (hop, landing) in links.leaving_node(node) {
            if context.costs.takes(&links.hops[hop]) && context.costs.of_node(grid, landing).is_finite() {
                let g = record.g + hop_cost(&context.world, hop);
                query.offer_as(context, [first_hop + hop.0, number], [landing, node], grid.nodes[landing].cell, g);
            }
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.frontier.counters
    }

    fn route(&mut self, context: &Context) -> Route {
        let (grid, GridQuery { start, goal, .. }) = (&context.world.grid, &self.query);
        let first_hop = grid.nodes.limit() as u32;
        let trail = self.query.frontier.trail(goal.node.0);
        let hops = trail.iter().filter_map(|number| number.checked_sub(first_hop).map(HopId)).collect();
        let mut surcharge = 0.0;
        let runs = trail.split(|&number| number >= first_hop).map(|numbers| {
            let nodes = self.rule.refine(context, numbers.iter().copied().map(NodeId).collect());
            surcharge += nodes.windows(2).map(|pair| self.rule.surcharge(context, pair[0], pair[1])).sum::<f64>();
            let mut run = Vec::with_capacity(nodes.len() + 2);
            run.extend(nodes.into_iter().map(|node| grid.centre(node)));
            run
        });
        let mut runs: Vec<Vec<GridSpot>> = if start.node == goal.node { vec![Vec::new()] } else { runs.collect() };
        runs[0].insert(0, *start);
        if let Some(run) = runs.last_mut() {
            run.push(*goal);
        }
        runs.iter_mut().for_each(|run| self.rule.polish(context, run));
        Route { runs: Runs::Grid(runs), hops, surcharge: surcharge * grid.lattice.cell_size() }
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}
