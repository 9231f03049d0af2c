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
//! jump passes a whole tile in one look. It still steps along every diagonal, so wide open floor is its slow case.
//!
//! Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving Jump Point Search",
//! 2014.

use super::estimate::{Estimate, Metric, octile};
use super::{GridQuery, GridRule};
use crate::grid::{Heading, Headings, Marks, NavGrid, NodeId, Side, Stretch, Stretches};
use crate::plan::Cell;
use crate::search::frontier::Record;
use crate::search::trace::Observer;
use crate::search::{Context, TraceEvent};
use crate::world::NavWorld;

#[derive(Default)]
pub(in crate::search) struct JumpPoints;

impl GridRule for JumpPoints {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        Estimate::chosen(context, Metric::Octile, goal)
    }

    fn expand(&mut self, query: &mut GridQuery<impl Observer>, context: &Context, node: NodeId, record: Record) {
        let (grid, goal) = (&context.world.grid, query.goal.node);
        let mut scan = Scan { context, goal, looks: 0, tile: Stretches::default(), bend: None };
        jump_from(query, context, node, record, |from, heading| {
            let to_goal = grid.nodes[goal].cell - grid.nodes[from].cell;
            match scan.bend {
                _ if heading.is_diagonal() => scan.diagonal(from, heading, to_goal),
                Some((bend, side, landings)) if bend == from && from != node => {
                    landings[usize::from(heading.side() == side)]
                }
                _ => scan.straight(from, heading, to_goal),
            }
        });
        query.frontier.counters.scanned += scan.looks;
    }

    fn refine(&mut self, context: &Context, nodes: Vec<NodeId>) -> Vec<NodeId> {
        with_bends(&context.world.grid, &nodes)
    }
}

/// Offers the nodes that `jump` lands on, for each heading that is worth a jump.
#[inline]
pub(super) fn jump_from(
    query: &mut GridQuery<impl Observer>,
    context: &Context,
    node: NodeId,
    record: Record,
    mut jump: impl FnMut(NodeId, Heading) -> Option<NodeId>,
) {
    let (world, grid) = (&context.world, &context.world.grid);
    let cell = grid.nodes[node].cell;
    let headings = match query.parent_of(context, node, record).filter(|_| !is_border(context, node)) {
        Some(parent) => onward_headings(grid, node, Heading::ending(cell - grid.nodes[parent].cell)),
        None => Headings::ALL,
    };
    for heading in headings.among(grid.moves(node)) {
        let cost = context.costs.of_move(grid, node, heading);
        let land = |query: &mut GridQuery<_>, [from, landing]: [NodeId; 2]| {
            see_jump(query, world, [from, landing]);
            let g = record.g + cost * octile(grid.nodes[landing].cell - cell);
            query.offer(context, landing, node, g);
        };
        let mut bend = node;
        while let Some(landing) = cost.is_finite().then(|| jump(bend, heading)).flatten() {
            if !heading.is_diagonal() || is_target(context, query.goal.node, landing) {
                land(query, [bend, landing]);
                break;
            }
            see_jump(query, world, [bend, landing]);
            bend = landing;
            for hand in [1, -1] {
                if let Some(landing) = jump(bend, heading.turned(hand)) {
                    land(query, [bend, landing]);
                }
            }
        }
    }
}

#[inline]
fn see_jump(query: &mut GridQuery<impl Observer>, world: &NavWorld, ends: [NodeId; 2]) {
    query.observer.see(|| TraceEvent::Jump { line: ends.map(|end| world.node_position(end)) });
}

/// Puts in the node at which each jump bends from a diagonal to a straight line.
pub(super) fn with_bends(grid: &NavGrid, nodes: &[NodeId]) -> Vec<NodeId> {
    let mut all = Vec::with_capacity(2 * nodes.len());
    for &[from, to] in nodes.array_windows() {
        let offset = grid.nodes[to].cell - grid.nodes[from].cell;
        let bend = (0..offset.abs().min_element()).fold(from, |node, _| grid.step(node, Heading::of(offset)));
        all.push(from);
        all.extend((bend != from && bend != to).then_some(bend));
    }
    all.extend(nodes.last());
    all
}

