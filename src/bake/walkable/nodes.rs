//! Turns walkable spans into a tile of the navgrid.

use super::{Areas, SpanId, TileFloor};
use crate::common::geometry::Cell;
use crate::grid::{CellShape, GridTileData, Heading, Node, NodeFlags, Side, TileExit, legal_moves};

/// Returns `None` if the tile has no nodes.
pub(crate) fn grid_tile(key: Cell, tile_cells: i32, floor: &TileFloor, areas: &Areas) -> Option<GridTileData> {
    let TileFloor { spans, connections, walkable, cover, .. } = floor;
    let own = spans.window.own;
    let members: Vec<SpanId> = spans.within(own).filter(|&span| walkable.has(span)).collect();
    let mut indices = vec![None; spans.all.len()];
    (0u32..).zip(&members).for_each(|(index, span)| indices[span.0 as usize] = Some(index));
    // Each link is read several times, so they are worked out first.
    let mut linked = vec![[SpanId::NONE; 4]; spans.all.len()];
    spans.within(own.grown(1)).filter(|&span| walkable.has(span)).for_each(|span| {
        linked[span.0 as usize] = match walkable.is_amid_open_floor(connections, span) {
            true => connections.around(span),
            false => Side::ALL.map(|side| walkable.link(connections, span, side).unwrap_or(SpanId::NONE)),
        };
    });
    let connected =
        |span: SpanId, side: Side| Some(linked[span.0 as usize][side as usize]).filter(|&to| to != SpanId::NONE);

    let mut exits = Vec::new();
    let node = |(index, &span): (usize, &SpanId)| {
        let (index, cell, floor, area) = (index as u32, spans.all[span].cell, spans.all[span].floor, areas.of(span));
        let (height, moves) = (floor.map_or(0.0, |floor| floor.centre), legal_moves(span, connected));
        let step = |heading: Heading| {
            let next = connected(span, heading.side())?;
            if heading.is_diagonal() { connected(next, heading.side().left()) } else { Some(next) }
        };
        let borders_area = !areas.is_all_ground() && moves.filter_map(step).any(|next| areas.of(next) != area);
        let flags = cover[span.0 as usize]
            .with(NodeFlags::LEVEL, floor.is_some_and(|floor| floor.is_level()))
            .with(NodeFlags::BORDERS_AREA, borders_area);
        let mut links = [0; 4];
        for side in Side::ALL {
            match connected(span, side).map(|to| (to, indices[to.0 as usize])) {
                Some((_, Some(to))) => links[side as usize] = to.wrapping_sub(index),
                Some((to, None)) => {
                    let beneath =
                        spans.column(cell + side.offset()).filter(|&other| other.0 < to.0 && walkable.has(other));
                    exits.push(TileExit { node: index, side, storey: beneath.count() as u32 });
                }
                None => {}
            }
        }
        let shape = walkable.shape(span).unwrap_or(CellShape::Whole);
        Node { cell, height, component: 0, links, moves, area, flags, shape }
    };
    let nodes = members.iter().enumerate().map(node).collect();
    GridTileData::new(key, tile_cells, nodes, exits)
}
