//! Queries other than paths: nearest points, raycasts, sliding moves and nearest walls.
//!
//! They run on the mesh, whose border is already one agent radius away from the real walls.

use glam::{DVec2, Vec3};

use super::{Costs, Location, MeshPoint, NavWorld};
use crate::common::filter::Filter;
use crate::common::geometry::{MAX_CELLS_ACROSS, UNITS_PER_CELL};
use crate::mesh::{Edge, MeshLocation, PolygonList, SurfaceQuery};

/// The factor by which the search for the nearest wall widens in each round. Most walls are close, so it starts small.
const WALL_SEARCH_GROWTH: f64 = 4.0;

/// The reach at which that search gives up, in lattice units. The round before has covered the widest possible world.
const MAX_WALL_SEARCH: f64 = 2.0 * WALL_SEARCH_GROWTH * MAX_CELLS_ACROSS * UNITS_PER_CELL as f64;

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

/// A world as one agent sees it, from [`NavWorld::filtered`]. Nothing snaps to a forbidden area, and its border is a
/// wall.
///
/// ```
/// use wayglass::{AreaType, Filter, Level};
///
/// let level = Level::load("village")?;
/// let world = level.bake()?;
/// let on_foot = world.filtered(Filter::default().forbidding(AreaType::WATER));
/// let somewhere_dry = on_foot.random_reachable_point(level.places["yard"], 20.0, 1);
/// assert!(somewhere_dry.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct FilteredWorld<'a> {
    pub(super) world: &'a NavWorld,
    pub(super) costs: Costs,
}

impl FilteredWorld<'_> {
    fn surface_query<'a>(&'a self, reached: &'a mut PolygonList) -> SurfaceQuery<'a> {
        SurfaceQuery { mesh: &self.world.mesh, forbidden: self.costs.forbidden, reached }
    }

    pub(super) fn snap(&self, position: Vec3) -> Option<MeshLocation> {
        self.world.locate_on_mesh(position, None, self.costs.forbidden)
    }

    /// Snaps a position to the walkable floor, in the same way as the ends of a path. This is like Unity's
    /// `NavMesh.SamplePosition`.
    ///
    /// The result is the floor under the position, if that is at most the agent's height below it or a step above it.
    /// Otherwise it is the nearest floor within [`NavWorld::snap_range`], where distance downwards counts half.
    ///
    /// A position within a few centimetres of a corner of very thin walls can snap through them.
    pub fn nearest_point(&self, position: Vec3) -> Option<Vec3> {
        self.locate(position).map(MeshPoint::position)
    }

    /// The [nearest point](Self::nearest_point) together with its polygon.
    pub fn locate(&self, position: Vec3) -> Option<MeshPoint> {
        let snapped = self.world.snap_to_mesh(position, None, self.costs.forbidden)?;
        Some(MeshPoint { position: snapped.position, polygon: snapped.at.polygon })
    }

    fn wall_at(&self, edge: &Edge, point: DVec2, from: MeshLocation) -> Wall {
        let (point, inward) = (edge.nearest_to(point), edge.inward().as_vec2());
        Wall {
            point: self.world.mesh_position(edge.polygon, point),
            normal: Vec3::new(inward.x, 0.0, inward.y),
            distance: self.world.grid.lattice.metres(point.distance(from.point.as_dvec2())) as f32,
        }
    }

    /// Casts a ray along the floor, up and down slopes, like Detour's `raycast`. The height of `to` is ignored.
    ///
    /// Returns the floor under or over `to`, or the wall that blocks the way. Returns `None` if `from` is off the mesh
    /// or `to` is not finite.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>> {
        let (start, end) = (self.snap(from)?, self.world.clamped_point(to)?);
        Some(match self.surface_query(&mut PolygonList::new()).raycast(start, end) {
            Ok(location) => Ok(self.world.position(Location::Mesh(location))),
            Err(hit) => {
                let point = start.point.as_dvec2().lerp(end.as_dvec2(), hit.fraction);
                Err(self.wall_at(&self.world.mesh.edge(hit.wall), point, start))
            }
        })
    }

    /// Moves from `from` towards `to`, sliding along any wall in the way, like Detour's `moveAlongSurface`.
    ///
    /// Returns where the move ends, or `None` if `from` is off the mesh or `to` is not finite.
    pub fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (mut location, end) = (self.snap(from)?, self.world.clamped_point(to)?);
        let push = (end - self.world.grid.lattice.units(from).round().as_i64vec2()).as_dvec2();
        let mut reached = PolygonList::new();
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
        Some(self.world.position(Location::Mesh(location)))
    }

    /// The nearest wall or ledge within `range` metres of a position, on the same storey. Returns `None` if there is
    /// none, or if the position is off the mesh.
    pub fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall> {
        let location = self.snap(position)?;
        let point = location.point.as_dvec2();
        let limit = f64::from(range) / self.world.grid.lattice.metres(1.0);
        let mut reach = UNITS_PER_CELL as f64;
        let mut nearest = None;
        while nearest.is_none() && reach < WALL_SEARCH_GROWTH * limit && reach < MAX_WALL_SEARCH {
            self.surface_query(&mut PolygonList::new()).walls_near(location, reach.min(limit), |id, edge| {
                let distance = edge.nearest_to(point).distance(point);
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, id));
                }
            });
            reach *= WALL_SEARCH_GROWTH;
        }
        nearest.map(|(_, edge)| self.wall_at(&self.world.mesh.edge(edge), point, location))
    }
}

impl NavWorld {
    /// The world as an agent with a filter sees it. As in a path request, the filter overrides the world's own costs.
    pub fn filtered(&self, filter: Filter) -> FilteredWorld<'_> {
        FilteredWorld { world: self, costs: Costs::new(self, &filter) }
    }

    /// The world with nothing forbidden, not even by its own costs.
    pub(super) fn unfiltered(&self) -> FilteredWorld<'_> {
        FilteredWorld { world: self, costs: Costs::default() }
    }

    /// [`FilteredWorld::locate`] with the default filter.
    pub fn locate(&self, position: Vec3) -> Option<MeshPoint> {
        self.filtered(Filter::default()).locate(position)
    }

    /// [`FilteredWorld::nearest_point`] with the default filter.
    pub fn nearest_point(&self, position: Vec3) -> Option<Vec3> {
        self.filtered(Filter::default()).nearest_point(position)
    }

    /// [`FilteredWorld::cast_ray`] with the default filter.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>> {
        self.filtered(Filter::default()).cast_ray(from, to)
    }

    /// [`FilteredWorld::move_along_surface`] with the default filter.
    pub fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.filtered(Filter::default()).move_along_surface(from, to)
    }

    /// [`FilteredWorld::nearest_wall`] with the default filter.
    pub fn nearest_wall(&self, position: Vec3, range: f32) -> Option<Wall> {
        self.filtered(Filter::default()).nearest_wall(position, range)
    }
}
