//! Confines a bake to a box.
//!
//! Geometry near the box is baked as usual, and floor outside it is dropped after erosion. So the box has no walls of
//! its own, a crate that straddles it is still solid, and what is left is exactly that part of the whole level's floor.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::clip::{Piece, X, Z};
use super::erode::Clear;
use super::spans::{SpanId, Spans};
use crate::common::geometry::{Cell, CellBounds, Lattice, MAX_CELLS_FROM_ORIGIN};

/// Geometry is cut off this many cells outside the box, so that a ground plane of any size is within exact arithmetic.
const KEPT_CELLS: i32 = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// Those whose centres are in the box.
    pub(super) cells: CellBounds,
    heights: [f32; 2],
    cell_size: f64,
}

impl Bounds {
    pub(super) fn new([min, max]: [Vec3; 2], lattice: Lattice) -> Self {
        let (cell_size, limit) = (lattice.cell_size(), DVec2::splat(2.0 * MAX_CELLS_FROM_ORIGIN));
        let [first, last] = [min, max].map(|corner| (corner.xz().as_dvec2() / cell_size - 0.5).clamp(-limit, limit));
        let cells = CellBounds { min: first.ceil().as_ivec2(), max: last.floor().as_ivec2() };
        Self { cells, heights: [min.y - super::HEIGHT_TOLERANCE, max.y + super::HEIGHT_TOLERANCE], cell_size }
    }

    pub(super) fn contains(&self, cell: Cell, height: f32) -> bool {
        let [low, high] = self.heights;
        self.cells.contains(cell) && (low..=high).contains(&height)
    }

    pub(super) fn confine(&self, spans: &Spans, clear: &mut Clear) {
        let is_outside =
            |&id: &SpanId| spans.all[id].floor.is_some_and(|floor| !self.contains(spans.all[id].cell, floor.centre));
        spans.ids().filter(is_outside).for_each(|id| clear.remove(id));
    }

    /// The keys of the tiles that it reaches into.
    pub(super) fn tiles(&self, tile_cells: i32) -> CellBounds {
        let [min, max] = [self.cells.min, self.cells.max].map(|cell| cell.div_euclid(Cell::splat(tile_cells)));
        CellBounds { min, max }
    }

    /// What a bake keeps of some triangles.
    pub(super) fn trim(&self, triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
        self.cut(triangles, KEPT_CELLS)
    }

    /// The parts of some triangles that are within this many cells of the box, in plan view.
    pub(super) fn cut(&self, triangles: &[[Vec3; 3]], margin: i32) -> Vec<[Vec3; 3]> {
        let [min, max] =
            [self.cells.min - margin, self.cells.max + margin + 1].map(|cell| cell.as_dvec2() * self.cell_size);
        let mut kept = Vec::new();
        for triangle in triangles {
            let corners = triangle.map(|corner| corner.as_dvec3());
            if corners.iter().all(|corner| corner.xz().clamp(min, max) == corner.xz()) {
                kept.push(*triangle);
                continue;
            }
            let piece = Piece::new(&corners).between::<X>(min.x, max.x).between::<Z>(min.y, max.y);
            if let [first, rest @ ..] = piece.corners() {
                kept.extend(rest.array_windows().map(|[b, c]| [first, b, c].map(|corner| corner.as_vec3())));
            }
        }
        kept
    }
}
