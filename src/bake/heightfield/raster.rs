//! Rasterises a face: finds the cells that it overlaps, and its range of heights in each.
//!
//! Each row is clipped from the whole face, and each cell from its whole row. So the values do not depend on which tile
//! is being baked.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles, Vec4};

use super::clip::{NO_EXTENT, widen};
use super::face::Face;
use super::window::Window;
use crate::common::geometry::{Cell, floor};

/// Cells next to one another in a row, which a face overlaps.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) first: Cell,
    pub(super) length: u32,
    /// The face's lowest and highest point in each cell. If it slopes and the cells are whole, see [`slope_heights`].
    pub(super) heights: [f32; 2],
    /// Whether the face covers the whole of each cell.
    pub(super) whole: bool,
}

/// Calls `emit` for each run of cells that the face overlaps.
#[inline(always)]
pub(super) fn rasterise(face: &Face, window: Window, mut emit: impl FnMut(Run)) {
    let columns_of = |extent: (f64, f64)| cells_covered(extent, face.normal.x, window.min.x..window.max().x + 1);
    let [across, heights] = [0, 1].map(|axis| face.corners.iter().map(|corner| corner[axis]).fold(NO_EXTENT, widen));
    if across.1 < f64::from(window.min.x - 1) || across.0 > f64::from(window.max().x + 2) {
        return;
    }
    let triangle = SortedTriangle::new(face.corners);
    let rows = (triangle.corners[0].z, triangle.corners[2].z);
    for z in cells_covered(rows, face.normal.z, window.min.y..window.max().y + 1) {
        let row = triangle.row(z.into());
        let (extent, whole) = (row.extent(0), row.whole_extent);
        let slopes = std::cell::LazyCell::new(|| row.slopes());
        let Range { start: mut x, end } = columns_of(extent);
        while x < end {
            let (left, right) = (f64::from(x), f64::from(x + 1));
            let is_whole = (whole.0 <= left) & (right <= whole.1);
            let (low, high) = if heights.0 == heights.1 || is_whole {
                heights
            } else if (left <= extent.0 + ROUNDING) & (extent.1 - ROUNDING <= right) {
                row.extent(1)
            } else {
                row.heights_between(&slopes, left, right)
            };
            let length = if is_whole { ((whole.1 - left) as i32).min(end - x) } else { 1 };
            if low <= high {
                emit(Run {
                    first: Cell::new(x, z),
                    length: length as u32,
                    heights: [low as f32, high as f32],
                    whole: is_whole,
                });
            }
            x += length;
        }
    }
}

/// The lowest and highest points of a sloping face in four whole cells of a row, and the heights at their centres.
#[inline(always)]
pub(super) fn slope_heights(face: &Face, first: Cell) -> [Vec4; 3] {
    let middle = face.row_heights(first.as_dvec2() + 0.5);
    [middle - face.half_rise(), middle + face.half_rise(), middle]
}

/// An overlap smaller than this is a rounding error, in cells.
const ROUNDING: f64 = 1e-7;

/// The cells of `among` that an extent overlaps. Merely touching a cell's border does not count.
///
/// A wall that stands exactly on a border goes to the cell behind it. `facing` is the wall's normal along this axis.
#[inline(always)]
fn cells_covered((min, max): (f64, f64), facing: f32, among: Range<i32>) -> Range<i32> {
    let (first, end) = (floor(min + ROUNDING), -floor(ROUNDING - max));
    let (first, end) = match first == end {
        true if facing > 0.0 => (first - 1, end),
        true => (first, end + 1),
        false => (first, end),
    };
    first.max(among.start.into()) as i32..end.min(among.end.into()) as i32
}

/// A triangle that is ready to be clipped to rows.
struct SortedTriangle {
    /// In order of Z.
    corners: [DVec3; 3],
    /// The change in X and Y for each cell of Z, along the edges first to second, second to third, and first to third.
    slopes: [DVec2; 3],
}

impl SortedTriangle {
    #[inline]
    fn new([a, b, c]: [DVec3; 3]) -> Self {
        let ordered = |a: DVec3, b: DVec3| if a.z <= b.z { (a, b) } else { (b, a) };
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        Self {
            corners: [a, b, c],
            slopes: [(a, b), (b, c), (a, c)].map(|(from, to)| (to - from).xy() / (to.z - from.z)),
        }
    }

    #[inline(always)]
    fn row(&self, near: f64) -> Row {
        let ([first, middle, last], far) = (self.corners, near + 1.0);
        let on = |edge: usize, z: f64| {
            let (from, to) = [(first, middle), (middle, last), (first, last)][edge];
            match z {
                _ if z <= from.z => from.xy(),
                _ if z >= to.z => to.xy(),
                _ => from.xy() + self.slopes[edge] * (z - from.z),
            }
        };
        let bent_near = if near < middle.z { on(0, near) } else { on(1, near) };
        let bent_far = if far < middle.z { on(0, far) } else { on(1, far) };
        let bend = if near <= middle.z && middle.z <= far { middle.xy() } else { bent_near };
        let (direct_near, direct_far) = (on(2, near), if far >= last.z { last.xy() } else { on(2, far) });

        let [at_near, at_far] =
            [(direct_near.x, bent_near.x), (direct_far.x, bent_far.x)].map(|(a, b)| widen((a, a), b));
        let whole_extent = match first.z <= near && far <= last.z {
            true => (
                if at_near.0 > at_far.0 { at_near.0 } else { at_far.0 },
                if at_near.1 < at_far.1 { at_near.1 } else { at_far.1 },
            ),
            false => NO_EXTENT,
        };
        Row { corners: [direct_near, direct_far, bent_far, bend, bent_near], whole_extent }
    }
}

/// The part of a triangle in one row, seen along Z.
struct Row {
    /// Corners may repeat.
    corners: [DVec2; 5],
    /// The range of X in which the triangle covers the full depth of the row.
    whole_extent: (f64, f64),
}

impl Row {
    #[inline(always)]
    fn extent(&self, axis: usize) -> (f64, f64) {
        self.corners.iter().map(|corner| corner[axis]).fold(NO_EXTENT, widen)
    }

    /// The rise of each side for each cell of X, or 0 for a vertical side.
    #[inline(always)]
    fn slopes(&self) -> [f64; 5] {
        std::array::from_fn(|side| {
            let along = self.corners[(side + 1) % 5] - self.corners[side];
            if along.x == 0.0 { 0.0 } else { along.y / along.x }
        })
    }

    /// The range of heights from `left` to `right`. The extremes lie on the polygon's sides.
    #[inline(always)]
    fn heights_between(&self, slopes: &[f64; 5], left: f64, right: f64) -> (f64, f64) {
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for (side, slope) in slopes.iter().enumerate() {
            let (from, to) = (self.corners[side], self.corners[(side + 1) % 5]);
            let (min, max) = widen((from.x, from.x), to.x);
            let ends = DVec2::new(if left > min { left } else { min }, if right < max { right } else { max });
            let (heights, is_within) = (from.y + (ends - from.x) * slope, ends.x <= ends.y);
            low = low.min(std::hint::select_unpredictable(is_within, heights, low));
            high = high.max(std::hint::select_unpredictable(is_within, heights, high));
        }
        (low.min_element(), high.max_element())
    }
}
