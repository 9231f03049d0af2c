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
use super::scan::{Scan, is_border};
use super::{GridQuery, GridRule};
use crate::common::geometry::Cell;
use crate::grid::{Heading, Headings, NavGrid, NodeId, Scanner, Side};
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
        let (cell, origin) = (grid.nodes[node].cell, Scanner::new(grid, node, Side::East));
        for heading in worth_a_jump(query, context, node, record) {
            let cost = context.costs.of_move(grid, node, heading);
            let land = |query: &mut GridQuery<_>, from: &Scanner, landing: &Scanner| {
                let to = landing.node();
                see_jump(query, context, || [from.node(), to]);
                query.offer(context, to, node, record.g + cost * octile(landing.cell() - cell));
            };
            let mut scanner = origin.facing(heading.side());
            let mut to_goal = scanner.offset_to(scan.goal_cell);
            if cost.is_infinite() {
                continue;
            } else if !heading.is_diagonal() {
                if let Some(landing) = scan.straight(scanner, to_goal.y == 0) {
                    land(query, &scanner, &landing);
                }
                continue;
            }
            // A diagonal forces nothing itself. It only finds where the straight jumps from it land.
            let mut bend = scanner;
            loop {
                // The goal's row and column must not be passed over.
                let most =
                    if scan.has_other_targets { 1 } else { (to_goal - 1).as_uvec2().min_element().saturating_add(1) };
                let Some(moves) = scanner.run_diagonally(grid, most) else { break };
                (scan.looks, to_goal) = (scan.looks + u64::from(moves), to_goal - moves as i32);
                if (to_goal == Cell::ZERO || scan.has_other_targets)
                    && scan.may_hold_targets(scanner)
                    && scan.is_target(scanner.node())
                {
                    land(query, &bend, &scanner);
                    break;
                }
                let mut branch = |landing: Scanner| {
                    if O::IS_WATCHING && bend.cell() != scanner.cell() {
                        see_jump(query, context, || [bend.node(), scanner.node()]);
                        bend = scanner;
                    }
                    land(query, &scanner, &landing);
                };
                if let Some(landing) = scan.straight(scanner.turned_left(), to_goal.x == 0) {
                    branch(landing);
                }
                if let Some(landing) = scan.straight(scanner, to_goal.y == 0) {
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
