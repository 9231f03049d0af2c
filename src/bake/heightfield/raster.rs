//! Rasterises a face: finds the cells that it overlaps, and its range of heights in each.
//!
//! Each row is clipped from the whole face, and each cell from its whole row. So the values do not depend on which tile
//! is being baked.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles, Vec4};

use super::clip::{NO_EXTENT, X, Z, greatest, least, widen};
use super::{Face, Window};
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

impl Run {
    /// Whether its heights differ from cell to cell.
    #[inline(always)]
    pub(super) fn is_sloping(self) -> bool {
        self.whole & (self.heights[0] != self.heights[1])
    }
}

/// Calls `emit` for each run of cells that the face overlaps.
#[inline(always)]
pub(super) fn rasterise(face: &Face, window: Window, mut emit: impl FnMut(Run)) {
    let columns_of = |extent: (f64, f64)| cells_covered(extent, face.normal.x, window.min.x..window.max().x + 1);
    let (across, heights) = (face.corners.iter().map(|corner| corner.x).fold(NO_EXTENT, widen), face.heights());
    if across.1 < f64::from(window.min.x - 1) || across.0 > f64::from(window.max().x + 2) {
        return;
    }
    let triangle = SortedTriangle::new(face.corners);
    let depth = (triangle.corners[0].z, triangle.corners[2].z);
    let rows = cells_covered(depth, face.normal.z, window.min.y..window.max().y + 1);
    let (profile, mut near) = (Profile::new(face), triangle.cut(rows.start.into()));
    for z in rows {
        let row = triangle.row(z.into(), near);
        let (extent, whole) = (row.extent(0), row.whole_extent);
        let Range { start: mut x, end } = columns_of(extent);
        near = row.far_cut();
        let mut emit = |x: i32, length: i32, (low, high): (f64, f64), whole: bool| {
            emit(Run { first: Cell::new(x, z), length: length as u32, heights: [low as f32, high as f32], whole })
        };
        let is_level = heights.0 == heights.1;
        let [bottom, top] = if is_level { [DVec2::splat(heights.0); 2] } else { row.lowest_and_highest() };
        while x < end {
            let (left, right) = (f64::from(x), f64::from(x + 1));
            if (whole.0 <= left) & (right <= whole.1) {
                let length = ((whole.1 - left) as i32).min(end - x);
                emit(x, length, heights, true);
                x += length;
                continue;
            }
            // The row's profile is convex, so its extremes in a cell are as near as can be to its own extremes.
            let in_cell = |at: DVec2| least(greatest(at.x, left), right);
            let is_alone = (left <= extent.0 + ROUNDING) & (extent.1 - ROUNDING <= right);
            let range = if is_level | is_alone {
                (bottom.y, top.y)
            } else {
                let [low, high] = profile.heights([in_cell(bottom), in_cell(top)], z.into());
                let high = greatest(least(high, top.y), bottom.y);
                (least(greatest(low, bottom.y), high), high)
            };
            emit(x, 1, range, false);
            x += 1;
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
    fn new(corners: [DVec3; 3]) -> Self {
        let [a, b, c] = sorted::<Z>(corners);
        Self {
            corners: [a, b, c],
            slopes: [(a, b), (b, c), (a, c)].map(|(from, to)| (to - from).xy() / (to.z - from.z)),
        }
    }

    #[inline(always)]
    fn on_edge(&self, edge: usize, z: f64) -> DVec2 {
        let [from, to] = [[0, 1], [1, 2], [0, 2]][edge].map(|corner| self.corners[corner]);
        match z {
            _ if z <= from.z => from.xy(),
            _ if z >= to.z => to.xy(),
            _ => from.xy() + self.slopes[edge] * (z - from.z),
        }
    }

    /// Where the longest edge and the other two are at some Z.
    #[inline(always)]
    fn cut(&self, z: f64) -> [DVec2; 2] {
        [self.on_edge(2, z), if z < self.corners[1].z { self.on_edge(0, z) } else { self.on_edge(1, z) }]
    }

    /// The row that starts at `near`, where the triangle has this cut.
    #[inline(always)]
    fn row(&self, near: f64, [direct_near, bent_near]: [DVec2; 2]) -> Row {
        let ([first, middle, last], far) = (self.corners, near + 1.0);
        let [direct_far, bent_far] = if far >= last.z { [last.xy(), self.on_edge(1, far)] } else { self.cut(far) };
        let bend = if near <= middle.z && middle.z <= far { middle.xy() } else { bent_near };

        let [at_near, at_far] =
            [(direct_near.x, bent_near.x), (direct_far.x, bent_far.x)].map(|(a, b)| widen((a, a), b));
        let whole_extent = match first.z <= near && far <= last.z {
            true => (greatest(at_near.0, at_far.0), least(at_near.1, at_far.1)),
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
    fn far_cut(&self) -> [DVec2; 2] {
        [self.corners[1], self.corners[2]]
    }

    #[inline(always)]
    fn extent(&self, axis: usize) -> (f64, f64) {
        self.corners.iter().map(|corner| corner[axis]).fold(NO_EXTENT, widen)
    }

    #[inline(always)]
    fn lowest_and_highest(&self) -> [DVec2; 2] {
        let (mut lowest, mut highest) = (0, 0);
        for corner in 1..5 {
            lowest = select_unpredictable(self.corners[corner].y < self.corners[lowest].y, corner, lowest);
            highest = select_unpredictable(self.corners[corner].y > self.corners[highest].y, corner, highest);
        }
        [self.corners[lowest], self.corners[highest]]
    }
}

/// The lines that bound a face from below and from above, seen along Z. Each vector has a lane for each, and the
/// lower one is negated, so that both are the least of their lines.
struct Profile {
    /// The point that the lines are measured from, in plan view.
    origin: DVec2,
    /// The height at the origin, and the rise for each cell of X. The last is the face's plane at the borders of a row.
    lines: [(DVec2, DVec2); 3],
    /// How the last line rises with the row.
    row_rise: DVec2,
}

/// Negates the lower lane of a [`Profile`].
const OUTWARD: DVec2 = DVec2::new(-1.0, 1.0);

impl Profile {
    #[inline]
    fn new(face: &Face) -> Self {
        let [a, b, c] = sorted::<X>(face.corners);
        // A side with no width bounds nothing.
        let line = |from: DVec3, to: DVec3| {
            let slope = (to.y - from.y) / (to.x - from.x);
            (to.x > from.x).then_some((from.y + slope * (a.x - from.x), slope))
        };
        let (direct, bent) = (line(a, c), [line(a, b), line(b, c)]);
        let bends_up = (c - a).xy().perp_dot((b - a).xy()) > 0.0;
        let lanes = |[lower, upper]: [Option<(f64, f64)>; 2]| {
            let (lower, upper) = (lower.unwrap_or((f64::NEG_INFINITY, 0.0)), upper.unwrap_or((f64::INFINITY, 0.0)));
            (DVec2::new(lower.0, upper.0) * OUTWARD, DVec2::new(lower.1, upper.1) * OUTWARD)
        };
        let [first, second] = bent.map(|bent| lanes(if bends_up { [direct, bent] } else { [bent, direct] }));
        let rise = face.gradient;
        let plane = [least(rise.y, 0.0), greatest(rise.y, 0.0)]
            .map(|in_row| (face.plan_area != 0).then_some((a.y + in_row, rise.x)));
        Self { origin: a.xz(), lines: [first, second, lanes(plane)], row_rise: rise.y * OUTWARD }
    }

    /// The face's lowest point in a row at one X, and its highest at another.
    #[inline(always)]
    fn heights(&self, xs: [f64; 2], row: f64) -> [f64; 2] {
        let [first, second, plane] = self.lines.map(|(height, rise)| height + rise * (DVec2::from(xs) - self.origin.x));
        (first.min(second).min(plane + self.row_rise * (row - self.origin.y)) * OUTWARD).into()
    }
}

/// A triangle's corners, in order along an axis.
#[inline(always)]
fn sorted<const AXIS: usize>([a, b, c]: [DVec3; 3]) -> [DVec3; 3] {
    let ordered = |a: DVec3, b: DVec3| if a[AXIS] <= b[AXIS] { (a, b) } else { (b, a) };
    let (a, b) = ordered(a, b);
    let (b, c) = ordered(b, c);
    let (a, b) = ordered(a, b);
    [a, b, c]
}
