//! Writes and reads the walkable space for one agent size, and rebuilds a world from its tiles.

use rayon::prelude::*;

use super::extent::{Extent, SizeBudget};
use super::header::Kind;
use super::index::{Content, Layer, Piece};
use super::nodes::NodeRuns;
use super::polygons::Frame;
use super::values::Writer;
use super::{nodes, polygons};
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{Cell, Lattice, MAX_CELLS_FROM_ORIGIN, cell_corner};
use crate::common::settings::BakeSettings;
use crate::common::slices;
use crate::common::tile_map::{SIDE_OFFSETS, row_major};
use crate::grid::NavGrid;
use crate::mesh::{MeshTileData, NavMesh};
use crate::world::{Emptiness, NavWorld, Surface};

/// The reasons for emptiness, in the order of their numbers in the file.
const EMPTINESS: [Option<Emptiness>; 9] = [
    None,
    Some(Emptiness::NoTriangles),
    Some(Emptiness::NoLevelGround),
    Some(Emptiness::NoHeadroom),
    Some(Emptiness::NoRoom),
    Some(Emptiness::NoneInBounds),
    Some(Emptiness::AllPruned),
    Some(Emptiness::AllCarved),
    Some(Emptiness::NotLoaded),
];

/// Adds what belongs to no tile to `shared`, and returns the tiles: first the mesh's, then the grid's.
pub(super) async fn write(world: &NavWorld, size: usize, shared: &mut Writer) -> Vec<Piece> {
    let NavWorld { grid, mesh, .. } = world;
    shared.choice(&EMPTINESS, world.emptiness);
    let of_mesh = mesh.tiles.iter().map(|(key, _)| (Surface::Mesh, key));
    let of_grid = grid.tiles.iter().map(|(key, _)| (Surface::Grid, key));
    let write_tile = |&(surface, key): &(Surface, Cell)| {
        let mut writer = Writer::default();
        match surface {
            Surface::Mesh => {
                polygons::write(&mesh.tile_data(key)?, Frame::new(Kind::of(world), key, grid.tile_cells), &mut writer)
            }
            Surface::Grid => nodes::write(grid, key, grid.tiles.at(key)?, &mut writer),
        }
        Some((Content::Tile(Layer { size, surface }), key, writer.0))
    };
    let tiles: Vec<_> = of_mesh.chain(of_grid).collect();
    slices::map(&tiles, 1, write_tile).await.into_iter().flatten().collect()
}

/// A fault in the tile that begins at a byte of the file.
pub(super) fn in_tile(byte: usize, cause: &str) -> Fault {
    Fault::new(format!("in the tile that begins here, {cause}")).at_byte(byte)
}

/// The world for one agent size, parsed but not yet expanded, so that its size can be checked before it is allocated.
pub(super) struct ParsedWorld {
    kind: Kind,
    pub(super) settings: BakeSettings,
    /// Where the world's own part of the file begins.
    byte: usize,
    emptiness: Option<Emptiness>,
    pub(super) extent: Extent,
    /// Each tile's key, its byte offset in the file and its contents, in row-major order.
    pub(super) grid_tiles: Vec<(Cell, usize, NodeRuns)>,
    pub(super) mesh_tiles: Vec<(Cell, usize, MeshTileData)>,
}

impl ParsedWorld {
    /// Reads what belongs to no tile.
    pub(super) fn begin(file: &mut Bytes, kind: Kind, settings: BakeSettings) -> Result<Self, Fault> {
        let byte = file.position();
        let emptiness = file.choice(&EMPTINESS, "the reason for emptiness")?;
        let (extent, grid_tiles, mesh_tiles) = Default::default();
        Ok(Self { kind, settings, byte, emptiness, extent, grid_tiles, mesh_tiles })
    }

    pub(super) fn frame(&self, key: Cell) -> Frame {
        Frame::new(self.kind, key, self.settings.tile_cells())
    }

