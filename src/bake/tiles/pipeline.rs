//! Takes one tile through the stages, in order.

use super::TileBaker;
use super::surfaces::BakedTile;
use crate::bake::contours::{RegionOutline, Regions};
use crate::bake::heightfield::{Face, Heightfield, Window};
use crate::bake::walkable::{Connections, Spans, TileFloor, Walkable, grid_tile, mark_areas};
use crate::bake::{Config, contours, polygons};
use crate::common::geometry::{Cell, cell_corner};
use crate::mesh::{FloorRaster, MeshTileData, Outline, TileHeights};

/// The result of one stage, with the earlier results that it refers to.
pub(crate) enum Stage<'a> {
    Heightfield(&'a Heightfield<'a>),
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

impl TileBaker {
    /// Bakes one tile for each agent size. `observe` sees the stages of the first size.
    pub(crate) fn bake_tile(&self, key: Cell, observe: impl FnMut(Stage)) -> Vec<BakedTile> {
        let sizes = self.bake_window(key, self.layout.window(key), &self.pieces.faces_in(key), None, observe);
        sizes.into_iter().map(|(tile, _)| tile).collect()
    }

    /// If `window` covers only a part of the tile, the rest of each size's floor is taken from `last_floors`.
    pub(super) fn bake_window(
        &self,
        key: Cell,
        window: Window,
        faces: &[&Face],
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
            let bridged = heightfield.with_gaps_bridged(config);
            let heightfield = bridged.as_ref().unwrap_or(&heightfield);
            let spans = Spans::new(heightfield, config);
            observe(Stage::Spans(&spans));

            let connections = Connections::new(&spans, heightfield, config);
            observe(Stage::Connections(&spans, &connections));

            let fresh = TileFloor::new(spans, connections, heightfield, config);
            let floor = match last_floors {
                Some(last) => last[size].spliced(&fresh),
                None => fresh,
            };
            let TileFloor { spans, walkable, .. } = &floor;
            observe(Stage::Eroded(spans, walkable));

            let areas = mark_areas(spans, &self.volumes);
            let regions = contours::partition(&floor);
            observe(Stage::Regions(spans, &regions));

            let mut outlines = contours::trace(&floor, &areas, &regions, config.radius);
            observe(Stage::Contours(spans, &regions, &outlines));

            outlines.iter_mut().for_each(|outline| contours::simplify(outline, config));
            observe(Stage::Simplified(spans, &regions, &outlines));

            let mesh = mesh_tile(&floor, &regions, &outlines, config, &mut observe);
            observe(Stage::Heights);

            let grid = config.has_grid.then(|| grid_tile(key, config.tile_cells, &floor, &areas)).flatten();
            if config.has_grid {
                observe(Stage::Grid(spans, walkable));
            }

            let has_floor = mesh.is_some() || spans.all.iter().any(|span| span.floor.is_some());
            (BakedTile { mesh, grid, has_floor }, floor)
        };
        self.configs.iter().enumerate().map(bake_size).collect()
    }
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
