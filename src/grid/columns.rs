//! Finds nodes by cell. Tiles that hold no node take no memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Node, NodeId};
use crate::plan::Cell;

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    tile_cells: i32,
    tiles: Vec<TileColumns>,
    by_key: FxHashMap<Cell, usize>,
}

#[derive(Clone, Debug)]
struct TileColumns {
    origin: Cell,
    /// The first node of each column, row by row, and then one past the last node.
    starts: Vec<u32>,
}

impl Columns {
    /// Indexes nodes that are ordered by tile, and within a tile row by row.
    pub(crate) fn new(tile_cells: i32, nodes: &[Node]) -> Self {
        let mut columns = Self { tile_cells, tiles: Vec::new(), by_key: FxHashMap::default() };
        let mut first = 0;
        while let Some(node) = nodes.get(first) {
            let key = columns.key(node.cell);
            let origin = key * tile_cells;
            let mut starts = Vec::with_capacity((tile_cells * tile_cells + 1) as usize);
            for cell in (0..tile_cells).flat_map(|z| (0..tile_cells).map(move |x| origin + Cell::new(x, z))) {
                starts.push(first as u32);
                first += nodes[first..].iter().take_while(|node| node.cell == cell).count();
            }
            starts.push(first as u32);
            columns.by_key.insert(key, columns.tiles.len());
            columns.tiles.push(TileColumns { origin, starts });
        }
        columns
    }

    fn key(&self, cell: Cell) -> Cell {
        cell.div_euclid(Cell::splat(self.tile_cells))
    }

    pub(super) fn tile_of(&self, cell: Cell) -> Option<usize> {
        self.by_key.get(&self.key(cell)).copied()
    }

    /// The nodes of one cell, from the lowest up.
    pub(crate) fn at(&self, cell: Cell) -> impl Iterator<Item = NodeId> + use<> {
        self.tile_of(cell).map_or(0..0, |tile| self.in_tile(tile, cell)).map(NodeId)
    }

    /// A cell outside the tile is taken for the nearest one inside.
    pub(super) fn in_tile(&self, tile: usize, cell: Cell) -> Range<u32> {
        let TileColumns { origin, starts } = &self.tiles[tile];
        let local = (cell - *origin).clamp(Cell::ZERO, Cell::splat(self.tile_cells - 1));
        let column = (local.y * self.tile_cells + local.x) as usize;
        starts[column]..starts[column + 1]
    }

    /// The nodes in a rectangle of cells, both corners included.
    pub(crate) fn within(&self, min: Cell, max: Cell) -> impl Iterator<Item = NodeId> {
        let (first, last) = (self.key(min), self.key(max));
        let keys = (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| Cell::new(x, z)));
        keys.filter_map(|key| self.by_key.get(&key)).flat_map(move |&tile| {
            let origin = self.tiles[tile].origin;
            (min.y.max(origin.y)..=max.y.min(origin.y + self.tile_cells - 1)).flat_map(move |z| {
                (self.in_tile(tile, Cell::new(min.x, z)).start..self.in_tile(tile, Cell::new(max.x, z)).end).map(NodeId)
            })
        })
    }
}
