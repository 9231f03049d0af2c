//! Holds a saved world to the limits on its size, as it is read.

use crate::common::geometry::{MAX_CELLS_ACROSS, Point, UNITS_PER_CELL};

/// How much a file has asked for so far, over all its sizes. A few bytes can describe very many nodes.
#[derive(Default)]
pub(super) struct Allowance {
    nodes: usize,
    columns: usize,
}

impl Allowance {
    const MAX_NODES: usize = 100_000_000;
    const MAX_COLUMNS: usize = 400_000_000;

    pub(super) fn spend(&mut self, nodes: usize, tiles: usize, tile_cells: i32) -> Result<(), String> {
        self.nodes = self.nodes.saturating_add(nodes);
        self.columns = self.columns.saturating_add(tiles.saturating_mul(tile_cells.pow(2) as usize));
        let amounts = [(self.nodes, Self::MAX_NODES, "of floor"), (self.columns, Self::MAX_COLUMNS, "in its tiles")];
        match amounts.into_iter().find(|(amount, limit, _)| amount > limit) {
            Some((_, limit, what)) => Err(format!("the world has more than {limit} cells {what}, which is the limit")),
            None => Ok(()),
        }
    }
}

/// The least and the greatest point of a world, which must be near enough together for exact arithmetic.
#[derive(Default)]
pub(super) struct Span(Option<[Point; 2]>);

impl Span {
    pub(super) fn include(&mut self, point: Point) -> Result<(), String> {
        /// A bake's limit is on triangles, and tiles reach a little beyond them.
        const WIDEST: i64 = (MAX_CELLS_ACROSS as i64 + 2048) * UNITS_PER_CELL;
        let [min, max] = *self.0.insert(self.0.map_or([point; 2], |[min, max]| [min.min(point), max.max(point)]));
        match (max - min).max_element() <= WIDEST {
            true => Ok(()),
            false => Err(format!("the world is more than {MAX_CELLS_ACROSS} cells across, which is the limit")),
        }
    }
}
