//! The searches on the grid, and what they share: the loop, links, and the route at the end.
//!
//! Costs are in cells. After the grid's own nodes there is one more node for each connection, so a route shows its links.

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
use crate::grid::{GridLocation, Heading, Headings, NodeId};
use crate::world::{ConnectionId, Location, NavWorld, PathSections, RawPath};
use estimate::{DIAGONAL, Estimate, euclidean};

#[inline]
fn move_cost(heading: Heading) -> f64 {
    [1.0, DIAGONAL][heading.index() % 2]
}

/// What a connection that has both its nodes costs.
fn connection_cost(world: &NavWorld, connection: ConnectionId) -> f64 {
    let (grid, connection) = (&world.grid, &world.links.connections[connection]);
    let length = || connection.nodes.map_or(0.0, |[from, to]| euclidean(grid.nodes[to].cell - grid.nodes[from].cell));
    connection.link.cost.map_or_else(length, |metres| f64::from(metres) / grid.lattice.cell_size())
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
    fn polish(&self, _context: &Context, _run: &mut Vec<GridLocation>) {}

    /// What a move between neighbours costs for climbing and for walls.
    fn surcharge(&self, _context: &Context, _from: NodeId, _to: NodeId) -> f64 {
        0.0
    }
}

pub(super) struct GridQuery<O> {
    frontier: Frontier,
    observer: O,
    start: GridLocation,
    goal: GridLocation,
    estimate: Estimate,
}

impl<O: Default> Default for GridQuery<O> {
    fn default() -> Self {
        let (observer, start, goal, estimate) = Default::default();
        Self { frontier: Frontier::for_cells(), observer, start, goal, estimate }
    }
}

impl<O: Observer> GridQuery<O> {
    /// The node that a closed node was reached from over the floor: not the start's, nor a connection's landing's.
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
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let query = &mut self.query;
        query.frontier.reset(context.world.grid.nodes.limit() + context.world.links.connections.len());
        let [Location::Grid(start), Location::Grid(goal)] = ends else { return };
        (query.start, query.goal, query.estimate) = (start, goal, self.rule.begin(context, [start.node, goal.node]));
        query.offer(context, start.node, start.node, 0.0);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let (query, grid, links) = (&mut self.query, &context.world.grid, &context.world.links);
        let Some((number, record)) = query.frontier.close_best() else { return SearchState::Exhausted };
        query.observer.see(|| TraceEvent::Closed { node: number });
        let first_connection = grid.nodes.limit() as u32;
        if let Some(connection) = number.checked_sub(first_connection) {
            if let Some([takeoff, landing]) = links.connections[ConnectionId(connection)].nodes {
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
        for (connection, landing) in links.leaving_node(node) {
            if context.costs.allows(&links.connections[connection]) && context.costs.of_node(grid, landing).is_finite()
            {
                let g = record.g + connection_cost(&context.world, connection);
                query.offer_as(
                    context,
                    [first_connection + connection.0, number],
                    [landing, node],
                    grid.nodes[landing].cell,
                    g,
                );
            }
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.frontier.counters
    }

    fn route(&mut self, context: &Context) -> RawPath {
        let (grid, GridQuery { start, goal, .. }) = (&context.world.grid, &self.query);
        let first_connection = grid.nodes.limit() as u32;
        let trail = self.query.frontier.trail(goal.node.0);
        let connections =
            trail.iter().filter_map(|number| number.checked_sub(first_connection).map(ConnectionId)).collect();
        let mut surcharge = 0.0;
        let sections = trail.split(|&number| number >= first_connection).map(|numbers| {
            let nodes = self.rule.refine(context, numbers.iter().copied().map(NodeId).collect());
            surcharge += nodes.windows(2).map(|pair| self.rule.surcharge(context, pair[0], pair[1])).sum::<f64>();
            let mut section = Vec::with_capacity(nodes.len() + 2);
            section.extend(nodes.into_iter().map(|node| grid.centre(node)));
            section
        });
        let mut sections: Vec<Vec<GridLocation>> =
            if start.node == goal.node { vec![Vec::new()] } else { sections.collect() };
        sections[0].insert(0, *start);
        if let Some(section) = sections.last_mut() {
            section.push(*goal);
        }
        sections.iter_mut().for_each(|section| self.rule.polish(context, section));
        RawPath { sections: PathSections::Grid(sections), connections, surcharge: surcharge * grid.lattice.cell_size() }
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}
