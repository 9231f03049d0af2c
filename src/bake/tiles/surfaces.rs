//! Collects baked tiles into one grid and one mesh.

use std::collections::BTreeMap;

use crate::bake::Config;
use crate::bake::links::Run;
use crate::common::geometry::Cell;
use crate::common::slices::{is_sliced, pause};
use crate::common::tile_map::row_major;
use crate::grid::{GridTileData, NavGrid};
use crate::mesh::{MeshTileData, NavMesh};

/// How many mesh tiles are stitched between two pauses. Each time, all the islands are labelled again.
const TILES_PER_SLICE: usize = 512;

/// The result of baking one tile for one agent size. The default is a tile with no floor.
#[derive(Default)]
pub(crate) struct BakedTile {
    pub(crate) mesh: Option<MeshTileData>,
    pub(crate) grid: Option<GridTileData>,
    /// Whether the tile had any floor before erosion.
    pub(crate) has_floor: bool,
}

/// The walkable space for one agent size.
pub(crate) struct Surfaces {
    pub(crate) grid: NavGrid,
    pub(crate) mesh: NavMesh,
    /// The crossings from the ledges of each tile that had any floor, row by row.
    pub(crate) crossings: BTreeMap<(i32, i32), Vec<Run>>,
}

impl Surfaces {
    pub(crate) fn new(config: &Config) -> Self {
        let mesh = NavMesh::empty(Some(config.tile_cells), config.storey_gap);
        Self { grid: NavGrid::empty(config.lattice, config.tile_cells), mesh, crossings: BTreeMap::new() }
    }

    /// Replaces some tiles, which must be ordered row by row, and stitches their neighbours again.
    pub(crate) async fn replace(&mut self, tiles: impl Iterator<Item = (Cell, BakedTile)>) {
        let (mut grids, mut meshes) = (Vec::new(), Vec::new());
        for (key, tile) in tiles {
            grids.push((key, tile.grid));
            meshes.push((key, tile.mesh));
            match tile.has_floor {
                true => self.crossings.insert(row_major(key), Vec::new()),
                false => self.crossings.remove(&row_major(key)),
            };
        }
        while is_sliced() && meshes.len() > TILES_PER_SLICE {
            self.mesh.replace_tiles(meshes.drain(..TILES_PER_SLICE).collect());
            pause().await;
        }
        rayon::join(|| self.grid.replace_tiles(grids), || self.mesh.replace_tiles(meshes));
    }

    pub(crate) fn has_floor(&self) -> bool {
        !self.crossings.is_empty()
    }
}
