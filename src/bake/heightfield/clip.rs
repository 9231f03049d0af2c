//! Clips a triangle or an edge to a range along each axis.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::common::geometry::Cell;

pub(crate) const X: usize = 0;
pub(crate) const Z: usize = 2;

/// Each of the four sides of a rectangle can add one corner to a triangle. The rest is room for rounding.
const CAPACITY: usize = 9;

/// What is left of a triangle after clipping. It is convex.
#[derive(Clone, Copy)]
pub(crate) struct ClipPolygon {
    corners: [DVec3; CAPACITY],
    count: usize,
}

impl ClipPolygon {
    const EMPTY: Self = Self { corners: [DVec3::ZERO; CAPACITY], count: 0 };

    pub(crate) fn new(corners: &[DVec3; 3]) -> Self {
        let mut polygon = Self::EMPTY;
        corners.iter().for_each(|&corner| polygon.push(corner));
        polygon
    }

    pub(crate) fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    #[inline(always)]
    fn push(&mut self, corner: DVec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// The part from `min` to `max` along an axis, both included.
    #[inline(always)]
    pub(crate) fn between<const AXIS: usize>(&self, min: f64, max: f64) -> Self {
        let mut result = Self::EMPTY;
        self.corners_between::<AXIS>(min, max, |corner| result.push(corner));
        result
    }

    /// The extent along the axis `OF` of what [`between`](Self::between) would return, without building it.
    #[inline]
    pub(crate) fn extent_between<const AXIS: usize, const OF: usize>(&self, min: f64, max: f64) -> (f64, f64) {
        let mut extent = NO_EXTENT;
        self.corners_between::<AXIS>(min, max, |corner| extent = widen(extent, corner[OF]));
        extent
    }

    #[inline(always)]
    fn corners_between<const AXIS: usize>(&self, min: f64, max: f64, mut visit: impl FnMut(DVec3)) {
        let Some(mut from) = self.corners().last().copied() else { return };
        for &to in self.corners() {
            let (start, end) = (from[AXIS], to[AXIS]);
            for plane in if start < end { [min, max] } else { [max, min] } {
                if (start < plane && plane < end) || (end < plane && plane < start) {
                    let mut crossing = from + (to - from) * ((plane - start) / (end - start));
                    crossing[AXIS] = plane;
                    visit(crossing);
                }
            }
            if min <= end && end <= max {
                visit(to);
            }
            from = to;
        }
    }

    /// The least and the greatest coordinate along an axis. An empty polygon gives [`NO_EXTENT`].
    pub(crate) fn extent<const AXIS: usize>(&self) -> (f64, f64) {
        self.corners().iter().fold(NO_EXTENT, |extent, corner| widen(extent, corner[AXIS]))
    }
}

pub(crate) const NO_EXTENT: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

/// The standard `min` is slower, because it handles NaN.
#[inline(always)]
pub(crate) fn least<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The standard `max` is slower, because it handles NaN.
#[inline(always)]
pub(crate) fn greatest<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Extends a range to include a value.
#[inline]
pub(crate) fn widen((min, max): (f64, f64), value: f64) -> (f64, f64) {
    (least(value, min), greatest(value, max))
}

/// The part of an edge that is in a cell or on its border.
#[inline]
pub(crate) fn part_in_cell([from, to]: [DVec3; 2], cell: Cell) -> Option<[DVec3; 2]> {
    let (start, along) = (from.xz() - cell.as_dvec2(), (to - from).xz());
    let is_beside = start.max(start + along).cmplt(DVec2::ZERO) | start.min(start + along).cmpgt(DVec2::ONE);
    if is_beside.any() | (along.perp_dot(start - 0.5).abs() > along.abs().element_sum() / 2.0) {
        return None;
    }
    // The shares of the edge's length at which it meets the cell's borders, on each axis that it moves along.
    let [first, second] = [0.0, 1.0]
        .map(|border| DVec2::select(along.cmpeq(DVec2::ZERO), DVec2::splat(border), (border - start) / along));
    let (enters, leaves) = (first.min(second).max(DVec2::ZERO), first.max(second).min(DVec2::ONE));
    let (enters, leaves) = (enters.max_element(), leaves.min_element());
    (enters < leaves).then(|| [enters, leaves].map(|share| from.lerp(to, share)))
}

/// The part of an edge that is between two heights.
#[inline]
pub(crate) fn part_between([from, to]: [DVec3; 2], [low, high]: [f64; 2]) -> Option<[DVec3; 2]> {
    let (bottom, top) = widen((from.y, from.y), to.y);
    let within = |end: DVec3| match end.y.clamp(low, high) {
        height if height == end.y => end,
        height => from.lerp(to, (height - from.y) / (to.y - from.y)),
    };
    (low <= top && bottom <= high).then(|| [within(from), within(to)])
}

/// The line along which a triangle passes through a height.
pub(crate) fn section([a, b, c]: [DVec3; 3], height: f64) -> Option<[DVec3; 2]> {
    let mut crossings = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.y < height) != (to.y < height));
    let mut next = || crossings.next().map(|(from, to)| from.lerp(to, (height - from.y) / (to.y - from.y)));
    Some([next()?, next()?])
}
