//! Chooses points on an island: the nearest to somewhere else, or one at random.

use glam::Vec3;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::Pathfinder;
use crate::grid::{GridSpot, snap_distance};
use crate::ids::Island;
use crate::mesh::MeshSpot;
use crate::plan::{MAX_CELLS_ACROSS, cell_corner, length};
use crate::world::NavWorld;

/// The point of an island that is nearest to a position, however far away that is.
pub(super) fn nearest_on_island(world: &NavWorld, island: Island, position: Vec3) -> Option<GridSpot> {
    if !position.is_finite() {
        return None;
    }
    let (mesh, lattice) = (&world.mesh, world.grid.lattice);
    // Bring an absurdly distant position within the range of exact arithmetic.
    let [min, max] = world.grid.bounds.map(cell_corner);
    let reach = cell_corner(crate::plan::Cell::splat(MAX_CELLS_ACROSS as i32));
    let target = lattice.units(position).round().as_i64vec2().clamp(min - reach, max + reach);

    let mut best = None;
    let mut least = f64::INFINITY;
    for polygon in mesh.polygon_ids().filter(|&polygon| mesh.polygons[polygon].island == island) {
        if lattice.metres(mesh.distance_to_bounds(polygon, target)) < least {
            let spot = mesh.nearest_in(polygon, target);
            let rise = world.mesh_floor(polygon, spot.point.as_dvec2()).height - position.y;
            let distance = snap_distance(lattice.metres(length(spot.point - target)), rise);
            if distance < least {
                (best, least) = (Some(spot), distance);
            }
        }
    }
    best.map(|spot| world.onto_grid(spot))
}

impl Pathfinder {
    /// A random point that can be reached from `from`, on any storey, at most `radius` metres away in plan view.
    ///
    /// The same seed gives the same point. It is `None` if `from` is off the mesh, or no cell's centre is near enough.
    pub fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        /// Blind draws are quick when the island fills much of the circle. After this many, every node is considered.
        const DRAWS: usize = 64;

        let (world, grid) = (self.world(), &self.world().grid);
        let origin = world.locate(from, None)?;
        let qualifies = |spot: &GridSpot| {
            grid.island(spot.node) == grid.island(origin.node)
                && grid.lattice.metres(length(spot.point - origin.point)) <= f64::from(radius)
        };
        let mut random = StdRng::seed_from_u64(seed);
        let cell = grid.nodes[origin.node].cell;
        let reach = (f64::from(radius) / grid.lattice.cell_size() + 1.0).clamp(0.0, MAX_CELLS_ACROSS) as i32;
        let (min, max) = ((cell - reach).max(grid.bounds[0]), (cell + reach).min(grid.bounds[1]));
        let drawn = (0..DRAWS).find_map(|_| {
            let cell = crate::plan::Cell::new(random.random_range(min.x..=max.x), random.random_range(min.y..=max.y));
            grid.columns.at(cell).map(|node| grid.centre(node)).filter(qualifies).choose(&mut random)
        });
        let spot = drawn.or_else(|| {
            grid.nodes_near(cell, reach).map(|node| grid.centre(node)).filter(qualifies).choose(&mut random)
        })?;
        let MeshSpot { polygon, point } = world.onto_mesh(spot);
        Some(world.mesh_position(polygon, point.as_dvec2()))
    }
}
