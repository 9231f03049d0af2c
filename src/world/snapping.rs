//! Snaps positions to the grid or the mesh.
//!
//! The two cover nearly the same floor, but the grid may miss narrow places. So each search snaps its ends to the
//! surface that it runs on, and uses that surface's islands.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Location, NavWorld, Surface};
use crate::common::area::AreaTypes;
use crate::common::geometry::{CELL, Cell, MAX_CELLS_ACROSS, Point, cell_corner, length, rounded};
use crate::grid::{GridLocation, snap_distance};
use crate::mesh::{MeshLocation, PolygonId};

/// A location and its position. Snapping has to find the floor's height, which is worth keeping on uneven floor.
#[derive(Clone, Copy)]
pub(crate) struct Snapped<At> {
    pub(crate) at: At,
    pub(crate) position: Vec3,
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
                let at = self.on_own_side(nearest, position, range, forbidden).unwrap_or(nearest);
                Some(self.with_position(at.into()))
            }
            Surface::Mesh => {
                let Snapped { at, position } = self.snap_to_mesh(position, range, forbidden)?;
                Some(Snapped { at: at.into(), position })
            }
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
        let agent = &self.settings.agent;
        self.mesh.barriers_between([point, location.point], height, [agent.height, agent.step])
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
    pub(super) fn underfoot(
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

    pub(super) fn nearest_within(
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

    /// The nearest location in some polygons, if it is nearer than `least`. The first of equals wins.
    pub(super) fn nearest_among(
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
}
