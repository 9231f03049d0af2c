//! Shares the faces out among tiles. Tiles are anchored to the world's origin, and empty ones do not exist.

use rustc_hash::FxHashMap;

use super::clip::{Piece, X, Z};
use super::faces::Face;
use crate::common::geometry::{Cell, CellBounds};

/// How the world is cut into tiles.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) tile_cells: i32,
    /// How many cells outside a tile something can matter to it.
    pub(super) margin: i32,
    /// The tiles that may exist.
    pub(super) keys: CellBounds,
}

impl Cut {
    /// For each tile, by its key, the faces that reach into it or its margin.
    pub(super) fn share_out(self, faces: &[Face]) -> FxHashMap<Cell, Vec<u32>> {
        let size = f64::from(self.tile_cells);
        // One cell more than the margin, for walls that stand on its very border.
        let margin = f64::from(self.margin + 1);
        let tiles_reached = |(min, max): (f64, f64), axis: usize| {
            let (first, last) = (((min - margin) / size).floor() as i32, ((max + margin) / size).floor() as i32);
            first.max(self.keys.min[axis])..=last.min(self.keys.max[axis])
        };

        let mut members: FxHashMap<Cell, Vec<u32>> = FxHashMap::default();
        for (index, face) in (0..).zip(faces) {
            let whole = Piece::new(&face.corners);
            for z in tiles_reached(whole.extent::<Z>(), 1) {
                let row = whole.extent_between::<Z, X>(f64::from(z) * size - margin, f64::from(z + 1) * size + margin);
                for x in tiles_reached(row, 0) {
                    members.entry(Cell::new(x, z)).or_default().push(index);
                }
            }
        }
        members
    }

    /// A tile's own cells.
    pub(super) fn cells(self, key: Cell) -> CellBounds {
        CellBounds { min: key * self.tile_cells, max: (key + 1) * self.tile_cells - 1 }
    }

    pub(super) fn window(self, key: Cell) -> Window {
        self.window_round(self.cells(key))
    }

    pub(super) fn window_round(self, own: CellBounds) -> Window {
        Window { own, min: own.min - self.margin, size: own.max - own.min + 1 + 2 * self.margin }
    }
}

/// The cells that a bake looks at: its own, which are all or part of a tile, and a margin.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) own: CellBounds,
    pub(super) min: Cell,
    pub(super) size: Cell,
}

impl Window {
    pub(super) fn max(self) -> Cell {
        self.min + self.size - 1
    }

    pub(super) fn column_count(self) -> usize {
        self.size.element_product() as usize
    }

    /// A cell's number within the window, row by row.
    #[inline]
    pub(super) fn column(self, cell: Cell) -> Option<usize> {
        let (local, size) = ((cell - self.min).as_uvec2(), self.size.as_uvec2());
        (local.x < size.x && local.y < size.y).then(|| (local.y * size.x + local.x) as usize)
    }

    /// Its own cells, and those within a reach that is no more than the margin.
    pub(super) fn within(self, reach: i32) -> CellBounds {
        self.own.grown(reach)
    }
}
