//! All that the later stages need to know about a tile's floor.
//!
//! Each cell's part of it depends only on the geometry nearby. So after a small edit, the cells near the edit can be
//! worked out again and spliced into the rest.

use super::erosion::{self};
use super::{Connections, SpanId, Spans, TileData, Walkable, WallPiece};
use crate::bake::Config;
use crate::bake::heightfield::Heightfield;
use crate::common::geometry::CellBounds;
use crate::grid::{NodeFlags, Side};

pub(crate) struct TileFloor {
    pub(crate) spans: Spans,
    pub(crate) connections: Connections,
    pub(crate) walkable: Walkable,
    /// For each span, the sides on which something tall stands. For a node that may be a few cells away, and for any
    /// other span it is in the next cell.
    pub(crate) cover: Vec<NodeFlags>,
    pub(crate) walls: Vec<WallPiece>,
}

impl TileFloor {
    /// Erodes the floor, and finds its cover.
    pub(crate) fn new(spans: Spans, connections: Connections, heightfield: &Heightfield, config: &Config) -> Self {
        let tile = &TileData { heightfield, spans: &spans, connections: &connections, config };
        let (walkable, walls) = erosion::erode(tile);
        let mut cover = vec![NodeFlags::default(); spans.all.len()];
        spans.within(spans.window.own.grown(config.known_cells())).for_each(|span| {
            let is_node = config.has_grid && walkable.has(span);
            if !connections.has_all(span) || (is_node && !walkable.is_amid_open_floor(&connections, span)) {
                let is_open = |side: Side| match is_node {
                    true => walkable.link(&connections, span, side).is_some(),
                    false => connections.get(span, side).is_some(),
                };
                let cells = if is_node { config.erosion_cells() + 2 } else { 1 };
                let sides = Side::ALL.into_iter().filter(|&side| !is_open(side) && tile.has_cover(span, side, cells));
                cover[span.0 as usize] =
                    sides.fold(NodeFlags::default(), |flags, side| flags.with(NodeFlags::cover(side), true));
            }
        });
        Self { spans, connections, walkable, cover, walls }
    }

    /// Whether a walk from a span towards a side is stopped by something tall, within `cells` moves.
    pub(crate) fn has_cover(&self, from: SpanId, side: Side, cells: i32) -> bool {
        let walk = std::iter::successors(Some(from), |&span| self.connections.get(span, side)).take(cells as usize + 1);
        let last = walk.last().filter(|&span| self.connections.get(span, side).is_none());
        last.is_some_and(|span| self.cover[span.0 as usize].has(NodeFlags::cover(side)))
    }

    /// A copy with the cells that `fresh` was made for taken from it. Nothing may have changed near their border.
    pub(crate) fn spliced(&self, fresh: &Self) -> Self {
        let redone: CellBounds = fresh.spans.window.own;
        let versions = [self, fresh];
        let (spans, sources) = self.spans.spliced(&fresh.spans);
        let mut new_ids = versions.map(|version| vec![None; version.spans.all.len()]);
        (0..).zip(&sources).for_each(|(id, &(version, span))| new_ids[version][span.0 as usize] = Some(SpanId(id)));
        let connected = |&(version, span): &(usize, SpanId)| {
            let TileFloor { spans: own, connections, .. } = versions[version];
            // Across the border of the splice, a span is known by its cell and its place in the column.
            let across = |to: SpanId| {
                spans.column(own.all[to].cell).nth((to.0 - own.column(own.all[to].cell).next()?.0) as usize)
            };
            connections.around(span).map(|to| new_ids[version].get(to.0 as usize)?.or_else(|| across(to)))
        };
        let walkable = sources.iter().map(|&(version, span)| (&versions[version].walkable, span));
        let cover = sources.iter().map(|&(version, span)| versions[version].cover[span.0 as usize]);
        let kept = self.walls.iter().filter(|piece| !redone.contains(piece.cell));
        let added = fresh.walls.iter().filter(|piece| spans.window.own.contains(piece.cell));
        Self {
            connections: sources.iter().map(connected).collect(),
            walkable: Walkable::gathered(walkable, &self.walkable),
            cover: cover.collect(),
            walls: kept.chain(added).copied().collect(),
            spans,
        }
    }
}
