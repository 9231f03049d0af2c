//! A path, and how far along it an agent has come.

use glam::{Vec3, Vec3Swizzles};

use crate::pathfinder::Path;
use crate::world::NavWorld;

/// Progress is one number, the distance travelled. So no speed is high enough to overshoot a corner or turn back.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    path: Path,
    /// The line that is really walked.
    waypoints: Vec<Vec3>,
    /// How far along it each waypoint is, in plan view.
    distances: Vec<f32>,
    travelled: f32,
}

impl Follower {
    /// `None` if the path has no waypoints.
    pub(crate) fn new(path: Path, world: &NavWorld) -> Option<Self> {
        let mut last = (*path.waypoints.first()?, 0.0);
        let mut waypoints = path.waypoints.clone();
        if path.algorithm.moves_cell_by_cell() {
            for _end in 0..2 {
                bypass_first_centre(&mut waypoints, world.settings().cell_size());
                waypoints.reverse();
            }
        }
        let distances = waypoints.iter().map(|&waypoint| {
            last = (waypoint, last.1 + last.0.xz().distance(waypoint.xz()));
            last.1
        });
        Some(Self { distances: distances.collect(), waypoints, path, travelled: 0.0 })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remaining(&self) -> f32 {
        self.distances[self.distances.len() - 1] - self.travelled
    }

    pub(crate) fn waypoints_ahead(&self) -> &[Vec3] {
        &self.waypoints[self.next_after(self.travelled)..]
    }

    /// The first waypoint that is farther along than `distance`.
    fn next_after(&self, distance: f32) -> usize {
        self.distances.partition_point(|&reached| reached <= distance)
    }

    /// The point of the path that is this far ahead, or else its end.
    pub(crate) fn point_ahead(&self, metres: f32) -> Vec3 {
        let distance = self.travelled + metres.max(0.0);
        let next = self.next_after(distance).max(1);
        let (waypoints, distances) = (&self.waypoints, &self.distances);
        waypoints.get(next).map_or(waypoints[next - 1], |&to| {
            waypoints[next - 1].lerp(to, (distance - distances[next - 1]) / (distances[next] - distances[next - 1]))
        })
    }

    /// Moves along the path, and returns where the feet are then.
    pub(crate) fn walk(&mut self, metres: f32, world: &NavWorld) -> Vec3 {
        self.travelled = (self.travelled + metres.max(0.0)).min(self.distances[self.distances.len() - 1]);
        let point = self.point_ahead(0.0);
        // The waypoints only keep near the floor. The grid knows where it is.
        let floor = world.nearest_point(point).filter(|floor| (floor.y - point.y).abs() <= world.settings().agent.step);
        floor.map_or(point, |floor| point.with_y(floor.y))
    }

    /// Moves to the point within `reach` metres ahead that is nearest to `position` in plan view.
    pub(crate) fn catch_up_with(&mut self, position: Vec3, reach: f32) {
        let (from, limit) = (self.travelled, self.travelled + reach);
        let mut least = f32::INFINITY;
        for next in
            (self.next_after(from).max(1)..self.distances.len()).take_while(|&next| self.distances[next - 1] <= limit)
        {
            let (start, end) = (self.waypoints[next - 1].xz(), self.waypoints[next].xz());
            let (offset, direction) = (self.distances[next - 1], (end - start).normalize_or_zero());
            let distance = (offset + (position.xz() - start).dot(direction))
                .max(offset.max(from))
                .min(self.distances[next].min(limit));
            let gap = (start + direction * (distance - offset)).distance(position.xz());
            if gap < least {
                (least, self.travelled) = (gap, distance);
            }
        }
    }
}

/// A path over cells begins by going to the centre of its own, which may be backwards. An agent that planned in every
/// frame would never get away. The next centre can be seen from anywhere in the cell, so it heads for that instead.
fn bypass_first_centre(waypoints: &mut Vec<Vec3>, cell_size: f32) {
    let cells_between = |a: Vec3, b: Vec3| (a - b).xz().abs().max_element() / cell_size;
    if let [start, centre, next, ..] = waypoints[..]
        && cells_between(start, centre) < 0.51
    {
        match cells_between(centre, next) {
            cells if cells > 1.01 => waypoints[1] = centre.lerp(next, 1.0 / cells),
            _ => drop(waypoints.remove(1)),
        }
    }
}
