//! Shares the faces out among tiles. Tiles are anchored to the world's origin, and empty ones do not exist.

use rustc_hash::FxHashMap;

use super::clip::{Piece, X, Z};
use super::faces::Face;
use crate::plan::{Cell, CellBounds};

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
                let row = whole.between::<Z>(f64::from(z) * size - margin, f64::from(z + 1) * size + margin);
                for x in tiles_reached(row.extent::<X>(), 0) {
                    members.entry(Cell::new(x, z)).or_default().push(index);
                }
            }
        }
        members
    }

    pub(super) fn window(self, key: Cell) -> Window {
        let Self { tile_cells, margin, .. } = self;
        Window { min: key * tile_cells - margin, side: tile_cells + 2 * margin, margin }
    }
}

/// The square of cells that a tile looks at: its own and a margin.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) min: Cell,
    pub(super) side: i32,
    margin: i32,
}

impl Window {
    pub(super) fn max(self) -> Cell {
        self.min + self.side - 1
    }

    pub(super) fn column_count(self) -> usize {
        (self.side * self.side) as usize
    }

    /// A cell's number within the window, row by row.
    pub(super) fn column(self, cell: Cell) -> Option<usize> {
        let local = (cell - self.min).as_uvec2();
        let side = self.side as u32;
        (local.x < side && local.y < side).then(|| (local.y * side + local.x) as usize)
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.side).flat_map(move |z| (0..self.side).map(move |x| self.min + Cell::new(x, z)))
    }

    /// How many cells outside the tile proper a cell is. It is 0 or less for the tile's own.
    pub(super) fn overhang(self, cell: Cell) -> i32 {
        (self.min + self.margin - cell).max(cell - self.max() + self.margin).max_element()
    }
}