/// The ways in which a diagonal-first path can go on from a node, having arrived with `heading`.
fn onward_headings(grid: &NavGrid, node: NodeId, heading: Heading) -> Headings {
    let ahead = Headings::default().with(heading);
    if heading.is_diagonal() {
        return ahead.with(heading.turned(1)).with(heading.turned(-1));
    }
    let behind = grid.moves(grid.step(node, heading.turned(4)));
    let forced = [1, -1].into_iter().filter(|&hand| grid.moves(node).open_beyond(behind, heading, hand));
    forced.fold(ahead, |headings, hand| headings.with(heading.turned(hand)).with(heading.turned(2 * hand)))
}

/// Whether a straight move from `behind` to `node` comes to a turning that no earlier diagonal could have taken.
#[inline]
pub(super) fn forces_turn(grid: &NavGrid, behind: NodeId, node: NodeId, heading: Heading) -> bool {
    let (behind, here) = (grid.moves(behind), grid.moves(node));
    here.open_beyond(behind, heading, 1) || here.open_beyond(behind, heading, -1)
}

#[inline]
fn is_border(context: &Context, node: NodeId) -> bool {
    !context.costs.is_plain && context.world.grid.nodes[node].marks.has(Marks::BORDERS_AREA)
}

/// Whether a jump stops at a node whatever its heading.
#[inline]
fn is_target(context: &Context, goal: NodeId, node: NodeId) -> bool {
    node == goal || is_border(context, node) || context.world.links.is_end(node)
}

struct Scan<'a> {
    context: &'a Context,
    goal: NodeId,
    looks: u64,
    /// The stretches of the tile that the last diagonal was in.
    tile: Stretches<'a>,
    /// Where that stopped, the side to its right, and where the straight jumps to its left and its right land.
    bend: Option<(NodeId, Side, [Option<NodeId>; 2])>,
}

impl Scan<'_> {
    #[inline]
    fn straight(&mut self, mut node: NodeId, heading: Heading, to_goal: Cell) -> Option<NodeId> {
        let Context { world, costs, .. } = self.context;
        let (grid, side, mut tile) = (&world.grid, heading.side(), self.tile);
        let may_meet_goal = to_goal.perp_dot(side.offset()) == 0 && to_goal.dot(side.offset()) > 0;
        // A tile that may have a target in the way is passed cell by cell.
        let mut is_stepping = false;
        loop {
            self.looks += 1;
            if !tile.nodes().contains(&node.0) {
                (tile, is_stepping) = (grid.stretches(node), false);
            }
            is_stepping = is_stepping
                || may_meet_goal
                || (tile.borders_areas && !costs.is_plain)
                || world.links.has_end_in_line(grid, node, side);
            if !is_stepping {
                match tile.from(node, side) {
                    Stretch::Wall => return None,
                    Stretch::Turning(landing) => return Some(landing),
                    Stretch::Border(last) => node = last,
                }
            }
            let behind = node;
            node = grid.try_step(node, heading)?;
            if is_target(self.context, self.goal, node) || forces_turn(grid, behind, node, heading) {
                return Some(node);
            }
        }
    }

    /// A diagonal forces nothing itself. It stops where a straight jump from it would land somewhere.
    fn diagonal(&mut self, mut node: NodeId, heading: Heading, mut to_goal: Cell) -> Option<NodeId> {
        let offset = heading.side().offset() + heading.side().left().offset();
        loop {
            node = self.context.world.grid.try_step(node, heading)?;
            (self.looks, to_goal) = (self.looks + 1, to_goal - offset);
            if is_target(self.context, self.goal, node) {
                return Some(node);
            }
            if !self.tile.nodes().contains(&node.0) {
                self.tile = self.context.world.grid.stretches(node);
            }
            let landings =
                [self.straight(node, heading.turned(1), to_goal), self.straight(node, heading.turned(-1), to_goal)];
            if landings != [None; 2] {
                self.bend = Some((node, heading.side(), landings));
                return Some(node);
            }
        }
    }
}
