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
//! It opens few nodes but still passes over many cells, so wide open floor is its slow case.
//!
//! Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011.

use super::estimate::{Estimate, Metric, octile};
use super::{GridQuery, GridRule};
use crate::grid::{Heading, Headings, Marks, NavGrid, NodeId};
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
        let mut scan =
            Scan { world: &context.world, goal: query.goal.node, has_costs: !context.costs.is_plain, cells: 0 };
        jump_from(query, context, node, record, |heading| match heading.is_diagonal() {
            true => scan.diagonal(node, heading),
            false => scan.straight(node, heading),
        });
        query.frontier.counters.scanned += scan.cells;
    }
}

/// Offers the node that `jump` lands on, for each heading that is worth a jump.
#[inline]
pub(super) fn jump_from(
    query: &mut GridQuery<impl Observer>,
    context: &Context,
    node: NodeId,
    record: Record,
    mut jump: impl FnMut(Heading) -> Option<NodeId>,
) {
    let grid = &context.world.grid;
    let cell = grid.nodes[node].cell;
    let is_border = !context.costs.is_plain && grid.nodes[node].marks.has(Marks::BORDERS_AREA);
    let headings = match query.parent_of(context, node, record).filter(|_| !is_border) {
        Some(parent) => onward_headings(grid, node, Heading::of(cell - grid.nodes[parent].cell)),
        None => Headings::ALL,
    };
    for heading in headings.among(grid.moves(node)) {
        let cost = context.costs.of_move(grid, node, heading);
        let Some(landing) = cost.is_finite().then(|| jump(heading)).flatten() else { continue };
        query.observer.see(|| TraceEvent::Jump { line: [node, landing].map(|end| context.world.node_position(end)) });
        query.offer(context, landing, node, record.g + cost * octile(grid.nodes[landing].cell - cell));
    }
}

/// The ways in which a diagonal-first path can go on from a node, having arrived with `heading`.
fn onward_headings(grid: &NavGrid, node: NodeId, heading: Heading) -> Headings {
    let ahead = Headings::default().with(heading);
    if heading.is_diagonal() {
        return ahead.with(heading.turned(1)).with(heading.turned(-1));
    }
    let behind = grid.moves(grid.step(node, heading.turned(4)));
    let forced = [1, -1].into_iter().filter(|&hand| forces_turn(behind, grid.moves(node), heading, hand));
    forced.fold(ahead, |headings, hand| headings.with(heading.turned(hand)).with(heading.turned(2 * hand)))
}

/// Whether a straight move has come to a side turning that the node behind could not reach by a diagonal. `hand` is 1
/// for the left and -1 for the right.
#[inline]
fn forces_turn(behind: Headings, here: Headings, heading: Heading, hand: i8) -> bool {
    here.has(heading.turned(2 * hand)) && !behind.has(heading.turned(hand))
}

/// Whether a straight jump must stop on coming from `behind` to `node`.
#[inline]
pub(super) fn must_stop(world: &NavWorld, behind: NodeId, node: NodeId, heading: Heading) -> bool {
    let (behind, here) = (world.grid.moves(behind), world.grid.moves(node));
    forces_turn(behind, here, heading, 1) || forces_turn(behind, here, heading, -1) || world.links.is_end(node)
}

struct Scan<'a> {
    world: &'a NavWorld,
    goal: NodeId,
    has_costs: bool,
    cells: u64,
}

impl Scan<'_> {
    #[inline]
    fn is_target(&self, node: NodeId) -> bool {
        node == self.goal || (self.has_costs && self.world.grid.nodes[node].marks.has(Marks::BORDERS_AREA))
    }

    fn straight(&mut self, mut node: NodeId, heading: Heading) -> Option<NodeId> {
        loop {
            let behind = node;
            node = self.world.grid.try_step(node, heading)?;
            self.cells += 1;
            if self.is_target(node) || must_stop(self.world, behind, node, heading) {
                return Some(node);
            }
        }
    }

    /// A diagonal forces nothing itself. It stops where a straight jump from it would land somewhere.
    fn diagonal(&mut self, mut node: NodeId, heading: Heading) -> Option<NodeId> {
        loop {
            node = self.world.grid.try_step(node, heading)?;
            self.cells += 1;
            let is_target = self.is_target(node) || self.world.links.is_end(node);
            if is_target || [1, -1].into_iter().any(|hand| self.straight(node, heading.turned(hand)).is_some()) {
                return Some(node);
            }
        }
    }
}
