//! Reads versions 1 and 2. They have no index, and a baked mesh in them takes its heights from the grid.

use glam::Vec4;

use super::extent::{Extent, SizeBudget};
use super::header::Kind;
use super::nodes::NodeRuns;
use super::polygons::{Frame, check_polygons, twice_area};
use super::surface::{ParsedWorld, in_parallel, in_tile};
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{Cell, CellBounds, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL};
use crate::common::link::Link;
use crate::common::settings::BakeSettings;
use crate::grid::{NavGrid, NodeFlags, NodeId, Side};
use crate::mesh::{Across, FloorCell, FloorRaster, MeshTileData, Outline, TileHeights};
use crate::world::NavWorld;

/// A polygon's neighbour is in its own tile, or in one of the four beside it.
const NEIGHBOUR_TILES: usize = 5;

pub(super) struct LegacyWorld {
    parsed: ParsedWorld,
    generated_links: Vec<Link>,
    /// For each tile of a baked grid, its polygons and the region that each lies over.
    baked: Vec<(Vec<Outline>, Vec<u32>)>,
}

impl LegacyWorld {
    pub(super) fn read(
        file: &mut Bytes,
        version: u32,
        kind: Kind,
        settings: BakeSettings,
        budget: &mut SizeBudget,
    ) -> Result<Self, Fault> {
        let mut parsed = ParsedWorld::begin(file, kind, settings)?;
        let generated_links = file.links(version)?;
        let parts = file.list("tiles", |file| {
            let farthest = MAX_CELLS_FROM_ORIGIN as i64;
            let key = Point::new(file.signed(farthest, "a tile's X")?, file.signed(farthest, "a tile's Z")?).as_ivec2();
            budget.spend(0, 1, settings.tile_cells()).map_err(|cause| file.fault(cause))?;
            let length = file.number(usize::MAX, "a tile's length")?;
            Ok((key, file.part(length)?))
        })?;
        parsed.check_keys(parts.iter().map(|(key, part)| (*key, part.position())))?;
        let tiles = in_parallel(&parts, |&(key, ref part)| {
            let (byte, mut part) = (part.position(), part.clone());
            let nodes = NodeRuns::read_with_regions(&mut part, settings.tile_cells())?;
            let polygons =
                (kind != Kind::ReadyMadeMesh).then(|| read_baked(&mut part, parsed.frame(key), &nodes)).transpose()?;
            part.end().map(|()| ((key, byte, nodes), polygons))
        })?;
        let (grid_tiles, baked): (Vec<_>, Vec<_>) = tiles.into_iter().unzip();
        parsed.set_grid(grid_tiles, budget)?;
        if kind == Kind::ReadyMadeMesh {
            let byte = file.position();
            let tile = read_ready_made(file, &mut parsed.extent)?;
            parsed.mesh_tiles.extend(tile.map(|tile| (Cell::ZERO, byte, tile)));
        }
        Ok(Self { parsed, generated_links, baked: baked.into_iter().flatten().collect() })
    }

    pub(super) fn into_world(mut self) -> Result<NavWorld, Fault> {
        let (grid, tolerance) = (self.parsed.grid()?, self.parsed.settings.agent.mesh_height_error());
        let tiles: Vec<_> = self.parsed.grid_tiles.iter().zip(self.baked).collect();
        let fitted = in_parallel(&tiles, |((key, byte, nodes), (outlines, regions))| {
            let heights = heights_from_grid(&grid, *key, nodes, outlines, regions, tolerance);
            let tile = MeshTileData::new(outlines.clone(), heights, Vec::new())
                .ok_or_else(|| in_tile(*byte, "there are no polygons"))?;
            Ok((*key, *byte, tile))
        })?;
        self.parsed.mesh_tiles.extend(fitted);
        let mut world = self.parsed.into_world(grid)?;
        world.set_generated_links(self.generated_links);
        Ok(world)
    }
}

