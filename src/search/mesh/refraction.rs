//! The cheapest path through a corridor whose polygons differ in cost.
//!
//! It bends where it crosses from one cost to another, as light does by Snell's law. Between two such portals it is
//! taut. So each crossing in turn moves to the best point for the turns on either side of it, until all have settled.

use glam::DVec2;

use super::{funnel, onto_portal};
use crate::common::geometry::{Point, best_crossing};
use crate::mesh::{Edge, MeshLocation};
use crate::search::Context;

const MOST_ROUNDS: usize = 24;

/// The point of a segment that makes a trip between two points cheapest, given the costs before it and after it.
#[inline(always)]
pub(super) fn refract([a, b]: [DVec2; 2], [from, to]: [DVec2; 2], [before, after]: [f64; 2]) -> DVec2 {
    if before == after || a == b {
        return best_crossing(a, b, from, to);
    }
    bisect([a, b], [from, to], [before, after])
}

fn bisect([a, b]: [DVec2; 2], [from, to]: [DVec2; 2], [before, after]: [f64; 2]) -> DVec2 {
    // The cost is convex along the segment, so its slope says which half holds the least.
    let rises_at = |point: DVec2| {
        (before * (point - from).normalize_or_zero() + after * (point - to).normalize_or_zero()).dot(b - a) > 0.0
    };
    let [low, high] = (0..12).fold([a, b], |[low, high], _| {
        let middle = low.midpoint(high);
        if rises_at(middle) { [low, middle] } else { [middle, high] }
    });
    if high == b { b } else { low }
}

/// Like the funnel's. `guesses` are where the search thought that it would cross each portal.
pub(super) fn pull_taut(
    context: &Context,
    start: Point,
    portals: &[&Edge],
    guesses: &[DVec2],
    goal: Point,
) -> Vec<MeshLocation> {
    let cost = |polygon| context.costs.of_polygon(&context.world.mesh, polygon);
    let costs = |portal: &Edge| [portal.neighbour.unwrap_or(portal.polygon), portal.polygon].map(cost);
    let borders: Vec<usize> =
        (0..portals.len()).filter(|&place| costs(portals[place])[0] != costs(portals[place])[1]).collect();
    let on_border = |place: usize, point: DVec2| onto_portal([portals[place].from, portals[place].to], point);
    let crossings = borders.iter().map(|&place| on_border(place, guesses[place]));
    let mut points: Vec<Point> = [start].into_iter().chain(crossings).chain([goal]).collect();
    let turns_in = |stretch: usize, points: &[Point]| {
        let first = stretch.checked_sub(1).map_or(0, |before| borders[before] + 1);
        let within = &portals[first..borders.get(stretch).copied().unwrap_or(portals.len())];
        funnel::pull_taut(points[stretch], within, points[stretch + 1])
    };

    for _ in 0..MOST_ROUNDS {
        let mut has_settled = true;
        for (border, &place) in borders.iter().enumerate() {
            let from = turns_in(border, &points).last().map_or(points[border], |turn| turn.point);
            let to = turns_in(border + 1, &points).first().map_or(points[border + 2], |turn| turn.point);
            let portal = portals[place];
            let [segment, trip] = [[portal.from, portal.to], [from, to]].map(|pair| pair.map(|end| end.as_dvec2()));
            let best = on_border(place, refract(segment, trip, costs(portal)));
            has_settled &= std::mem::replace(&mut points[border + 1], best) == best;
        }
        if has_settled {
            break;
        }
    }
    let crossing = |stretch: usize| {
        Some(MeshLocation { polygon: portals[*borders.get(stretch)?].polygon, point: points[stretch + 1] })
    };
    (0..=borders.len()).flat_map(|stretch| turns_in(stretch, &points).into_iter().chain(crossing(stretch))).collect()
}
