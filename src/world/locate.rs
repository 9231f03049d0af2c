//! Finds positions on the grid or on the mesh.
//!
//! A baked grid and its mesh cover the same floor. A grid that was sampled from a ready-made mesh may miss its narrow
//! places, so each search snaps its ends to, and takes its islands from, the one that it runs on.

use glam::Vec3;

use rustc_hash::FxHashSet;

use super::{Costs, NavWorld, Relief};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, MAX_CELLS_ACROSS, Point, UNITS_PER_CELL, cell_at, cell_corner, length};
use crate::common::ids::Island;
use crate::grid::{GridSpot, snap_distance};
use crate::mesh::{Buckets, Glider, MeshSpot, PolygonId};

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
    pub(crate) fn locate(
        &self,
        surface: Surface,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<Spot> {
        let range = range.unwrap_or_else(|| self.snap_range());
        let on_grid = || self.grid.locate(position, &self.settings.agent, range, forbidden);
        match (surface, &self.relief) {
            (Surface::Grid, _) => on_grid().map(Spot::Grid),
            (Surface::Mesh, Relief::Grid) => {
                let spot = self.onto_mesh(on_grid()?)?;
                if !forbidden.has(self.mesh.polygons[spot.polygon].area) {
                    return Some(Spot::Mesh(spot));
                }
                self.nearest_allowed(spot, forbidden).map(Spot::Mesh)
            }
            (Surface::Mesh, Relief::Corners { buckets, .. }) => self
                .locate_in(buckets, position, range)
                .filter(|spot| !forbidden.has(self.mesh.polygons[spot.polygon].area))
                .map(Spot::Mesh),
        }
    }

    pub(crate) fn locate_on_mesh(&self, position: Vec3, range: Option<f32>, forbidden: AreaTypes) -> Option<MeshSpot> {
        let Spot::Mesh(spot) = self.locate(Surface::Mesh, position, range, forbidden)? else { return None };
        Some(spot)
    }

    /// The mesh's borders between areas are within a cell or so of the grid's.
    fn nearest_allowed(&self, spot: MeshSpot, forbidden: AreaTypes) -> Option<MeshSpot> {
        let mut near = Vec::new();
        let reach = 3.0 * UNITS_PER_CELL as f64;
        Glider { mesh: &self.mesh, forbidden: AreaTypes::default(), reached: &mut near }.walls_near(
            spot,
            reach,
            |_, _| {},
        );
        let allowed = near.into_iter().filter(|&polygon| !forbidden.has(self.mesh.polygons[polygon].area));
        allowed
            .map(|polygon| self.mesh.nearest_in(polygon, spot.point))
            .min_by_key(|other| other.point.distance_squared(spot.point))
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
    pub(crate) fn within_reach(&self, position: Vec3) -> Option<Point> {
        let anchor = self.mesh.polygons[self.mesh.polygon_ids().next()?].bounds[0];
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
    pub(crate) fn nearest_on(&self, surface: Surface, islands: &FxHashSet<Island>, position: Vec3) -> Option<Spot> {
        let (grid, target) = (&self.grid, self.within_reach(position)?);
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
        let best = self.nearest_among(|polygon| islands.contains(&self.mesh.island(polygon)), position)?;
        match surface {
            Surface::Grid => self.onto_grid(best).map(Spot::Grid),
            Surface::Mesh => Some(Spot::Mesh(best)),
        }
    }

    /// Of all that a traveller can get to from a spot, what is nearest to a position. Islands know nothing of filters.
    pub(crate) fn nearest_reachable(&self, from: Spot, costs: &Costs, position: Vec3) -> Option<Spot> {
        let (surface, start) = match from {
            Spot::Grid(spot) => (Surface::Grid, self.onto_mesh(spot)?),
            Spot::Mesh(spot) => (Surface::Mesh, spot),
        };
        let (mut reached, mut pending) = (FxHashSet::from_iter([start.polygon]), vec![start.polygon]);
        while let Some(polygon) = pending.pop() {
            let hops =
                self.links.leaving(polygon).iter().map(|&hop| &self.links.hops[hop]).filter(|hop| costs.takes(hop));
            let onward = self
                .mesh
                .sides(polygon)
                .iter()
                .filter_map(|edge| edge.beyond)
                .chain(hops.map(|hop| hop.spots[1].polygon));
            pending
                .extend(onward.filter(|&next| costs.of_polygon(&self.mesh, next).is_finite() && reached.insert(next)));
        }
        let best = self.nearest_among(|polygon| reached.contains(&polygon), position)?;
        match surface {
            Surface::Grid => self.locate(surface, self.position(Spot::Mesh(best)), None, costs.forbidden),
            Surface::Mesh => Some(Spot::Mesh(best)),
        }
    }

    fn nearest_among(&self, counts: impl Fn(PolygonId) -> bool, position: Vec3) -> Option<MeshSpot> {
        let (mesh, target) = (&self.mesh, self.within_reach(position)?);
        let mut best = None;
        let mut least = f64::INFINITY;
        for polygon in mesh.polygon_ids().filter(|&polygon| counts(polygon)) {
            if self.grid.lattice.metres(mesh.distance_to_bounds(polygon, target)) < least {
                let spot = mesh.nearest_in(polygon, target);
                let distance = self.distance_to(spot, position);
                if distance < least {
                    (best, least) = (Some(spot), distance);
                }
            }
        }
        best
    }

    /// A baked mesh leaves out the teeth of the grid's staircases, so this may move the point by a cell or so.
    pub(crate) fn onto_mesh(&self, spot: GridSpot) -> Option<MeshSpot> {
        match &self.relief {
            Relief::Grid => {
                let node = &self.grid.nodes[spot.node];
                self.mesh.nearest_in_region(
                    self.grid.tile_key(node.cell),
                    node.region,
                    spot.point,
                    self.grid.centre(spot.node).point,
                )
            }
            Relief::Corners { buckets, .. } => {
                self.locate_in(buckets, self.grid_position(spot), self.settings.cell_size())
            }
        }
    }

    /// A sampled grid may have no node within sight of the spot.
    pub(crate) fn onto_grid(&self, spot: MeshSpot) -> Option<GridSpot> {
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
            Spot::Mesh(spot) => self.mesh.island(spot.polygon),
        }
    }

    pub(crate) fn position(&self, spot: Spot) -> Vec3 {
        match spot {
            Spot::Grid(spot) => self.grid_position(spot),
            Spot::Mesh(spot) => self.mesh_position(spot.polygon, spot.point.as_dvec2()),
        }
    }
}
