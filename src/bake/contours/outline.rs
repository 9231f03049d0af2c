//! The lines around and within a region, which its polygons must not cross.

use crate::common::area::AreaType;
use crate::common::geometry::{Point, cross, turn};
use crate::grid::Side;

/// What lies on the far side of a contour's edge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EdgeKind {
    Wall,
    /// Floor in another region or tile. The edge starts at this side of this node, and runs straight.
    Seam(u32, Side),
}

#[derive(Clone, Copy)]
pub(crate) struct ContourVertex {
    /// In cells.
    pub(crate) at: Point,
    /// The kind of the edge that starts here.
    pub(crate) edge: EdgeKind,
    /// The area type of the floor along that edge.
    pub(crate) area: AreaType,
    /// Whether a border between areas ends here.
    pub(crate) is_junction: bool,
}

/// A closed loop with the region on its left.
pub(crate) type Contour = Vec<ContourVertex>;

/// A line between two area types. It runs from one junction to another, or in a loop.
#[derive(Clone)]
pub(crate) struct AreaBorder {
    /// In cells.
    pub(crate) points: Vec<Point>,
    /// The area types to the left and to the right.
    pub(crate) areas: [AreaType; 2],
}

#[derive(Clone, Default)]
pub(crate) struct RegionOutline {
    /// The region's outer contour, and those of its holes.
    pub(crate) contours: Vec<Contour>,
    pub(crate) area_borders: Vec<AreaBorder>,
}

impl RegionOutline {
    /// Whether the triangle of three consecutive vertices can be cut off, because no other vertex is in it or on it.
    pub(crate) fn is_ear(&self, [a, b, c]: [Point; 3]) -> bool {
        let (min, max, winding) = (a.min(b).min(c), a.max(b).max(c), if turn(a, b, c) < 0 { -1 } else { 1 });
        let on_borders = self.area_borders.iter().flat_map(|border| &border.points).copied();
        let all = self.contours.iter().flatten().map(|vertex| vertex.at).chain(on_borders);
        let near = all.filter(|&at| at.cmpge(min).all() && at.cmple(max).all() && at != a && at != c);
        let inside =
            near.filter(|&at| [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| turn(from, to, at) * winding >= 0));
        a != c && inside.count() == 1
    }
}

/// Whether a point is as close to a chord as the cell corners along a straight line would be. A point that is farther
/// off is a real feature of the level.
pub(crate) fn is_near_chord(from: Point, to: Point, point: Point) -> bool {
    cross(point - from, to - from).abs() < (to - from).abs().element_sum()
}
