//! What a retained layer depends on, besides the world.

use bevy::prelude::*;

use crate::common::geometry::{Cell, MAX_CELLS_FROM_ORIGIN, cell_at};
use crate::search::Neighbours;
use crate::world::NavWorld;

/// The least spacing between drawn nodes, as a fraction of the camera's distance. That is about a dozen pixels.
const MIN_NODE_SPACING: f32 = 0.012;

/// The coarsest level of detail. It shows every 4,096th node, and its ring reaches about 74,000 cells from the focus.
pub(super) const COARSEST_LEVEL: u32 = 12;

/// A layer is redrawn when its view changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// Nothing above this height is drawn.
    pub(super) max_height: f32,
    /// Only the grid's layers use this.
    pub(super) detail: GridDetail,
    pub(super) neighbours: Neighbours,
}

/// The grid's level of detail around the focus.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct GridDetail {
    /// The focus, rounded to a multiple of four strides so that a moving camera seldom causes a redraw.
    pub(super) centre: Cell,
    /// The innermost ring has a stride of `2^level` cells between drawn nodes.
    pub(super) level: u32,
}

impl GridDetail {
    pub(super) fn new(world: &NavWorld, focus: Vec3, view_distance: f32) -> Self {
        let cells = view_distance * MIN_NODE_SPACING / world.settings().cell_size();
        let level = (cells.log2().ceil() as u32).min(COARSEST_LEVEL);
        let limit = Cell::splat(MAX_CELLS_FROM_ORIGIN as i32);
        let focus = cell_at(world.grid.lattice.units(focus)).clamp(-limit, limit);
        let step = 4 << level;
        Self { centre: (focus + step / 2).div_euclid(Cell::splat(step)) * step, level }
    }
}
