//! Snaps positions to the grid or the mesh, and converts locations between the two.
//!
//! A baked grid and its mesh cover the same floor, but a grid sampled from a ready-made mesh may miss narrow places.
//! So each search snaps its ends to the surface that it runs on, and uses that surface's islands.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Costs, HeightDetail, NavWorld};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, MAX_CELLS_ACROSS, Point, UNITS_PER_CELL, cell_at, cell_corner, length};
use crate::common::ids::Island;
use crate::grid::{GridLocation, snap_distance};
use crate::mesh::{Buckets, MeshLocation, PolygonId};

/// How far to look for an allowed polygon, in cells. The mesh's area borders are within about a cell of the grid's.
const AREA_BORDER_REACH: f64 = 3.0;

/// How far to look for a node of a sampled grid, in cells. A narrow polygon may contain no cell's centre.
const SAMPLED_NODE_REACH: i32 = 2;

/// One of the two representations of the walkable space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Grid,
    Mesh,
}

/// A point on either surface, with the node or polygon that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Grid(GridLocation),
    Mesh(MeshLocation),
}

impl NavWorld {
    /// Snaps a position to a surface, outside the forbidden areas. `range` defaults to the world's snap range.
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
                .locate_in_buckets(buckets, position, range)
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

    /// Moves a location out of a forbidden polygon. The grid allowed it, but the two surfaces' area borders differ a
    /// little.
    fn nearest_allowed(&self, location: MeshLocation, forbidden: AreaTypes) -> Option<MeshLocation> {
        let mut near = Vec::new();
        self.surface_query(&mut near).walls_near(location, AREA_BORDER_REACH * UNITS_PER_CELL as f64, |_, _| {});
        let allowed = near.into_iter().filter(|&polygon| !forbidden.has(self.mesh.polygons[polygon].area));
        allowed
            .map(|polygon| self.mesh.nearest_in(polygon, location.point))
            .min_by_key(|other| other.point.distance_squared(location.point))
    }

    /// Snaps a position to a ready-made mesh, by the same rules as the grid uses.
    fn locate_in_buckets(&self, buckets: &Buckets, position: Vec3, range: f32) -> Option<MeshLocation> {
        let target = self.clamped_point(position)?;
        let with_distance = |location| (self.distance_to(location, position), location);
        let agent = &self.settings.agent;
        let is_underfoot = |&polygon: &PolygonId| {
            let rise = || self.mesh_floor(polygon, target.as_dvec2()).height - position.y;
            self.mesh.contains(polygon, target) && (-agent.height..=agent.step).contains(&rise())
        };
        let underfoot =
            buckets.near(target, 0).filter(is_underfoot).map(|polygon| MeshLocation { polygon, point: target });
        if let Some((_, location)) = nearest(underfoot.map(with_distance)) {
            return Some(location);
        }
        let reach = (f64::from(range) / self.grid.lattice.metres(1.0)).min(f64::from(u32::MAX)) as i64;
        let nearby = buckets.near(target, reach.max(0)).map(|polygon| self.mesh.nearest_in(polygon, target));
        let (distance, location) = nearest(nearby.map(with_distance))?;
        (distance < f64::from(range)).then_some(location)
    }

    /// A position as a lattice point, clamped to the range in which arithmetic is exact. Returns `None` if the position
    /// is not finite or the world is empty.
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

    /// The location on the given islands that is nearest to a position, at any distance.
    pub(crate) fn nearest_on(&self, surface: Surface, islands: &FxHashSet<Island>, position: Vec3) -> Option<Location> {
        let (grid, target) = (&self.grid, self.clamped_point(position)?);
        if (surface, self.source()) == (Surface::Grid, Surface::Mesh) {
            let nodes = grid.node_ids().filter(|&node| islands.contains(&grid.island(node)));
            let with_distance = |location: GridLocation| {
                let plan = grid.lattice.metres(length(location.point - target));
                (snap_distance(plan, grid.nodes[location.node].height - position.y), location)
            };
            let (_, location) = nearest(nodes.map(|node| with_distance(grid.clamp_to_node(node, target))))?;
            return Some(Location::Grid(location));
        }
        let best = self.nearest_among(|polygon| islands.contains(&self.mesh.island(polygon)), position)?;
        match surface {
            Surface::Grid => self.mesh_to_grid(best).map(Location::Grid),
            Surface::Mesh => Some(Location::Mesh(best)),
        }
    }

