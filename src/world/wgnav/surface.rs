//! Writes and reads the walkable space for one agent size, and rebuilds a world from its tiles.

use rayon::prelude::*;

use super::extent::{Extent, SizeBudget};
use super::header::Kind;
use super::nodes::NodeRuns;
use super::values::Writer;
use super::{nodes, polygons};
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{Cell, Lattice, MAX_CELLS_FROM_ORIGIN, Point, cell_corner};
use crate::common::link::Link;
use crate::common::settings::BakeSettings;
use crate::common::tile_map::{SIDE_OFFSETS, row_major};
use crate::grid::NavGrid;
use crate::mesh::{NavMesh, Outline};
use crate::world::{Emptiness, HeightDetail, NavWorld};

/// The reasons for emptiness, in the order of their numbers in the file.
const EMPTINESS: [Option<Emptiness>; 6] = [
    None,
    Some(Emptiness::NoTriangles),
    Some(Emptiness::NoLevelGround),
    Some(Emptiness::NoHeadroom),
    Some(Emptiness::NoRoom),
    Some(Emptiness::NoneInBounds),
];

pub(super) fn write(world: &NavWorld, writer: &mut Writer) {
    let NavWorld { grid, mesh, height_detail, .. } = world;
    writer.choice(&EMPTINESS, world.emptiness);
    writer.links(&world.auto_links);
    let tiles: Vec<_> = grid.tiles.iter().collect();
    let written = tiles.par_iter().map(|&(key, tile)| {
        let mut writer = Writer::default();
        nodes::write(grid, key, tile, &mut writer);
        if let HeightDetail::Grid = height_detail {
            polygons::write(mesh, key, cell_corner(key * grid.tile_cells), None, &mut writer);
        }
        (key, writer.0)
    });
    writer.number(tiles.len());
    for (key, bytes) in written.collect::<Vec<_>>() {
        key.to_array().into_iter().for_each(|index| writer.signed(index.into()));
        writer.number(bytes.len());
        writer.0.extend(bytes);
    }
    if let HeightDetail::Corners { heights, .. } = height_detail {
        polygons::write(mesh, Cell::ZERO, Point::ZERO, Some(heights), writer);
    }
}

struct Tile {
    key: Cell,
    /// The tile's byte offset in the file, for error messages.
    byte: usize,
    nodes: NodeRuns,
    outlines: Vec<Outline>,
}

impl Tile {
    fn fault(&self, cause: &str) -> Fault {
        Fault::new(format!("in the tile that begins here, {cause}")).at_byte(self.byte)
    }
}

/// The world for one agent size, parsed but not yet expanded, so that its size can be checked before it is allocated.
pub(super) struct ParsedWorld {
    kind: Kind,
    settings: BakeSettings,
    emptiness: Option<Emptiness>,
    auto_links: Vec<Link>,
    /// The tiles in row-major order.
    tiles: Vec<Tile>,
    /// The polygons of a ready-made mesh, and their corners' heights.
    ready_made_mesh: Option<(Vec<Outline>, Vec<f32>)>,
}

impl ParsedWorld {
    pub(super) fn read(
        file: &mut Bytes,
        kind: Kind,
        settings: BakeSettings,
        budget: &mut SizeBudget,
    ) -> Result<Self, Fault> {
        let emptiness = file.choice(&EMPTINESS, "the reason for emptiness")?;
        let auto_links = file.links()?;
        let side = settings.tile_cells();
        let mut extent = Extent::default();
        let mut last = None;
        let parts = file.list("tiles", |file| {
            let farthest = MAX_CELLS_FROM_ORIGIN as i64 / i64::from(side) + 1;
            let key = Point::new(file.signed(farthest, "a tile's X")?, file.signed(farthest, "a tile's Z")?).as_ivec2();
            if last.replace(row_major(key)) >= Some(row_major(key)) {
                return Err(file.fault("the tiles are not in order"));
            }
            extent.include(cell_corner(key * side)).map_err(|cause| file.fault(cause))?;
            budget.spend(0, 1, side).map_err(|cause| file.fault(cause))?;
            let length = file.number(usize::MAX, "a tile's length")?;
            Ok((key, file.part(length)?))
        })?;
        let tiles = in_parallel(&parts, |&(key, ref part)| {
            let byte = part.position();
            let mut part = part.clone();
            let nodes = NodeRuns::read(&mut part, side)?;
            let outlines = match kind {
                Kind::ReadyMadeMesh => Vec::new(),
                Kind::Triangles | Kind::ReadyMadeGrid => polygons::read_baked(&mut part, key, side, &nodes)?,
            };
            part.end().map(|()| Tile { key, byte, nodes, outlines })
        })?;
        for tile in &tiles {
            budget.spend(tile.nodes.node_count, 0, side).map_err(|cause| tile.fault(&cause))?;
        }

        let start = file.position();
        let ready_made_mesh = (kind == Kind::ReadyMadeMesh).then(|| polygons::read_ready_made(file)).transpose()?;
        if let Some((outlines, _)) = &ready_made_mesh {
            let refuse = |cause: &str| Fault::new(format!("in the mesh that begins here, {cause}")).at_byte(start);
            let mut corners = outlines.iter().flat_map(|outline| &outline.corners);
            corners.try_for_each(|corner| extent.include(corner.0)).map_err(|cause| refuse(&cause))?;
            polygons::check_portals(Cell::ZERO, outlines, |key| (key == Cell::ZERO).then_some(outlines))
                .map_err(refuse)?;
        }
        if emptiness.is_some() != ready_made_mesh.as_ref().map_or(tiles.is_empty(), |(outlines, _)| outlines.is_empty())
        {
            return Err(file.fault("the world that ends here says wrongly whether it is empty"));
        }
        Ok(Self { kind, settings, emptiness, auto_links, tiles, ready_made_mesh })
    }

