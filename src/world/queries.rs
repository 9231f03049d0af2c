//! What a game asks of the floor besides paths: rays, moves, walls and cover.
//!
//! They work on the mesh, whose walls already stand a radius back from the real ones. Each is `None` if its first
//! position is off the mesh.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{Location, NavWorld};
use crate::common::area::AreaTypes;
use crate::common::geometry::{MAX_CELLS_ACROSS, UNITS_PER_CELL, cell_at};
use crate::grid::{Node, NodeFlags, Side};
use crate::mesh::{Edge, MeshLocation, PolygonId, SurfaceQuery};

/// A place on the border of the walkable floor. It may be a wall, or a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Where an agent's feet are when it stands against it.
    pub point: Vec3,
    /// The level unit vector that points away from it, over the floor.
    pub normal: Vec3,
    /// How far an agent can go before it gets there, in metres in plan view.
    pub distance: f32,
}

impl NavWorld {
    fn surface_query<'a>(&'a self, reached: &'a mut Vec<PolygonId>) -> SurfaceQuery<'a> {
        SurfaceQuery { mesh: &self.mesh, forbidden: AreaTypes::default(), reached }
    }

    fn stand_at(&self, position: Vec3) -> Option<MeshLocation> {
        self.locate_on_mesh(position, None, AreaTypes::default())
    }

    fn wall_at(&self, edge: &Edge, point: DVec2, from: MeshLocation) -> Wall {
        let (point, inward) = (edge.nearest_to(point), edge.inward().as_vec2());
        Wall {
            point: self.mesh_position(edge.polygon, point),
            normal: Vec3::new(inward.x, 0.0, inward.y),
            distance: self.grid.lattice.metres(point.distance(from.point.as_dvec2())) as f32,
        }
    }

    /// Follows the floor in a straight line, up and down slopes, until it is under or over `to`. It gives the floor
    /// there, or else the wall that came first.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>> {
        let (start, end) = (self.stand_at(from)?, self.clamped_point(to)?);
        Some(match self.surface_query(&mut Vec::new()).raycast(start, end) {
            Ok(location) => Ok(self.position(Location::Mesh(location))),
            Err(stop) => {
                let point = start.point.as_dvec2().lerp(end.as_dvec2(), stop.share);
                Err(self.wall_at(&self.mesh.edges[stop.wall], point, start))
            }
        })
    }

    /// Where an agent ends up that is pushed from `from` towards `to`, and slides along any wall in its way.
    pub fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (mut location, end) = (self.stand_at(from)?, self.clamped_point(to)?);
        let push = (end - self.grid.lattice.units(from).round().as_i64vec2()).as_dvec2();
        let mut reached = Vec::new();
        let mut surface_query = self.surface_query(&mut reached);
        // No wall is thinner than a cell, so a stride of half a cell cannot pass one.
        let strides = (2.0 * push.length() / UNITS_PER_CELL as f64).ceil();
        let pushed_by = |stride: u32| (push * f64::from(stride) / strides).round().as_i64vec2();
        for stride in 0..strides as u32 {
            let next = surface_query.slide(location, location.point + pushed_by(stride + 1) - pushed_by(stride));
            if std::mem::replace(&mut location, next).point == next.point {
                break;
            }
        }
        Some(self.position(Location::Mesh(location)))
    }

    /// The nearest wall or ledge on a position's own storey, if there is one within `range` metres.
    pub fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall> {
        let location = self.stand_at(position)?;
        let (point, limit) = (location.point.as_dvec2(), f64::from(range) / self.grid.lattice.metres(1.0));
        let mut reach = UNITS_PER_CELL as f64;
        let mut nearest = None;
        while nearest.is_none() && reach < 4.0 * limit && reach < 8.0 * MAX_CELLS_ACROSS * UNITS_PER_CELL as f64 {
            self.surface_query(&mut Vec::new()).walls_near(location, reach.min(limit), |id, edge| {
                let distance = edge.nearest_to(point).distance(point);
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, id));
                }
            });
            reach *= 4.0;
        }
        nearest.map(|(_, edge)| self.wall_at(&self.mesh.edges[edge], point, location))
    }

    /// Places within `range` metres of `near` and reachable from it, where an agent can crouch out of a threat's sight.
    /// The nearest comes first.
    ///
    /// Each is close behind something that is wider than the agent and more than half as high. The threat's own height
    /// is not taken into account.
    pub fn cover_from(&self, threat: Vec3, near: Vec3, range: f32) -> Vec<Vec3> {
        let (grid, Some(own)) = (&self.grid, self.stand_at(near)) else { return Vec::new() };
        let reach = (f64::from(range) / grid.lattice.cell_size()).min(MAX_CELLS_ACROSS) as i32;
        let faces_threat = |node: &Node, position: Vec3| {
            let towards = (threat - position).xz().normalize_or_zero();
            Side::ALL
                .iter()
                .any(|&side| node.flags.has(NodeFlags::cover(side)) && side.offset().as_vec2().dot(towards) > 0.6)
        };
        let beside_walls = grid
            .nodes_near(cell_at(own.point.as_dvec2()), reach)
            .filter(|&id| grid.nodes[id].flags.has(NodeFlags::ANY_COVER));
        let sheltered = beside_walls
            .map(|id| (id, self.node_position(id)))
            .filter(|&(id, position)| position.distance(near) <= range && faces_threat(&grid.nodes[id], position));
        let mut locations: Vec<Vec3> = sheltered
            .filter_map(|(id, _)| self.grid_to_mesh(grid.centre(id)))
            .filter(|&location| {
                self.links.reaches(
                    super::Surface::Mesh,
                    self.mesh.island(own.polygon),
                    self.mesh.island(location.polygon),
                )
            })
            .map(|location| self.position(Location::Mesh(location)))
            .filter(|&position| self.is_hidden(position, threat))
            .collect();
        locations.sort_by(|a, b| a.distance(near).total_cmp(&b.distance(near)));
        locations
    }

    /// The mesh's walls stand a radius wider than the real ones, so lines from two radii to each side must be stopped.
    fn is_hidden(&self, position: Vec3, threat: Vec3) -> bool {
        let radius = self.settings.agent.radius.max(self.settings.cell_size());
        let towards = (threat - position).with_y(0.0).normalize_or_zero();
        [0.0, -2.0, 2.0].into_iter().all(|radii| {
            let shoulder =
                self.move_along_surface(position, position + (towards.cross(Vec3::Y) * radii - towards) * radius);
            let hit = shoulder.and_then(|shoulder| self.cast_ray(shoulder, threat)?.err());
            hit.is_some_and(|wall| wall.distance < 6.0 * radius && wall.point.distance(threat) > 2.0 * radius)
        })
    }
}
