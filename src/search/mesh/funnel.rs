//! The funnel: the shortest path through a corridor of polygons.
//!
//! From the apex, the last point known to be on the path, the funnel is the wedge that can be seen through every portal
//! so far. Each portal narrows it. When one lies wholly to one side, the path must turn at the vertex that bounds the
//! funnel on that side, and that vertex becomes the apex.
//!
//! Lee and Preparata, 1984, in the form that starts again from each new apex.

use crate::common::geometry::{Point, segment_contains, turn};
use crate::mesh::{Edge, MeshLocation};

/// The end of a portal, with how many portals have been passed on reaching it.
type Bound = (Point, usize);

/// The corners at which the path turns. `portals` are the edges by which each polygon after the first is entered, so
/// each runs from left to right.
pub(super) fn pull_taut(start: Point, portals: &[&Edge], goal: Point) -> Vec<MeshLocation> {
    let corners = std::iter::successors(Some((start, 0)), |&apex| next_corner(apex, portals, goal)).skip(1);
    corners.map(|(point, passed)| MeshLocation { polygon: portals[passed - 1].polygon, point }).collect()
}

fn next_corner((apex, passed): Bound, portals: &[&Edge], goal: Point) -> Option<Bound> {
    let mut funnel: Option<(Bound, Bound)> = None;
    let closes = |(left, right): (Bound, Bound), new_left: Point, new_right: Point| {
        if turn(apex, left.0, new_right) > 0 {
            Some(left)
        } else {
            (turn(apex, right.0, new_left) < 0).then_some(right)
        }
    };
    for (passed, portal) in (1..).zip(portals).skip(passed) {
        if funnel.is_none() && segment_contains(portal.from, portal.to, apex) {
            continue;
        }
        if let Some(corner) = funnel.and_then(|funnel| closes(funnel, portal.from, portal.to)) {
            return Some(corner);
        }
        let (new_left, new_right) = ((portal.from, passed), (portal.to, passed));
        // A portal seen edge-on can only be reached at its nearer end.
        if turn(apex, portal.from, portal.to) == 0 {
            return [new_left, new_right].into_iter().min_by_key(|end| end.0.distance_squared(apex));
        }
        let (left, right) = funnel.unwrap_or((new_left, new_right));
        funnel = Some((
            if turn(apex, left.0, portal.from) <= 0 { new_left } else { left },
            if turn(apex, right.0, portal.to) >= 0 { new_right } else { right },
        ));
    }
    closes(funnel?, goal, goal)
}
