//! Finds places to hide from a threat.

use glam::{Vec3, Vec3Swizzles};

use super::{Location, NavWorld, Surface};
use crate::common::flood::Flood;
use crate::common::geometry::{MAX_CELLS_ACROSS, UNITS_PER_CELL, cell_at, rounded};
use crate::grid::{Node, NodeFlags, Side};
use crate::mesh::{Edge, MeshLocation};

/// Cover faces a threat if the cosine of the angle between them is above this. That is about 53 degrees, so that either
/// of a cell's two nearest sides counts for a threat on the diagonal.
const COVER_FACING: f32 = 0.6;

/// How far to each side of a hiding place the line to the threat must also be blocked, in agent radii. One radius is
/// the agent's own, and the other makes up for the mesh's obstacles being a radius wider than the real ones.
const COVER_HALF_WIDTH: f32 = 2.0;

/// The farthest that the blocking wall may be from a hiding place, in agent radii. A distant wall may be too low.
const MAX_COVER_DISTANCE: f32 = 6.0;

/// The nearest that the blocking wall may be to the threat, in agent radii. A threat just off the mesh is not hidden by
/// the border that it stands on.
const MIN_THREAT_DISTANCE: f32 = 2.0;

impl NavWorld {
    /// Finds places where an agent can crouch out of a threat's sight, nearest first. They are within `range` metres of
    /// `near`, and reachable from there.
    ///
    /// Each place is close behind an obstacle that is wider than the agent and more than half its height. The threat's
    /// own height is not taken into account.
    ///
    /// In a mesh-only world, a straight edge gives cover along all of its length or none, going by what stands behind
    /// its middle.
    pub fn cover_from(&self, threat: Vec3, near: Vec3, range: f32) -> Vec<Vec3> {
        let Some(start) = self.unfiltered().snap(near) else { return Vec::new() };
        let reach = (f64::from(range) / self.grid.lattice.cell_size()).min(MAX_CELLS_ACROSS) as i32;
        let candidates = if self.has_grid() {
            self.cover_on_grid(start, reach, threat)
        } else {
            self.cover_on_mesh(start, reach, threat)
        };
        let mut flood = Flood::default();
        let islands = self.links.reachable(Surface::Mesh, [self.mesh.island(start.polygon)], &mut flood);
        let is_reached = |place: &MeshLocation| islands.contains(&self.mesh.island(place.polygon));
        let places = candidates.into_iter().filter(is_reached).map(|place| self.position(Location::Mesh(place)));
        let mut places: Vec<Vec3> = places.filter(|place| place.distance(near) <= range).collect();
        places.retain(|&place| self.is_hidden(place, threat));
        places.sort_by(|a, b| a.distance(near).total_cmp(&b.distance(near)));
        places
    }

    /// The nodes within `reach` cells that have something tall on the threat's side.
    fn cover_on_grid(&self, start: MeshLocation, reach: i32, threat: Vec3) -> Vec<MeshLocation> {
        let grid = &self.grid;
        let nodes = grid
            .nodes_near(cell_at(start.point.as_dvec2()), reach)
            .filter(|&id| grid.nodes[id].flags.has(NodeFlags::ANY_COVER));
        let facing = nodes.filter(|&id| has_cover_towards(&grid.nodes[id], threat - self.node_position(id)));
        facing.filter_map(|id| self.grid_to_mesh(grid.centre(id))).collect()
    }

    /// Points a cell apart on the mesh's border within `reach` cells, that have a tall wall on the threat's side.
    fn cover_on_mesh(&self, start: MeshLocation, reach: i32, threat: Vec3) -> Vec<MeshLocation> {
        let (mesh, lattice, cell) = (&self.mesh, self.grid.lattice, UNITS_PER_CELL as f64);
        let polygons = mesh.distinct_polygons_near(start.point, i64::from(reach) * UNITS_PER_CELL);
        let along = |edge: Edge| {
            let [from, to] = edge.ends();
            let count = (from.distance(to) / cell) as u32 + 1;
            let points = (0..count).map(move |index| from.lerp(to, (f64::from(index) + 0.5) / f64::from(count)));
            let facing = points.filter(move |point| {
                (point - lattice.units(threat)).normalize_or_zero().dot(edge.inward()) > COVER_FACING.into()
            });
            facing.map(move |point| mesh.nearest_in(edge.polygon, rounded(point + edge.inward() * cell / 2.0)))
        };
        let edges = polygons.into_iter().flat_map(|polygon| mesh.edge_ids(polygon));
        let borders = edges.filter(|&edge| mesh.edges[edge].is_cover()).map(|edge| mesh.edge(edge));
        borders.flat_map(along).collect()
    }

    /// Whether a nearby wall blocks three lines to the threat: from just behind a position, and from either side of it.
    fn is_hidden(&self, position: Vec3, threat: Vec3) -> bool {
        // A forbidden area is no wall to hide behind.
        let world = self.unfiltered();
        let radius = self.settings.agent.radius.max(self.settings.cell_size());
        let towards = (threat - position).with_y(0.0).normalize_or_zero();
        [0.0, -COVER_HALF_WIDTH, COVER_HALF_WIDTH].into_iter().all(|radii| {
            let shoulder =
                world.move_along_surface(position, position + (towards.cross(Vec3::Y) * radii - towards) * radius);
            let hit = shoulder.and_then(|shoulder| world.cast_ray(shoulder, threat)?.err());
            hit.is_some_and(|wall| {
                wall.distance < MAX_COVER_DISTANCE * radius
                    && wall.point.distance(threat) > MIN_THREAT_DISTANCE * radius
            })
        })
    }
}

fn has_cover_towards(node: &Node, direction: Vec3) -> bool {
    let direction = direction.xz().normalize_or_zero();
    let faces_it = |side: Side| side.offset().as_vec2().dot(direction) > COVER_FACING;
    Side::ALL.into_iter().any(|side| node.flags.has(NodeFlags::cover(side)) && faces_it(side))
}
