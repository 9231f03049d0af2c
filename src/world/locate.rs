//! Snaps positions to the grid or the mesh, and converts locations between the two.
//!
//! The two cover nearly the same floor, but the grid may miss narrow places. So each search snaps its ends to the
//! surface that it runs on, and uses that surface's islands.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Costs, LinkEnd, NavWorld};
use crate::common::area::AreaTypes;
use crate::common::flood::Flood;
use crate::common::geometry::{CELL, Cell, CellBounds, MAX_CELLS_ACROSS, Point, cell_at, cell_corner, length, rounded};
use crate::common::ids::Island;
use crate::grid::{GridLocation, NodeId, snap_distance};
use crate::mesh::{MeshLocation, PolygonId, PolygonList};

/// How far apart the borders of the grid and the mesh may be, in cells.
const BORDER_REACH: i32 = 2;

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

impl Location {
    #[inline]
    pub(crate) fn point(self) -> Point {
        match self {
            Self::Grid(GridLocation { point, .. }) | Self::Mesh(MeshLocation { point, .. }) => point,
        }
    }

    pub(crate) fn on_grid(self) -> Option<GridLocation> {
        if let Self::Grid(location) = self { Some(location) } else { None }
    }

    pub(crate) fn on_mesh(self) -> Option<MeshLocation> {
        if let Self::Mesh(location) = self { Some(location) } else { None }
    }
}

/// A location and its position. Snapping has to find the floor's height, which is worth keeping on uneven floor.
#[derive(Clone, Copy)]
pub(crate) struct Snapped<At> {
    pub(crate) at: At,
    pub(crate) position: Vec3,
}

impl Snapped<MeshLocation> {
    fn on_any_surface(self) -> Snapped<Location> {
        Snapped { at: self.at.into(), position: self.position }
    }
}

impl From<GridLocation> for Location {
    fn from(location: GridLocation) -> Self {
        Self::Grid(location)
    }
}

impl From<MeshLocation> for Location {
    fn from(location: MeshLocation) -> Self {
        Self::Mesh(location)
    }
}