    /// Reads the tiles of this agent size.
    pub(super) fn read_tiles(&mut self, tiles: &[&(Layer, Cell, Bytes)], budget: &mut SizeBudget) -> Result<(), Fault> {
        let [of_mesh, of_grid] = [Surface::Mesh, Surface::Grid].map(|surface| {
            let own = tiles.iter().filter(|(layer, ..)| layer.surface == surface);
            own.map(|(_, key, bytes)| (*key, bytes.clone())).collect::<Vec<_>>()
        });
        let is_untiled = self.kind == Kind::ReadyMadeMesh;
        if (is_untiled && of_mesh.iter().map(|tile| tile.0).ne(of_mesh.first().map(|_| Cell::ZERO)))
            || (self.settings.mesh_only && !of_grid.is_empty())
        {
            return Err(Fault::new("the index lists a tile that a world of this kind cannot have").at_byte(self.byte));
        }
        for tiles in [&of_grid[..], if is_untiled { &[] } else { &of_mesh }] {
            self.check_keys(tiles.iter().map(|(key, bytes)| (*key, bytes.position())))?;
        }

        self.mesh_tiles = in_parallel(&of_mesh, |(key, bytes)| {
            Ok((*key, bytes.position(), polygons::read(bytes.clone(), self.frame(*key))?))
        })?;
        for (_, byte, tile) in self.mesh_tiles.iter().filter(|_| is_untiled) {
            let mut corners = tile.outlines.iter().flat_map(|outline| &outline.corners);
            corners.try_for_each(|corner| self.extent.include(corner.0)).map_err(|cause| in_tile(*byte, &cause))?;
        }
        let side = self.settings.tile_cells();
        budget.spend(0, of_grid.len(), side).map_err(|cause| Fault::new(cause).at_byte(self.byte))?;
        let grid_tiles =
            in_parallel(&of_grid, |(key, bytes)| Ok((*key, bytes.position(), NodeRuns::read(bytes.clone(), side)?)))?;
        self.set_grid(grid_tiles, budget)
    }

    /// Checks the keys of one surface's tiles. Each comes with the tile's byte offset.
    pub(super) fn check_keys(&mut self, keys: impl Iterator<Item = (Cell, usize)>) -> Result<(), Fault> {
        let (side, mut last) = (self.settings.tile_cells(), None);
        for (key, byte) in keys {
            if key.as_i64vec2().abs().max_element() > MAX_CELLS_FROM_ORIGIN as i64 / i64::from(side) + 1 {
                return Err(in_tile(byte, "the position is too far from the origin"));
            }
            if last.replace(row_major(key)) >= Some(row_major(key)) {
                return Err(Fault::new("the tiles are not in order").at_byte(byte));
            }
            self.extent.include(cell_corner(key * side)).map_err(|cause| Fault::new(cause).at_byte(byte))?;
        }
        Ok(())
    }

    pub(super) fn set_grid(
        &mut self,
        tiles: Vec<(Cell, usize, NodeRuns)>,
        budget: &mut SizeBudget,
    ) -> Result<(), Fault> {
        for (_, byte, nodes) in &tiles {
            budget.spend(nodes.node_count, 0, self.settings.tile_cells()).map_err(|cause| in_tile(*byte, &cause))?;
        }
        self.grid_tiles = tiles;
        Ok(())
    }

    pub(super) fn grid(&self) -> Result<NavGrid, Fault> {
        let tiles = &self.grid_tiles;
        let starts: Vec<_> = tiles.par_iter().map(|(.., nodes)| nodes.starts()).collect();
        let starts_of =
            |key: Cell| Some(&starts[tiles.binary_search_by_key(&row_major(key), |tile| row_major(tile.0)).ok()?]);
        let expanded = in_parallel(tiles, |&(key, byte, ref nodes)| {
            let beside = SIDE_OFFSETS.map(|offset| starts_of(key + offset));
            let nodes = starts_of(key).map_or(Ok(None), |own| nodes.expand(key, own, beside));
            Ok((key, nodes.map_err(|cause| in_tile(byte, cause))?))
        })?;
        let mut grid = NavGrid::empty(Lattice::new(self.settings.cell_size()), self.settings.tile_cells());
        grid.replace_tiles(expanded);
        in_parallel(tiles, |&(key, byte, _)| {
            grid.tiles.at(key).map_or(Ok(()), |own| nodes::check(&grid, own)).map_err(|cause| in_tile(byte, cause))
        })?;
        Ok(grid)
    }

    pub(super) fn into_world(self, grid: NavGrid) -> Result<NavWorld, Fault> {
        if self.emptiness.is_some() != self.mesh_tiles.is_empty() {
            return Err(Fault::new("the world that begins here says wrongly whether it is empty").at_byte(self.byte));
        }
        let tile_cells = (self.kind != Kind::ReadyMadeMesh).then_some(grid.tile_cells);
        let mut mesh = NavMesh::empty(tile_cells, self.settings.agent.storey_gap());
        mesh.replace_tiles(self.mesh_tiles.into_iter().map(|(key, _, tile)| (key, Some(tile))).collect());
        Ok(NavWorld {
            emptiness: self.emptiness,
            is_ready_made: self.kind != Kind::Triangles,
            ..NavWorld::new(self.settings, grid, mesh)
        })
    }
}

/// Maps items in parallel. If several fail, the first one's error is returned, whatever the number of threads.
pub(super) fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U, Fault> + Sync,
) -> Result<Vec<U>, Fault> {
    let results: Result<Vec<U>, Fault> = items.par_iter().map(&work).collect();
    results.map_err(|any| items.iter().find_map(|item| work(item).err()).unwrap_or(any))
}
