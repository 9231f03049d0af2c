//! Lays a route over the floor. Searches work in plan view; this gives their results heights.

use glam::{DVec2, Vec3};

use super::NavWorld;
use crate::grid::{FloorSample, GridSpot};
use crate::mesh::{MeshSpot, PolygonId};
use crate::plan::{Point, UNITS_PER_CELL, cross, length};

/// What a search found.
pub(crate) enum Route {
    /// Spots of which each can see the next.
    Grid(Vec<GridSpot>),
    Mesh {
        start: MeshSpot,
        legs: Vec<Leg>,
    },
}

/// A straight part of a route over the mesh.
pub(crate) struct Leg {
    pub(crate) to: Point,
    /// The polygons that it runs through, in order.
    pub(crate) polygons: Vec<PolygonId>,
}

impl NavWorld {
    /// A route's waypoints, and its length in plan view in metres. There is a waypoint at each turn, and wherever else
    /// it takes one to keep the line close to the floor.
    pub(crate) fn drape(&self, route: &Route) -> (Vec<Vec3>, f64) {
        let profile = match route {
            Route::Grid(spots) => self.grid_profile(spots),
            Route::Mesh { start, legs } => self.mesh_profile(*start, legs),
        };
        profile.finish()
    }

    fn grid_profile(&self, spots: &[GridSpot]) -> Profile<'_> {
        let floor = |spot: GridSpot| self.grid.floor(spot.node, spot.point.as_dvec2());
        let mut profile = Profile::new(self, spots[0].point, floor(spots[0]));
        for pair in spots.windows(2) {
            let (from, to) = (pair[0].point.as_dvec2(), pair[1].point.as_dvec2());
            if profile.begin_leg(pair[1].point) {
                self.grid.walk_line(pair[0], pair[1], |node| {
                    if node != pair[1].node {
                        let point = crate::plan::nearest_on_segment(from, to, self.grid.centre(node).point.as_dvec2());
                        profile.add(point, self.grid.floor(node, point));
                    }
                });
                profile.add(to, floor(pair[1]));
            }
        }
        profile
    }

    fn mesh_profile(&self, start: MeshSpot, legs: &[Leg]) -> Profile<'_> {
        let mut profile = Profile::new(self, start.point, self.mesh_floor(start.polygon, start.point.as_dvec2()));
        for leg in legs {
            let from = profile.end;
            if !profile.begin_leg(leg.to) {
                continue;
            }
            let at = |share: f64| from.as_dvec2().lerp(leg.to.as_dvec2(), share);
            let cells = length(leg.to - from) / UNITS_PER_CELL as f64;
            let mut entry = 0.0;
            for &polygon in &leg.polygons {
                let exit = self.exit_share(polygon, from, leg.to).max(entry);
                let samples = if self.level_height(polygon).is_some() { 1.0 } else { ((exit - entry) * cells).ceil() };
                for sample in 1..=samples as u32 {
                    let point = at(entry + (exit - entry) * f64::from(sample) / samples);
                    profile.add(point, self.mesh_floor(polygon, point));
                }
                entry = exit;
            }
        }
        profile
    }

    /// How much of the way from `from` to `to` has been covered where the line leaves a polygon.
    fn exit_share(&self, polygon: PolygonId, from: Point, to: Point) -> f64 {
        let shares = self.mesh.sides(polygon).iter().filter_map(|edge| {
            let side = edge.to - edge.from;
            let approach = cross(to - from, side);
            (approach > 0).then(|| cross(side, from - edge.from) as f64 / approach as f64)
        });
        shares.fold(1.0, f64::min)
    }
}

/// The floor under a route, sampled about once a cell.
struct Profile<'a> {
    world: &'a NavWorld,
    /// The samples since the last turn, beginning with the turn itself.
    straight: Vec<(DVec2, FloorSample)>,
    waypoints: Vec<Vec3>,
    end: Point,
    direction: Point,
    length: f64,
}

impl<'a> Profile<'a> {
    fn new(world: &'a NavWorld, start: Point, floor: FloorSample) -> Self {
        let waypoints = vec![world.grid.lattice.position(start.as_dvec2(), floor.height)];
        Self {
            world,
            straight: vec![(start.as_dvec2(), floor)],
            waypoints,
            end: start,
            direction: Point::ZERO,
            length: 0.0,
        }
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
        self.straight.push((point, floor));
    }

    /// Keeps the fewest samples that stay close to the floor (Douglas and Peucker's method, on the heights).
    fn end_straight(&mut self) {
        let step = self.world.settings.agent.step;
        let samples = &self.straight;
        let last = samples.len() - 1;
        let mut from = 0;
        let mut targets = if last > 0 { vec![last] } else { Vec::new() };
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

    fn finish(mut self) -> (Vec<Vec3>, f64) {
        self.end_straight();
        (self.waypoints, self.world.grid.lattice.metres(self.length))
    }
}
