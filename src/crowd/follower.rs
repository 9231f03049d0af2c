//! A path, and how far along it an agent has come.

use glam::{Vec3, Vec3Swizzles};

use crate::pathfinder::Path;
use crate::world::NavWorld;

/// Progress is one number, the distance travelled. So no speed is high enough to overshoot a corner or turn back.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    path: Path,
    /// How far along the path each waypoint is, in plan view.
    distances: Vec<f32>,
    travelled: f32,
}

impl Follower {
    /// `None` if the path has no waypoints.
    pub(crate) fn new(path: Path) -> Option<Self> {
        let mut last = (*path.waypoints.first()?, 0.0);
        let distances = path.waypoints.iter().map(|&waypoint| {
            last = (waypoint, last.1 + last.0.xz().distance(waypoint.xz()));
            last.1
        });
        Some(Self { distances: distances.collect(), path, travelled: 0.0 })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remaining(&self) -> f32 {
        self.distances[self.distances.len() - 1] - self.travelled
    }

    pub(crate) fn waypoints_ahead(&self) -> &[Vec3] {
        &self.path.waypoints[self.next_after(self.travelled)..]
    }

    /// The first waypoint that is farther along than `distance`.
    fn next_after(&self, distance: f32) -> usize {
        self.distances.partition_point(|&reached| reached <= distance)
    }

    /// The point of the path that is this far ahead, or else its end.
    pub(crate) fn point_ahead(&self, metres: f32) -> Vec3 {
        let distance = self.travelled + metres.max(0.0);
        let next = self.next_after(distance).max(1);
        let (waypoints, distances) = (&self.path.waypoints, &self.distances);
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
            let (start, end) = (self.path.waypoints[next - 1].xz(), self.path.waypoints[next].xz());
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
