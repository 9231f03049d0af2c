//! A tile's polygons before they are added to a mesh, and their connected components and dead ends.

use crate::common::area::AreaType;
use crate::common::geometry::{Cell, Point, ring_pairs, turn};
use crate::common::union_find::UnionFind;

/// A polygon's tile key, and its index in that tile.
pub(crate) type PolygonAddress = (Cell, u32);

/// A convex polygon with anticlockwise corners, as the bake or a file gives it.
pub(crate) struct Outline {
    pub(crate) region: u32,
    pub(crate) area: AreaType,
    /// Each corner, with the neighbour across the side that starts there.
    pub(crate) corners: Vec<(Point, Option<PolygonAddress>)>,
}

pub(super) fn is_concave(corners: &[(Point, Option<PolygonAddress>)]) -> bool {
    let mut ends = ring_pairs(corners).zip(corners.iter().cycle().skip(2));
    ends.any(|((a, b), c)| turn(a.0, b.0, c.0) < 0)
}

/// The polygons that share a whole side with a polygon. Neighbours in other tiles are taken on trust.
fn neighbours(key: Cell, outlines: &[Outline], index: usize) -> impl Iterator<Item = PolygonAddress> {
    ring_pairs(&outlines[index].corners).filter_map(move |(&(from, neighbour), &(to, _))| {
        let leads_back = |(&(start, back), &(end, _)): (&(Point, Option<PolygonAddress>), &(Point, _))| {
            (start, end, back) == (to, from, Some((key, index as u32)))
        };
        neighbour.filter(|&(tile, other)| tile != key || ring_pairs(&outlines[other as usize].corners).any(leads_back))
    })
}

/// Returns the connected component of each polygon within the tile, and the number of components.
pub(super) fn components(key: Cell, outlines: &[Outline]) -> (Vec<u32>, usize) {
    let mut connected = UnionFind::new(outlines.len());
    for index in 0..outlines.len() {
        let inside = neighbours(key, outlines, index).filter(|&(tile, _)| tile == key);
        inside.for_each(|(_, other)| connected.join(index as u32, other));
    }
    connected.into_labels()
}

/// Finds the way out of each polygon that is in a dead end. Polygons with one portal left are removed repeatedly, until
/// only those on a cycle or on the way to another tile remain.
pub(super) fn only_exits(key: Cell, outlines: &[Outline]) -> Vec<Option<PolygonAddress>> {
    let mut only_exits: Vec<Option<PolygonAddress>> = vec![None; outlines.len()];
    let mut candidates: Vec<usize> = (0..outlines.len()).collect();
    while let Some(index) = candidates.pop() {
        let remains = |&(tile, other): &PolygonAddress| tile != key || only_exits[other as usize].is_none();
        let mut exits = neighbours(key, outlines, index).filter(remains);
        if let (None, Some(exit), None) = (only_exits[index], exits.next(), exits.next())
            && exit.0 == key
        {
            drop(exits);
            only_exits[index] = Some(exit);
            candidates.push(exit.1 as usize);
        }
    }
    only_exits
}
