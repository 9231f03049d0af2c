//! Dijkstra's algorithm and A* on the grid.
//!
//! Dijkstra closes nodes in order of g, their cost from the start, so it spreads in every direction. A* orders them by
//! f = g + h, where h is the cost that would remain on open floor, so it leans towards the goal. As h never
//! overestimates, both find a shortest path in eight directions.
//!
//! Such a path is up to 8% longer than a straight one. And h knows nothing of storeys: with the goal overhead, A*
//! searches the whole floor beneath it before it tries the stairs.
//!
//! Dijkstra, 1959; Hart, Nilsson and Raphael, 1968.

use super::frontier::Record;
use super::grid_query::{DIAGONAL, GridQuery, GridRule, octile};
use crate::grid::{NavGrid, NodeId};

/// A* if it is guided by the heuristic, and Dijkstra if not.
#[derive(Default)]
pub(super) struct AStar<const GUIDED: bool>;

impl<const GUIDED: bool> GridRule for AStar<GUIDED> {
    #[inline]
    fn expand(query: &mut GridQuery, grid: &NavGrid, node: NodeId, record: Record) {
        for heading in grid.moves(node) {
            let g = record.g + if heading.is_diagonal() { DIAGONAL } else { 1.0 };
            query.offer(grid, grid.step(node, heading), node, g, |offset| if GUIDED { octile(offset) } else { 0.0 });
        }
    }
}
