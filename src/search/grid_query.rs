//! What the searches on the grid share: the loop, the cost of a move, and the route at the end.

use super::frontier::{Frontier, Record};
use super::{Counters, Progress, Search};
use crate::grid::{GridSpot, NavGrid, NodeId};
use crate::plan::Cell;
use crate::world::{NavWorld, Route};

/// The cost of a diagonal move, in cells: √2 to 28 binary places. Sums of it are exact, so equal routes really tie.
pub(super) const DIAGONAL: f64 = 379_625_062.0 / (1 << 28) as f64;

/// The cost of the cheapest moves that cover an offset on open floor.
#[inline]
pub(super) fn octile(offset: Cell) -> f64 {
    let offset = offset.abs();
    f64::from(offset.max_element()) + (DIAGONAL - 1.0) * f64::from(offset.min_element())
}

/// What makes one search on the grid differ from another.
pub(super) trait GridRule: Default + Send + Sync {
    /// Offers the successors of a node that has just been closed.
    fn expand(query: &mut GridQuery, grid: &NavGrid, node: NodeId, record: Record);

    /// A chance to correct a node's record as it is closed.
    fn settle(_query: &mut GridQuery, _grid: &NavGrid, _node: NodeId, record: Record) -> Record {
        record
    }

    /// A chance to improve the route, which runs from the start through cell centres to the goal.
    fn polish(_grid: &NavGrid, _spots: &mut Vec<GridSpot>) {}
}

#[derive(Default)]
pub(super) struct GridQuery {
    pub(super) frontier: Frontier,
    pub(super) start: GridSpot,
    pub(super) goal: GridSpot,
    goal_cell: Cell,
}

impl GridQuery {
    #[inline]
    pub(super) fn offer(
        &mut self,
        grid: &NavGrid,
        node: NodeId,
        parent: NodeId,
        g: f64,
        heuristic: impl Fn(Cell) -> f64,
    ) {
        let goal = self.goal_cell;
        self.frontier.offer(node.0, parent.0, g, || heuristic(goal - grid.nodes[node].cell));
    }
}

#[derive(Default)]
pub(super) struct GridSearch<Rule> {
    query: GridQuery,
    rule: std::marker::PhantomData<Rule>,
}

impl<Rule: GridRule> Search for GridSearch<Rule> {
    fn begin(&mut self, world: &NavWorld, start: GridSpot, goal: GridSpot) {
        let query = &mut self.query;
        (query.start, query.goal, query.goal_cell) = (start, goal, world.grid.nodes[goal.node].cell);
        query.frontier.reset(world.grid.nodes.len());
        query.offer(&world.grid, start.node, start.node, 0.0, |_| 0.0);
    }

    #[inline]
    fn step(&mut self, world: &NavWorld) -> Progress {
        let Some((node, record)) = self.query.frontier.close_best() else { return Progress::Exhausted };
        let node = NodeId(node);
        let record = Rule::settle(&mut self.query, &world.grid, node, record);
        if node == self.query.goal.node {
            return Progress::Found;
        }
        self.query.frontier.counters.expanded += 1;
        Rule::expand(&mut self.query, &world.grid, node, record);
        Progress::Searching
    }

    fn counters(&self) -> Counters {
        self.query.frontier.counters
    }

    fn route(&self, world: &NavWorld) -> Route {
        let GridQuery { start, goal, ref frontier, .. } = self.query;
        let mut spots = vec![start];
        if start.node != goal.node {
            spots.extend(frontier.trail(goal.node.0).into_iter().map(|node| world.grid.centre(NodeId(node))));
        }
        spots.push(goal);
        Rule::polish(&world.grid, &mut spots);
        Route::Grid(spots)
    }
}
