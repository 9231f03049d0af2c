//! JPS+: Jump Point Search with its jumps looked up, not scanned, and landmarks for a heuristic.
//!
//! Where a jump lands does not depend on the query, unless the goal is in its way. So a table holds the landing for
//! each node and heading, and a search has only to ask whether the goal's row or column comes first. Its paths are
//! exactly as short as A*'s.
//!
//! The tables and the landmarks take 192 bytes for each node, and must be built again when the world changes.
//!
//! Harabor and Grastien, "Improving Jump Point Search", 2014.

use rustc_hash::FxHashMap;

use super::estimate::{Estimate, Metric, octile};
use super::jps::{see_jump, with_bends, worth_a_jump};
use super::{GridQuery, GridRule, connection_cost, move_cost};
use crate::common::geometry::Cell;
use crate::grid::{Heading, Headings, NavGrid, NodeId};
use crate::search::Context;
use crate::search::frontier::Record;
use crate::search::landmarks::{Aligned, Landmarks};
use crate::search::open_list::OpenList;
use crate::search::trace::Observer;
use crate::world::{ConnectionId, NavWorld};

#[derive(Clone, Copy)]
struct Jump {
    /// How many moves there are to the landing, or else to the wall.
    moves: u32,
    landing: u32,
}

const NO_LANDING: u32 = u32::MAX;
const LANDMARKS: usize = 16;

/// For each node, a jump for each heading.
pub(in crate::search) struct Tables(Vec<Aligned<[Jump; 8]>>);

impl Tables {
    pub(in crate::search) fn new(world: &NavWorld) -> Self {
        let mut tables = Self(vec![Aligned([Jump { moves: 0, landing: NO_LANDING }; 8]); world.grid.nodes.limit()]);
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
                false => world.links.is_end(node) || world.grid.moves(node).forces_turn(heading),
            };
            let onward = if stops { Jump { moves: 0, landing: node.0 } } else { self.get(node, heading) };
            self.0[behind.0 as usize].0[heading.index()] = Jump { moves: onward.moves + 1, ..onward };
            node = behind;
        }
    }

    /// Where a jump lands and after how many moves. It stops short at the goal, or at the goal's row or column.
    #[inline]
    fn jump(
        &self,
        grid: &NavGrid,
        from: NodeId,
        heading: Heading,
        goal: NodeId,
        to_goal: Cell,
    ) -> Option<(NodeId, i32)> {
        let Jump { moves, landing } = self.get(from, heading);
        let to_goals_line =
            if heading.is_diagonal() { to_goal.abs().min_element() } else { to_goal.abs().max_element() };
        if (1..=moves as i32).contains(&to_goals_line) && to_goal.signum() == heading.offset() {
            let reached = grid.ahead(from, heading, to_goals_line);
            // A straight line may come to the goal's cell on another storey.
            if heading.is_diagonal() || reached == goal {
                return Some((reached, to_goals_line));
            }
        }
        (landing != NO_LANDING).then_some((NodeId(landing), moves as i32))
    }

    #[inline]
    fn get(&self, node: NodeId, heading: Heading) -> Jump {
        self.0[node.0 as usize].0[heading.index()]
    }
}

/// Puts them on the largest island and what is linked to it.
pub(in crate::search) fn place_landmarks(world: &NavWorld) -> Landmarks {
    let grid = &world.grid;
    let mut sizes = vec![0; grid.tiles.island_count];
    grid.node_ids().for_each(|node| sizes[grid.island(node).index()] += 1);
    let seed = grid.node_ids().max_by_key(|&node| sizes[grid.island(node).index()]);

    let mut linked: FxHashMap<NodeId, Vec<(u32, f64)>> = FxHashMap::default();
    for (id, connection) in (0..).map(ConnectionId).zip(&world.links.connections) {
        let Some([from, to]) = connection.nodes else { continue };
        linked.entry(from).or_default().push((to.0, connection_cost(world, id)));
        linked.entry(to).or_default().push((from.0, connection_cost(world, id)));
    }
    let edges = |number: u32| {
        let (node, around) = (NodeId(number), grid.around(NodeId(number)));
        let connections = world.links.is_end(node).then(|| &linked[&node]).into_iter().flatten();
        grid.moves(node).map(move |heading| (around[heading.index()].0, move_cost(heading))).chain(connections.copied())
    };
    let nodes: Vec<u32> = grid.node_ids().map(|node| node.0).collect();
    Landmarks::new(LANDMARKS, grid.nodes.limit(), &nodes, seed.map(|seed| seed.0), edges, OpenList::for_cells())
}

/// A diagonal opens no node where it bends, up to this many times. It then does, so that the landmarks can judge
/// whether it is worth going on.
const MOST_BENDS: u32 = 3;

#[derive(Default)]
pub(in crate::search) struct JumpTables;

impl GridRule for JumpTables {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        Estimate::fixed(context, Metric::Landmarks, goal)
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, tables, goal) = (&context.world.grid, &context.jump_tables().0, query.goal.node);
        let (cell, goal_cell) = (grid.nodes[node].cell, grid.nodes[goal].cell);
        let jump = |from: NodeId, at: Cell, heading: Heading| {
            tables
                .jump(grid, from, heading, goal, goal_cell - at)
                .map(|(to, moves)| (to, at + heading.offset() * moves))
        };
        let land = |query: &mut GridQuery<_>, from: NodeId, (to, at): (NodeId, Cell)| {
            see_jump(query, context, || [from, to]);
            query.offer_in(context, to, at, node, record.g + octile(at - cell));
        };
        for heading in worth_a_jump(query, context, node, record) {
            let (mut bend, mut at, mut bends_left) = (node, cell, if heading.is_diagonal() { MOST_BENDS } else { 0 });
            while let Some(landing) = jump(bend, at, heading) {
                if bends_left == 0 || landing.0 == goal || context.world.links.is_end(landing.0) {
                    land(query, bend, landing);
                    break;
                }
                see_jump(query, context, || [bend, landing.0]);
                ((bend, at), bends_left) = (landing, bends_left - 1);
                for hand in [1, -1] {
                    if let Some(landing) = jump(bend, at, heading.turned(hand)) {
                        land(query, bend, landing);
                    }
                }
            }
        }
    }

    fn refine(&mut self, context: &Context, nodes: Vec<NodeId>) -> Vec<NodeId> {
        with_bends(&context.world.grid, &nodes)
    }
}
