//! Random walkable points.

use glam::{DVec2, Vec3};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::Pathfinder;
use crate::common::geometry::{MAX_CELLS_ACROSS, Point, UNITS_PER_CELL, length, rounded};
use crate::mesh::{MeshLocation, PolygonId};
use crate::world::{Location, Surface};

/// How many points are tried in the whole circle, and then in the bounding boxes of its polygons. The first way is
/// quick when the floor fills much of the circle, and the second finds floor that fills little of it.
const TRIES: usize = 64;

impl Pathfinder {
    /// A random point within `radius` metres of `from` in plan view, on any storey. The point can be reached from
    /// `from`, and has a way back.
    ///
    /// The same seed gives the same point. Returns `None` if `from` is off the mesh, or the radius is negative.
    pub fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        let (world, mesh) = (self.world(), &self.world().mesh);
        let origin = world.locate_on_mesh(from, None, Default::default()).filter(|_| radius >= 0.0)?;
        let own_island = mesh.island(origin.polygon);
        let mut islands = world.links.reachable(Surface::Mesh, own_island);
        islands.retain(|&island| world.links.reaches(Surface::Mesh, island, own_island));
        let is_on_islands = |polygon: &PolygonId| islands.contains(&mesh.island(*polygon));

        let reach =
            (f64::from(radius) / world.grid.lattice.metres(1.0)).min(2.0 * MAX_CELLS_ACROSS * UNITS_PER_CELL as f64);
        let within_reach =
            |[min, max]: [Point; 2]| [min.max(origin.point - reach as i64), max.min(origin.point + reach as i64)];
        let point_in = |[min, max]: [Point; 2], random: &mut StdRng| {
            let point = min + rounded((max - min).as_dvec2() * DVec2::new(random.random(), random.random()));
            Some(point).filter(|point| length(point - origin.point) <= reach)
        };
        let mut random = StdRng::seed_from_u64(seed);
        let in_circle = (0..TRIES).find_map(|_| {
            let point = point_in(within_reach(mesh.bounds), &mut random)?;
            let under = mesh.polygons_near(point, 0).filter(|&polygon| mesh.contains(polygon, point));
            under.filter(is_on_islands).choose(&mut random).map(|polygon| MeshLocation { polygon, point })
        });
        let in_polygons = || {
            let mut near: Vec<PolygonId> =
                mesh.polygons_near(origin.point, reach as i64).filter(is_on_islands).collect();
            near.sort_by_cached_key(|&polygon| mesh.index_of(polygon));
            near.dedup();
            let bounds = |polygon: PolygonId| within_reach(mesh.bounds_of(polygon));
            let area = |&polygon: &PolygonId| {
                (bounds(polygon)[1] - bounds(polygon)[0]).max(Point::ZERO).as_dvec2().element_product()
            };
            (0..TRIES).find_map(|_| {
                let polygon = *near.choose_weighted(&mut random, area).ok()?;
                let point = point_in(bounds(polygon), &mut random).filter(|&point| mesh.contains(polygon, point))?;
                Some(MeshLocation { polygon, point })
            })
        };
        Some(world.position(Location::Mesh(in_circle.or_else(in_polygons).unwrap_or(origin))))
    }
}
