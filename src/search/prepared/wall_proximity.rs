//! How near each grid node is to a wall, for `SearchOptions::wall_cost`.

use std::collections::VecDeque;

use crate::grid::{Headings, NavGrid, NodeId};
use crate::search::support::move_cost;

/// A wall's influence fades to nothing over this many metres, as `SearchOptions::wall_cost` promises.
const FADE_DISTANCE: f64 = 2.0;
/// A node is revisited only if its proximity rises by more than this, so that rounding errors do not spread.
const MIN_IMPROVEMENT: f32 = 1e-4;

/// Each node's proximity, from 1 beside a wall or a ledge down to 0 in the open.
pub(crate) fn wall_proximity(grid: &NavGrid) -> Vec<f32> {
    let mut pending: VecDeque<NodeId> = grid.node_ids().filter(|&node| grid.moves(node) != Headings::ALL).collect();
    let mut proximity = vec![0.0; grid.nodes.limit()];
    pending.iter().for_each(|node| proximity[node.0 as usize] = 1.0);
    while let Some(node) = pending.pop_front() {
        for heading in grid.moves(node) {
            let next = grid.step(node, heading);
            let fade = move_cost(heading) * grid.lattice.cell_size() / FADE_DISTANCE;
            let faded = proximity[node.0 as usize] - fade as f32;
            if faded > proximity[next.0 as usize] + MIN_IMPROVEMENT {
                proximity[next.0 as usize] = faded;
                pending.push_back(next);
            }
        }
    }
    proximity
}
