//! The first pass over a chain, which is quick and keeps its shape.

use std::ops::RangeInclusive;

use super::{Rectangle, TileCentre, chains_near};
use crate::bake::contours::outline::VERTEX_STEP;
use crate::bake::contours::{Beyond, Chain};
use crate::common::geometry::{Point, cross, length};

/// How far the traced points of a straight wall may stray from it, because they are rounded.
const ROUNDING: f64 = 2.0 * VERTEX_STEP as f64;

/// Drops the points that lie on straight stretches of a chain, by Douglas and Peucker's method. This is much quicker
/// than decimation, and leaves it few points.
pub(super) fn straighten(outline: &[Chain], bounds: &[Rectangle], index: usize, centre: TileCentre) -> Vec<Point> {
    let Chain { points, is_loop, beyond, .. } = &outline[index];
    if *beyond == Beyond::Seam {
        return points.clone();
    }
    let (count, last) = (points.len(), points.len() - usize::from(!is_loop));
    let is_crowded = |span: RangeInclusive<usize>| {
        let (from, to) = (points[*span.start()], points[span.end() % count]);
        let within = Rectangle::around(&[from, to]).grown(2.0 * ROUNDING);
        let (along, reach) = (to - from, 2.0 * ROUNDING * (to - from).as_dvec2().length());
        let is_beside = |point: Point| {
            within.meets(Rectangle([point; 2]))
                && (1..along.length_squared()).contains(&along.dot(point - from))
                && cross(along, point - from).abs() as f64 <= reach
        };
        chains_near(outline, bounds, within).any(|(other, chain)| {
            let mut points = chain.points.iter().enumerate();
            points.any(|(at, &point)| is_beside(point) && !(other == index && span.contains(&at)))
        })
    };
    let (mut kept, mut from, mut ends) = (vec![points[0]], 0, vec![last]);
    while let Some(&to) = ends.last() {
        let (start, along) = (points[from], points[to % count] - points[from]);
        // The distance from the chord, times its length. It is exact, so that equal distances tie.
        let off = |at: usize| {
            let (offset, length) = (points[at] - start, along.length_squared());
            let beyond = (-offset.dot(along)).max(offset.dot(along) - length).max(0);
            if length == 0 { offset.length_squared() } else { cross(along, offset).abs() + beyond }
        };
        let farthest = (from + 1..to).max_by_key(|&at| (off(at), centre.rank(points[at])));
        let is_bent = |at: usize| off(at) as f64 > ROUNDING * length(along);
        // The first split is always made, or a thin loop, or two chains between the same ends, could collapse.
        match farthest.filter(|&at| is_bent(at) || to - from == last || is_crowded(from..=to)) {
            Some(at) => ends.push(at),
            None => {
                kept.extend(points.get(to));
                from = to;
                ends.pop();
            }
        }
    }
    if kept.len() < 3 { points.clone() } else { kept }
}
