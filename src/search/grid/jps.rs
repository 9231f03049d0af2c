//! Jump Point Search, on storeys.
//!
//! On open floor very many shortest paths differ only in the order of their moves. JPS follows just the one that takes
//! its diagonals first. It runs straight on until an obstacle forces a turn that no earlier diagonal could have made,
//! and opens only that node, the jump point. Its paths are exactly as short as A*'s.
//!
//! The usual rules ask which cells are blocked. These ask which moves exist, so they also hold where a link is missing
//! between two walkable cells, or where two routes round a corner end on different storeys.
//!
//! Where areas differ in cost, every node on a border between two is a jump point, from which it jumps every way. So
//! each jump is over floor of one cost, or is a single move, and it stays exact.
//!
//! A diagonal opens no node where it bends, but only those that the straight jumps from there land on. And a straight
//! jump passes 64 cells in one look at a row of bits. It still steps along every diagonal, so wide open floor is its
//! slow case.
//!
//! Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving Jump Point Search",
//! 2014.

use super::estimate::{Estimate, Metric, octile};
use super::{GridQuery, GridRule};
use crate::grid::{Heading, Headings, Marks, NavGrid, NodeId, Runner, Side, Stop};
use crate::plan::Cell;
use crate::search::frontier::Record;
use crate::search::trace::Observer;
use crate::search::{Context, TraceEvent};

#[derive(Default)]
pub(in crate::search) struct JumpPoints;

impl GridRule for JumpPoints {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        Estimate::chosen(context, Metric::Octile, goal)
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, mut scan) = (&context.world.grid, Scan::new(context, query.goal.node));
        let (cell, origin) = (grid.nodes[node].cell, Runner::new(grid, node, Side::East));
        for heading in worth_a_jump(query, context, node, record) {
            let cost = context.costs.of_move(grid, node, heading);
            let land = |query: &mut GridQuery<_>, from: &Runner, landing: &Runner| {
                let to = landing.node();
                see_jump(query, context, || [from.node(), to]);
                query.offer(context, to, node, record.g + cost * octile(landing.cell() - cell));
            };
            let mut runner = origin.facing(heading.side());
            let mut to_goal = runner.offset_to(scan.goal_cell);
            if cost.is_infinite() {
                continue;
            } else if !heading.is_diagonal() {
                scan.straight(runner, to_goal.y == 0).inspect(|landing| land(query, &runner, landing));
                continue;
            }
            // A diagonal forces nothing itself. It only finds where the straight jumps from it land.
            let mut bend = runner;
            loop {
                // The goal's row and column must not be passed over.
                let most =
                    if scan.has_other_targets { 1 } else { (to_goal - 1).as_uvec2().min_element().saturating_add(1) };
                let Some(moves) = runner.run_diagonally(grid, most) else { break };
                (scan.looks, to_goal) = (scan.looks + u64::from(moves), to_goal - moves as i32);
                if (to_goal == Cell::ZERO || scan.has_other_targets)
                    && scan.may_hold_targets(runner)
                    && scan.is_target(runner.node())
                {
                    land(query, &bend, &runner);
                    break;
                }
                let mut branch = |landing: Runner| {
                    if O::IS_WATCHING && bend.cell() != runner.cell() {
                        see_jump(query, context, || [bend.node(), runner.node()]);
                        bend = runner;
                    }
                    land(query, &runner, &landing);
                };
                if let Some(landing) = scan.straight(runner.turned_left(), to_goal.x == 0) {
                    branch(landing);
                }
                if let Some(landing) = scan.straight(runner, to_goal.y == 0) {
                    branch(landing);
                }
            }
        }
        query.frontier.counters.scanned += scan.looks;
    }

    fn refine(&mut self, context: &Context, nodes: Vec<NodeId>) -> Vec<NodeId> {
        with_bends(&context.world.grid, &nodes)
    }
}

/// The ways in which a path that takes its diagonals first can go on from a node.
#[inline]
pub(super) fn worth_a_jump(
    query: &GridQuery<impl Observer>,
    context: &Context,
    node: NodeId,
    record: Record,
) -> Headings {
    let (grid, moves) = (&context.world.grid, context.world.grid.moves(node));
    let Some(parent) = query.parent_of(context, node, record).filter(|_| !is_border(context, node)) else {
        return moves;
    };
    let heading = Heading::ending(grid.nodes[node].cell - grid.nodes[parent].cell);
    let ahead = Headings::default().with(heading);
    if heading.is_diagonal() {
        return ahead.with(heading.turned(1)).with(heading.turned(-1)).among(moves);
    }
    let forced = [1, -1].into_iter().filter(|&hand| moves.opens_to(heading, hand));
    forced.fold(ahead, |headings, hand| headings.with(heading.turned(hand)).with(heading.turned(2 * hand))).among(moves)
}

