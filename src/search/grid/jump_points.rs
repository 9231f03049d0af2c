//! What every form of Jump Point Search shares: which way to jump, and how to show and follow a jump.

use super::best_first::{GridQuery, floor_parent};
use crate::grid::{Heading, Headings, NavGrid, NodeId};
use crate::search::support::Record;
use crate::search::{Context, Observer, TraceEvent};

/// The directions in which a canonical path can continue from a node: its natural and its forced neighbours.
#[inline]
pub(super) fn canonical_directions(context: &Context, node: NodeId, record: Record) -> Headings {
    let (grid, moves) = (&context.world.grid, context.world.grid.moves(node));
    let Some(parent) = floor_parent(context, node, record) else {
        return moves;
    };
    let heading = Heading::ending(grid.nodes[node].cell - grid.nodes[parent].cell);
    let ahead = Headings::default().with(heading);
    if heading.is_diagonal() {
        return ahead.with(heading.turned(1)).with(heading.turned(-1)).among(moves);
    }
    let forced = [1, -1].into_iter().filter(|&side| moves.opens_to(heading, side));
    forced.fold(ahead, |headings, side| headings.with(heading.turned(side)).with(heading.turned(2 * side))).among(moves)
}

#[inline]
pub(super) fn record_jump(query: &mut GridQuery<impl Observer>, context: &Context, ends: impl FnOnce() -> [NodeId; 2]) {
    query.observer.record(|| TraceEvent::Jump { line: ends().map(|end| context.world.node_position(end)) });
}

/// Visits the nodes, and between them the node at which each jump bends from a diagonal to a straight line.
pub(super) fn insert_bends(grid: &NavGrid, nodes: &[NodeId], mut visit: impl FnMut(NodeId)) {
    for &[from, to] in nodes.array_windows() {
        let offset = grid.nodes[to].cell - grid.nodes[from].cell;
        let diagonals = offset.abs().min_element();
        visit(from);
        if diagonals != 0 && diagonals != offset.abs().max_element() {
            visit(grid.ahead(from, Heading::of(offset), diagonals));
        }
    }
    nodes.last().copied().into_iter().for_each(visit);
}
