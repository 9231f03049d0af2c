//! Finds a tile's nodes by cell.

use std::ops::Range;

use crate::common::geometry::Cell;

/// An index from each cell of a tile to the range of nodes in its column.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    origin: Cell,
    side: i32,
    /// The first node of each column, row by row, and then one past the last node.
    starts: Vec<u32>,
}

impl Columns {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.starts)
    }

    /// Builds the index from the cell of each node. The nodes must be ordered row by row.
    pub(crate) fn new(key: Cell, side: i32, cells: impl Iterator<Item = Cell>) -> Self {
        let mut columns = Self { origin: key * side, side, starts: vec![0; (side * side + 1) as usize] };
        for cell in cells {
            let column = columns.column_index(cell);
            columns.starts[column + 1] += 1;
        }
        for column in 1..columns.starts.len() {
            columns.starts[column] += columns.starts[column - 1];
        }
        columns
    }

    #[inline]
    fn column_index(&self, cell: Cell) -> usize {
        let local = (cell - self.origin).clamp(Cell::ZERO, Cell::splat(self.side - 1));
        (local.y * self.side + local.x) as usize
    }

    /// The nodes of one cell, from the lowest up. A cell outside the tile is clamped to the tile.
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> Range<u32> {
        let column = self.column_index(cell);
        self.starts[column]..self.starts[column + 1]
    }

    /// The tile's nodes in a rectangle of cells, both corners included.
    pub(super) fn within(&self, min: Cell, max: Cell) -> impl Iterator<Item = u32> {
        let rows = min.y.max(self.origin.y)..=max.y.min(self.origin.y + self.side - 1);
        rows.flat_map(move |z| self.at(Cell::new(min.x, z)).start..self.at(Cell::new(max.x, z)).end)
    }
}