#[inline]
pub(super) fn see_jump(query: &mut GridQuery<impl Observer>, context: &Context, ends: impl FnOnce() -> [NodeId; 2]) {
    query.observer.see(|| TraceEvent::Jump { line: ends().map(|end| context.world.node_position(end)) });
}

/// Puts in the node at which each jump bends from a diagonal to a straight line.
pub(super) fn with_bends(grid: &NavGrid, nodes: &[NodeId]) -> Vec<NodeId> {
    let mut all = Vec::with_capacity(2 * nodes.len());
    for &[from, to] in nodes.array_windows() {
        let offset = grid.nodes[to].cell - grid.nodes[from].cell;
        let diagonals = offset.abs().min_element();
        let is_bent = diagonals != 0 && diagonals != offset.abs().max_element();
        all.push(from);
        all.extend(is_bent.then(|| grid.ahead(from, Heading::of(offset), diagonals)));
    }
    all.extend(nodes.last());
    all
}

#[inline]
fn is_border(context: &Context, node: NodeId) -> bool {
    !context.costs.is_plain && context.world.grid.nodes[node].marks.has(Marks::BORDERS_AREA)
}

/// Makes straight jumps. They stop at turnings, and at targets: the goal, the ends of links, and borders of areas.
struct Scan<'a> {
    context: &'a Context,
    grid: &'a NavGrid,
    goal: NodeId,
    goal_cell: Cell,
    has_other_targets: bool,
    looks: u64,
}

impl<'a> Scan<'a> {
    #[inline]
    fn new(context: &'a Context, goal: NodeId) -> Self {
        let grid = &context.world.grid;
        let has_other_targets = !context.costs.is_plain || !context.world.links.hops.is_empty();
        Self { context, grid, goal, goal_cell: grid.nodes[goal].cell, has_other_targets, looks: 0 }
    }

    #[inline]
    fn is_target(&self, node: NodeId) -> bool {
        node == self.goal || is_border(self.context, node) || self.context.world.links.is_end(node)
    }

    /// Whether any may lie ahead of a runner, within its tile.
    fn may_hold_targets(&self, runner: Runner) -> bool {
        let (Context { world, costs, .. }, cell, side) = (self.context, runner.cell(), runner.side());
        let to_goal = self.goal_cell - cell;
        (to_goal.perp_dot(side.offset()) == 0
            && to_goal.dot(side.offset()) >= 0
            && runner.tile.nodes.contains(&self.goal.0))
            || (runner.tile.contents.borders_areas && !costs.is_plain)
            || world.links.has_end_in_line(self.grid.nodes.owner(runner.tile.nodes.start), cell, side)
    }

    #[inline(always)]
    fn straight(&mut self, mut runner: Runner<'a>, is_on_goals_line: bool) -> Option<Runner<'a>> {
        if is_on_goals_line | self.has_other_targets {
            return self.warily(runner);
        }
        self.looks += 1;
        let mut stop = runner.run(self.grid, false);
        while stop == Stop::NextTile {
            (self.looks, stop) = (self.looks + 1, runner.run(self.grid, true));
        }
        match stop {
            Stop::Wall => None,
            Stop::Turning => Some(runner),
            _ => self.warily(runner),
        }
    }

    /// The same, where there may be targets or links to other storeys on the way.
    #[inline(never)]
    fn warily(&mut self, mut runner: Runner<'a>) -> Option<Runner<'a>> {
        let mut has_just_come = false;
        loop {
            self.looks += 1;
            let is_careful = self.may_hold_targets(runner);
            match if is_careful { Stop::Irregular } else { runner.run(self.grid, has_just_come) } {
                Stop::Wall => return None,
                Stop::Turning => return Some(runner),
                Stop::NextTile => {}
                Stop::Irregular => {
                    let (node, has_landed) =
                        self.walk(runner.node(), runner.side(), is_careful, has_just_come && is_careful)?;
                    runner = Runner::new(self.grid, node, runner.side());
                    if has_landed {
                        return Some(runner);
                    }
                }
            }
            has_just_come = true;
        }
    }

    /// Follows the links for one move, or else to the end of the tile. It gives where it stopped, and whether the jump
    /// lands there.
    #[cold]
    fn walk(
        &mut self,
        mut node: NodeId,
        side: Side,
        whole_tile: bool,
        mut has_just_come: bool,
    ) -> Option<(NodeId, bool)> {
        let tile = self.grid.nodes.owner(node.0);
        loop {
            if has_just_come && (self.is_target(node) || self.grid.moves(node).forces_turn(side.into())) {
                return Some((node, true));
            }
            (node, has_just_come, self.looks) = (self.grid.link(node, side)?, true, self.looks + 1);
            if !whole_tile || self.grid.nodes.owner(node.0) != tile {
                return Some((node, false));
            }
        }
    }
}