    fn index_of(&self, key: Cell) -> Option<usize> {
        self.tiles.binary_search_by_key(&row_major(key), |tile| row_major(tile.key)).ok()
    }

    fn grid(&self) -> Result<NavGrid, Fault> {
        let starts: Vec<_> = self.tiles.par_iter().map(|tile| tile.nodes.starts()).collect();
        let expanded = in_parallel(&self.tiles, |tile| {
            let starts_of = |key: Cell| self.index_of(key).map(|index| &starts[index]);
            let beside = SIDE_OFFSETS.map(|offset| starts_of(tile.key + offset));
            let nodes = starts_of(tile.key).map_or(Ok(None), |own| tile.nodes.expand(tile.key, own, beside));
            Ok((tile.key, nodes.map_err(|cause| tile.fault(cause))?))
        })?;
        let mut grid = NavGrid::empty(Lattice::new(self.settings.cell_size()), self.settings.tile_cells());
        grid.replace_tiles(expanded);
        in_parallel(&self.tiles, |tile| {
            grid.tiles.at(tile.key).map_or(Ok(()), |own| nodes::check(&grid, own)).map_err(|cause| tile.fault(cause))
        })?;
        Ok(grid)
    }

    pub(super) fn into_world(self) -> Result<NavWorld, Fault> {
        in_parallel(&self.tiles, |tile| {
            let outlines = |key: Cell| self.index_of(key).map(|index| &self.tiles[index].outlines[..]);
            polygons::check_portals(tile.key, &tile.outlines, outlines).map_err(|cause| tile.fault(cause))
        })?;
        let grid = self.grid()?;
        let (mesh, height_detail) = match self.ready_made_mesh {
            Some((outlines, heights)) => {
                let mesh = NavMesh::of_one_tile(outlines);
                let height_detail = HeightDetail::of_corners(&mesh, heights);
                (mesh, height_detail)
            }
            None => {
                let start = self.tiles.first().map_or(0, |tile| tile.byte);
                let mut mesh = NavMesh::for_tiles(grid.tile_cells);
                mesh.replace_tiles(&self.tiles.into_iter().map(|tile| (tile.key, tile.outlines)).collect::<Vec<_>>());
                if mesh.tiles.island_count != grid.tiles.island_count {
                    let cause = "the grid and the mesh that begin here have different islands";
                    return Err(Fault::new(cause).at_byte(start));
                }
                (mesh, HeightDetail::Grid)
            }
        };
        Ok(NavWorld {
            emptiness: self.emptiness,
            auto_links: self.auto_links.into(),
            is_ready_made: self.kind != Kind::Triangles,
            ..NavWorld::new(self.settings, grid, mesh, height_detail)
        })
    }
}

/// Maps items in parallel. If several fail, the first one's error is returned, whatever the number of threads.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U, Fault> + Sync) -> Result<Vec<U>, Fault> {
    let results: Result<Vec<U>, Fault> = items.par_iter().map(&work).collect();
    results.map_err(|any| items.iter().find_map(|item| work(item).err()).unwrap_or(any))
}
