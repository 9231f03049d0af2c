//! The best-first loop that every grid search runs. An algorithm supplies its heuristic and its successors.
//!
//! The loop itself handles off-mesh links. The node pool has one extra node for each connection, numbered after the
//! grid's own nodes, so the chain of parents shows which links a path takes.

use rustc_hash::FxHashMap;

use crate::common::geometry::Cell;
use crate::grid::{GridLocation, Headings, NodeId};
use crate::search::support::{Counters, GoalDistances, Metric, NodePool, ON_GRID, Record, grid_connection_cost};
use crate::search::{Context, Estimator, Guidance, Neighbours, Observer, Search, SearchState, TraceEvent};
use crate::world::{ConnectionId, Location, Route};

pub(super) fn allowed_moves(context: &Context) -> Headings {
    match context.options.neighbours {
        Neighbours::Four => Headings::STRAIGHT,
        Neighbours::Eight => Headings::ALL,
    }
}

/// The parts in which one grid search differs from another.
pub(super) trait GridAlgorithm: Default + Send + Sync {
    fn guidance(&self, context: &Context) -> Guidance;

    /// Starts a query, whose start and goals have been set.
    fn begin<O>(&mut self, _: &mut GridQuery<O>, _: &Context) {}

    /// Relaxes the successors of a node that has just been closed, apart from those across links.
    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record);

    /// Lets the algorithm correct a node's record as the node is closed.
    fn on_close<O: Observer>(&mut self, _: &mut GridQuery<O>, _: &Context, _node: NodeId, record: Record) -> Record {
        record
    }

    /// Visits the nodes of a section of the path, and more between them until each has a clear line to the next.
    fn refine(&mut self, _: &Context, nodes: &[NodeId], visit: impl FnMut(NodeId)) {
        nodes.iter().copied().for_each(visit);
    }

    /// Lets the algorithm improve the route, after the exact start and goal have been added.
    fn post_process(&mut self, _: &Context, _: &mut Route) {}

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
    /// The first goal, and at the end the one that was reached.
    pub(super) goal: GridLocation,
    /// Each goal's index and location, if there are several. Of those in one cell, only the first counts.
    pub(super) goals: FxHashMap<NodeId, (usize, GridLocation)>,
    estimator: Estimator,
    /// Set for a search that also uses the landmarks.
    pub(super) goal_distances: Option<GoalDistances<ON_GRID>>,
}

impl<O: Default> Default for GridQuery<O> {
    fn default() -> Self {
        let (observer, start, goal, goals, estimator, goal_distances) = Default::default();
        Self { nodes: NodePool::for_grid(), observer, start, goal, goals, estimator, goal_distances }
    }
}

/// A node's parent, if the node was reached over the floor. The start and a link's landing have none.
#[inline]
pub(super) fn floor_parent(context: &Context, node: NodeId, record: Record) -> Option<NodeId> {
    let is_grid_node = (record.parent as usize) < context.world.grid.nodes.limit();
    (record.parent != node.0 && is_grid_node).then_some(NodeId(record.parent))
}

impl<O: Observer> GridQuery<O> {
    #[inline(always)]
    pub(super) fn goal_at(&self, node: NodeId) -> Option<(usize, GridLocation)> {
        if self.goals.is_empty() {
            (node == self.goal.node).then_some((0, self.goal))
        } else {
            self.goals.get(&node).copied()
        }
    }

    /// The estimated cost from a node, which is in `cell`, to the nearest goal.
    #[inline(always)]
    pub(super) fn heuristic(&self, context: &Context, node: NodeId, cell: Cell) -> f64 {
        let estimate =
            self.estimator.at(context, Metric::Octile, cell.as_dvec2(), || context.world.node_position(node));
        let by_landmarks = |goal| context.jump_table().landmarks.lower_bound(node.0, goal);
        self.goal_distances.as_ref().map(by_landmarks).filter(|&bound| bound > estimate).unwrap_or(estimate)
    }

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
        if g.is_finite() && self.nodes.would_improve(numbers[0], g) {
            let h = self.heuristic(context, on_grid[0], cell);
            self.nodes.relax(numbers[0], numbers[1], g, || h);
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
    /// Scratch space for the path's nodes, in which a connection has its number in the pool.
    path: Vec<NodeId>,
}

impl<A: GridAlgorithm, O: Observer> Search for GridSearch<A, O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        let query = &mut self.query;
        query.nodes.reset(context.world.grid.nodes.limit() + context.world.links.connections.len());
        [query.start, query.goal] = [start, goals[0]].map(|end| end.on_grid().unwrap_or_default());
        query.goals.clear();
        let several = goals.iter().enumerate().rev().filter(|_| goals.len() > 1);
        query.goals.extend(several.filter_map(|(index, goal)| goal.on_grid().map(|goal| (goal.node, (index, goal)))));
        query.estimator.begin(context, self.algorithm.guidance(context), start, goals);
        self.algorithm.begin(query, context);
        query.relax(context, query.start.node, query.start.node, 0.0);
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
        if let Some((_, goal)) = query.goal_at(node) {
            query.goal = goal;
            return SearchState::Found;
        }
        query.nodes.counters.expanded += 1;
        self.algorithm.expand(query, context, node, record);
        for (id, landing) in links.leaving_node(node) {
            if context.costs.allows(&links.connections[id]) && context.costs.of_node(grid, landing).is_finite() {
                let (cell, g) = (grid.nodes[landing].cell, record.g + grid_connection_cost(context.world, id));
                query.relax_numbered(context, [first_connection + id.0, number], [landing, node], cell, g);
            }
        }
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.query.nodes.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        let (grid, GridQuery { start, goal, .. }) = (&context.world.grid, &self.query);
        let as_connection = |number: &NodeId| number.0.checked_sub(grid.nodes.limit() as u32).map(ConnectionId);
        self.path.clear();
        self.path.extend(self.query.nodes.path_back_from(goal.node.0).map(NodeId).filter(|_| start.node != goal.node));
        self.path.reverse();
        route.push(*start);
        for section in self.path.split_inclusive(|number| as_connection(number).is_some()) {
            let connection = section.last().and_then(as_connection);
            let nodes = &section[..section.len() - usize::from(connection.is_some())];
            let surcharges = nodes.array_windows().map(|&[from, to]| self.algorithm.surcharge(context, from, to));
            route.surcharge += surcharges.sum::<f64>() * grid.lattice.cell_size();
            self.algorithm.refine(context, nodes, |node| route.push(grid.centre(node)));
            if let Some(takeoff) = route.points.last_mut() {
                takeoff.connection = connection;
            }
        }
        route.push(*goal);
        route.goal = self.query.goal_at(goal.node).map_or(0, |(index, _)| index);
        self.algorithm.post_process(context, route);
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.query.observer.take()
    }
}
