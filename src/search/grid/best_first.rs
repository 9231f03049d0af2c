//! The best-first loop that every grid search runs. An algorithm supplies its heuristic and its successors.
//!
//! The loop itself handles off-mesh links. The node pool has one extra node for each connection, numbered after the
//! grid's own nodes, so the chain of parents shows which links a path takes.

use super::heuristic::GridHeuristic;
use crate::common::geometry::Cell;
use crate::grid::{GridLocation, Headings, NodeId};
use crate::search::context::Context;
use crate::search::interface::{Search, SearchState};
use crate::search::options::Neighbours;
use crate::search::support::costs::grid_connection_cost;
use crate::search::support::counters::Counters;
use crate::search::support::node_pool::{NodePool, Record};
use crate::search::trace::{Observer, TraceEvent};
use crate::world::{ConnectionId, Location, PathSections, RawPath};

pub(super) fn allowed_moves(context: &Context) -> Headings {
    match context.options.neighbours {
        Neighbours::Four => Headings::STRAIGHT,
        Neighbours::Eight => Headings::ALL,
    }
}

/// The parts in which one grid search differs from another.
pub(super) trait GridAlgorithm: Default + Send + Sync {
    /// Starts a query between two nodes, and returns its heuristic.
    fn begin(&mut self, context: &Context, ends: [NodeId; 2]) -> GridHeuristic;

    /// Relaxes the successors of a node that has just been closed, apart from those across links.
    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record);

    /// Lets the algorithm correct a node's record as the node is closed.
    fn on_close<O: Observer>(&mut self, _: &mut GridQuery<O>, _: &Context, _node: NodeId, record: Record) -> Record {
        record
    }

    /// Adds nodes to a section of the path until each has a clear straight line to the next.
    fn refine(&mut self, _: &Context, nodes: Vec<NodeId>) -> Vec<NodeId> {
        nodes
    }

    /// Lets the algorithm improve a section of the path, after the exact start and goal have been added.
    fn post_process(&self, _: &Context, _section: &mut Vec<GridLocation>) {}

    /// The extra cost of a move between neighbours, for climbing and for walls.
    fn surcharge(&self, _: &Context, _from: NodeId, _to: NodeId) -> f64 {
        0.0
    }
}

/// The state of one query.
pub(super) struct GridQuery<O> {
    pub(super) nodes: NodePool,
    pub(super) observer: O,
    pub(super) start: GridLocation,
    pub(super) goal: GridLocation,
    pub(super) heuristic: GridHeuristic,
}

impl<O: Default> Default for GridQuery<O> {
    fn default() -> Self {
        let (observer, start, goal, heuristic) = Default::default();
        Self { nodes: NodePool::for_grid(), observer, start, goal, heuristic }
    }
}

/// A node's parent, if the node was reached over the floor. The start and a link's landing have none.
#[inline]
pub(super) fn floor_parent(context: &Context, node: NodeId, record: Record) -> Option<NodeId> {
    let is_grid_node = (record.parent as usize) < context.world.grid.nodes.limit();
    (record.parent != node.0 && is_grid_node).then_some(NodeId(record.parent))
}

impl<O: Observer> GridQuery<O> {
    /// Opens a node, if `g` is finite and the best cost for it so far.
    #[inline]
    pub(super) fn relax(&mut self, context: &Context, node: NodeId, parent: NodeId, g: f64) {
        self.relax_at(context, node, context.world.grid.nodes[node].cell, parent, g);
    }

    /// Like `relax`, for a caller that knows the node's cell. That saves a read from memory.
    #[inline(always)]
    pub(super) fn relax_at(&mut self, context: &Context, node: NodeId, cell: Cell, parent: NodeId, g: f64) {
        self.relax_numbered(context, [node.0, parent.0], [node, parent], cell, g);
    }

    /// `numbers` are a node and its parent in the pool, where either may be a connection. `on_grid` are their
    /// positions.
    #[inline(always)]
    fn relax_numbered(&mut self, context: &Context, numbers: [u32; 2], on_grid: [NodeId; 2], cell: Cell, g: f64) {
        let heuristic = || self.heuristic.estimate(context, on_grid[0], cell);
        if g.is_finite()
            && let Some(h) = self.nodes.relax(numbers[0], numbers[1], g, heuristic)
        {
            self.observer.record(|| opened_event(context, numbers[0], on_grid, g, h));
        }
    }
}