    /// The location nearest to a position that an agent can reach from `from`. Islands ignore filters, so this floods
    /// the mesh instead.
    pub(crate) fn nearest_reachable(&self, from: Location, costs: &Costs, position: Vec3) -> Option<Location> {
        let (surface, start) = match from {
            Location::Grid(location) => (Surface::Grid, self.grid_to_mesh(location)?),
            Location::Mesh(location) => (Surface::Mesh, location),
        };
        let (mut reached, mut pending) = (FxHashSet::from_iter([start.polygon]), vec![start.polygon]);
        while let Some(polygon) = pending.pop() {
            let neighbours = self.mesh.sides(polygon).iter().filter_map(|edge| edge.neighbour);
            let connections = self.links.leaving(polygon).iter().map(|&id| &self.links.connections[id]);
            let allowed = connections.filter(|connection| costs.allows(connection));
            for next in neighbours.chain(allowed.map(|connection| connection.locations[1].polygon)) {
                if costs.of_polygon(&self.mesh, next).is_finite() && reached.insert(next) {
                    pending.push(next);
                }
            }
        }
        let best = self.nearest_among(|polygon| reached.contains(&polygon), position)?;
        match surface {
            Surface::Grid => self.locate(surface, self.position(Location::Mesh(best)), None, costs.forbidden),
            Surface::Mesh => Some(Location::Mesh(best)),
        }
    }

    fn nearest_among(&self, is_candidate: impl Fn(PolygonId) -> bool, position: Vec3) -> Option<MeshLocation> {
        let (mesh, target) = (&self.mesh, self.clamped_point(position)?);
        let mut best = None;
        let mut least = f64::INFINITY;
        for polygon in mesh.polygon_ids().filter(|&polygon| is_candidate(polygon)) {
            if self.grid.lattice.metres(mesh.distance_to_bounds(polygon, target)) < least {
                let location = mesh.nearest_in(polygon, target);
                let distance = self.distance_to(location, position);
                if distance < least {
                    best = Some(location);
                    least = distance;
                }
            }
        }
        best
    }

    /// Converts a grid location to the mesh. A baked mesh smooths the grid's jagged border, so the point may move by
    /// about a cell.
    pub(crate) fn grid_to_mesh(&self, location: GridLocation) -> Option<MeshLocation> {
        match &self.height_detail {
            HeightDetail::Grid => {
                let node = &self.grid.nodes[location.node];
                let centre = self.grid.centre(location.node).point;
                self.mesh.nearest_in_region(self.grid.tile_key(node.cell), node.region, location.point, centre)
            }
            HeightDetail::Corners { buckets, .. } => {
                self.locate_in_buckets(buckets, self.grid_position(location), self.settings.cell_size())
            }
        }
    }

    /// Converts a mesh location to the grid. Returns `None` if a sampled grid has no node in sight of the location.
    pub(crate) fn mesh_to_grid(&self, location: MeshLocation) -> Option<GridLocation> {
        if self.source() == Surface::Grid {
            let node = self.node_under(location.polygon, location.point.as_dvec2());
            return Some(self.grid.clamp_to_node(node, location.point));
        }
        let nodes = self.grid.nodes_near(cell_at(location.point.as_dvec2()), SAMPLED_NODE_REACH);
        let centres = nodes.map(|node| self.grid.centre(node));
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

/// The first of the candidates with the least distance.
fn nearest<T>(candidates: impl Iterator<Item = (f64, T)>) -> Option<(f64, T)> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0))
}
