//! Converts between the bake's nodes and a tile of the navgrid.

use crate::bake::contours::regions::Regions;
use crate::bake::walkable::nodes::{Neighbour, TileNode, UNASSIGNED};
use crate::common::geometry::{Cell, CellBounds};
use crate::common::tile_map::row_major;
use crate::grid::{GridTileData, NavGrid, Node, NodeFlags, NodeId, Side, TileExit};

/// Reads a tile's nodes back out of the grid, with the `fresh` nodes in place of those in the cells that were `redone`.
pub(super) fn splice(grid: &NavGrid, key: Cell, redone: CellBounds, fresh: Vec<TileNode>) -> Vec<TileNode> {
    let old = grid.tiles.at(key).map_or(0..0, |tile| tile.nodes.clone());
    let mut nodes = Vec::with_capacity(old.len() + fresh.len());
    let mut fresh = fresh.into_iter().peekable();
    for id in old.map(NodeId).filter(|&id| !redone.contains(grid.nodes[id].cell)) {
        let Node { cell, height, area, moves, flags, .. } = grid.nodes[id];
        nodes.extend(std::iter::from_fn(|| fresh.next_if(|node| row_major(node.cell) < row_major(cell))));
        let neighbours =
            Side::ALL.map(|side| grid.link(id, side).map_or(Neighbour::None, |to| Neighbour::Storey(grid.storey(to))));
        nodes.push(TileNode { cell, height, area, moves, flags, neighbours, region: UNASSIGNED });
    }
    nodes.extend(fresh);
    nodes
}

/// Returns `None` if the tile has no nodes.
pub(super) fn from_regions(key: Cell, tile_cells: i32, regions: &Regions) -> Option<GridTileData> {
    let mut exits = Vec::new();
    let mut level_heights = vec![Some(0.0); regions.count as usize];
    let nodes = regions.nodes.iter().enumerate().map(|(index, own)| {
        let TileNode { cell, height, region, moves, area, flags, .. } = *own;
        let level = &mut level_heights[region as usize];
        *level = level.and(Some(height).filter(|_| !flags.has(NodeFlags::UNEVEN)));
        let mut links = [0; 4];
        for side in Side::ALL {
            match own.neighbours[side as usize] {
                Neighbour::Inside(to) => links[side as usize] = to.wrapping_sub(index as u32),
                Neighbour::Storey(storey) => exits.push(TileExit { node: index as u32, side, storey }),
                Neighbour::None => {}
            }
        }
        Node { cell, height, region, links, moves, area, flags }
    });
    let nodes = nodes.collect();
    GridTileData::new(key, tile_cells, nodes, exits, level_heights).map(|tile| tile.with_plane_tree(key, tile_cells))
}
