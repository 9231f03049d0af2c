//! Finds positions on the grid or on the mesh.
//!
//! A baked grid and its mesh cover the same floor. A grid that was sampled from a ready-made mesh may miss its narrow
//! places, so each search snaps its ends to, and takes its islands from, the one that it runs on.

use glam::Vec3;

use rustc_hash::FxHashSet;

use super::{Costs, HeightDetail, NavWorld};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, MAX_CELLS_ACROSS, Point, UNITS_PER_CELL, cell_at, cell_corner, length};
use crate::common::ids::Island;
use crate::grid::{GridLocation, snap_distance};
use crate::mesh::{Buckets, MeshLocation, PolygonId, SurfaceQuery};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Grid,
    Mesh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Grid(GridLocation),
    Mesh(MeshLocation),
}

impl NavWorld {
    pub(crate) fn locate(
        &self,
        surface: Surface,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<Location> {
        let range = range.unwrap_or_else(|| self.snap_range());
        let on_grid = || self.grid.locate(position, &self.settings.agent, range, forbidden);
        match (surface, &self.height_detail) {
            (Surface::Grid, _) => on_grid().map(Location::Grid),
            (Surface::Mesh, HeightDetail::Grid) => {
                let location = self.grid_to_mesh(on_grid()?)?;
                if !forbidden.has(self.mesh.polygons[location.polygon].area) {
                    return Some(Location::Mesh(location));
                }
                self.nearest_allowed(location, forbidden).map(Location::Mesh)
            }
            (Surface::Mesh, HeightDetail::Corners { buckets, .. }) => self
                .locate_in(buckets, position, range)
                .filter(|location| !forbidden.has(self.mesh.polygons[location.polygon].area))
                .map(Location::Mesh),
        }
    }

    pub(crate) fn locate_on_mesh(
        &self,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<MeshLocation> {
        let Location::Mesh(location) = self.locate(Surface::Mesh, position, range, forbidden)? else { return None };
        Some(location)
    }

    /// The mesh's borders between areas are within a cell or so of the grid's.
    fn nearest_allowed(&self, location: MeshLocation, forbidden: AreaTypes) -> Option<MeshLocation> {
        let mut near = Vec::new();
        let reach = 3.0 * UNITS_PER_CELL as f64;
        SurfaceQuery { mesh: &self.mesh, forbidden: AreaTypes::default(), reached: &mut near }.walls_near(
            location,
            reach,
            |_, _| {},
        );
        let allowed = near.into_iter().filter(|&polygon| !forbidden.has(self.mesh.polygons[polygon].area));
        allowed
            .map(|polygon| self.mesh.nearest_in(polygon, location.point))
            .min_by_key(|other| other.point.distance_squared(location.point))
    }

    fn locate_in(&self, buckets: &Buckets, position: Vec3, range: f32) -> Option<MeshLocation> {
        let (target, agent) = (self.clamped_point(position)?, &self.settings.agent);
        let nearest = |locations: &mut dyn Iterator<Item = MeshLocation>| {
            locations
                .map(|location| (self.distance_to(location, position), location))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let holding = buckets.near(target, 0).filter(|&polygon| self.mesh.contains(polygon, target));
        let mut underfoot = holding.map(|polygon| MeshLocation { polygon, point: target }).filter(|location| {
            (-agent.height..=agent.step)
                .contains(&(self.mesh_floor(location.polygon, target.as_dvec2()).height - position.y))
        });
        let beside = || {
            let reach = (f64::from(range) / self.grid.lattice.metres(1.0)).min(f64::from(u32::MAX)) as i64;
            let mut locations = buckets.near(target, reach.max(0)).map(|polygon| self.mesh.nearest_in(polygon, target));
            nearest(&mut locations).filter(|&(distance, _)| distance < f64::from(range))
        };
        nearest(&mut underfoot).or_else(beside).map(|(_, location)| location)
    }

    /// A position in lattice units. An absurdly distant one is brought within the range of exact arithmetic.
    pub(crate) fn clamped_point(&self, position: Vec3) -> Option<Point> {
        let anchor = self.mesh.polygons[self.mesh.polygon_ids().next()?].bounds[0];
        let reach = cell_corner(Cell::splat(MAX_CELLS_ACROSS as i32));
        position
            .is_finite()
            .then(|| self.grid.lattice.units(position).round().as_i64vec2().clamp(anchor - reach, anchor + reach))
    }

    fn distance_to(&self, location: MeshLocation, position: Vec3) -> f64 {
        let (point, lattice) = (location.point.as_dvec2(), self.grid.lattice);
        let plan = lattice.metres(point.distance(lattice.units(position)));
        snap_distance(plan, self.mesh_floor(location.polygon, point).height - position.y)
    }

    /// The location of some islands that is nearest to a position, however far away that is.
    pub(crate) fn nearest_on(&self, surface: Surface, islands: &FxHashSet<Island>, position: Vec3) -> Option<Location> {
        let (grid, target) = (&self.grid, self.clamped_point(position)?);
        if (surface, self.source()) == (Surface::Grid, Surface::Mesh) {
            let nodes = grid.node_ids().filter(|&node| islands.contains(&grid.island(node)));
            let distances = nodes.map(|node| grid.clamp_to_node(node, target)).map(|location| {
                (
                    snap_distance(
                        grid.lattice.metres(length(location.point - target)),
                        grid.nodes[location.node].height - position.y,
                    ),
                    location,
                )
            });
            return distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, location)| Location::Grid(location));
        }
        let best = self.nearest_among(|polygon| islands.contains(&self.mesh.island(polygon)), position)?;
        match surface {
            Surface::Grid => self.mesh_to_grid(best).map(Location::Grid),
            Surface::Mesh => Some(Location::Mesh(best)),
        }
    }

    /// Of all that a traveller can get to from a location, what is nearest to a position. Islands know nothing of filters.
    pub(crate) fn nearest_reachable(&self, from: Location, costs: &Costs, position: Vec3) -> Option<Location> {
        let (surface, start) = match from {
            Location::Grid(location) => (Surface::Grid, self.grid_to_mesh(location)?),
            Location::Mesh(location) => (Surface::Mesh, location),
        };
        let (mut reached, mut pending) = (FxHashSet::from_iter([start.polygon]), vec![start.polygon]);
        while let Some(polygon) = pending.pop() {
            let connections = self
                .links
                .leaving(polygon)
                .iter()
                .map(|&connection| &self.links.connections[connection])
                .filter(|connection| costs.allows(connection));
            let onward = self
                .mesh
                .sides(polygon)
                .iter()
                .filter_map(|edge| edge.neighbour)
                .chain(connections.map(|connection| connection.locations[1].polygon));
            pending
                .extend(onward.filter(|&next| costs.of_polygon(&self.mesh, next).is_finite() && reached.insert(next)));
        }
        let best = self.nearest_among(|polygon| reached.contains(&polygon), position)?;
        match surface {
            Surface::Grid => self.locate(surface, self.position(Location::Mesh(best)), None, costs.forbidden),
            Surface::Mesh => Some(Location::Mesh(best)),
        }
    }

    fn nearest_among(&self, counts: impl Fn(PolygonId) -> bool, position: Vec3) -> Option<MeshLocation> {
        let (mesh, target) = (&self.mesh, self.clamped_point(position)?);
        let mut best = None;
        let mut least = f64::INFINITY;
        for polygon in mesh.polygon_ids().filter(|&polygon| counts(polygon)) {
            if self.grid.lattice.metres(mesh.distance_to_bounds(polygon, target)) < least {
                let location = mesh.nearest_in(polygon, target);
                let distance = self.distance_to(location, position);
                if distance < least {
                    (best, least) = (Some(location), distance);
                }
            }
        }
        best
    }

    /// A baked mesh leaves out the teeth of the grid's staircases, so this may move the point by a cell or so.
    pub(crate) fn grid_to_mesh(&self, location: GridLocation) -> Option<MeshLocation> {
        match &self.height_detail {
            HeightDetail::Grid => {
                let node = &self.grid.nodes[location.node];
                self.mesh.nearest_in_region(
                    self.grid.tile_key(node.cell),
                    node.region,
                    location.point,
                    self.grid.centre(location.node).point,
                )
            }
            HeightDetail::Corners { buckets, .. } => {
                self.locate_in(buckets, self.grid_position(location), self.settings.cell_size())
            }
        }
    }

    /// A sampled grid may have no node within sight of the location.
    pub(crate) fn mesh_to_grid(&self, location: MeshLocation) -> Option<GridLocation> {
        if self.source() == Surface::Grid {
            return Some(
                self.grid.clamp_to_node(self.node_under(location.polygon, location.point.as_dvec2()), location.point),
            );
        }
        let centres = self.grid.nodes_near(cell_at(location.point.as_dvec2()), 2).map(|node| self.grid.centre(node));
        let in_sight = |centre: &GridLocation| {
            self.grid_to_mesh(*centre).is_some_and(|to| self.mesh.walk_line(location, to, &mut Vec::new()))
        };
        centres.filter(in_sight).min_by_key(|centre| centre.point.distance_squared(location.point))
    }

    pub(crate) fn island(&self, location: Location) -> Island {
        match location {
            Location::Grid(location) => self.grid.island(location.node),
            Location::Mesh(location) => self.mesh.island(location.polygon),
        }
    }

    pub(crate) fn position(&self, location: Location) -> Vec3 {
        match location {
            Location::Grid(location) => self.grid_position(location),
            Location::Mesh(location) => self.mesh_position(location.polygon, location.point.as_dvec2()),
        }
    }
}
