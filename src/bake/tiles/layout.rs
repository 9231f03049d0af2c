//! Divides the world into tiles, and assigns faces to them. Tiles are anchored to the origin.

use rustc_hash::FxHashMap;

use crate::bake::Config;
use crate::bake::heightfield::clip::{ClipPolygon, X, Z};
use crate::bake::heightfield::{Face, Window};
use crate::common::geometry::{Cell, CellBounds, floor};
use crate::common::slices::pause_rarely;

#[derive(Clone, Copy)]
pub(crate) struct TileLayout {
    pub(crate) tile_cells: i32,
    /// How many cells outside a tile geometry can affect it.
    pub(crate) margin: i32,
    /// The tiles that may exist.
    pub(crate) keys: CellBounds,
}

impl TileLayout {
    /// One layout for all the agent sizes, which differ only in the margin that they need.
    pub(super) fn new(configs: &[Config]) -> Self {
        let Config { tile_cells, bounds, .. } = configs[0];
        let margin = configs.iter().map(Config::margin_cells).max().unwrap_or(0);
        let keys = bounds.map_or(CellBounds { min: Cell::MIN, max: Cell::MAX }, |bounds| bounds.tiles(tile_cells));
        Self { tile_cells, margin, keys }
    }

    /// For each tile's key, the indices of the faces that overlap the tile or its margin.
    pub(crate) async fn assign_faces(self, faces: &[Face]) -> FxHashMap<Cell, Vec<u32>> {
        let size = f64::from(self.tile_cells);
        // One cell more than the margin, to include walls that stand exactly on its border.
        let margin = f64::from(self.margin + 1);
        let tile_at = |cells: f64| floor((cells / size).clamp(i32::MIN.into(), i32::MAX.into())) as i32;
        let tiles_reached = |(min, max): (f64, f64), axis: usize| {
            let (first, last) = (tile_at(min - margin), tile_at(max + margin));
            first.max(self.keys.min[axis])..=last.min(self.keys.max[axis])
        };

        let mut faces_by_tile: FxHashMap<Cell, Vec<u32>> = FxHashMap::default();
        for (index, face) in (0..).zip(faces) {
            pause_rarely(index as usize).await;
            let whole = ClipPolygon::new(&face.corners);
            for z in tiles_reached(whole.extent::<Z>(), 1) {
                let row = whole.extent_between::<Z, X>(f64::from(z) * size - margin, f64::from(z + 1) * size + margin);
                for x in tiles_reached(row, 0) {
                    faces_by_tile.entry(Cell::new(x, z)).or_default().push(index);
                }
            }
        }
        faces_by_tile
    }

    /// A tile's own cells.
    pub(crate) fn cells(self, key: Cell) -> CellBounds {
        CellBounds::of_tile(key, self.tile_cells)
    }

    pub(crate) fn window(self, key: Cell) -> Window {
        self.window_around(self.cells(key))
    }

    pub(crate) fn window_around(self, own: CellBounds) -> Window {
        Window { own, min: own.min - self.margin, size: own.max - own.min + 1 + 2 * self.margin }
    }
}
