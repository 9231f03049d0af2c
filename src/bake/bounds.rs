//! The box that a bake is confined to.
//!
//! Geometry near the box is baked as usual, and floor outside it is dropped after erosion. So the box has no walls of
//! its own, a crate that straddles it is still solid, and the result is exactly that part of the whole level's floor.

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::common::geometry::{Cell, CellBounds, Lattice, MAX_CELLS_FROM_ORIGIN};

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// The cells whose centres are in the box.
    pub(crate) cells: CellBounds,
    heights: [f32; 2],
    pub(super) cell_size: f64,
}

impl Bounds {
    pub(crate) fn new([min, max]: [Vec3; 2], lattice: Lattice, tolerance: f32) -> Self {
        let (cell_size, limit) = (lattice.cell_size(), DVec2::splat(2.0 * MAX_CELLS_FROM_ORIGIN));
        let [first, last] = [min, max].map(|corner| (corner.xz().as_dvec2() / cell_size - 0.5).clamp(-limit, limit));
        let cells = CellBounds { min: first.ceil().as_ivec2(), max: last.floor().as_ivec2() };
        Self { cells, heights: [min.y - tolerance, max.y + tolerance], cell_size }
    }

    pub(crate) fn contains(&self, cell: Cell, height: f32) -> bool {
        let [low, high] = self.heights;
        self.cells.contains(cell) && (low..=high).contains(&height)
    }

    /// The keys of the tiles that the box overlaps.
    pub(crate) fn tiles(&self, tile_cells: i32) -> CellBounds {
        let [min, max] = [self.cells.min, self.cells.max].map(|cell| cell.div_euclid(Cell::splat(tile_cells)));
        CellBounds { min, max }
    }
}
