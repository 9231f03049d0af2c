//! Enforces the limits on a saved world's size while it is being read.

use crate::common::geometry::{MAX_CELLS_ACROSS, Point, UNITS_PER_CELL};

/// The most nodes in a file, over all its agent sizes. That many take about 4 GB once they are loaded.
const MAX_NODES: usize = 100_000_000;

/// The most cells in all of a file's tiles, with or without floor. Each takes 4 bytes in its tile's index.
const MAX_COLUMNS: usize = 400_000_000;

/// How much wider than the bake's limit a saved world may be, in cells. That limit is on the triangles, and whole tiles
/// reach a little beyond them.
const TILE_MARGIN: i64 = 2048;

/// The size that a file has declared so far. A few bytes can describe very many nodes, so it is counted before any
/// are allocated.
#[derive(Default)]
pub(super) struct SizeBudget {
    nodes: usize,
    columns: usize,
}

impl SizeBudget {
    pub(super) fn spend(&mut self, nodes: usize, tiles: usize, tile_cells: i32) -> Result<(), String> {
        self.nodes = self.nodes.saturating_add(nodes);
        self.columns = self.columns.saturating_add(tiles.saturating_mul(tile_cells.pow(2) as usize));
        if self.nodes > MAX_NODES {
            return Err(format!("the world has more than {MAX_NODES} cells of floor, which is the limit"));
        }
        if self.columns > MAX_COLUMNS {
            return Err(format!("the world has more than {MAX_COLUMNS} cells in its tiles, which is the limit"));
        }
        Ok(())
    }
}

/// The bounding box of the points read so far, which must stay small enough for exact arithmetic.
#[derive(Default)]
pub(super) struct Extent(Option<[Point; 2]>);

impl Extent {
    pub(super) fn include(&mut self, point: Point) -> Result<(), String> {
        let [min, max] = self.0.map_or([point; 2], |[min, max]| [min.min(point), max.max(point)]);
        self.0 = Some([min, max]);
        if (max - min).max_element() > (MAX_CELLS_ACROSS as i64 + TILE_MARGIN) * UNITS_PER_CELL {
            return Err(format!("the world is more than {MAX_CELLS_ACROSS} cells across, which is the limit"));
        }
        Ok(())
    }
}
