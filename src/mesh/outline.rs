//! A tile's polygons before they are part of a mesh, and what can be told of them alone: islands and dead ends.

use crate::common::area::AreaType;
use crate::common::geometry::{Cell, Point, ring_pairs, turn};
use crate::common::union_find::UnionFind;

/// A polygon, by its tile's key and its place in that tile.
pub(crate) type PolygonAddress = (Cell, u32);

/// A convex polygon, anticlockwise.
pub(crate) struct Outline {
    pub(crate) region: u32,
    pub(crate) area: AreaType,
    /// Each corner, with the polygon beyond the side that starts there.
    pub(crate) corners: Vec<(Point, Option<PolygonAddress>)>,
}

pub(super) fn is_concave(corners: &[(Point, Option<PolygonAddress>)]) -> bool {
    let mut ends = ring_pairs(corners).zip(corners.iter().cycle().skip(2));
    ends.any(|((a, b), c)| turn(a.0, b.0, c.0) < 0)
}

/// The polygons that share a whole side with one, in its own tile or not.
fn neighbours(key: Cell, outlines: &[Outline], place: usize) -> impl Iterator<Item = PolygonAddress> {
    ring_pairs(&outlines[place].corners).filter_map(move |(&(from, neighbour), &(to, _))| {
        let leads_back = |(&(start, back), &(end, _)): (&(Point, Option<PolygonAddress>), &(Point, _))| {
            (start, end, back) == (to, from, Some((key, place as u32)))
        };
        neighbour.filter(|&(tile, other)| tile != key || ring_pairs(&outlines[other as usize].corners).any(leads_back))
    })
}

pub(super) fn parts(key: Cell, outlines: &[Outline]) -> (Vec<u32>, usize) {
    let mut connected = UnionFind::new(outlines.len());
    for place in 0..outlines.len() {
        let inside = neighbours(key, outlines, place).filter(|&(tile, _)| tile == key);
        inside.for_each(|(_, other)| connected.join(place as u32, other));
    }
    connected.into_labels()
}

/// Peels off polygons that have one portal left, until only those on cycles or on the way to other tiles remain.
pub(super) fn only_exits(key: Cell, outlines: &[Outline]) -> Vec<Option<PolygonAddress>> {
    let mut only_exits: Vec<Option<PolygonAddress>> = vec![None; outlines.len()];
    let mut candidates: Vec<usize> = (0..outlines.len()).collect();
    while let Some(place) = candidates.pop() {
        let is_left = |&(tile, other): &PolygonAddress| tile != key || only_exits[other as usize].is_none();
        let mut exits = neighbours(key, outlines, place).filter(is_left);
        if let (None, Some(exit), None) = (only_exits[place], exits.next(), exits.next())
            && exit.0 == key
        {
            drop(exits);
            only_exits[place] = Some(exit);
            candidates.push(exit.1 as usize);
        }
    }
    only_exits
}
