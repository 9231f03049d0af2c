//! Cuts triangles down to the part that lies in a row, a cell or a band of heights.

use glam::DVec3;

pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const Z: usize = 2;

/// Each of the six planes of a box can add one corner to a triangle. The rest is room for rounding.
const CAPACITY: usize = 12;

/// A convex piece of a triangle, or of a segment.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    corners: [DVec3; CAPACITY],
    count: usize,
}

impl Piece {
    const EMPTY: Self = Self { corners: [DVec3::ZERO; CAPACITY], count: 0 };

    pub(super) fn new(corners: &[DVec3]) -> Self {
        let mut piece = Self::EMPTY;
        corners.iter().for_each(|&corner| piece.push(corner));
        piece
    }

    pub(super) fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: DVec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// The part from `min` to `max` along an axis, both included.
    #[inline]
    pub(super) fn between<const AXIS: usize>(&self, min: f64, max: f64) -> Self {
        let mut result = Self::EMPTY;
        self.corners_between::<AXIS>(min, max, |corner| result.push(corner));
        result
    }

    /// That part's [`extent`](Self::extent) along the axis `OF`, which is quicker to find than the part itself.
    #[inline]
    pub(super) fn extent_between<const AXIS: usize, const OF: usize>(&self, min: f64, max: f64) -> (f64, f64) {
        let mut extent = NO_EXTENT;
        self.corners_between::<AXIS>(min, max, |corner| extent = widen(extent, corner[OF]));
        extent
    }

    #[inline]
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

    /// The least and the greatest coordinate along an axis. They are the wrong way round if nothing is left.
    pub(super) fn extent<const AXIS: usize>(&self) -> (f64, f64) {
        self.corners().iter().fold(NO_EXTENT, |extent, corner| widen(extent, corner[AXIS]))
    }
}

pub(super) const NO_EXTENT: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

/// `f64::min` and `f64::max` are slower, for the sake of NaN.
#[inline]
pub(super) fn widen((min, max): (f64, f64), value: f64) -> (f64, f64) {
    (if value < min { value } else { min }, if value > max { value } else { max })
}
