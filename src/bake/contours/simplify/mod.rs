//! Simplifies a region's chains, so that a straight wall is one edge and a corner has one or two vertices.
//!
//! A chain stays near the traced contour, and never sweeps over another chain. So no passage closes, and the walls keep
//! their clearance. The ends of a chain never move, which is what lets neighbouring tiles meet.

mod decimation;
mod straightening;

use glam::DVec2;

use super::{Beyond, Chain, RegionOutline};
use crate::bake::Config;
use crate::common::geometry::{CELL, Point, UNITS_PER_CELL};
use decimation::Decimation;
use straightening::straighten;

/// How far an edge may move towards an obstacle. With the errors of tracing, this is just under half a cell.
const INTO_WALL: f64 = 0.38 * CELL;

/// How deep a dent in a wall may be cut off, from a long one to a narrow one. No shortest path enters a dent.
const DENT_DEPTHS: [f64; 2] = [0.75 * CELL, 2.0 * CELL];

/// The most floor that is lost with a dent that is deeper than the least of those depths.
const DENT_AREA: f64 = 2.5 * CELL * CELL;

pub(crate) fn simplify(outline: &mut RegionOutline, config: &Config) {
    if !config.simplifies_contours {
        return;
    }
    let centre = TileCentre(Point::splat(i64::from(config.tile_cells) * UNITS_PER_CELL / 2));
    for Chain { points, .. } in outline.iter_mut().filter(|chain| chain.is_loop) {
        let first = (0..points.len()).max_by_key(|&index| centre.rank(points[index]));
        points.rotate_left(first.unwrap_or(0));
    }
    let bounds: Vec<Rectangle> = outline.iter().map(|chain| Rectangle::around(&chain.points).grown(CELL)).collect();
    let straightened: Vec<Vec<Point>> =
        (0..outline.len()).map(|index| straighten(outline, &bounds, index, centre)).collect();
    outline.iter_mut().zip(straightened).for_each(|(chain, points)| chain.points = points);

    for index in 0..outline.len() {
        let is_eroded = config.clear_distance() > 0.0;
        let tolerances = match outline[index].beyond {
            Beyond::Seam => continue,
            Beyond::Area(_) => [Tolerance::Staircase; 2],
            Beyond::Wall if is_eroded => [Tolerance::Dent, Tolerance::Fixed(INTO_WALL)],
            // This contour follows the cells, and may lie against its obstacle.
            Beyond::Wall => [Tolerance::Staircase, Tolerance::Fixed(0.0)],
        };
        let traced = outline[index].points.iter().map(|point| point.as_dvec2()).collect::<Vec<_>>();
        let sources = (0..traced.len()).collect();
        Decimation { outline, bounds: &bounds, index, traced, sources, tolerances, centre }.run();
    }
}

/// The centre of the tile, whose first corner is at zero.
#[derive(Clone, Copy)]
struct TileCentre(Point);

impl TileCentre {
    /// Breaking ties by this, and not by the order along a chain, gives a mirrored level the mirrored mesh.
    fn rank(self, point: Point) -> [i64; 2] {
        (point - self.0).abs().to_array()
    }

    fn is_in_tile(self, point: Point) -> bool {
        (point - self.0).abs().cmple(self.0).all()
    }
}

#[derive(Clone, Copy)]
struct Rectangle([Point; 2]);

impl Rectangle {
    #[inline]
    fn around(points: &[Point]) -> Self {
        Self(points.iter().fold([Point::MAX, Point::MIN], |[min, max], &point| [min.min(point), max.max(point)]))
    }

    fn grown(self, by: f64) -> Self {
        Self([self.0[0] - by as i64, self.0[1] + by as i64])
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        self.0[0].cmple(other.0[1]).all() & other.0[0].cmple(self.0[1]).all()
    }
}

/// The chains that may pass through a rectangle, with their indices.
fn chains_near<'a>(
    outline: &'a [Chain],
    bounds: &[Rectangle],
    within: Rectangle,
) -> impl Iterator<Item = (usize, &'a Chain)> {
    outline.iter().enumerate().filter(move |&(index, _)| bounds[index].meets(within))
}

#[derive(Clone, Copy)]
enum Tolerance {
    Fixed(f64),
    /// The depth of a dent that may be cut off, which depends on its length.
    Dent,
    /// Less than the cell corners along a straight line would stray from it, which depends on the line's direction.
    Staircase,
}

impl Tolerance {
    fn across(self, line: DVec2) -> f64 {
        match self {
            Self::Fixed(distance) => distance,
            Self::Dent => (2.0 * DENT_AREA / line.length()).clamp(DENT_DEPTHS[0], DENT_DEPTHS[1]),
            Self::Staircase => CELL * line.normalize_or_zero().abs().element_sum() - 1.0,
        }
    }
}
