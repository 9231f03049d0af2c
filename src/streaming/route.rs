//! A route across an open world, and the tiles that each of its legs needs.

use glam::{Vec3, Vec3Swizzles};

use super::conditions::Conditions;
use super::layout::sorted;
use super::planner::Step;
use crate::common::geometry::Cell;
use crate::pathfinder::PathStatus;

/// A coarse way across an [`OpenWorld`](super::OpenWorld). Between two of its waypoints there is a path, but the line
/// is not straight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Whether there is a route, and if not, why.
    pub status: PathStatus,
    /// The start, a point about every sector, and the goal. It is empty if there is no route.
    pub waypoints: Vec<Vec3>,
    /// For each waypoint, the length of the route up to there, in metres. The path itself is a little shorter.
    pub distances: Vec<f32>,
    /// The cost of the whole route.
    pub cost: f32,
    /// For each waypoint, the keys of the tiles that the way there needs.
    pub(crate) tiles: Vec<Vec<Cell>>,
}

impl Route {
    pub(super) fn failed(status: PathStatus) -> Self {
        Self { status, waypoints: Vec::new(), distances: Vec::new(), cost: 0.0, tiles: Vec::new() }
    }

    pub(super) fn new(conditions: &Conditions, start: Vec3, steps: &[Step], is_complete: bool) -> Self {
        let (layout, tile) = (conditions.layout, conditions.layout.file.settings().tile_size());
        let margin = layout.file.shell.snap_range() + 2.0 * conditions.radius;
        let mut route = Self::failed(if is_complete { PathStatus::Complete } else { PathStatus::Partial });
        (route.waypoints, route.distances) = (vec![start], vec![0.0]);
        route.tiles.push(sorted(layout.tiles_around(start, margin).cells()));
        for (index, &(to, sector, leg)) in steps.iter().enumerate() {
            // A path lies within the ellipse that has its ends as foci and its length as the longer axis.
            let (from, axis) = (route.waypoints[index], leg.length + tile * std::f32::consts::SQRT_2 + 2.0 * margin);
            let is_inside = |key: &Cell| {
                [from, to].iter().map(|end| end.xz().distance((key.as_vec2() + 0.5) * tile)).sum::<f32>() <= axis
            };
            route.tiles.push(conditions.tiles_for(sector).into_iter().filter(is_inside).collect());
            route.waypoints.push(to);
            route.distances.push(route.distances[index] + leg.length);
            route.cost += leg.cost;
        }
        // The point that is nearest to a goal out of reach may be anywhere in the sectors round the last entrance.
        if let Some((last, &end)) = route.tiles.last_mut().zip(route.waypoints.last()).filter(|_| !is_complete) {
            last.extend(layout.tiles_around(end, layout.side as f32 * tile).cells());
        }
        route
    }
}
