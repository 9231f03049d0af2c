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
use crate::common::geometry::Point;
use crate::mesh::{Edge, MeshLocation};
use crate::search::Context;
use crate::world::Route;

/// The most rounds of moving the crossing points. It bounds the time where they settle slowly, or never.
const MAX_ROUNDS: usize = 24;
/// Each step halves the range, so this finds a crossing point to within 1/4096 of its portal's length.
const BISECTION_STEPS: usize = 12;

/// The point on `segment` that makes the trip along `line` cheapest, given the costs before and after the segment.
fn cheapest_crossing([a, b]: [DVec2; 2], [from, to]: [DVec2; 2], [before, after]: [f64; 2]) -> DVec2 {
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

/// Scratch space for string pulling.
#[derive(Default)]
pub(super) struct WeightedFunnel {
    /// The indices of the portals at which the cost changes.
    borders: Vec<usize>,
    /// Stretch n of the path runs from `points[n]` to `points[n + 1]`, which is on border n.
    points: Vec<Point>,
}

impl WeightedFunnel {
    /// Like [`funnel::pull_taut`], and adds the turns to a route. `guesses` are the points at which the search expected
    /// to cross each portal.
    pub(super) fn pull_taut(
        &mut self,
        context: &Context,
        [start, goal]: [Point; 2],
        portals: &[Edge],
        guesses: &[DVec2],
        route: &mut Route,
    ) {
        let cost = |polygon| context.costs.of_polygon(&context.world.mesh, polygon);
        let costs = |portal: Edge| [portal.neighbour.unwrap_or(portal.polygon), portal.polygon].map(cost);
        let snap = |index: usize, point: DVec2| snap_to_portal([portals[index].from, portals[index].to], point);
        self.borders.clear();
        self.borders.extend((0..portals.len()).filter(|&i| costs(portals[i])[0] != costs(portals[i])[1]));
        self.points.clear();
        let crossings = self.borders.iter().map(|&index| snap(index, guesses[index]));
        self.points.extend([start].into_iter().chain(crossings).chain([goal]));

        for _ in 0..MAX_ROUNDS {
            let mut has_moved = false;
            for (border, &index) in self.borders.iter().enumerate() {
                let from = self.turns_in(border, portals).last().map_or(self.points[border], |turn| turn.point);
                let to = self.turns_in(border + 1, portals).next().map_or(self.points[border + 2], |turn| turn.point);
                let portal = portals[index];
                let [segment, line] = [[portal.from, portal.to], [from, to]].map(|pair| pair.map(|end| end.as_dvec2()));
                let best = snap(index, cheapest_crossing(segment, line, costs(portal)));
                has_moved |= self.points[border + 1] != best;
                self.points[border + 1] = best;
            }
            if !has_moved {
                break;
            }
        }
        for stretch in 0..=self.borders.len() {
            let border = self.borders.get(stretch).map(|&index| &portals[index]);
            let crossing =
                border.map(|portal| MeshLocation { polygon: portal.polygon, point: self.points[stretch + 1] });
            self.turns_in(stretch, portals).chain(crossing).for_each(|turn| route.push(turn));
        }
    }

    fn turns_in<'a>(&self, stretch: usize, portals: &'a [Edge]) -> impl Iterator<Item = MeshLocation> + use<'a> {
        let first = stretch.checked_sub(1).map_or(0, |before| self.borders[before] + 1);
        let within = &portals[first..self.borders.get(stretch).copied().unwrap_or(portals.len())];
        funnel::pull_taut([self.points[stretch], self.points[stretch + 1]], within)
    }
}
