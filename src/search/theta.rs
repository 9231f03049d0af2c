//! Theta* on the grid, in its lazy form.
//!
//! It is A* in which a node's parent may be any node that it can see, so paths run at any angle. Each neighbour is
//! offered the parent of the node being expanded, on trust. The sight line is walked only when the neighbour is closed
//! in its turn, and if it is blocked, the neighbour falls back on the best closed node beside it.
//!
//! Paths are nearly shortest, but turn only at cell centres. The sight lines make it the slowest of the guided
//! searches on a fine grid.
//!
//! Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010.

use super::frontier::Record;
use super::grid_query::{GridQuery, GridRule};
use crate::grid::{GridSpot, NavGrid, NodeId};
use crate::plan::Cell;

#[derive(Default)]
pub(super) struct Theta;

fn euclidean(offset: Cell) -> f64 {
    offset.as_dvec2().length()
}

impl GridRule for Theta {
    fn expand(query: &mut GridQuery, grid: &NavGrid, node: NodeId, record: Record) {
        let parent = NodeId(record.parent);
        let (parent_g, parent_cell) = (query.frontier.records[parent.0].g, grid.nodes[parent].cell);
        for neighbour in grid.moves(node).map(|heading| grid.step(node, heading)) {
            query.offer(
                grid,
                neighbour,
                parent,
                parent_g + euclidean(grid.nodes[neighbour].cell - parent_cell),
                euclidean,
            );
        }
    }

    fn settle(query: &mut GridQuery, grid: &NavGrid, node: NodeId, record: Record) -> Record {
        let frontier = &mut query.frontier;
        if grid.walk_line(grid.centre(NodeId(record.parent)), grid.centre(node), |_| frontier.counters.scanned += 1) {
            return record;
        }
        let neighbours = grid.moves(node).map(|heading| grid.step(node, heading));
        let fallbacks = neighbours.filter_map(|neighbour| {
            let g = frontier.records.get(neighbour.0).filter(|known| known.closed)?.g;
            let step = euclidean(grid.nodes[neighbour].cell - grid.nodes[node].cell);
            Some(Record { g: g + step, parent: neighbour.0, closed: true })
        });
        // The node that offered this one is among them.
        let best = fallbacks.min_by(|a, b| a.g.total_cmp(&b.g)).unwrap_or(record);
        frontier.records.set(node.0, best);
        best
    }

    /// Skips every spot whose neighbours see each other, such as the centres of the first and the last cell.
    fn polish(grid: &NavGrid, spots: &mut Vec<GridSpot>) {
        let mut kept: Vec<GridSpot> = Vec::with_capacity(spots.len());
        for &spot in spots.iter() {
            while kept.len() >= 2 && grid.walk_line(kept[kept.len() - 2], spot, |_| {}) {
                kept.pop();
            }
            kept.push(spot);
        }
        *spots = kept;
    }
}
