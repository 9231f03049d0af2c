//! String pulling through a corridor whose polygons differ in cost.
//!
//! The cheapest path bends where it crosses from one cost to another, as light does by Snell's law. Between two such
//! borders it is taut, so the ordinary funnel finds that stretch. Each border's crossing point is moved in turn to the
//! best place for the turns on either side of it, until none moves.
//!
//! The number of rounds is limited, so a path with many borders may end up slightly costlier than the best.

use glam::DVec2;

use super::funnel;
use super::query::snap_to_portal;
use crate::common::geometry::{Point, best_crossing};
use crate::mesh::{Edge, MeshLocation};
use crate::search::context::Context;

/// The most rounds of moving the crossing points. It bounds the time where they settle slowly, or never.
const MAX_ROUNDS: usize = 24;
/// Each step halves the range, so this finds a crossing point to within 1/4096 of its portal's length.
const BISECTION_STEPS: usize = 12;

/// The point on `segment` that makes the trip along `line` cheapest, given the costs before and after the segment.
#[inline(always)]
pub(super) fn cheapest_crossing(segment: [DVec2; 2], line: [DVec2; 2], costs: [f64; 2]) -> DVec2 {
    if costs[0] == costs[1] || segment[0] == segment[1] {
        return best_crossing(segment[0], segment[1], line[0], line[1]);
    }
    bisect(segment, line, costs)
}

fn bisect([a, b]: [DVec2; 2], [from, to]: [DVec2; 2], [before, after]: [f64; 2]) -> DVec2 {
    // The cost is convex along the segment, so its slope shows which half holds the minimum.
    let rises_at = |point: DVec2| {
        (before * (point - from).normalize_or_zero() + after * (point - to).normalize_or_zero()).dot(b - a) > 0.0
    };
    let [low, high] = (0..BISECTION_STEPS).fold([a, b], |[low, high], _| {
        let middle = low.midpoint(high);
        if rises_at(middle) { [low, middle] } else { [middle, high] }
    });
    if high == b { b } else { low }
}

/// Like [`funnel::pull_taut`]. `guesses` are the points at which the search expected to cross each portal.
pub(super) fn pull_taut(
    context: &Context,
    start: Point,
    portals: &[Edge],
    guesses: &[DVec2],
    goal: Point,
) -> Vec<MeshLocation> {
    let cost = |polygon| context.costs.of_polygon(&context.world.mesh, polygon);
    let costs = |portal: Edge| [portal.neighbour.unwrap_or(portal.polygon), portal.polygon].map(cost);
    // These are the indices of the portals at which the cost changes.
    let borders: Vec<usize> = (0..portals.len()).filter(|&i| costs(portals[i])[0] != costs(portals[i])[1]).collect();
    let snap = |index: usize, point: DVec2| snap_to_portal([portals[index].from, portals[index].to], point);
    // Stretch n of the path runs from `points[n]` to `points[n + 1]`, which is on border n.
    let crossings = borders.iter().map(|&index| snap(index, guesses[index]));
    let mut points: Vec<Point> = [start].into_iter().chain(crossings).chain([goal]).collect();
    let turns_in = |stretch: usize, points: &[Point]| {
        let first = stretch.checked_sub(1).map_or(0, |before| borders[before] + 1);
        let within = &portals[first..borders.get(stretch).copied().unwrap_or(portals.len())];
        funnel::pull_taut(points[stretch], within, points[stretch + 1])
    };

    for _ in 0..MAX_ROUNDS {
        let mut has_moved = false;
        for (border, &index) in borders.iter().enumerate() {
            let from = turns_in(border, &points).last().map_or(points[border], |turn| turn.point);
            let to = turns_in(border + 1, &points).first().map_or(points[border + 2], |turn| turn.point);
            let portal = portals[index];
            let [segment, line] = [[portal.from, portal.to], [from, to]].map(|pair| pair.map(|end| end.as_dvec2()));
            let best = snap(index, cheapest_crossing(segment, line, costs(portal)));
            has_moved |= points[border + 1] != best;
            points[border + 1] = best;
        }
        if !has_moved {
            break;
        }
    }
    let crossing = |stretch: usize| {
        Some(MeshLocation { polygon: portals[*borders.get(stretch)?].polygon, point: points[stretch + 1] })
    };
    (0..=borders.len()).flat_map(|stretch| turns_in(stretch, &points).into_iter().chain(crossing(stretch))).collect()
}
