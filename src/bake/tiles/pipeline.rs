//! Takes one tile through the stages, in order.

use super::surfaces::BakedTile;
use crate::bake::config::Config;
use crate::bake::contours::outline::RegionOutline;
use crate::bake::contours::regions::{self, Regions};
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::face::Face;
use crate::bake::heightfield::window::Window;
use crate::bake::walkable::areas::{self, AreaVolume};
use crate::bake::walkable::connections::Connections;
use crate::bake::walkable::erosion::Walkable;
use crate::bake::walkable::floor::TileFloor;
use crate::bake::walkable::nodes;
use crate::bake::walkable::spans::Spans;
use crate::bake::{contours, polygons};
use crate::common::geometry::{Cell, cell_corner};
use crate::mesh::{FloorRaster, MeshTileData, Outline, TileHeights};

/// The result of one stage, with the earlier results that it refers to.
pub(crate) enum Stage<'a> {
    Heightfield(&'a Heightfield),
    Spans(&'a Spans),
    Connections(&'a Spans, &'a Connections),
    Eroded(&'a Spans, &'a Walkable),
    Regions(&'a Spans, &'a Regions),
    /// The contours as they were traced.
    Contours(&'a Spans, &'a Regions, &'a [RegionOutline]),
    Simplified(&'a Spans, &'a Regions, &'a [RegionOutline]),
    /// The polygons of each region.
    Polygons(&'a Spans, &'a Regions, &'a [&'a [Outline]]),
    Heights,
    Grid(&'a Spans, &'a Walkable),
}

/// Bakes one tile for each agent size. `observe` sees the stages of the first size.
///
/// If `window` covers only a part of the tile, the rest of each size's floor is taken from `last_floors`.
pub(super) fn bake_tile(
    key: Cell,
    window: Window,
    faces: &[&Face],
    volumes: &[AreaVolume],
    configs: &[Config],
    last_floors: Option<&[TileFloor]>,
    mut observe: impl FnMut(Stage),
) -> Vec<(BakedTile, TileFloor)> {
    let heightfield = Heightfield::new(window, faces);
    observe(Stage::Heightfield(&heightfield));
    let bake_size = |(size, config): (usize, &Config)| {
        let mut observe = |stage: Stage| {
            if size == 0 {
                observe(stage)
            }
        };
        let bridged = heightfield.with_gaps_bridged(faces, config);
        let heightfield = bridged.as_ref().unwrap_or(&heightfield);
        let spans = Spans::new(heightfield, faces, config);
        observe(Stage::Spans(&spans));

        let connections = Connections::new(&spans, heightfield, faces, config);
        observe(Stage::Connections(&spans, &connections));

        let fresh = TileFloor::new(spans, connections, heightfield, faces, config);
        let floor = match last_floors {
            Some(last) => last[size].spliced(&fresh),
            None => fresh,
        };
        let TileFloor { spans, walkable, .. } = &floor;
        observe(Stage::Eroded(spans, walkable));

        let areas = areas::mark(spans, volumes);
        let regions = regions::partition(&floor);
        observe(Stage::Regions(spans, &regions));

        let mut outlines = contours::trace(&floor, &areas, &regions, config.radius);
        observe(Stage::Contours(spans, &regions, &outlines));

        outlines.iter_mut().for_each(|outline| contours::simplify(outline, config));
        observe(Stage::Simplified(spans, &regions, &outlines));

        let mesh = mesh_tile(&floor, &regions, &outlines, config, &mut observe);
        observe(Stage::Heights);

        let grid = config.has_grid.then(|| nodes::grid_tile(key, config.tile_cells, &floor, &areas)).flatten();
        if config.has_grid {
            observe(Stage::Grid(spans, walkable));
        }

        let has_floor = mesh.is_some() || spans.all.iter().any(|span| span.floor.is_some());
        (BakedTile { mesh, grid, has_floor }, floor)
    };
    configs.iter().enumerate().map(bake_size).collect()
}

/// Covers each region with polygons, and gives them heights.
fn mesh_tile(
    tile: &TileFloor,
    regions: &Regions,
    outlines: &[RegionOutline],
    config: &Config,
    mut observe: impl FnMut(Stage),
) -> Option<MeshTileData> {
    let cells = tile.spans.window.own;
    let (mut polygons, mut starts) = (Vec::new(), vec![0]);
    let origin = cell_corner(cells.min);
    for (region, outline) in (0..).zip(outlines) {
        let has_cover = |ends| polygons::cover::is_behind(ends, region, tile, regions, config);
        polygons::add_region(outline, origin, has_cover, &mut polygons);
        starts.push(polygons.len());
    }
    let by_region: Vec<&[Outline]> = starts.array_windows().map(|&[start, end]| &polygons[start..end]).collect();
    observe(Stage::Polygons(&tile.spans, regions, &by_region));

    let (mut heights, mut raster) = (TileHeights::default(), FloorRaster::new(cells, config.height_error));
    for (members, own) in regions.members.iter().zip(by_region) {
        polygons::heights::add_region(tile, members, own, &mut raster, &mut heights);
    }
    MeshTileData::new(polygons, heights, polygons::barriers::find(tile, config))
}
