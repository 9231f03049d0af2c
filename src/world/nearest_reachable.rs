//! Finds where a partial path ends: the reachable place that is nearest to its goal.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Costs, LinkEnd, Location, NavWorld, Surface};
use crate::common::flood::Flood;
use crate::common::geometry::{CellBounds, MAX_CELLS_ACROSS, cell_at, length};
use crate::common::ids::Island;
use crate::grid::{GridLocation, snap_distance};
use crate::mesh::PolygonId;

impl NavWorld {
    /// The location on the given islands that is nearest to a position, at any distance.
    pub(crate) fn nearest_on(&self, surface: Surface, islands: &FxHashSet<Island>, position: Vec3) -> Option<Location> {
        let (grid, target) = (&self.grid, self.clamped_point(position)?);
        if surface == Surface::Mesh {
            let polygons = self.mesh.polygon_ids().filter(|&polygon| islands.contains(&self.mesh.island(polygon)));
            return self.nearest_among(polygons, position, f64::INFINITY).map(Location::Mesh);
        }
        let with_distance = |location: GridLocation| {
            let plan = grid.lattice.metres(length(location.point - target));
            (snap_distance(plan, grid.nodes[location.node].height - position.y), location)
        };
        let nearest_in_reach = |reach: f64| {
            let cells = CellBounds::of(cell_at(target.as_dvec2())).grown((reach / grid.lattice.cell_size()) as i32 + 1);
            let near = grid.in_tiles_with(|island| islands.contains(&island), cells.overlap(grid.bounds));
            let candidates =
                near.filter(|&node| islands.contains(&grid.island(node))).map(|node| grid.clamp_to_node(node, target));
            candidates.map(with_distance).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        // The window doubles until nothing outside it could be nearer, or it covers any world.
        let (mut reach, widest) = (f64::from(self.snap_range()), 2.0 * MAX_CELLS_ACROSS * grid.lattice.cell_size());
        loop {
            match nearest_in_reach(reach) {
                Some((distance, _)) if distance > reach && reach < widest => reach = distance.min(widest),
                None if reach < widest => reach = (2.0 * reach).min(widest),
                found => return found.map(|(_, location)| Location::Grid(location)),
            }
        }
    }

    /// Finds the polygons that an agent can reach from one, taking links from their `entry` ends. Taken from their
    /// landings, links lead to the polygons that can reach it.
    pub(super) fn flood_mesh(&self, from: PolygonId, costs: &Costs, entry: LinkEnd, flood: &mut Flood<PolygonId>) {
        flood.fill([from], |polygon| {
            let neighbours = self.mesh.sides(polygon).filter_map(|edge| edge.neighbour);
            let connections = self.links.with_end_in(polygon, entry).iter().map(|&id| &self.links.connections[id]);
            let allowed = connections.filter(|connection| costs.allows(connection));
            let linked = allowed.map(move |connection| connection.locations[entry.other() as usize].polygon);
            neighbours.chain(linked).filter(|&next| costs.of_polygon(&self.mesh, next).is_finite())
        });
    }

    /// The location nearest to a position that an agent can reach from `from`. Islands ignore filters, so this floods
    /// the mesh instead.
    pub(crate) fn nearest_reachable(
        &self,
        from: Location,
        costs: &Costs,
        position: Vec3,
        flood: &mut Flood<PolygonId>,
    ) -> Option<Location> {
        let start = from.on_mesh().or_else(|| self.grid_to_mesh(from.on_grid()?))?;
        self.flood_mesh(start.polygon, costs, LinkEnd::Takeoff, flood);
        let reached = self.mesh.polygon_ids().filter(|polygon| flood.reached.contains(polygon));
        let best = self.nearest_among(reached, position, f64::INFINITY)?;
        match from {
            Location::Grid(_) => {
                Some(self.snap_to(Surface::Grid, self.position(best.into()), None, costs.forbidden)?.at)
            }
            Location::Mesh(_) => Some(Location::Mesh(best)),
        }
    }
}
