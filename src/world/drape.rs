//! Lays a route over the floor. Searches work in plan view; this gives their results heights.

use glam::{DVec2, Vec3};

use super::{HopId, NavWorld};
use crate::grid::{FloorSample, GridSpot};
use crate::mesh::MeshSpot;
use crate::plan::{Point, UNITS_PER_CELL, cross, length};

/// What a search found: runs over the floor, with a hop from the end of each to the start of the next.
pub(crate) struct Route {
    pub(crate) runs: Runs,
    pub(crate) hops: Vec<HopId>,
    /// What climbing and walls add to its cost, in metres.
    pub(crate) surcharge: f64,
}

/// In each run, each spot can see the next.
pub(crate) enum Runs {
    Grid(Vec<Vec<GridSpot>>),
    Mesh(Vec<Vec<MeshSpot>>),
}

/// A route with heights.
#[derive(Default)]
pub(crate) struct Draped {
    /// One at each turn, and wherever else it takes one to keep the line close to the floor.
    pub(crate) waypoints: Vec<Vec3>,
    /// The waypoint from which each hop takes off.
    pub(crate) takeoffs: Vec<usize>,
    /// In plan view, in metres.
    pub(crate) length: f64,
}

impl NavWorld {
    pub(crate) fn drape(&self, runs: &Runs) -> Draped {
        let mut draped = Draped::default();
        let mut last_end: Option<Point> = None;
        let mut add = |start: Point, mut profile: Profile| {
            profile.end_straight();
            if let Some(takeoff) = last_end.replace(profile.end) {
                draped.takeoffs.push(draped.waypoints.len() - 1);
                profile.length += length(start - takeoff);
            }
            draped.waypoints.append(&mut profile.waypoints);
            draped.length += self.grid.lattice.metres(profile.length);
        };
        match runs {
            Runs::Grid(runs) => runs.iter().for_each(|run| add(run[0].point, self.grid_profile(run))),
            Runs::Mesh(runs) => runs.iter().for_each(|run| add(run[0].point, self.mesh_profile(run))),
        }
        draped
    }

    fn grid_profile(&self, spots: &[GridSpot]) -> Profile<'_> {
        let floor = |spot: GridSpot| self.grid.floor(spot.node, spot.point.as_dvec2());
        let mut profile = Profile::new(self, spots[0].point, floor(spots[0]));
        for pair in spots.windows(2) {
            let (from, to) = (pair[0].point.as_dvec2(), pair[1].point.as_dvec2());
            if !profile.begin_leg(pair[1].point) {
                continue;
            }
            if self.grid.flat_height.is_none() {
                self.grid.walk_line(pair[0], pair[1], |node| {
                    if node != pair[1].node {
                        let point = crate::plan::nearest_on_segment(from, to, self.grid.centre(node).point.as_dvec2());
                        profile.add(point, self.grid.floor(node, point));
                    }
                });
            }
            profile.add(to, floor(pair[1]));
        }
        profile
    }

    fn mesh_profile(&self, spots: &[MeshSpot]) -> Profile<'_> {
        let floor = |spot: MeshSpot| self.mesh_floor(spot.polygon, spot.point.as_dvec2());
        let mut profile = Profile::new(self, spots[0].point, floor(spots[0]));
        let mut crossed = Vec::with_capacity(16);
        for pair in spots.windows(2) {
            let (from, to) = (pair[0].point, pair[1].point);
            if !profile.begin_leg(to) {
                continue;
            }
            if !self.is_mesh_flat() {
                self.mesh.walk_line(pair[0], pair[1], &mut crossed);
            }
            let cells = length(to - from) / UNITS_PER_CELL as f64;
            let mut entry = 0.0;
            for &polygon in &crossed {
                let exit = self.mesh.exit_share(polygon, from, to).max(entry);
                let level = self.level_height(polygon);
                let samples = if level.is_some() { 1.0 } else { ((exit - entry) * cells).ceil() };
                let floor_at = self.mesh_floors(polygon, level);
                // From the entry on, since a ready-made mesh may have a step at any portal.
                for share in (0..=samples as u32).map(|sample| entry + (exit - entry) * f64::from(sample) / samples) {
                    let point = from.as_dvec2().lerp(to.as_dvec2(), share);
                    if exit > entry && share > 0.0 && share < 1.0 {
                        profile.add(point, floor_at(point));
                    }
                }
                entry = exit;
            }
            profile.add(to.as_dvec2(), floor(pair[1]));
        }
        profile
    }
}

/// The floor under a route, sampled about once a cell.
struct Profile<'a> {
    world: &'a NavWorld,
    /// The samples since the last turn, beginning with the turn itself.
    straight: Vec<(DVec2, FloorSample)>,
    /// The samples that are to be kept, and have yet to be reached.
    targets: Vec<usize>,
    waypoints: Vec<Vec3>,
    end: Point,
    direction: Point,
    length: f64,
}

impl<'a> Profile<'a> {
    fn new(world: &'a NavWorld, start: Point, floor: FloorSample) -> Self {
        let (mut waypoints, mut straight) = (Vec::with_capacity(32), Vec::with_capacity(32));
        waypoints.push(world.grid.lattice.position(start.as_dvec2(), floor.height));
        straight.push((start.as_dvec2(), floor));
        Self { world, straight, targets: Vec::new(), waypoints, end: start, direction: Point::ZERO, length: 0.0 }
    }

    /// Returns whether the leg has any length.
    fn begin_leg(&mut self, to: Point) -> bool {
        let direction = to - self.end;
        if direction == Point::ZERO {
            return false;
        }
        if cross(self.direction, direction) != 0 || self.direction.dot(direction) < 0 {
            self.end_straight();
        }
        (self.end, self.direction) = (to, direction);
        self.length += length(direction);
        true
    }

    fn add(&mut self, point: DVec2, floor: FloorSample) {
        // Along level floor, no line is farther from a sample in the middle than from one at an end.
        match &mut self.straight[..] {
            [.., (_, before), (last, level)] if *before == floor && *level == floor => *last = point,
            _ => self.straight.push((point, floor)),
        }
    }

    /// Keeps the fewest samples that stay close to the floor (Douglas and Peucker's method, on the heights).
    fn end_straight(&mut self) {
        let step = self.world.settings.agent.step;
        let samples = &self.straight;
        let last = samples.len() - 1;
        let mut from = 0;
        let targets = &mut self.targets;
        targets.extend((last > 0).then_some(last));
        while let Some(&to) = targets.last() {
            let ((start, low), (end, high)) = (samples[from], samples[to]);
            let along = (end - start) / start.distance_squared(end).max(1e-9);
            let excess = |&(point, floor): &(DVec2, FloorSample)| {
                let line = low.height + (high.height - low.height) * (point - start).dot(along) as f32;
                // Beside a tall step the samples themselves are off the floor, which leaves the line less to spare.
                (line - floor.height).abs() - (step / 4.0).min(step - floor.roughness).max(0.005)
            };
            let worst = (from + 1..to).map(|index| (excess(&samples[index]), index)).max_by(|a, b| a.0.total_cmp(&b.0));
            match worst {
                Some((excess, index)) if excess > 0.0 => targets.push(index),
                _ => {
                    self.waypoints.push(self.world.grid.lattice.position(end, high.height));
                    targets.pop();
                    from = to;
                }
            }
        }
        self.straight.drain(..last);
    }
}
