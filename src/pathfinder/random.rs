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
    /// A random point at most `radius` metres from `from` in plan view, on any storey, that can be reached from there
    /// and has a way back.
    ///
    /// The same seed gives the same point. It is `None` if `from` is off the mesh, or no cell's centre is near enough.
    pub fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        /// Blind draws are quick when the island fills much of the circle. After this many, every node of its
        /// tiles is considered.
        const DRAWS: usize = 64;

        let (world, grid) = (self.world(), &self.world().grid);
        let Location::Grid(origin) = world.locate(Surface::Grid, from, None, Default::default())? else { return None };
        let home = grid.island(origin.node);
        let mut islands = world.links.reachable(Surface::Grid, home);
        islands.retain(|&island| world.links.reaches(Surface::Grid, island, home));
        let qualifies = |location: &GridLocation| {
            islands.contains(&grid.island(location.node))
                && grid.lattice.metres(length(location.point - origin.point)) <= f64::from(radius)
        };
        let mut random = StdRng::seed_from_u64(seed);
        let cell = grid.nodes[origin.node].cell;
        let reach = (f64::from(radius) / grid.lattice.cell_size() + 1.0).clamp(0.0, MAX_CELLS_ACROSS) as i32;
        let (min, max) = ((cell - reach).max(grid.bounds.min), (cell + reach).min(grid.bounds.max));
        let drawn = (0..DRAWS).find_map(|_| {
            let cell = Cell::new(random.random_range(min.x..=max.x), random.random_range(min.y..=max.y));
            grid.column(cell).map(|node| grid.centre(node)).filter(qualifies).choose(&mut random)
        });
        let on_islands = grid.in_tiles_with(|island| islands.contains(&island), CellBounds { min, max });
        let all = || on_islands.map(|node| grid.centre(node)).filter(qualifies).choose(&mut random);
        world.grid_to_mesh(drawn.or_else(all)?).map(|location| world.position(Location::Mesh(location)))
    }
}
