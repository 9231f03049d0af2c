//! Finds positions on the grid or on the mesh.
//!
//! A baked grid and its mesh cover the same floor. A grid that was sampled from a ready-made mesh may miss its narrow
//! places, so each search snaps its ends to, and takes its islands from, the one that it runs on.

use glam::Vec3;

use super::{NavWorld, Relief};
use crate::grid::{GridSpot, snap_distance};
use crate::ids::Island;
use crate::mesh::{Buckets, MeshSpot};
use crate::plan::{Cell, MAX_CELLS_ACROSS, Point, cell_at, cell_corner, length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Grid,
    Mesh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spot {
    Grid(GridSpot),
    Mesh(MeshSpot),
}

impl NavWorld {
    pub(crate) fn locate(&self, surface: Surface, position: Vec3, range: Option<f32>) -> Option<Spot> {
        let range = range.unwrap_or_else(|| self.snap_range());
        let on_grid = || self.grid.locate(position, &self.settings.agent, range);
        match (surface, &self.relief) {
            (Surface::Grid, _) => on_grid().map(Spot::Grid),
            (Surface::Mesh, Relief::Grid) => on_grid().and_then(|spot| self.onto_mesh(spot)).map(Spot::Mesh),
            (Surface::Mesh, Relief::Corners { buckets, .. }) => {
                self.locate_in(buckets, position, range).map(Spot::Mesh)
            }
        }
    }

    fn locate_in(&self, buckets: &Buckets, position: Vec3, range: f32) -> Option<MeshSpot> {
        let (target, agent) = (self.within_reach(position)?, &self.settings.agent);
        let nearest = |spots: &mut dyn Iterator<Item = MeshSpot>| {
            spots.map(|spot| (self.distance_to(spot, position), spot)).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let holding = buckets.near(target, 0).filter(|&polygon| self.mesh.contains(polygon, target));
        let mut underfoot = holding.map(|polygon| MeshSpot { polygon, point: target }).filter(|spot| {
            (-agent.height..=agent.step)
                .contains(&(self.mesh_floor(spot.polygon, target.as_dvec2()).height - position.y))
        });
        let beside = || {
            let reach = (f64::from(range) / self.grid.lattice.metres(1.0)).min(f64::from(u32::MAX)) as i64;
            let mut spots = buckets.near(target, reach.max(0)).map(|polygon| self.mesh.nearest_in(polygon, target));
            nearest(&mut spots).filter(|&(distance, _)| distance < f64::from(range))
        };
        nearest(&mut underfoot).or_else(beside).map(|(_, spot)| spot)
    }

    /// A position in lattice units. An absurdly distant one is brought within the range of exact arithmetic.
    fn within_reach(&self, position: Vec3) -> Option<Point> {
        let anchor = self.mesh.edges.first()?.from;
        let reach = cell_corner(Cell::splat(MAX_CELLS_ACROSS as i32));
        position
            .is_finite()
            .then(|| self.grid.lattice.units(position).round().as_i64vec2().clamp(anchor - reach, anchor + reach))
    }

    fn distance_to(&self, spot: MeshSpot, position: Vec3) -> f64 {
        let (point, lattice) = (spot.point.as_dvec2(), self.grid.lattice);
        let plan = lattice.metres(point.distance(lattice.units(position)));
        snap_distance(plan, self.mesh_floor(spot.polygon, point).height - position.y)
    }

    /// The spot of some islands that is nearest to a position, however far away that is.
    pub(crate) fn nearest_on(&self, surface: Surface, islands: &[Island], position: Vec3) -> Option<Spot> {
        let (mesh, grid, target) = (&self.mesh, &self.grid, self.within_reach(position)?);
        if (surface, self.source()) == (Surface::Grid, Surface::Mesh) {
            let nodes = grid.node_ids().filter(|&node| islands.contains(&grid.island(node)));
            let distances = nodes.map(|node| grid.spot_in(node, target)).map(|spot| {
                (
                    snap_distance(
                        grid.lattice.metres(length(spot.point - target)),
                        grid.nodes[spot.node].height - position.y,
                    ),
                    spot,
                )
            });
            return distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| Spot::Grid(spot));
        }
        let mut best = None;
        let mut least = f64::INFINITY;
        for polygon in mesh.polygon_ids().filter(|&polygon| islands.contains(&mesh.polygons[polygon].island)) {
            if grid.lattice.metres(mesh.distance_to_bounds(polygon, target)) < least {
                let spot = mesh.nearest_in(polygon, target);
                let distance = self.distance_to(spot, position);
                if distance < least {
                    (best, least) = (Some(spot), distance);
                }
            }
        }
        match surface {
            Surface::Grid => self.onto_grid(best?).map(Spot::Grid),
            Surface::Mesh => best.map(Spot::Mesh),
        }
    }

    /// A baked mesh leaves out the teeth of the grid's staircases, so this may move the point by a cell or so.
    pub(crate) fn onto_mesh(&self, spot: GridSpot) -> Option<MeshSpot> {
        match &self.relief {
            Relief::Grid => {
                let region = self.grid.nodes[spot.node].region;
                self.mesh.nearest_in_region(region, spot.point, self.grid.centre(spot.node).point)
            }
            Relief::Corners { buckets, .. } => {
                self.locate_in(buckets, self.grid_position(spot), self.settings.cell_size())
            }
        }
    }

    /// A sampled grid may have no node within sight of the spot.
    pub(super) fn onto_grid(&self, spot: MeshSpot) -> Option<GridSpot> {
        if self.source() == Surface::Grid {
            return Some(self.grid.spot_in(self.node_under(spot.polygon, spot.point.as_dvec2()), spot.point));
        }
        let centres = self.grid.nodes_near(cell_at(spot.point.as_dvec2()), 2).map(|node| self.grid.centre(node));
        let in_sight = |centre: &GridSpot| {
            self.onto_mesh(*centre).is_some_and(|to| self.mesh.walk_line(spot, to, &mut Vec::new()))
        };
        centres.filter(in_sight).min_by_key(|centre| centre.point.distance_squared(spot.point))
    }

    pub(crate) fn island(&self, spot: Spot) -> Island {
        match spot {
            Spot::Grid(spot) => self.grid.island(spot.node),
            Spot::Mesh(spot) => self.mesh.polygons[spot.polygon].island,
        }
    }

    pub(crate) fn position(&self, spot: Spot) -> Vec3 {
        match spot {
            Spot::Grid(spot) => self.grid_position(spot),
            Spot::Mesh(spot) => self.mesh_position(spot.polygon, spot.point.as_dvec2()),
        }
    }
}
