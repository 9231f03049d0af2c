//! Takes one tile through the stages, in order.

use super::faces::Face;
use super::rules::Rules;
use super::stitch::{BakedTile, Pattern, Quilt};
use super::{areas, contours, erode, leaps, link, nodes, obstacles, polygons, regions, spans, tiles, voxelise};
use crate::common::geometry::Cell;

/// The result of one of a tile's stages, with the earlier ones that it refers to.
pub(super) enum Stage<'a> {
    Voxels(&'a voxelise::Voxels),
    Spans(&'a spans::Spans),
    Links(&'a spans::Spans, &'a link::Links),
    Eroded(&'a spans::Spans, &'a erode::Clear),
    Regions(&'a regions::Regions),
    Contours(&'a regions::Regions, &'a [contours::Drawing]),
    Polygons(&'a regions::Regions, &'a [polygons::TilePolygon]),
}

/// Bakes one tile for each agent size. `watch` sees the stages of the first. If the window's own cells are only part of
/// the tile, the nodes of the `rest` are taken from the last bake.
pub(super) fn bake_tile(
    key: Cell,
    window: tiles::Window,
    faces: &[&Face],
    stencils: &[areas::Stencil],
    sizes: &[Rules],
    rest: Option<&[Quilt]>,
    mut watch: impl FnMut(Stage),
) -> Vec<BakedTile> {
    let voxels = voxelise::voxelise(window, faces);
    watch(Stage::Voxels(&voxels));
    let for_size = |(size, rules): (usize, &Rules)| {
        let mut watch = |stage: Stage| {
            if size == 0 {
                watch(stage)
            }
        };
        let spans = spans::find_spans(&voxels, faces, rules);
        watch(Stage::Spans(&spans));
        let links = link::link(&spans, rules);
        watch(Stage::Links(&spans, &links));
        let surroundings = obstacles::Surroundings { faces, voxels: &voxels, spans: &spans, links: &links, rules };
        let mut clear = erode::erode(&surroundings);
        if let Some(bounds) = rules.bounds {
            bounds.confine(&spans, &mut clear);
        }
        watch(Stage::Eroded(&spans, &clear));
        let areas = areas::paint(&spans, stencils);
        let mut nodes = nodes::from_spans(&surroundings, &clear, &areas);
        if let Some(quilts) = rest {
            nodes = nodes::splice(&quilts[size].grid, key, window.own, nodes);
        }
        let regions = regions::partition(key, rules.tile_cells, nodes);
        let nodes = nodes::finish(key, rules.tile_cells, &regions);
        let leaps = leaps::find(&surroundings, &clear);
        watch(Stage::Regions(&regions));
        let drawings = contours::trace(&regions, rules);
        watch(Stage::Contours(&regions, &drawings));
        let polygons = polygons::cover(&drawings);
        watch(Stage::Polygons(&regions, &polygons));
        let has_floor = nodes.is_some() || spans.all.iter().any(|span| span.floor.is_some());
        BakedTile { nodes, pattern: Pattern::new(&regions, polygons, leaps, has_floor) }
    };
    sizes.iter().enumerate().map(for_size).collect()
}
