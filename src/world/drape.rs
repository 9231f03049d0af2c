//! Lays a route over the floor. Searches work in plan view; this gives their results heights.

use glam::Vec3;

use super::profile::{Leg, Profile};
use super::{HopId, NavWorld, Surface};
use crate::common::geometry::{Point, cell_corner, length};
use crate::grid::{GridSpot, Region};
use crate::mesh::{MeshSpot, PolygonId};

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

/// How much of a line's tolerance may go to the planes that stand for the floor.
const PLANES_SHARE: f32 = 0.7;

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
            match draped.waypoints.is_empty() {
                true => draped.waypoints = profile.waypoints,
                false => draped.waypoints.append(&mut profile.waypoints),
            }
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
                        let point = crate::common::geometry::nearest_on_segment(
                            from,
                            to,
                            self.grid.centre(node).point.as_dvec2(),
                        );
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
        let mut crossed = Vec::new();
        for &[from, to] in spots.array_windows() {
            if !profile.begin_leg(to.point) {
                continue;
            }
            if !self.is_mesh_flat() {
                crossed.reserve(32);
                self.mesh.walk_line(from, to, &mut crossed);
            }
            let leg = Leg::new(from.point, to.point);
            let mut entry = 0.0;
            for polygons in crossed.chunk_by(|&a, &b| !leg.is_along_axis() && self.share_heights(a, b)) {
                let last = polygons[polygons.len() - 1];
                let exit = if last == to.polygon { 1.0 } else { self.mesh.exit_share(last, from.point, to.point) };
                if exit > entry {
                    self.sample(&mut profile, &leg, last, [entry, exit]);
                    entry = exit;
                }
            }
            profile.add(to.point.as_dvec2(), floor(to));
        }
        profile
    }

    /// Samples part of a leg, over which the heights come from the same place as this polygon's.
    fn sample(&self, profile: &mut Profile, leg: &Leg, polygon: PolygonId, [mut entry, exit]: [f64; 2]) {
        if let Some(height) = self.level_height(polygon) {
            return profile.add_plane(leg, [entry, exit], 0.0, |_| height);
        }
        if self.source() == Surface::Mesh {
            // From the entry on, since a ready-made mesh may have a step at any portal.
            let samples = ((exit - entry) / leg.cell).ceil();
            let shares = (0..=samples as u32).map(|sample| entry + (exit - entry) * f64::from(sample) / samples);
            for point in shares.filter(|&share| share > 0.0 && share < 1.0).map(|share| leg.at(share)) {
                profile.add(point, self.mesh_floor(polygon, point));
            }
            return;
        }
        let (region, tolerance) = (self.region_under(polygon), profile.tolerance * PLANES_SHARE);
        // A leg may run along the border between two cells, of which only one is the polygon's.
        let leg = &if leg.is_along_axis() { leg.nudged_towards(self.mesh.centre(polygon)) } else { *leg };
        // Beyond the exit, by however little, the region may be on another storey.
        let hair = 1e-3 * leg.cell;
        while entry + 2.0 * hair < exit {
            let just_inside = entry + hair;
            let patch = self.grid.patch(region, leg.at(just_inside), tolerance);
            let end = leg.exit_share(patch.bounds).max(just_inside).min(exit);
            if patch.error <= tolerance && !profile.is_tall(patch.tallest_step) {
                profile.add_plane(leg, [entry, end], patch.error, |point| patch.height_at(point));
            } else {
                self.sample_cells(profile, leg, region, [entry, end]);
            }
            entry = end;
        }
    }

    /// Samples about once a cell, and beside a tall step also where the leg enters and leaves the cell.
    fn sample_cells(&self, profile: &mut Profile, leg: &Leg, region: Region, [entry, exit]: [f64; 2]) {
        let count = ((exit - entry) / leg.cell) as u32 + 1;
        let stride = (exit - entry) / f64::from(count);
        for share in (0..count).map(|sample| entry + stride * (f64::from(sample) + 0.5)) {
            let Some(node) = self.grid.node_of_region(region, leg.at(share)) else { continue };
            let floor = self.grid.floor(node, leg.at(share));
            if !profile.is_tall(floor.roughness) {
                profile.add(leg.at(share), floor);
                continue;
            }
            let [min, max] = [0, 1].map(|corner| cell_corner(self.grid.nodes[node].cell + corner).as_dvec2());
            let (enters, leaves) = (leg.entry_share([min, max]), leg.exit_share([min, max]));
            let shares =
                [enters.max(share - stride / 2.0).min(share), share, leaves.min(share + stride / 2.0).max(share)];
            for point in shares.into_iter().filter(|&share| share > 0.0 && share < 1.0).map(|share| leg.at(share)) {
                profile.add(point, self.grid.floor(node, point));
            }
        }
    }
}