pub(super) fn opened_event(context: &Context, node: u32, on_grid: [NodeId; 2], g: f64, h: f64) -> TraceEvent {
    let [position, parent] = on_grid.map(|node| context.world.node_position(node));
    let [g, h] = [g, h].map(|cells| (cells * context.world.grid.lattice.cell_size()) as f32);
    TraceEvent::Opened { node, position, parent, g, h, interval: None }
}

#[derive(Default)]
pub(crate) struct GridSearch<A, O> {
    pub(super) query: GridQuery<O>,
    pub(super) algorithm: A,
}

impl<A: GridAlgorithm, O: Observer> Search for GridSearch<A, O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let query = &mut self.query;
        query.nodes.reset(context.world.grid.nodes.limit() + context.world.links.connections.len());
        let [Location::Grid(start), Location::Grid(goal)] = ends else { return };
        (query.start, query.goal) = (start, goal);
        query.heuristic = self.algorithm.begin(context, [start.node, goal.node]);
        query.relax(context, start.node, start.node, 0.0);
    }

    #[inline]
    fn step(&mut self, context: &Context) -> SearchState {
        let (query, grid, links) = (&mut self.query, &context.world.grid, &context.world.links);
        let Some((number, record)) = query.nodes.close_best() else { return SearchState::Exhausted };
        query.observer.record(|| TraceEvent::Closed { node: number });
        let first_connection = grid.nodes.limit() as u32;
        if let Some(connection) = number.checked_sub(first_connection) {
            if let Some([takeoff, landing]) = links.connections[ConnectionId(connection)].nodes {
                let cell = grid.nodes[landing].cell;
                query.relax_numbered(context, [landing.0, number], [landing, takeoff], cell, record.g);
            }
            return SearchState::Searching;
        }
        let node = NodeId(number);
        let record = self.algorithm.on_close(query, context, node, record);
        if node == query.goal.node {
            return SearchState::Found;
        }
        query.nodes.counters.expanded += 1;
        self.algorithm.expand(query, context, node, record);
        for (id, landing) in links.leaving_node(node) {
            if context.costs.allows(&links.connections[id]) && context.costs.of_node(grid, landing).is_finite() {
                let (cell, g) = (grid.nodes[landing].cell, record.g + grid_connection_cost(&context.world, id));
                query.relax_numbered(context, [first_connection + id.0, number], [landing, node], cell, g);
            }
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.nodes.counters
    }

    fn path(&mut self, context: &Context) -> RawPath {
        let (grid, GridQuery { start, goal, .. }) = (&context.world.grid, &self.query);
        let as_connection = |number: &u32| number.checked_sub(grid.nodes.limit() as u32).map(ConnectionId);
        let numbers = self.query.nodes.path_to(goal.node.0);
        let connections = numbers.iter().filter_map(as_connection).collect();
        let mut surcharge = 0.0;
        let sections = numbers.split(|number| as_connection(number).is_some()).map(|numbers| {
            let nodes = self.algorithm.refine(context, numbers.iter().copied().map(NodeId).collect());
            surcharge += nodes.array_windows().map(|&[a, b]| self.algorithm.surcharge(context, a, b)).sum::<f64>();
            // The spare room is for the start and the goal.
            let mut section = Vec::with_capacity(nodes.len() + 2);
            section.extend(nodes.into_iter().map(|node| grid.centre(node)));
            section
        });
        let mut sections: Vec<_> = if start.node == goal.node { vec![Vec::new()] } else { sections.collect() };
        sections[0].insert(0, *start);
        if let Some(last) = sections.last_mut() {
            last.push(*goal);
        }
        sections.iter_mut().for_each(|section| self.algorithm.post_process(context, section));
        RawPath { sections: PathSections::Grid(sections), connections, surcharge: surcharge * grid.lattice.cell_size() }
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}
