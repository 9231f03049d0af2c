//! Random walkable points.

use glam::Vec3;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::Pathfinder;
use crate::common::geometry::{Cell, CellBounds, MAX_CELLS_ACROSS, length};
use crate::grid::GridLocation;
use crate::world::{Location, Surface};

impl Pathfinder {
    /// A random point within `radius` metres of `from` in plan view, on any storey. The point can be reached from
    /// `from`, and has a way back.
    ///
    /// The same seed gives the same point. Returns `None` if `from` is off the mesh, or no cell's centre is near
    /// enough.
    pub fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        /// Sampling random cells is quick when the island fills much of the circle. After this many misses, the search
        /// considers every node in the island's tiles instead.
        const MAX_SAMPLES: usize = 64;

        let (world, grid) = (self.world(), &self.world().grid);
        let Location::Grid(origin) = world.locate(Surface::Grid, from, None, Default::default())? else { return None };
        let own_island = grid.island(origin.node);
        let mut islands = world.links.reachable(Surface::Grid, own_island);
        islands.retain(|&island| world.links.reaches(Surface::Grid, island, own_island));
        let qualifies = |location: &GridLocation| {
            islands.contains(&grid.island(location.node))
                && grid.lattice.metres(length(location.point - origin.point)) <= f64::from(radius)
        };
        let mut random = StdRng::seed_from_u64(seed);
        let cell = grid.nodes[origin.node].cell;
        let reach = (f64::from(radius) / grid.lattice.cell_size() + 1.0).clamp(0.0, MAX_CELLS_ACROSS) as i32;
        let (min, max) = ((cell - reach).max(grid.bounds.min), (cell + reach).min(grid.bounds.max));
        let sampled = (0..MAX_SAMPLES).find_map(|_| {
            let cell = Cell::new(random.random_range(min.x..=max.x), random.random_range(min.y..=max.y));
            grid.column(cell).map(|node| grid.centre(node)).filter(qualifies).choose(&mut random)
        });
        let on_islands = grid.in_tiles_with(|island| islands.contains(&island), CellBounds { min, max });
        let all = || on_islands.map(|node| grid.centre(node)).filter(qualifies).choose(&mut random);
        world.grid_to_mesh(sampled.or_else(all)?).map(|location| world.position(Location::Mesh(location)))
    }
}
