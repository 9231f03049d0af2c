//! Gives a path its heights. Searches work in plan view, and this turns their results into waypoints on the floor.

use glam::Vec3;

use super::height_profile::HeightProfile;
use super::{ConnectionId, NavWorld};
use crate::common::geometry::{Point, length, nearest_on_segment};
use crate::grid::GridLocation;
use crate::mesh::MeshLocation;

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
        let mut profile = HeightProfile::new(self, locations[0].point, floor(locations[0]).height);
        for pair in locations.windows(2) {
            let (from, to) = (pair[0].point.as_dvec2(), pair[1].point.as_dvec2());
            if !profile.begin_leg(pair[1].point) {
                continue;
            }
            if self.grid.flat_height.is_none() {
                self.grid.walk_line(pair[0], pair[1], |node| {
                    if node != pair[1].node {
                        let point = nearest_on_segment(from, to, self.grid.centre(node).point.as_dvec2());
                        profile.add_on_grid(point, self.grid.floor(node, point));
                    }
                });
            }
            profile.add_on_grid(to, floor(pair[1]));
        }
        profile
    }

    fn mesh_profile(&self, locations: &[MeshLocation]) -> HeightProfile<'_> {
        let mesh = &self.mesh;
        let floor = |location: MeshLocation| mesh.height(location.polygon, location.point.as_dvec2());
        let mut profile = HeightProfile::new(self, locations[0].point, floor(locations[0]));
        let (mut crossed, mut bends) = (Vec::new(), Vec::new());
        for &[from, to] in locations.array_windows() {
            if !profile.begin_leg(to.point) {
                continue;
            }
            if mesh.flat_height.is_none() {
                crossed.reserve(TYPICAL_POLYGONS);
                mesh.walk_line(from, to, &mut crossed);
            }
            let leg @ [start, end] = [from.point.as_dvec2(), to.point.as_dvec2()];
            let level = |polygon| mesh.heights(polygon).level();
            let mut entry = 0.0;
            for polygons in crossed.chunk_by(|&a, &b| level(a).is_some_and(|height| level(b) == Some(height))) {
                let last = polygons[polygons.len() - 1];
                let exit = if last == to.polygon { 1.0 } else { mesh.exit_fraction(last, from.point, to.point) };
                if exit > entry {
                    mesh.bends(last, leg, [entry, exit], &mut bends);
                    let between_ends = bends.iter().filter(|&&(fraction, _)| fraction > 0.0 && fraction < 1.0);
                    between_ends.for_each(|&(fraction, height)| profile.add_on_mesh(start.lerp(end, fraction), height));
                    entry = exit;
                }
            }
            profile.add_on_mesh(end, floor(to));
        }
        profile
    }
}
