//! Jump Point Search, on storeys.
//!
//! On open floor very many shortest paths differ only in the order of their moves. JPS follows just the one that takes
//! its diagonals first. It runs straight on until an obstacle forces a turn that no earlier diagonal could have made,
//! and opens only that node, the jump point. Its paths are exactly as short as A*'s.
//!
//! The usual rules ask which cells are blocked. These ask which moves exist, so they also hold where a link is missing
//! between two walkable cells, or where two routes round a corner end on different storeys.
//!
//! It opens few nodes but still passes over many cells, so wide open floor is its slow case.
//!
//! Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011.

use super::frontier::Record;
use super::grid_query::{GridQuery, GridRule, octile};
use crate::grid::{Heading, Headings, NavGrid, NodeId};

#[derive(Default)]
pub(super) struct JumpPoints;

impl GridRule for JumpPoints {
    fn expand(query: &mut GridQuery, grid: &NavGrid, node: NodeId, record: Record) {
        let cell = grid.nodes[node].cell;
        let headings = match NodeId(record.parent) {
            parent if parent == node => grid.moves(node),
            parent => onward_headings(grid, node, Heading::of(cell - grid.nodes[parent].cell)),
        };
        for heading in headings {
            let mut scan = Scan { grid, goal: query.goal.node, cells: 0 };
            let landing =
                if heading.is_diagonal() { scan.diagonal(node, heading) } else { scan.straight(node, heading) };
            query.frontier.counters.scanned += scan.cells;
            if let Some(landing) = landing {
                query.offer(grid, landing, node, record.g + octile(grid.nodes[landing].cell - cell), octile);
            }
        }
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

struct Scan<'a> {
    grid: &'a NavGrid,
    goal: NodeId,
    cells: u64,
}

impl Scan<'_> {
    fn straight(&mut self, mut node: NodeId, heading: Heading) -> Option<NodeId> {
        loop {
            let behind = self.grid.moves(node);
            node = self.grid.try_step(node, heading)?;
            self.cells += 1;
            let here = self.grid.moves(node);
            if node == self.goal || forces_turn(behind, here, heading, 1) || forces_turn(behind, here, heading, -1) {
                return Some(node);
            }
        }
    }

    /// A diagonal forces nothing itself. It stops where a straight jump from it would land somewhere.
    fn diagonal(&mut self, mut node: NodeId, heading: Heading) -> Option<NodeId> {
        loop {
            node = self.grid.try_step(node, heading)?;
            self.cells += 1;
            if node == self.goal || [1, -1].into_iter().any(|hand| self.straight(node, heading.turned(hand)).is_some())
            {
                return Some(node);
            }
        }
    }
}
