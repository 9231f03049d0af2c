//! Decides which of the mesh's walls give cover.

use crate::bake::Config;
use crate::bake::contours::Regions;
use crate::bake::walkable::TileFloor;
use crate::common::geometry::{Point, cell_at, cell_corner};
use crate::grid::Side;

/// Whether something tall stands behind the middle of a region's wall, whose ends are relative to the tile.
pub(crate) fn is_behind(
    [from, to]: [Point; 2],
    region: u32,
    tile: &TileFloor,
    regions: &Regions,
    config: &Config,
) -> bool {
    let (inward, middle) = ((to - from).perp(), cell_corner(tile.spans.window.own.min) + (from + to) / 2);
    let side = Side::ALL.into_iter().min_by_key(|side| side.offset().as_i64vec2().dot(inward)).unwrap_or(Side::East);
    let near = [0, 1].map(|cells| cell_at((middle + inward.signum()).as_dvec2()) - side.offset() * cells);
    let span = near.into_iter().flat_map(|cell| tile.spans.column(cell)).find(|&span| regions.of(span) == region);
    span.is_some_and(|span| tile.has_cover(span, side, config.known_cells()))
}
