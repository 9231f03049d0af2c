//! Finds the tiles in which a world differs from an earlier one.

use std::sync::Arc;

use glam::Vec3;

use super::NavWorld;
use crate::common::geometry::{Cell, CellBounds, cell_corner};
use crate::grid::{GridTile, NavGrid, Node};

/// A tile that was baked again, added or removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The minimum and maximum corners of a box round the tile's floor, both old and new.
    pub bounds: [Vec3; 2],
    /// The box round the floor that was removed, lost neighbours, or changed its area type.
    pub lost: Option<[Vec3; 2]>,
    /// The box round the floor that was added, gained neighbours, or changed its area type.
    pub gained: Option<[Vec3; 2]>,
}

impl NavWorld {
    /// The tiles that have changed since an earlier world from the same [`Baker`](crate::Baker). Compared with any
    /// other world, every tile counts as changed.
    pub fn changes_since(&self, earlier: &Self) -> Vec<TileChange> {
        let (new, old) = (&self.grid, &earlier.grid);
        let is_comparable = new.lattice.cell_size() == old.lattice.cell_size() && new.tile_cells == old.tile_cells;
        let removed = old.tiles.iter().filter(|&(key, _)| !is_comparable || new.tiles.at(key).is_none());
        let removed = removed.map(|(_, tile)| (Some(tile), None));
        let current =
            new.tiles.iter().map(|(key, tile)| (if is_comparable { old.tiles.at(key) } else { None }, Some(tile)));
        let change =
            |(before, after)| compare(TileVersion { grid: old, tile: before }, TileVersion { grid: new, tile: after });
        removed.chain(current).filter_map(change).collect()
    }
}

/// Returns `None` if both worlds share the tile.
fn compare(before: TileVersion, after: TileVersion) -> Option<TileChange> {
    if before.tile.zip(after.tile).is_some_and(|(old, new)| Arc::ptr_eq(&old.contents, &new.contents)) {
        return None;
    }
    Some(TileChange {
        bounds: [before.bounds(|_| true), after.bounds(|_| true)].into_iter().flatten().reduce(union)?,
        lost: before.bounds(|node| !after.has(node)),
        gained: after.bounds(|node| !before.has(node)),
    })
}

/// A tile as one of the two worlds has it, if at all.
#[derive(Clone, Copy)]
struct TileVersion<'a> {
    grid: &'a NavGrid,
    tile: Option<&'a GridTile>,
}

impl TileVersion<'_> {
    /// Whether the tile has a node with the same cell, height and area type, and at least the same moves.
    fn has(&self, node: &Node) -> bool {
        let mut column = self.tile.into_iter().flat_map(|tile| tile.column(node.cell)).map(|id| &self.grid.nodes[id]);
        column
            .any(|own| own.height == node.height && own.area == node.area && own.moves.among(node.moves) == node.moves)
    }

    fn bounds(&self, is_included: impl Fn(&Node) -> bool) -> Option<[Vec3; 2]> {
        let nodes = self.grid.nodes.slice(self.tile?.nodes.clone()).iter().filter(|node| is_included(node));
        let (CellBounds { min, max }, low, high) = nodes
            .map(|node| (CellBounds::of(node.cell), node.height, node.height))
            .reduce(|a, b| (a.0.union(b.0), a.1.min(b.1), a.2.max(b.2)))?;
        let corner = |cell: Cell, height: f32| self.grid.lattice.position(cell_corner(cell).as_dvec2(), height);
        Some([corner(min, low), corner(max + 1, high)])
    }
}

fn union(a: [Vec3; 2], b: [Vec3; 2]) -> [Vec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
