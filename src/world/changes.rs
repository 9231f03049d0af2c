//! How one world differs from an earlier one.

use std::sync::Arc;

use glam::Vec3;

use super::NavWorld;
use crate::common::geometry::{Cell, CellBounds, cell_corner};
use crate::grid::{GridTile, NavGrid, Node};

/// A tile that was baked again, added or removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The least and the greatest corner of the tile's floor, before and after.
    pub bounds: [Vec3; 2],
    /// The same for the floor that has gone, has fewer ways out, or has another area type.
    pub lost: Option<[Vec3; 2]>,
    /// The same for the floor that is new, has more ways out, or has another area type.
    pub gained: Option<[Vec3; 2]>,
}

impl NavWorld {
    /// The tiles that it does not share with an earlier world from the same [`Baker`](crate::Baker). It shares none
    /// with any other world.
    pub fn changes_since(&self, earlier: &Self) -> Vec<TileChange> {
        let (new, old) = (&self.grid, &earlier.grid);
        let is_comparable = new.lattice.cell_size() == old.lattice.cell_size() && new.tile_cells == old.tile_cells;
        let gone = old.tiles.iter().filter(|&(key, _)| !is_comparable || new.tiles.at(key).is_none());
        let there = new.tiles.iter().map(|(key, tile)| [old.tiles.at(key).filter(|_| is_comparable), Some(tile)]);
        let is_shared =
            |pair: &[Option<&GridTile>; 2]| matches!(pair, [Some(a), Some(b)] if Arc::ptr_eq(&a.contents, &b.contents));
        let change = |[before, after]: [Option<&GridTile>; 2]| {
            let (before, after) = (Side { grid: old, tile: before }, Side { grid: new, tile: after });
            let whole = [before.bounds(|_| true), after.bounds(|_| true)].into_iter().flatten().reduce(union)?;
            let [lost, gained] =
                [(before, after), (after, before)].map(|(own, other)| own.bounds(|node| !other.has(node)));
            Some(TileChange { bounds: whole, lost, gained })
        };
        gone.map(|(_, tile)| [Some(tile), None])
            .chain(there)
            .filter(|pair| !is_shared(pair))
            .filter_map(change)
            .collect()
    }
}

/// One side of a comparison.
#[derive(Clone, Copy)]
struct Side<'a> {
    grid: &'a NavGrid,
    tile: Option<&'a GridTile>,
}

impl Side<'_> {
    /// Whether it has a node just like this one, or with more ways out.
    fn has(&self, node: &Node) -> bool {
        let mut column = self.tile.into_iter().flat_map(|tile| tile.column(node.cell)).map(|id| &self.grid.nodes[id]);
        column
            .any(|own| own.height == node.height && own.area == node.area && own.moves.among(node.moves) == node.moves)
    }

    fn bounds(&self, counts: impl Fn(&Node) -> bool) -> Option<[Vec3; 2]> {
        let nodes = self.grid.nodes.slice(self.tile?.nodes.clone()).iter().filter(|node| counts(node));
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
