//! Turns clear spans into nodes, and a tile's nodes into a piece of the grid.
//!
//! Until then a node names its neighbours only by their storeys. So after a small edit, the nodes that it cannot have
//! changed are simply taken back out of the grid.

use glam::Vec4;

use super::areas::Areas;
use super::erode::Clear;
use super::obstacles::Surroundings;
use super::regions::{Link, Regions, TileNode, UNASSIGNED};
use super::spans::SpanId;
use crate::common::geometry::{Cell, CellBounds};
use crate::common::tiling::row_by_row;
use crate::grid::{Exit, Heading, Headings, LooseTile, Marks, NavGrid, Node, NodeId, Side, legal_moves};

/// The share of an agent's height that something must cover for the agent to crouch behind it.
const SHELTER_HEIGHT: f32 = 0.55;

/// Those of a window's own cells, row by row and in each column from the lowest up.
pub(super) fn from_spans(surroundings: &Surroundings, clear: &Clear, areas: &Areas) -> Vec<TileNode> {
    let Surroundings { spans, links, .. } = surroundings;
    // For each clear span, how many lie beneath it, and its height.
    let mut standing = vec![(0, 0.0); spans.all.len()];
    let mut last = None;
    for span in spans.within(spans.window.within(1)).filter(|&span| clear.has(span)) {
        let (cell, floor) = (spans.all[span].cell, spans.all[span].floor);
        let storey = last.filter(|&(last, _)| last == cell).map_or(0, |(_, storey)| storey + 1);
        (standing[span.0 as usize], last) = ((storey, floor.map_or(0.0, |floor| floor.centre)), Some((cell, storey)));
    }
    let link = |span: SpanId, side: Side| links.get(span, side).filter(|&to| clear.has(to));
    let node = |span: SpanId| {
        let (cell, height, area) = (spans.all[span].cell, standing[span.0 as usize].1, areas.of(span));
        let (beside, moves) = (Side::ALL.map(|side| link(span, side)), legal_moves(span, link));
        let heights = Vec4::from(beside.map(|to| standing[to.unwrap_or(span).0 as usize].1));
        let step = |heading: Heading| {
            let next = beside[heading.side() as usize]?;
            if heading.is_diagonal() { link(next, heading.side().left()) } else { Some(next) }
        };
        let borders_area = !areas.is_plain() && moves.filter_map(step).any(|next| areas.of(next) != area);
        let mut marks = Marks::default()
            .with(Marks::LEVEL, spans.all[span].floor.is_some_and(|floor| floor.is_level()))
            .with(Marks::UNEVEN, heights != Vec4::splat(height))
            .with(Marks::BORDERS_AREA, borders_area);
        for side in Side::ALL.into_iter().filter(|&side| moves != Headings::ALL && beside[side as usize].is_none()) {
            marks = marks.with(Marks::shelter(side), is_sheltered(surroundings, cell, height, side));
        }
        let links = beside.map(|to| to.map_or(Link::None, |to| Link::Storey(standing[to.0 as usize].0)));
        TileNode { cell, height, area, moves, marks, links, region: UNASSIGNED }
    };
    let mut nodes = Vec::with_capacity(spans.all.len());
    spans.within(spans.window.own).filter(|&span| clear.has(span)).for_each(|span| nodes.push(node(span)));
    nodes
}

fn is_sheltered(Surroundings { voxels, rules, .. }: &Surroundings, cell: Cell, height: f32, side: Side) -> bool {
    let chest = height + SHELTER_HEIGHT * rules.headroom;
    let mut beyond = (1..=rules.erosion_cells() + 2).flat_map(|cells| voxels.column(cell + side.offset() * cells));
    beyond.any(|fragment| fragment.low <= chest && chest <= fragment.high)
}

/// The nodes that a grid has in a tile, with fresh ones in place of those in some of its cells.
pub(super) fn splice(grid: &NavGrid, key: Cell, redone: CellBounds, fresh: Vec<TileNode>) -> Vec<TileNode> {
    let old = grid.tiles.at(key).map_or(0..0, |tile| tile.nodes.clone());
    let mut nodes = Vec::with_capacity(old.len() + fresh.len());
    let mut fresh = fresh.into_iter().peekable();
    for id in old.map(NodeId).filter(|&id| !redone.contains(grid.nodes[id].cell)) {
        let Node { cell, height, area, moves, marks, .. } = grid.nodes[id];
        nodes.extend(std::iter::from_fn(|| fresh.next_if(|node| row_by_row(node.cell) < row_by_row(cell))));
        let links = Side::ALL.map(|side| grid.link(id, side).map_or(Link::None, |to| Link::Storey(grid.storey(to))));
        nodes.push(TileNode { cell, height, area, moves, marks, links, region: UNASSIGNED });
    }
    nodes.extend(fresh);
    nodes
}

pub(super) fn finish(key: Cell, tile_cells: i32, regions: &Regions) -> Option<LooseTile> {
    let mut exits = Vec::new();
    let mut level_heights = vec![Some(0.0); regions.count as usize];
    let nodes = regions.nodes.iter().enumerate().map(|(number, own)| {
        let TileNode { cell, height, region, moves, area, marks, .. } = *own;
        let level = &mut level_heights[region as usize];
        *level = level.and(Some(height).filter(|_| !marks.has(Marks::UNEVEN)));
        let mut links = [0; 4];
        for side in Side::ALL {
            match own.links[side as usize] {
                Link::Inside(to) => links[side as usize] = to.wrapping_sub(number as u32),
                Link::Storey(storey) => exits.push(Exit { node: number as u32, side, storey }),
                Link::None => {}
            }
        }
        Node { cell, height, region, links, moves, area, marks }
    });
    let nodes = nodes.collect();
    LooseTile::new(key, tile_cells, nodes, exits, level_heights).map(|tile| tile.with_patches(key, tile_cells))
}