/// Reads a baked tile's polygons, and the region of each.
fn read_baked(file: &mut Bytes, frame: Frame, nodes: &NodeRuns) -> Result<(Vec<Outline>, Vec<u32>), Fault> {
    let start = file.position();
    let polygons = file.list("polygons", |file| {
        let (region, area) = (file.number(nodes.region_count(), "a polygon's region")? as u32, file.area()?);
        let corners = file.list("corners", |file| read_corner(file, frame))?;
        Ok((Outline { area, corners }, region))
    })?;
    let (outlines, regions): (Vec<Outline>, Vec<u32>) = polygons.into_iter().unzip();
    check_polygons(&outlines, frame).map_err(|cause| in_tile(start, &cause))?;
    // Fitting heights takes time in proportion to the area, so that is limited to the area of the tile's nodes.
    let cells = outlines.iter().map(|outline| twice_area(outline) / (2 * UNITS_PER_CELL.pow(2))).sum::<i64>();
    if !regions.is_sorted() || cells > nodes.node_count as i64 {
        return Err(in_tile(start, "the polygons do not lie over their regions' cells"));
    }
    Ok((outlines, regions))
}

fn read_ready_made(file: &mut Bytes, extent: &mut Extent) -> Result<Option<MeshTileData>, Fault> {
    let start = file.position();
    let polygons = file.list("polygons", |file| {
        let corners = file.list("corners", |file| {
            let corner = read_corner(file, Frame::Untiled)?;
            extent.include(corner.0).map_err(|cause| file.fault(cause))?;
            Ok((corner, file.height()?))
        })?;
        let (corners, heights): (_, Vec<f32>) = corners.into_iter().unzip();
        Ok((Outline { area: AreaType::GROUND, corners }, heights))
    })?;
    let (outlines, corner_heights): (Vec<Outline>, Vec<_>) = polygons.into_iter().unzip();
    check_polygons(&outlines, Frame::Untiled).map_err(|cause| in_tile(start, &cause))?;
    let mut heights = TileHeights::default();
    for (outline, own) in outlines.iter().zip(corner_heights) {
        heights.push_corners(outline.corners.iter().map(|corner| corner.0).zip(own));
    }
    Ok(MeshTileData::new(outlines, heights, Vec::new()))
}

/// Reads a corner, and the neighbour across the side that starts there. One in another tile is found by stitching.
fn read_corner(file: &mut Bytes, frame: Frame) -> Result<(Point, Across), Fault> {
    let point = frame.origin()
        + Point::new(file.signed(frame.width(), "a corner's X")?, file.signed(frame.width(), "a corner's Z")?);
    let across = match file.number(u32::MAX as usize, "the polygon beyond a side")?.checked_sub(1) {
        None if frame == Frame::Untiled => Across::Cover,
        None => Across::Wall,
        Some(number) if number % NEIGHBOUR_TILES == 0 => Across::Polygon((number / NEIGHBOUR_TILES) as u32),
        Some(_) => Across::Seam,
    };
    Ok((point, across))
}

fn heights_from_grid(
    grid: &NavGrid,
    key: Cell,
    nodes: &NodeRuns,
    outlines: &[Outline],
    regions: &[u32],
    tolerance: f32,
) -> TileHeights {
    let ids = grid.tiles.at(key).map_or(0..0, |tile| tile.nodes.clone()).map(NodeId);
    let mut members = vec![Vec::new(); nodes.region_count()];
    ids.zip(nodes.regions()).for_each(|(id, region)| members[region as usize].push(id));
    let mut raster = FloorRaster::new(CellBounds::of_tile(key, grid.tile_cells), tolerance);
    let (mut heights, mut rest) = (TileHeights::default(), outlines);
    for run in regions.chunk_by(|a, b| a == b) {
        let (polygons, later) = rest.split_at(run.len());
        let floor = members[run[0] as usize].iter().map(|&id| (grid.nodes[id].cell, floor_cell(grid, id)));
        raster.fit(floor, polygons, &mut heights);
        rest = later;
    }
    heights
}

/// The grid has no heights for a cell's sides. A rise beside level floor is taken as a step, and any other as a slope.
fn floor_cell(grid: &NavGrid, id: NodeId) -> FloorCell {
    let node = &grid.nodes[id];
    let beside = Side::ALL.map(|side| &grid.nodes[grid.link(id, side).unwrap_or(id)]);
    let sides = beside.map(|next| match node.flags.has(NodeFlags::LEVEL) || next.flags.has(NodeFlags::LEVEL) {
        true => [node.height, next.height],
        false => [node.height.midpoint(next.height); 2],
    });
    let [own, beyond] = [0, 1].map(|which| Vec4::from(sides.map(|side| side[which])));
    FloorCell::new(node.height, own, beyond)
}
