//! Lazy Theta* on the grid.
//!
//! Theta* is A* in which a node's parent may be any node that it can see, so paths run at any angle. The lazy form
//! gives each neighbour the parent of the node being expanded, and assumes that the line is clear. It tests the line
//! only when it closes that neighbour. If the line is blocked, the neighbour takes the best adjacent closed node
//! instead.
//!
//! Where areas differ in cost, a line is assumed only over floor of one cost, so paths may bend at areas' borders.
//!
//! Paths are nearly shortest, but turn only at cell centres. On a fine grid, the line-of-sight tests make this the
//! slowest of the searches that have a heuristic.
//!
//! Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010.

use super::best_first::{GridAlgorithm, GridQuery, allowed_moves, floor_parent, opened_event};
use crate::common::geometry::UNITS_PER_CELL;
use crate::grid::{Heading, Headings, NodeId};
use crate::search::support::{COST_TOLERANCE, Metric, Record, ScratchSet, euclidean};
use crate::search::{Context, Guidance, Observer, Smoother, TraceEvent};
use crate::world::Route;

#[derive(Default)]
pub(crate) struct LazyTheta {
    /// For `hybrid`: the only nodes that the search may open. Its sight lines may still pass anywhere.
    pub(super) corridor: Option<ScratchSet>,
    moves: Headings,
    smoother: Smoother,
}

impl LazyTheta {
    fn neighbours<'a>(&'a self, context: &'a Context, node: NodeId) -> impl Iterator<Item = (NodeId, Heading)> {
        let grid = &context.world.grid;
        let all = grid.moves(node).among(self.moves).map(move |heading| (grid.step(node, heading), heading));
        all.filter(|(next, _)| self.corridor.as_ref().is_none_or(|corridor| corridor.contains(next.0)))
    }
}

impl GridAlgorithm for LazyTheta {
    fn guidance(&self, _: &Context) -> Guidance {
        Guidance::FromOptions(Metric::Euclidean)
    }

    fn begin<O>(&mut self, _: &mut GridQuery<O>, context: &Context) {
        self.moves = if self.corridor.is_some() { Headings::ALL } else { allowed_moves(context) };
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, costs) = (&context.world.grid, context.costs);
        let parent = floor_parent(context, node, record).unwrap_or(node);
        let (parent_g, node_cost) = (query.nodes.g(parent.0), costs.of_node(grid, node));
        for (next, heading) in self.neighbours(context, node) {
            let cost = costs.of_move(grid, node, heading);
            let has_one_cost = cost == node_cost && costs.of_node(grid, parent) == node_cost;
            let (from, g) = if has_one_cost { (parent, parent_g) } else { (node, record.g) };
            query.relax(context, next, from, g + cost * euclidean(grid.nodes[next].cell - grid.nodes[from].cell));
        }
    }

    /// Tests the line that `expand` assumed. This is `SetVertex` in the paper.
    fn on_close<O: Observer>(
        &mut self,
        query: &mut GridQuery<O>,
        context: &Context,
        node: NodeId,
        record: Record,
    ) -> Record {
        let (world, grid, costs) = (context.world, &context.world.grid, context.costs);
        let Some(parent) = floor_parent(context, node, record) else { return record };
        let (from, to, cell) = (grid.centre(parent), grid.centre(node), grid.nodes[node].cell);
        let line_cost = || costs.of_grid_line(grid, from, to) / UNITS_PER_CELL as f64;
        let is_clear = grid.has_line_of_sight(from, to, context.options.cautious, &mut query.nodes.counters.scanned)
            && (costs.is_uniform || query.nodes.g(parent.0) + line_cost() <= record.g + COST_TOLERANCE);
        let line = || [parent, node].map(|end| world.node_position(end));
        query.observer.record(|| TraceEvent::Sight { line: line(), is_clear });
        if is_clear {
            return record;
        }
        let closed = self.neighbours(context, node).filter(|(neighbour, _)| query.nodes.is_closed(neighbour.0));
        let fallbacks = closed.map(|(neighbour, heading)| {
            let step = costs.of_move(grid, node, heading) * euclidean(grid.nodes[neighbour].cell - cell);
            Record { g: query.nodes.g(neighbour.0) + step, parent: neighbour.0 }
        });
        // There is always a fallback, because the neighbour that opened this node is closed.
        let best = fallbacks.min_by(|a, b| a.g.total_cmp(&b.g)).unwrap_or(record);
        query.nodes.reparent(node.0, best);
        let h = if O::IS_RECORDING { query.heuristic(context, node, cell) } else { 0.0 };
        query.observer.record(|| opened_event(context, node.0, [node, NodeId(best.parent)], best.g, h));
        best
    }

    /// Drops needless waypoints, such as the centres of the first and the last cell.
    fn post_process(&mut self, context: &Context, route: &mut Route) {
        self.smoother.drop_needless(context, route);
    }
}
