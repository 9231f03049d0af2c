//! The rectangle of cells that a heightfield covers.

use crate::common::geometry::{Cell, CellBounds};

/// The cells that are being baked, and a margin around them, which Recast calls the tile's border.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// The cells that are being baked: all or part of a tile.
    pub(crate) own: CellBounds,
    pub(crate) min: Cell,
    pub(crate) size: Cell,
}

impl Window {
    pub(crate) fn max(self) -> Cell {
        self.min + self.size - 1
    }

    /// All the cells, margin included.
    pub(crate) fn bounds(self) -> CellBounds {
        CellBounds { min: self.min, max: self.max() }
    }

    /// This window without the part of its margin that is outside another window.
    pub(crate) fn clipped_to(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, size: self.max().min(other.max()) - min + 1, ..self }
    }

    pub(crate) fn column_count(self) -> usize {
        self.size.element_product() as usize
    }

    /// A cell's index within the window, row by row.
    #[inline]
    pub(crate) fn column_index(self, cell: Cell) -> Option<usize> {
        let (local, size) = ((cell - self.min).as_uvec2(), self.size.as_uvec2());
        (local.x < size.x && local.y < size.y).then(|| (local.y * size.x + local.x) as usize)
    }
}
