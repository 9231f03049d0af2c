//! Jump Point Search (JPS), for a grid with storeys.
//!
//! On open floor, many shortest paths differ only in the order of their moves. JPS follows just the canonical one,
//! which takes its diagonals first. It runs straight on until an obstacle forces a turn that no earlier diagonal could
//! have made, and opens only that node, the jump point. Its paths are exactly as short as A*'s.
//!
//! The usual rules for forced neighbours ask which cells are blocked. These ask which moves exist, so they also hold
//! where two adjacent walkable cells are not connected, or where two ways around a corner end on different storeys.
//!
//! Where areas differ in cost, or there are many teleports or goals, the jumps are those of `jps_weighted.rs`.
//!
//! Two improvements come from the later paper. A diagonal opens only the jump points of the straight jumps that branch
//! from it, and a straight jump reads 64 cells at once (see `jps_scan.rs`). The search still steps along every
//! diagonal, so wide open floor is its slow case.
//!
//! Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving Jump Point Search",
//! 2014.

use super::best_first::{GridAlgorithm, GridQuery};
use super::jps_scan::JumpScan;
use super::jps_weighted;
use super::jump_points::{canonical_directions, insert_bends, record_jump};
use crate::common::geometry::Cell;
use crate::grid::{NodeId, Scanner, Side};
use crate::search::support::{Metric, Record, octile};
use crate::search::{Context, Guidance, Observer};
use crate::world::Surface;

/// Links that are cheaper than walking scatter the search, and each landing starts new jumps across all the floor in
/// sight. With fewer nodes than this for each such link, that costs more than going cell by cell.
const MIN_NODES_PER_CHEAP_LINK: usize = 2000;

#[derive(Default)]
pub(crate) struct Jps {
    is_cell_by_cell: bool,
}

impl GridAlgorithm for Jps {
    fn guidance(&self, _: &Context) -> Guidance {
        Guidance::FromOptions(Metric::Octile)
    }

    fn begin<O>(&mut self, query: &mut GridQuery<O>, context: &Context) {
        let cheap_links = context.link_index(Surface::Grid).links.len();
        let has_many_links = cheap_links * MIN_NODES_PER_CHEAP_LINK > context.world.grid.tiles.item_count;
        self.is_cell_by_cell = !context.costs.is_uniform || has_many_links || !query.goals.is_empty();
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        if self.is_cell_by_cell {
            return jps_weighted::expand(query, context, node, record);
        }
        let (grid, mut scan) = (&context.world.grid, JumpScan::new(context, query.goal.node));
        let (cell, origin) = (grid.nodes[node].cell, Scanner::new(grid, node, Side::East));
        for heading in canonical_directions(context, node, record) {
            let open = |query: &mut GridQuery<_>, from: &Scanner, jump_point: &Scanner| {
                let to = jump_point.node();
                record_jump(query, context, || [from.node(), to]);
                query.relax_at(context, to, jump_point.cell(), node, record.g + octile(jump_point.cell() - cell));
            };
            let mut scanner = origin.facing(heading.side());
            // This offset is in the scanner's frame: x is ahead, and y is to the left.
            let mut to_goal = scanner.offset_to(scan.goal_cell);
            if !heading.is_diagonal() {
                if let Some(jump_point) = scan.jump_straight(scanner, to_goal.y == 0) {
                    open(query, &scanner, &jump_point);
                }
                continue;
            }
            // A diagonal has no forced neighbours itself. It only finds the jump points of the straight jumps from it.
            let mut traced_to = scanner;
            loop {
                // The diagonal must stop at the goal's row and column. A negative offset wraps to a huge number.
                let to_goal_line = (to_goal - 1).as_uvec2().min_element().saturating_add(1);
                let max_moves = if scan.has_links { 1 } else { to_goal_line };
                let Some(moves) = scanner.run_diagonally(grid, max_moves) else { break };
                scan.scanned += u64::from(moves);
                to_goal -= moves as i32;
                if (to_goal == Cell::ZERO || scan.has_links)
                    && scan.may_have_target_ahead(scanner)
                    && scan.is_target(scanner.node())
                {
                    open(query, &traced_to, &scanner);
                    break;
                }
                let mut open_branch = |jump_point: Scanner| {
                    if O::IS_RECORDING && traced_to.cell() != scanner.cell() {
                        record_jump(query, context, || [traced_to.node(), scanner.node()]);
                        traced_to = scanner;
                    }
                    open(query, &scanner, &jump_point);
                };
                if let Some(jump_point) = scan.jump_straight(scanner.turned_left(), to_goal.x == 0) {
                    open_branch(jump_point);
                }
                if let Some(jump_point) = scan.jump_straight(scanner, to_goal.y == 0) {
                    open_branch(jump_point);
                }
            }
        }
        query.nodes.counters.scanned += scan.scanned;
    }

    fn refine(&mut self, context: &Context, nodes: &[NodeId], visit: impl FnMut(NodeId)) {
        insert_bends(&context.world.grid, nodes, visit);
    }
}
