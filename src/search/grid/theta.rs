//! Theta* on the grid, in its lazy form.
//!
//! It is A* in which a node's parent may be any node that it can see, so paths run at any angle. Each neighbour is
//! offered the parent of the node being expanded, on trust. The sight line is walked only when the neighbour is closed
//! in its turn, and if it is blocked, the neighbour falls back on the best closed node beside it.
//!
//! Where areas differ in cost, a line is trusted only over floor of one cost, so paths bend at the borders as light
//! does.
//!
//! Paths are nearly shortest, but turn only at cell centres. The sight lines make it the slowest of the guided
//! searches on a fine grid.
//!
//! Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010.

use super::estimate::{Estimate, Metric, euclidean};
use super::{GridQuery, GridRule, allowed_moves, opened};
use crate::common::geometry::UNITS_PER_CELL;
use crate::grid::{GridLocation, Heading, Headings, NodeId};
use crate::search::frontier::Record;
use crate::search::smoothing::pull_on_grid;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, TraceEvent};

#[derive(Default)]
pub(in crate::search) struct Theta {
    /// For `hybrid`: the only nodes that it may turn at. Its sight lines may still pass anywhere.
    pub(super) corridor: Option<Stamped<()>>,
    moves: Headings,
}

impl Theta {
    fn neighbours<'a>(&'a self, context: &'a Context, node: NodeId) -> impl Iterator<Item = (NodeId, Heading)> {
        let grid = &context.world.grid;
        let all = grid.moves(node).among(self.moves).map(move |heading| (grid.step(node, heading), heading));
        all.filter(|(next, _)| self.corridor.as_ref().is_none_or(|corridor| corridor.get(next.0).is_some()))
    }
}

impl GridRule for Theta {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        self.moves = if self.corridor.is_some() { Headings::ALL } else { allowed_moves(context) };
        Estimate::chosen(context, Metric::Euclidean, goal)
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, costs) = (&context.world.grid, &context.costs);
        let (parent, cost) = (query.parent_of(context, node, record).unwrap_or(node), costs.of_node(grid, node));
        let parent_g = query.frontier.g(parent.0);
        for (next, heading) in self.neighbours(context, node) {
            let move_cost = costs.of_move(grid, node, heading);
            let (from, g) = if move_cost == cost && costs.of_node(grid, parent) == cost {
                (parent, parent_g)
            } else {
                (node, record.g)
            };
            query.offer(context, next, from, g + move_cost * euclidean(grid.nodes[next].cell - grid.nodes[from].cell));
        }
    }

    fn settle(
        &mut self,
        query: &mut GridQuery<impl Observer>,
        context: &Context,
        node: NodeId,
        record: Record,
    ) -> Record {
        let (world, grid, costs) = (&context.world, &context.world.grid, &context.costs);
        let Some(parent) = query.parent_of(context, node, record) else { return record };
        let [from, to] = [parent, node].map(|end| grid.centre(end));
        let costs_as_trusted =
            |parent_g: f64| parent_g + costs.of_grid_line(grid, from, to) / UNITS_PER_CELL as f64 <= record.g + 1e-6;
        let is_clear = grid.has_line_of_sight(from, to, context.options.cautious, &mut query.frontier.counters.scanned)
            && (costs.is_uniform || costs_as_trusted(query.frontier.g(parent.0)));
        query.observer.see(|| TraceEvent::Sight { line: [parent, node].map(|end| world.node_position(end)), is_clear });
        if is_clear {
            return record;
        }
        let fallbacks = self.neighbours(context, node).filter_map(|(neighbour, heading)| {
            let g = query.frontier.get(neighbour.0).filter(|known| known.closed)?.g;
            let step =
                costs.of_move(grid, node, heading) * euclidean(grid.nodes[neighbour].cell - grid.nodes[node].cell);
            Some(Record { g: g + step, parent: neighbour.0, closed: true })
        });
        // The node that offered this one is among them.
        let best = fallbacks.min_by(|a, b| a.g.total_cmp(&b.g)).unwrap_or(record);
        query.frontier.correct(node.0, best.parent, best.g);
        query.observer.see(|| {
            opened(
                context,
                node.0,
                [node, NodeId(best.parent)],
                best.g,
                query.estimate.from(context, node, grid.nodes[node].cell),
            )
        });
        best
    }

    /// Skips every location whose neighbours see each other, such as the centres of the first and the last cell.
    fn polish(&self, context: &Context, run: &mut Vec<GridLocation>) {
        *run = pull_on_grid(context, run);
    }
}
