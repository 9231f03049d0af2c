//! Takes one tile through the stages, in order.

use super::grid_tile;
use super::stitch::{BakedTile, StitchedTiles, TileMesh};
use crate::bake::config::Config;
use crate::bake::contours::outline::RegionOutline;
use crate::bake::contours::regions::{self, Regions};
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::face::Face;
use crate::bake::heightfield::window::Window;
use crate::bake::polygons::TilePolygon;
use crate::bake::walkable::areas::{self, AreaVolume};
use crate::bake::walkable::connections::Connections;
use crate::bake::walkable::erosion::{self, Walkable};
use crate::bake::walkable::spans::Spans;
use crate::bake::walkable::{TileData, nodes};
use crate::bake::{contours, links, polygons};
use crate::common::geometry::Cell;

/// The result of one stage, with the earlier results that it refers to.
pub(crate) enum Stage<'a> {
    Heightfield(&'a Heightfield),
    Spans(&'a Spans),
    Connections(&'a Spans, &'a Connections),
    Eroded(&'a Spans, &'a Walkable),
    Regions(&'a Regions),
    Contours(&'a Regions, &'a [RegionOutline]),
    Polygons(&'a Regions, &'a [TilePolygon]),
}

/// Bakes one tile for each agent size. `observe` sees the stages of the first size.
///
/// If `window` covers only a part of the tile, the other nodes are taken from `last_bake`.
pub(super) fn bake_tile(
    key: Cell,
    window: Window,
    faces: &[&Face],
    volumes: &[AreaVolume],
    configs: &[Config],
    last_bake: Option<&[StitchedTiles]>,
    mut observe: impl FnMut(Stage),
) -> Vec<BakedTile> {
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

        let tile = TileData { faces, heightfield, spans: &spans, connections: &connections, config };
        let mut walkable = erosion::erode(&tile);
        if let Some(bounds) = config.bounds {
            walkable.confine(&spans, bounds);
        }
        observe(Stage::Eroded(&spans, &walkable));

        let mut nodes = nodes::from_spans(&tile, &walkable, &areas::mark(&spans, volumes));
        if let Some(last_bake) = last_bake {
            nodes = grid_tile::splice(&last_bake[size].grid, key, window.own, nodes);
        }
        let regions = regions::partition(key, config.tile_cells, nodes);
        let nodes = grid_tile::from_regions(key, config.tile_cells, &regions);
        observe(Stage::Regions(&regions));

        let outlines = contours::trace(&regions, config);
        observe(Stage::Contours(&regions, &outlines));

        let polygons = polygons::build(&outlines);
        let auto_links = links::find(&tile, &walkable);
        observe(Stage::Polygons(&regions, &polygons));

        let has_floor = nodes.is_some() || spans.all.iter().any(|span| span.floor.is_some());
        BakedTile { nodes, mesh: TileMesh::new(&regions, polygons, auto_links, has_floor) }
    };
    configs.iter().enumerate().map(bake_size).collect()
}
