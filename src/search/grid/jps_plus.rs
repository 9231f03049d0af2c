//! JPS+: Jump Point Search with its jumps looked up, not scanned, and landmarks for a heuristic.
//!
//! Where a jump lands does not depend on the query, unless the goal is in its way. So a table holds the landing for
//! each node and heading, and a search has only to ask whether the goal's row or column comes first. Its paths are
//! exactly as short as A*'s.
//!
//! The tables and the landmarks take 128 bytes for each node, and must be built again when the world changes.
//!
//! Harabor and Grastien, "Improving Jump Point Search", 2014.

use super::estimate::{Estimate, Metric};
use super::jps::{jump_from, must_stop};
use super::{GridQuery, GridRule};
use crate::grid::{Heading, Headings, NodeId};
use crate::search::Context;
use crate::search::frontier::Record;
use crate::search::trace::Observer;
use crate::world::NavWorld;

#[derive(Clone, Copy)]
struct Jump {
    /// How many moves there are to the landing, or else to the wall.
    moves: u32,
    landing: u32,
}

const NO_LANDING: u32 = u32::MAX;

/// For each node, a jump for each heading.
pub(in crate::search) struct Tables(Vec<[Jump; 8]>);

impl Tables {
    pub(in crate::search) fn new(world: &NavWorld) -> Self {
        let mut tables = Self(vec![[Jump { moves: 0, landing: NO_LANDING }; 8]; world.grid.nodes.limit()]);
        // Where a diagonal stops depends on the straight jumps, so they come first.
        for heading in Headings::STRAIGHT.chain(Headings::STRAIGHT.map(|heading| heading.turned(1))) {
            for last in world.grid.node_ids().filter(|&node| !world.grid.moves(node).has(heading)) {
                tables.fill_backwards(world, last, heading);
            }
        }
        tables
    }

    /// Fills in a whole line, from the node at which it meets a wall.
    fn fill_backwards(&mut self, world: &NavWorld, mut node: NodeId, heading: Heading) {
        while let Some(behind) = world.grid.try_step(node, heading.turned(4)) {
            let lands_from_here = |hand| self.get(node, heading.turned(hand)).landing != NO_LANDING;
            let stops = match heading.is_diagonal() {
                true => world.links.is_end(node) || lands_from_here(1) || lands_from_here(-1),
                false => must_stop(world, behind, node, heading),
            };
            let onward = if stops { Jump { moves: 0, landing: node.0 } } else { self.get(node, heading) };
            self.0[behind.0 as usize][heading.index()] = Jump { moves: onward.moves + 1, ..onward };
            node = behind;
        }
    }

    #[inline]
    fn get(&self, node: NodeId, heading: Heading) -> Jump {
        self.0[node.0 as usize][heading.index()]
    }
}

#[derive(Default)]
pub(in crate::search) struct JumpTables;

impl GridRule for JumpTables {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        Estimate::fixed(context, Metric::Landmarks, goal)
    }

    fn expand(&mut self, query: &mut GridQuery<impl Observer>, context: &Context, node: NodeId, record: Record) {
        let (grid, tables, goal) = (&context.world.grid, &context.jump_tables().0, query.goal.node);
        let to_goal = grid.nodes[goal].cell - grid.nodes[node].cell;
        let mut scanned = 0;
        jump_from(query, context, node, record, |heading| {
            let Jump { moves, landing } = tables.get(node, heading);
            let to_goals_line =
                if heading.is_diagonal() { to_goal.abs().min_element() } else { to_goal.abs().max_element() } as u32;
            if Heading::of(to_goal) == heading && (1..=moves).contains(&to_goals_line) {
                scanned += u64::from(to_goals_line);
                let reached = (0..to_goals_line).fold(node, |node, _| grid.step(node, heading));
                // A straight line may come to the goal's cell on another storey.
                if heading.is_diagonal() || reached == goal {
                    return Some(reached);
                }
            }
            (landing != NO_LANDING).then_some(NodeId(landing))
        });
        query.frontier.counters.scanned += scanned;
    }
}
