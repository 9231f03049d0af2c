//! JPS+: Jump Point Search that looks its jumps up in a table, and uses landmarks as its heuristic.
//!
//! Where a jump ends does not depend on the query, unless the goal is in its way. So a table holds the jump point for
//! each node and direction (see `prepared/jump_table.rs`), and a search only checks whether the goal's row or column
//! comes first. Its paths are exactly as short as A*'s.
//!
//! The table and the landmarks take 80 bytes for each node, and must be built again whenever the world changes.
//!
//! Harabor and Grastien, "Improving Jump Point Search", 2014.

use super::best_first::{GridAlgorithm, GridQuery};
use super::jump_points::{canonical_directions, insert_bends, record_jump};
use crate::common::geometry::Cell;
use crate::grid::{Heading, NodeId};
use crate::search::support::{Metric, Record, octile};
use crate::search::{Context, Guidance, Observer};

/// A diagonal passes this many of its own jump points, and opens only the straight jumps from them. It then opens the
/// next one, so that the heuristic can judge whether going on is worthwhile.
const MAX_SKIPPED_JUMP_POINTS: u32 = 3;

#[derive(Default)]
pub(crate) struct JpsPlus;

impl GridAlgorithm for JpsPlus {
    fn guidance(&self, _: &Context) -> Guidance {
        Guidance::Fixed(Metric::Octile)
    }

    fn begin<O>(&mut self, query: &mut GridQuery<O>, context: &Context) {
        query.goal_distances = Some(context.jump_table().landmarks.goal_distances([(query.goal.node.0, 0.0)]));
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, table, goal) = (&context.world.grid, context.jump_table(), query.goal.node);
        let (cell, goal_cell) = (grid.nodes[node].cell, grid.nodes[goal].cell);
        // Each node is passed with its cell, which saves reading the node from memory.
        let jump = |(from, from_cell): (NodeId, Cell), heading: Heading| {
            let (to, moves) = table.jump(grid, from, heading, goal, goal_cell - from_cell)?;
            Some((to, from_cell + heading.offset() * moves))
        };
        let open = |query: &mut GridQuery<_>, (from, _): (NodeId, Cell), (to, to_cell): (NodeId, Cell)| {
            record_jump(query, context, || [from, to]);
            query.relax_at(context, to, to_cell, node, record.g + octile(to_cell - cell));
        };
        for heading in canonical_directions(context, node, record) {
            let mut from = (node, cell);
            let mut skips_left = if heading.is_diagonal() { MAX_SKIPPED_JUMP_POINTS } else { 0 };
            while let Some(to) = jump(from, heading) {
                if skips_left == 0 || to.0 == goal || context.world.links.is_end(to.0) {
                    open(query, from, to);
                    break;
                }
                record_jump(query, context, || [from.0, to.0]);
                from = to;
                skips_left -= 1;
                for turn in [1, -1] {
                    if let Some(branch) = jump(from, heading.turned(turn)) {
                        open(query, from, branch);
                    }
                }
            }
        }
    }

    fn refine(&mut self, context: &Context, nodes: &[NodeId], visit: impl FnMut(NodeId)) {
        insert_bends(&context.world.grid, nodes, visit);
    }
}
