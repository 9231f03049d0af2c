//! Gives a path its heights. Searches work in plan view, and this turns their results into waypoints on the floor.

use glam::Vec3;

use super::height_profile::{HeightProfile, Leg};
use super::{ConnectionId, NavWorld, Surface};
use crate::common::geometry::{Point, cell_corner, length, nearest_on_segment};
use crate::grid::{GridLocation, Region};
use crate::mesh::{MeshLocation, PolygonId};

/// A search's result, without heights. A connection leads from the end of each section to the start of the next.
pub(crate) struct RawPath {
    pub(crate) sections: PathSections,
    pub(crate) connections: Vec<ConnectionId>,
    /// What the costs of climbing and of nearness to walls add, in metres.
    pub(crate) surcharge: f64,
}

/// The parts of a path that are on the floor. Within a section, each location has a line of sight to the next.
pub(crate) enum PathSections {
    Grid(Vec<Vec<GridLocation>>),
    Mesh(Vec<Vec<MeshLocation>>),
}

/// A path with heights.
#[derive(Default)]
pub(crate) struct FloorPath {
    /// A waypoint at each turn, and wherever another is needed to keep the path close to the floor.
    pub(crate) waypoints: Vec<Vec3>,
    /// For each connection, the index of the waypoint that it takes off from.
    pub(crate) takeoffs: Vec<usize>,
    /// The length in plan view, in metres.
    pub(crate) length: f64,
}

/// The fraction of the height tolerance that the fitted planes may use up. The rest is left for dropping waypoints.
const PLANE_TOLERANCE: f32 = 0.7;

/// How far inside a square of the plane tree a leg is sampled, in cells, to be sure which square it is in.
const SQUARE_INSET: f64 = 1e-3;

/// Room reserved for the polygons under one leg, so that a typical leg needs no reallocation.
const TYPICAL_POLYGONS: usize = 32;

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
            if floor_path.waypoints.is_empty() {
                floor_path.waypoints = profile.waypoints;
            } else {
                floor_path.waypoints.append(&mut profile.waypoints);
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
                        let point = nearest_on_segment(from, to, self.grid.centre(node).point.as_dvec2());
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
                crossed.reserve(TYPICAL_POLYGONS);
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

    /// Samples the part of a leg between two fractions. All of that part takes its heights from the same source as
    /// `polygon`.
    fn sample(&self, profile: &mut HeightProfile, leg: &Leg, polygon: PolygonId, [mut entry, exit]: [f64; 2]) {
        if let Some(height) = self.level_height(polygon) {
            return profile.add_plane(leg, [entry, exit], 0.0, |_| height);
        }
        if self.source() == Surface::Mesh {
            // The entry is sampled too, because a ready-made mesh may have a step at any portal.
            let samples = ((exit - entry) / leg.cell).ceil();
            let fractions = (0..=samples as u32).map(|sample| entry + (exit - entry) * f64::from(sample) / samples);
            for point in leg.inner_points(fractions) {
                profile.add(point, self.mesh_floor(polygon, point));
            }
            return;
        }
        let region = self.region_under(polygon);
        let tolerance = profile.tolerance * PLANE_TOLERANCE;
        // A leg may run along the border between two cells, only one of which is in the polygon.
        let leg = &if leg.is_along_axis() { leg.nudged_towards(self.mesh.centre(polygon)) } else { *leg };
        // Nothing past the exit may be sampled, because the region may be on another storey there.
        let inset = SQUARE_INSET * leg.cell;
        while entry + 2.0 * inset < exit {
            let just_inside = entry + inset;
            let plane = self.grid.floor_plane(region, leg.at(just_inside), tolerance);
            let end = leg.exit_fraction(plane.bounds).max(just_inside).min(exit);
            if plane.error <= tolerance && !profile.is_tall(plane.tallest_step) {
                profile.add_plane(leg, [entry, end], plane.error, |point| plane.height_at(point));
            } else {
                self.sample_cells(profile, leg, region, [entry, end]);
            }
            entry = end;
        }
    }

    /// Samples about once per cell. Beside a tall step, it also samples where the leg enters and leaves the cell.
    fn sample_cells(&self, profile: &mut HeightProfile, leg: &Leg, region: Region, [entry, exit]: [f64; 2]) {
        let count = ((exit - entry) / leg.cell) as u32 + 1;
        let stride = (exit - entry) / f64::from(count);
        for fraction in (0..count).map(|sample| entry + stride * (f64::from(sample) + 0.5)) {
            let Some(node) = self.grid.region_node_touching(region, leg.at(fraction)) else { continue };
            let floor = self.grid.floor(node, leg.at(fraction));
            if !profile.is_tall(floor.roughness) {
                profile.add(leg.at(fraction), floor);
                continue;
            }
            let [min, max] = [0, 1].map(|corner| cell_corner(self.grid.nodes[node].cell + corner).as_dvec2());
            let (enters, leaves) = (leg.entry_fraction([min, max]), leg.exit_fraction([min, max]));
            let fractions = [
                enters.max(fraction - stride / 2.0).min(fraction),
                fraction,
                leaves.min(fraction + stride / 2.0).max(fraction),
            ];
            for point in leg.inner_points(fractions) {
                profile.add(point, self.grid.floor(node, point));
            }
        }
    }
}
