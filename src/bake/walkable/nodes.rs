//! Turns walkable spans into nodes.
//!
//! A node names its neighbours by their storey, not by their index. So after a small edit, new nodes can be mixed with
//! unchanged ones from the last bake.

use glam::Vec4;

use super::TileData;
use super::areas::Areas;
use super::erosion::Walkable;
use super::spans::SpanId;
use crate::common::area::AreaType;
use crate::common::geometry::Cell;
use crate::grid::{Heading, Headings, NodeFlags, Side, legal_moves};

/// An obstacle gives cover if it is solid at this fraction of the agent's height, which hides a crouching agent.
const COVER_HEIGHT: f32 = 0.55;

/// The region of a node that has none yet.
pub(crate) const UNASSIGNED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Neighbour {
    None,
    /// The node that has this index in the same tile.
    Inside(u32),
    /// The node of the adjacent cell that has this many nodes beneath it. Once regions are built, this is left only for
    /// nodes in the next tile.
    Storey(u32),
}

pub(crate) struct TileNode {
    pub(crate) cell: Cell,
    pub(crate) height: f32,
    pub(crate) area: AreaType,
    pub(crate) moves: Headings,
    pub(crate) flags: NodeFlags,
    pub(crate) neighbours: [Neighbour; 4],
    pub(crate) region: u32,
}

/// The nodes of the cells that are being baked, row by row, and in each column from the lowest up.
pub(crate) fn from_spans(tile: &TileData, walkable: &Walkable, areas: &Areas) -> Vec<TileNode> {
    let TileData { spans, connections, .. } = tile;
    // For each walkable span, its storey and its height.
    let mut standing = vec![(0, 0.0); spans.all.len()];
    let mut last = None;
    for span in spans.within(spans.window.own.grown(1)).filter(|&span| walkable.has(span)) {
        let (cell, floor) = (spans.all[span].cell, spans.all[span].floor);
        let storey = last.filter(|&(last, _)| last == cell).map_or(0, |(_, storey)| storey + 1);
        standing[span.0 as usize] = (storey, floor.map_or(0.0, |floor| floor.centre));
        last = Some((cell, storey));
    }
    let connected = |span: SpanId, side: Side| connections.get(span, side).filter(|&to| walkable.has(to));
    let node = |span: SpanId| {
        let (cell, height, area) = (spans.all[span].cell, standing[span.0 as usize].1, areas.of(span));
        let (beside, moves) = (Side::ALL.map(|side| connected(span, side)), legal_moves(span, connected));
        let heights = Vec4::from(beside.map(|to| standing[to.unwrap_or(span).0 as usize].1));
        let step = |heading: Heading| {
            let next = beside[heading.side() as usize]?;
            if heading.is_diagonal() { connected(next, heading.side().left()) } else { Some(next) }
        };
        let borders_area = !areas.is_all_ground() && moves.filter_map(step).any(|next| areas.of(next) != area);
        let mut flags = NodeFlags::default()
            .with(NodeFlags::LEVEL, spans.all[span].floor.is_some_and(|floor| floor.is_level()))
            .with(NodeFlags::UNEVEN, heights != Vec4::splat(height))
            .with(NodeFlags::BORDERS_AREA, borders_area);
        for side in Side::ALL.into_iter().filter(|&side| moves != Headings::ALL && beside[side as usize].is_none()) {
            flags = flags.with(NodeFlags::cover(side), has_cover(tile, cell, height, side));
        }
        let neighbours = beside.map(|to| to.map_or(Neighbour::None, |to| Neighbour::Storey(standing[to.0 as usize].0)));
        TileNode { cell, height, area, moves, flags, neighbours, region: UNASSIGNED }
    };
    let mut nodes = Vec::with_capacity(spans.all.len());
    spans.within(spans.window.own).filter(|&span| walkable.has(span)).for_each(|span| nodes.push(node(span)));
    nodes
}

fn has_cover(TileData { heightfield, config, .. }: &TileData, cell: Cell, height: f32, side: Side) -> bool {
    let chest = height + COVER_HEIGHT * config.headroom;
    let mut beyond =
        (1..=config.erosion_cells() + 2).flat_map(|cells| heightfield.column(cell + side.offset() * cells));
    beyond.any(|fragment| fragment.low <= chest && chest <= fragment.high)
}
