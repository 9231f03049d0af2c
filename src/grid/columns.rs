//! Finds a tile's nodes by cell.

use std::ops::Range;

use crate::common::geometry::Cell;

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    origin: Cell,
    side: i32,
    /// The first node of each column, row by row, and then one past the last node.
    starts: Vec<u32>,
}

impl Columns {
    /// Indexes the cells of a tile's nodes, which are ordered row by row.
    pub(crate) fn new(key: Cell, side: i32, cells: impl Iterator<Item = Cell>) -> Self {
        let mut columns = Self { origin: key * side, side, starts: vec![0; (side * side + 1) as usize] };
        for cell in cells {
            let column = columns.number(cell);
            columns.starts[column + 1] += 1;
        }
        (1..columns.starts.len()).for_each(|column| columns.starts[column] += columns.starts[column - 1]);
        columns
    }

    #[inline]
    fn number(&self, cell: Cell) -> usize {
        let local = (cell - self.origin).clamp(Cell::ZERO, Cell::splat(self.side - 1));
        (local.y * self.side + local.x) as usize
    }

    /// The nodes of one cell, from the lowest up. A cell outside the tile is taken for the nearest one inside.
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> Range<u32> {
        let column = self.number(cell);
        self.starts[column]..self.starts[column + 1]
    }

    /// The tile's nodes in a rectangle of cells, both corners included.
    pub(super) fn within(&self, min: Cell, max: Cell) -> impl Iterator<Item = u32> {
        let rows = min.y.max(self.origin.y)..=max.y.min(self.origin.y + self.side - 1);
        rows.flat_map(move |z| self.at(Cell::new(min.x, z)).start..self.at(Cell::new(max.x, z)).end)
    }
}
