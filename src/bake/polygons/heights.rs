//! Gives each polygon the heights of its region's floor.

use glam::Vec4;

use crate::bake::walkable::{Floor, SpanId, TileFloor};
use crate::common::geometry::Cell;
use crate::grid::Side;
use crate::mesh::{FloorCell, FloorRaster, Outline, TileHeights};

/// Adds the heights of one region's polygons. `raster` is scratch space that covers the tile.
pub(crate) fn add_region(
    tile: &TileFloor,
    members: &[SpanId],
    polygons: &[Outline],
    raster: &mut FloorRaster,
    heights: &mut TileHeights,
) {
    let floors = || members.iter().filter_map(|&span| Some((span, tile.spans.all[span].floor.as_ref()?)));
    let first = floors().next().map_or(0.0, |(_, floor)| floor.centre);
    if floors().all(|(_, floor)| floor.centre == first && floor.is_level()) {
        return polygons.iter().for_each(|_| heights.push_level(first));
    }
    let cells = floors().map(|(span, floor)| floor_cell(tile, span, floor));
    raster.fit(cells, polygons, heights);
}

fn floor_cell(tile: &TileFloor, span: SpanId, floor: &Floor) -> (Cell, FloorCell) {
    let beyond = |side: Side| {
        let next = tile.connections.get(span, side).and_then(|next| tile.spans.all[next].floor.as_ref());
        next.map_or(floor.sides[side as usize], |next| next.sides[side.opposite() as usize])
    };
    (tile.spans.all[span].cell, FloorCell::new(floor.centre, floor.sides.into(), Vec4::from(Side::ALL.map(beyond))))
}
