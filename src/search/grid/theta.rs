//! Theta* on the grid, in its lazy form.
//!
//! It is A* in which a node's parent may be any node that it can see, so paths run at any angle. Each neighbour is
//! offered the parent of the node being expanded, on trust. The sight line is walked only when the neighbour is closed
//! in its turn, and if it is blocked, the neighbour falls back on the best closed node beside it.
//!
//! Paths are nearly shortest, but turn only at cell centres. The sight lines make it the slowest of the guided
//! searches on a fine grid.
//!
//! Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010.

use super::estimate::{Estimate, Metric, euclidean};
use super::{GridQuery, GridRule, allowed_moves, opened};
use crate::grid::{GridSpot, Headings, NodeId};
use crate::search::frontier::Record;
use crate::search::smoothing::pull;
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
    fn neighbours<'a>(&'a self, context: &'a Context, node: NodeId) -> impl Iterator<Item = NodeId> {
        let grid = &context.world.grid;
        let all = grid.moves(node).among(self.moves).map(move |heading| grid.step(node, heading));
        all.filter(|next| self.corridor.as_ref().is_none_or(|corridor| corridor.get(next.0).is_some()))
    }
}

impl GridRule for Theta {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        self.moves = if self.corridor.is_some() { Headings::ALL } else { allowed_moves(context) };
        Estimate::chosen(context, Metric::Euclidean, goal)
    }

    fn expand(&mut self, query: &mut GridQuery<impl Observer>, context: &Context, node: NodeId, record: Record) {
        let nodes = &context.world.grid.nodes;
        let parent = query.parent_of(context, node, record).unwrap_or(node);
        let parent_g = query.frontier.records[parent.0].g;
        for next in self.neighbours(context, node) {
            query.offer(context, next, parent, parent_g + euclidean(nodes[next].cell - nodes[parent].cell));
        }
    }

    fn settle(
        &mut self,
        query: &mut GridQuery<impl Observer>,
        context: &Context,
        node: NodeId,
        record: Record,
    ) -> Record {
        let (world, grid) = (&context.world, &context.world.grid);
        let Some(parent) = query.parent_of(context, node, record) else { return record };
        let scanned = &mut query.frontier.counters.scanned;
        let is_clear = grid.sees(grid.centre(parent), grid.centre(node), context.options.cautious, scanned);
        query.observer.see(|| TraceEvent::Sight { line: [parent, node].map(|end| world.node_position(end)), is_clear });
        if is_clear {
            return record;
        }
        let fallbacks = self.neighbours(context, node).filter_map(|neighbour| {
            let g = query.frontier.records.get(neighbour.0).filter(|known| known.closed)?.g;
            let step = euclidean(grid.nodes[neighbour].cell - grid.nodes[node].cell);
            Some(Record { g: g + step, parent: neighbour.0, closed: true })
        });
        // The node that offered this one is among them.
        let best = fallbacks.min_by(|a, b| a.g.total_cmp(&b.g)).unwrap_or(record);
        query.frontier.records.set(node.0, best);
        query
            .observer
            .see(|| opened(context, node.0, [node, NodeId(best.parent)], best.g, query.estimate.from(context, node)));
        best
    }

    /// Skips every spot whose neighbours see each other, such as the centres of the first and the last cell.
    fn polish(&self, context: &Context, run: &mut Vec<GridSpot>) {
        *run = pull(run, |from, to| context.world.grid.sees(from, to, context.options.cautious, &mut 0));
    }
}
