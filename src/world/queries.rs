//! Queries other than paths: raycasts, sliding moves, nearest walls and cover.
//!
//! They run on the mesh, whose border is already one agent radius away from the real walls.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{Location, NavWorld, Surface};
use crate::common::area::AreaTypes;
use crate::common::geometry::{MAX_CELLS_ACROSS, UNITS_PER_CELL, cell_at, rounded};
use crate::grid::{Node, NodeFlags, Side};
use crate::mesh::{Edge, MeshLocation, PolygonId, SurfaceQuery};

/// The factor by which the search for the nearest wall widens in each round. Most walls are close, so it starts small.
const WALL_SEARCH_GROWTH: f64 = 4.0;

/// The reach at which that search gives up, in lattice units. The round before has covered the widest possible world.
const MAX_WALL_SEARCH: f64 = 2.0 * WALL_SEARCH_GROWTH * MAX_CELLS_ACROSS * UNITS_PER_CELL as f64;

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

/// A point on the border of the walkable floor, at a wall or at a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// The point on the border, which is where the feet of an agent that touches the wall are.
    pub point: Vec3,
    /// The horizontal unit vector that points away from the wall, towards the floor.
    pub normal: Vec3,
    /// The distance from the query's start to `point`, in metres in plan view.
    pub distance: f32,
}

impl NavWorld {
    pub(crate) fn surface_query<'a>(&'a self, reached: &'a mut Vec<PolygonId>) -> SurfaceQuery<'a> {
        SurfaceQuery { mesh: &self.mesh, forbidden: AreaTypes::default(), reached }
    }

    pub(super) fn snap_to_mesh(&self, position: Vec3) -> Option<MeshLocation> {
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

    /// Casts a ray along the floor, up and down slopes, like Detour's `raycast`. The height of `to` is ignored.
    ///
    /// Returns the floor under or over `to`, or the wall that blocks the way. Returns `None` if `from` is off the mesh
    /// or `to` is not finite.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>> {
        let (start, end) = (self.snap_to_mesh(from)?, self.clamped_point(to)?);
        Some(match self.surface_query(&mut Vec::new()).raycast(start, end) {
            Ok(location) => Ok(self.position(Location::Mesh(location))),
            Err(hit) => {
                let point = start.point.as_dvec2().lerp(end.as_dvec2(), hit.fraction);
                Err(self.wall_at(&self.mesh.edge(hit.wall), point, start))
            }
        })
    }

    /// Moves from `from` towards `to`, sliding along any wall in the way, like Detour's `moveAlongSurface`.
    ///
    /// Returns where the move ends, or `None` if `from` is off the mesh or `to` is not finite.
    pub fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (mut location, end) = (self.snap_to_mesh(from)?, self.clamped_point(to)?);
        let push = (end - self.grid.lattice.units(from).round().as_i64vec2()).as_dvec2();
        let mut reached = Vec::new();
        let mut surface_query = self.surface_query(&mut reached);
        // No wall is thinner than a cell, so a stride of half a cell cannot pass one.
        let strides = (2.0 * push.length() / UNITS_PER_CELL as f64).ceil();
        let pushed_by = |stride: u32| (push * f64::from(stride) / strides).round().as_i64vec2();
        for stride in 0..strides as u32 {
            let next = surface_query.slide(location, location.point + pushed_by(stride + 1) - pushed_by(stride));
            let is_blocked = next.point == location.point;
            location = next;
            if is_blocked {
                break;
            }
        }
        Some(self.position(Location::Mesh(location)))
    }

    /// The nearest wall or ledge within `range` metres of a position, on the same storey. Returns `None` if there is
    /// none, or if the position is off the mesh.
    pub fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall> {
        let location = self.snap_to_mesh(position)?;
        let point = location.point.as_dvec2();
        let limit = f64::from(range) / self.grid.lattice.metres(1.0);
        let mut reach = UNITS_PER_CELL as f64;
        let mut nearest = None;
        while nearest.is_none() && reach < WALL_SEARCH_GROWTH * limit && reach < MAX_WALL_SEARCH {
            self.surface_query(&mut Vec::new()).walls_near(location, reach.min(limit), |id, edge| {
                let distance = edge.nearest_to(point).distance(point);
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, id));
                }
            });
            reach *= WALL_SEARCH_GROWTH;
        }
        nearest.map(|(_, edge)| self.wall_at(&self.mesh.edge(edge), point, location))
    }

    /// Finds places where an agent can crouch out of a threat's sight, nearest first. They are within `range` metres of
    /// `near`, and reachable from there.
    ///
    /// Each place is close behind an obstacle that is wider than the agent and more than half its height. The threat's
    /// own height is not taken into account.
    pub fn cover_from(&self, threat: Vec3, near: Vec3, range: f32) -> Vec<Vec3> {
        let Some(start) = self.snap_to_mesh(near) else { return Vec::new() };
        let reach = (f64::from(range) / self.grid.lattice.cell_size()).min(MAX_CELLS_ACROSS) as i32;
        let candidates = if self.has_grid() {
            self.cover_on_grid(start, reach, threat)
        } else {
            self.cover_on_mesh(start, reach, threat)
        };
        let is_reached = |place: &MeshLocation| {
            self.links.reaches(Surface::Mesh, self.mesh.island(start.polygon), self.mesh.island(place.polygon))
        };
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
        let mut polygons: Vec<PolygonId> = mesh.polygons_near(start.point, i64::from(reach) * UNITS_PER_CELL).collect();
        polygons.sort_by_cached_key(|&polygon| mesh.index_of(polygon));
        polygons.dedup();
        let along = |edge: Edge| {
            let (from, to) = (edge.from.as_dvec2(), edge.to.as_dvec2());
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
        let radius = self.settings.agent.radius.max(self.settings.cell_size());
        let towards = (threat - position).with_y(0.0).normalize_or_zero();
        [0.0, -COVER_HALF_WIDTH, COVER_HALF_WIDTH].into_iter().all(|radii| {
            let shoulder =
                self.move_along_surface(position, position + (towards.cross(Vec3::Y) * radii - towards) * radius);
            let hit = shoulder.and_then(|shoulder| self.cast_ray(shoulder, threat)?.err());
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
