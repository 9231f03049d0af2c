//! A path, and how far along it an agent has come.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use crate::pathfinder::{Path, Pathfinder};
use crate::world::NavWorld;

/// Progress is one number, the distance travelled. So no speed is high enough to overshoot a corner or turn back.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    path: Path,
    /// The line that is really walked.
    waypoints: Vec<Vec3>,
    /// How far along it each waypoint is: in plan view, but through the air on links.
    distances: Vec<f32>,
    /// The stretches of that distance that are links.
    airborne: Vec<Range<f32>>,
    travelled: f32,
}

impl Follower {
    /// `None` if the path has no waypoints.
    pub(crate) fn new(path: Path, pathfinder: &Pathfinder) -> Option<Self> {
        let first = *path.waypoints.first()?;
        let ends = path.links.iter().map(|link| link.takeoff + 1).chain([path.waypoints.len()]);
        let runs = ends.scan(0, |start, end| Some(path.waypoints[std::mem::replace(start, end)..end].to_vec()));
        let mut runs: Vec<Vec<Vec3>> = runs.collect();
        if path.algorithm.moves_cell_by_cell() && !pathfinder.options().smooth {
            let cell_size = pathfinder.world().settings().cell_size();
            bypass_first_centre(&mut runs[0], cell_size);
            let last = runs.last_mut()?;
            last.reverse();
            bypass_first_centre(last, cell_size);
            last.reverse();
        }
        let links = path.links.clone();
        let mut follower =
            Self { path, waypoints: vec![first], distances: vec![0.0], airborne: Vec::new(), travelled: 0.0 };
        for (run, link) in runs.iter().zip([None].into_iter().chain(links.iter().map(Some))) {
            if let Some(link) = link {
                let takeoff = follower.length();
                link.kind
                    .arc(*follower.waypoints.last()?, run[0])
                    .skip(1)
                    .for_each(|point| follower.extend(point, Vec3::ONE));
                follower.airborne.push(takeoff..follower.length());
            }
            run[1..].iter().for_each(|&point| follower.extend(point, Vec3::new(1.0, 0.0, 1.0)));
        }
        Some(follower)
    }

    /// `axes` has a 1 for each axis that counts towards the distance.
    fn extend(&mut self, point: Vec3, axes: Vec3) {
        self.distances.push(self.length() + ((point - self.waypoints[self.waypoints.len() - 1]) * axes).length());
        self.waypoints.push(point);
    }

    fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// Whether it is on a link. A new path from there would start on the wrong floor.
    pub(crate) fn is_airborne(&self) -> bool {
        self.airborne.iter().any(|link| link.start < self.travelled && self.travelled < link.end)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remaining(&self) -> f32 {
        self.length() - self.travelled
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
        self.travelled = (self.travelled + metres.max(0.0)).min(self.length());
        let point = self.point_ahead(0.0);
        // The waypoints only keep near the floor. The grid knows where it is.
        let floor = world.nearest_point(point).filter(|floor| (floor.y - point.y).abs() <= world.settings().agent.step);
        floor.filter(|_| !self.is_airborne()).map_or(point, |floor| point.with_y(floor.y))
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