impl NavWorld {
    /// Snaps a position to a surface, outside the forbidden areas. `range` defaults to the world's snap range.
    pub(crate) fn snap_to(
        &self,
        surface: Surface,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<Snapped<Location>> {
        match surface {
            Surface::Grid => {
                let range = range.unwrap_or_else(|| self.snap_range());
                let nearest = self.grid.locate(position, &self.settings.agent, range, forbidden)?;
                Some(
                    self.with_position(self.on_own_side(nearest, position, range, forbidden).unwrap_or(nearest).into()),
                )
            }
            Surface::Mesh => self.snap_to_mesh(position, range, forbidden).map(Snapped::on_any_surface),
        }
    }

    /// If the grid's nearest floor is behind a wall, a place on the position's own side. Only the mesh knows the walls.
    fn on_own_side(
        &self,
        nearest: GridLocation,
        position: Vec3,
        range: f32,
        forbidden: AreaTypes,
    ) -> Option<GridLocation> {
        let target = self.clamped_point(position).filter(|&target| target != nearest.point)?;
        let walls =
            Some(self.walls_between(self.grid_to_mesh(nearest)?, target, position.y)).filter(|&walls| walls > 0)?;
        let other = self.locate_on_mesh(position, Some(range), forbidden)?;
        let on_grid = self.mesh_to_grid(other).filter(|_| self.walls_between(other, target, position.y) < walls)?;
        Some(on_grid).filter(|location| !forbidden.has(self.grid.nodes[location.node].area))
    }

    /// How many walls stand between a location and a point at some height.
    fn walls_between(&self, location: MeshLocation, point: Point, height: f32) -> usize {
        self.mesh.barriers_between(
            [point, location.point],
            height,
            [self.settings.agent.height, self.settings.agent.step],
        )
    }

    pub(crate) fn locate_on_mesh(
        &self,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<MeshLocation> {
        self.snap_to_mesh(position, range, forbidden).map(|snapped| snapped.at)
    }

    /// The floor that an agent at `position` stands on, or else the nearest floor within range that has the fewest walls
    /// in between.
    pub(super) fn snap_to_mesh(
        &self,
        position: Vec3,
        range: Option<f32>,
        forbidden: AreaTypes,
    ) -> Option<Snapped<MeshLocation>> {
        let (target, agent) = (self.clamped_point(position)?, &self.settings.agent);
        let is_allowed = |polygon: PolygonId| !forbidden.has(self.mesh.polygons[polygon].area);
        // Like the grid, the mesh gives a point on a border between cells to the cell that is greater in X and Z.
        let underfoot = self.underfoot([target, target + 1], position.y, -agent.height..=agent.step);
        underfoot.filter(|snapped| is_allowed(snapped.at.polygon)).or_else(|| {
            let nearest = self.nearest_within(position, range.unwrap_or_else(|| self.snap_range()), is_allowed);
            nearest.map(|at| self.with_position(at))
        })
    }

    /// Snaps a position to a polygon that it is expected to be in. The id may be from another world.
    pub(crate) fn snap_in(
        &self,
        polygon: PolygonId,
        position: Vec3,
        forbidden: AreaTypes,
    ) -> Option<Snapped<Location>> {
        let (area, point) = (self.mesh.polygons.try_get(polygon.0)?.area, self.clamped_point(position)?);
        (!forbidden.has(area) && self.mesh.contains(polygon, point))
            .then(|| self.with_position(MeshLocation { polygon, point }.into()))
            .filter(|snapped| (snapped.position.y - position.y).abs() <= self.settings.agent.step)
    }

    #[inline]
    pub(crate) fn with_position<At: Copy + Into<Location>>(&self, at: At) -> Snapped<At> {
        Snapped { at, position: self.position(at.into()) }
    }

    /// The polygon that has a point and is nearest to a height, if its rise from there is within bounds. A point on an
    /// outline may be in polygons that are not connected, so one that also has the point `beside` it is preferred.
    fn underfoot(
        &self,
        [point, beside]: [Point; 2],
        height: f32,
        rises: RangeInclusive<f32>,
    ) -> Option<Snapped<MeshLocation>> {
        let rank = |Snapped { at, position }: Snapped<MeshLocation>| {
            (!self.mesh.contains(at.polygon, beside), snap_distance(0.0, position.y - height))
        };
        let mut best = None;
        self.mesh.for_each_polygon_at(point, |polygon| {
            let found = self.with_position(MeshLocation { polygon, point });
            if rises.contains(&(found.position.y - height)) && best.is_none_or(|best| rank(found) < rank(best)) {
                best = Some(found);
            }
        });
        best
    }

    fn nearest_within(
        &self,
        position: Vec3,
        range: f32,
        is_allowed: impl Fn(PolygonId) -> bool,
    ) -> Option<MeshLocation> {
        let reach = (f64::from(range) / self.grid.lattice.metres(1.0)).min(f64::from(u32::MAX)) as i64;
        let target = self.clamped_point(position)?;
        let near = || self.mesh.polygons_near(target, reach.max(0)).filter(|&polygon| is_allowed(polygon));
        let nearest = self.nearest_among(near(), position, range.into())?;
        if self.walls_between(nearest, target, position.y) == 0 {
            return Some(nearest);
        }
        // Floor on another storey has no walls in between either, but that is no reason to prefer it.
        let height = |location: MeshLocation| self.mesh.height(location.polygon, location.point.as_dvec2());
        let is_on_storey =
            |&location: &MeshLocation| (height(location) - height(nearest)).abs() <= self.settings.agent.height / 2.0;
        // Only some walls are known, so a place that is merely the end of a polygon could be seen past them.
        let is_nearest_around = |&location: &MeshLocation| {
            let distance = |polygon: PolygonId| length(self.mesh.nearest_in(polygon, target).point - target);
            self.mesh.touching(location).iter().all(|&polygon| distance(polygon) + 2.0 >= distance(location.polygon))
        };
        let others =
            near().map(|polygon| self.mesh.nearest_in(polygon, target)).filter(is_on_storey).filter(is_nearest_around);
        let ranked = others
            .map(|other| (self.walls_between(other, target, position.y), self.distance_to(other, position), other));
        let best = ranked
            .filter(|&(_, distance, _)| distance < f64::from(range))
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Some(best.map_or(nearest, |(.., location)| location))
    }

    /// The floor that is nearest to a point that should be on it, if that is within `range` metres and some rounding.
    /// Unlike snapping, this never prefers a lower floor for being underfoot.
    pub(crate) fn floor_near(&self, position: Vec3, range: f32) -> Option<MeshLocation> {
        let (cell, target) = (self.settings.cell_size(), self.clamped_point(position)?);
        let reach = self.grid.lattice.in_units(range + cell).min(u32::MAX.into());
        let limit = libm::hypotf(range + cell, self.settings.agent.step);
        let nearest = self.nearest_among(self.mesh.polygons_near(target, reach as i64), position, limit.into())?;
        (length(nearest.point - target) <= reach).then_some(nearest)
    }

    /// Like [`floor_near`](Self::floor_near), but the floor must be within a cell in plan view.
    pub(crate) fn floor_under(&self, position: Vec3, range: f32) -> Option<MeshLocation> {
        let target = self.clamped_point(position)?;
        self.floor_near(position, range).filter(|floor| length(floor.point - target) <= CELL)
    }

    /// A position as a lattice point, clamped to the range in which arithmetic is exact. Returns `None` if the position
    /// is not finite or the world is empty.
    pub(crate) fn clamped_point(&self, position: Vec3) -> Option<Point> {
        let anchor = self.mesh.bounds[0];
        let reach = cell_corner(Cell::splat(MAX_CELLS_ACROSS as i32));
        (position.is_finite() && self.mesh.tiles.item_count > 0)
            .then(|| rounded(self.grid.lattice.units(position)).clamp(anchor - reach, anchor + reach))
    }

    fn distance_to(&self, location: MeshLocation, position: Vec3) -> f64 {
        let (point, lattice) = (location.point.as_dvec2(), self.grid.lattice);
        let plan = lattice.metres(point.distance(lattice.units(position)));
        snap_distance(plan, self.mesh.height(location.polygon, point) - position.y)
    }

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
        let (surface, start) = match from {
            Location::Grid(location) => (Surface::Grid, self.grid_to_mesh(location)?),
            Location::Mesh(location) => (Surface::Mesh, location),
        };
        self.flood_mesh(start.polygon, costs, LinkEnd::Takeoff, flood);
        let reached = self.mesh.polygon_ids().filter(|polygon| flood.reached.contains(polygon));
        let best = self.nearest_among(reached, position, f64::INFINITY)?;
        match surface {
            Surface::Grid => Some(self.snap_to(surface, self.position(best.into()), None, costs.forbidden)?.at),
            Surface::Mesh => Some(Location::Mesh(best)),
        }
    }

    /// The nearest location in some polygons, if it is nearer than `least`. The first of equals wins.
    fn nearest_among(
        &self,
        polygons: impl Iterator<Item = PolygonId>,
        position: Vec3,
        mut least: f64,
    ) -> Option<MeshLocation> {
        let (mesh, target) = (&self.mesh, self.clamped_point(position)?);
        let mut best = None;
        for polygon in polygons {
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

    /// Converts a grid location to the mesh. Near a wall, the point may move by about a cell.
    pub(crate) fn grid_to_mesh(&self, location: GridLocation) -> Option<MeshLocation> {
        let (position, rise) = (self.grid_position(location), self.surface_mismatch());
        let inwards = (self.grid.centre(location.node).point - location.point).signum();
        let underfoot = self.underfoot([location.point, location.point + inwards], position.y, -rise..=rise);
        underfoot.map(|snapped| snapped.at).or_else(|| {
            self.nearest_within(position, libm::hypotf(BORDER_REACH as f32 * self.settings.cell_size(), rise), |_| true)
        })
    }

    /// How far apart the heights of the grid and the mesh may be at one point, in metres.
    fn surface_mismatch(&self) -> f32 {
        self.settings.agent.step + self.settings.cell_size()
    }

    /// Converts a mesh location to the grid. Returns `None` if no node is near and in sight of the location.
    pub(crate) fn mesh_to_grid(&self, location: MeshLocation) -> Option<GridLocation> {
        let nodes = self.grid.nodes_near(cell_at(location.point.as_dvec2()), BORDER_REACH);
        let mut near: SmallVec<[GridLocation; 64]> =
            nodes.map(|node| self.grid.clamp_to_node(node, location.point)).collect();
        // A point on the border between cells goes to the one that its polygon is in.
        let inside = location.point.as_dvec2().move_towards(self.mesh.centre(location.polygon), 1e-3);
        near.sort_by_key(|other| {
            (other.point.distance_squared(location.point), self.grid.nodes[other.node].cell != cell_at(inside))
        });
        // A line of sight to the centre tells the node from one on another storey, or behind a wall.
        near.into_iter().find(|other| {
            let centre = self.grid_to_mesh(self.grid.centre(other.node));
            centre.is_some_and(|to| self.mesh.walk_line(location, to, &mut PolygonList::new()))
        })
    }

    pub(crate) fn island(&self, location: Location) -> Island {
        match location {
            Location::Grid(location) => self.grid.island(location.node),
            Location::Mesh(location) => self.mesh.island(location.polygon),
        }
    }

    #[inline]
    pub(crate) fn position(&self, location: Location) -> Vec3 {
        match location {
            Location::Grid(location) => self.grid_position(location),
            Location::Mesh(location) => self.mesh_position(location.polygon, location.point.as_dvec2()),
        }
    }

    pub(crate) fn grid_position(&self, location: GridLocation) -> Vec3 {
        let point = location.point.as_dvec2();
        self.grid.lattice.position(point, self.grid.floor(location.node, point).height)
    }

    pub(crate) fn node_position(&self, node: NodeId) -> Vec3 {
        self.grid_position(self.grid.centre(node))
    }

    pub(crate) fn mesh_position(&self, polygon: PolygonId, point: DVec2) -> Vec3 {
        self.grid.lattice.position(point, self.mesh.height(polygon, point))
    }
}
