//! Lays a route over the floor. Searches work in plan view; this gives their results heights.

use glam::Vec3;

use super::height_profile::{HeightProfile, Leg};
use super::{ConnectionId, NavWorld, Surface};
use crate::common::geometry::{Point, cell_corner, length};
use crate::grid::{GridLocation, Region};
use crate::mesh::{MeshLocation, PolygonId};

/// What a search found: runs over the floor, with a connection from the end of each to the start of the next.
pub(crate) struct RawPath {
    pub(crate) sections: PathSections,
    pub(crate) connections: Vec<ConnectionId>,
    /// What climbing and walls add to its cost, in metres.
    pub(crate) surcharge: f64,
}

/// In each run, each location can see the next.
pub(crate) enum PathSections {
    Grid(Vec<Vec<GridLocation>>),
    Mesh(Vec<Vec<MeshLocation>>),
}

/// A route with heights.
#[derive(Default)]
pub(crate) struct FloorPath {
    /// One at each turn, and wherever else it takes one to keep the line close to the floor.
    pub(crate) waypoints: Vec<Vec3>,
    /// The waypoint from which each connection takes off.
    pub(crate) takeoffs: Vec<usize>,
    /// In plan view, in metres.
    pub(crate) length: f64,
}

/// How much of a line's tolerance may go to the planes that stand for the floor.
const PLANES_SHARE: f32 = 0.7;

impl NavWorld {
    pub(crate) fn follow_floor(&self, sections: &PathSections) -> FloorPath {
        let mut floor_path = FloorPath::default();
        let mut last_end: Option<Point> = None;
        let mut add = |start: Point, mut profile: HeightProfile| {
            profile.end_straight();
            if let Some(takeoff) = last_end.replace(profile.end) {
                floor_path.takeoffs.push(floor_path.waypoints.len() - 1);
                profile.length += length(start - takeoff);
            }
            match floor_path.waypoints.is_empty() {
                true => floor_path.waypoints = profile.waypoints,
                false => floor_path.waypoints.append(&mut profile.waypoints),
            }
            floor_path.length += self.grid.lattice.metres(profile.length);
        };
        match sections {
            PathSections::Grid(sections) => {
                sections.iter().for_each(|section| add(section[0].point, self.grid_profile(section)))
            }
            PathSections::Mesh(sections) => {
                sections.iter().for_each(|section| add(section[0].point, self.mesh_profile(section)))
            }
        }
        floor_path
    }

    fn grid_profile(&self, locations: &[GridLocation]) -> HeightProfile<'_> {
        let floor = |location: GridLocation| self.grid.floor(location.node, location.point.as_dvec2());
        let mut profile = HeightProfile::new(self, locations[0].point, floor(locations[0]));
        for pair in locations.windows(2) {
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

    fn mesh_profile(&self, locations: &[MeshLocation]) -> HeightProfile<'_> {
        let floor = |location: MeshLocation| self.mesh_floor(location.polygon, location.point.as_dvec2());
        let mut profile = HeightProfile::new(self, locations[0].point, floor(locations[0]));
        let mut crossed = Vec::new();
        for &[from, to] in locations.array_windows() {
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
                let exit = if last == to.polygon { 1.0 } else { self.mesh.exit_fraction(last, from.point, to.point) };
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
    fn sample(&self, profile: &mut HeightProfile, leg: &Leg, polygon: PolygonId, [mut entry, exit]: [f64; 2]) {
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
            let patch = self.grid.floor_plane(region, leg.at(just_inside), tolerance);
            let end = leg.exit_fraction(patch.bounds).max(just_inside).min(exit);
            if patch.error <= tolerance && !profile.is_tall(patch.tallest_step) {
                profile.add_plane(leg, [entry, end], patch.error, |point| patch.height_at(point));
            } else {
                self.sample_cells(profile, leg, region, [entry, end]);
            }
            entry = end;
        }
    }

    /// Samples about once a cell, and beside a tall step also where the leg enters and leaves the cell.
    fn sample_cells(&self, profile: &mut HeightProfile, leg: &Leg, region: Region, [entry, exit]: [f64; 2]) {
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
            let (enters, leaves) = (leg.entry_share([min, max]), leg.exit_fraction([min, max]));
            let shares =
                [enters.max(share - stride / 2.0).min(share), share, leaves.min(share + stride / 2.0).max(share)];
            for point in shares.into_iter().filter(|&share| share > 0.0 && share < 1.0).map(|share| leg.at(share)) {
                profile.add(point, self.grid.floor(node, point));
            }
        }
    }
}
