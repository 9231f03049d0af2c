//! Converts between the bake's nodes and a tile of the navgrid.

use crate::bake::contours::regions::Regions;
use crate::bake::walkable::nodes::{Neighbour, TileNode, UNASSIGNED};
use crate::common::geometry::{Cell, CellBounds};
use crate::common::tiling::row_by_row;
use crate::grid::{Exit, LooseTile, Marks, NavGrid, Node, NodeId, Side};

/// Reads a tile's nodes back out of the grid, with the `fresh` nodes in place of those in the cells that were `redone`.
pub(super) fn splice(grid: &NavGrid, key: Cell, redone: CellBounds, fresh: Vec<TileNode>) -> Vec<TileNode> {
    let old = grid.tiles.at(key).map_or(0..0, |tile| tile.nodes.clone());
    let mut nodes = Vec::with_capacity(old.len() + fresh.len());
    let mut fresh = fresh.into_iter().peekable();
    for id in old.map(NodeId).filter(|&id| !redone.contains(grid.nodes[id].cell)) {
        let Node { cell, height, area, moves, marks, .. } = grid.nodes[id];
        nodes.extend(std::iter::from_fn(|| fresh.next_if(|node| row_by_row(node.cell) < row_by_row(cell))));
        let neighbours =
            Side::ALL.map(|side| grid.link(id, side).map_or(Neighbour::None, |to| Neighbour::Storey(grid.storey(to))));
        nodes.push(TileNode { cell, height, area, moves, marks, neighbours, region: UNASSIGNED });
    }
    nodes.extend(fresh);
    nodes
}

/// Returns `None` if the tile has no nodes.
pub(super) fn from_regions(key: Cell, tile_cells: i32, regions: &Regions) -> Option<LooseTile> {
    let mut exits = Vec::new();
    let mut level_heights = vec![Some(0.0); regions.count as usize];
    let nodes = regions.nodes.iter().enumerate().map(|(number, own)| {
        let TileNode { cell, height, region, moves, area, marks, .. } = *own;
        let level = &mut level_heights[region as usize];
        *level = level.and(Some(height).filter(|_| !marks.has(Marks::UNEVEN)));
        let mut links = [0; 4];
        for side in Side::ALL {
            match own.neighbours[side as usize] {
                Neighbour::Inside(to) => links[side as usize] = to.wrapping_sub(number as u32),
                Neighbour::Storey(storey) => exits.push(Exit { node: number as u32, side, storey }),
                Neighbour::None => {}
            }
        }
        Node { cell, height, region, links, moves, area, marks }
    });
    let nodes = nodes.collect();
    LooseTile::new(key, tile_cells, nodes, exits, level_heights).map(|tile| tile.with_patches(key, tile_cells))
}
