//! Snaps a position to a node of the grid.

use glam::Vec3;

use super::{CellShape, GridLocation, NavGrid, NodeId};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL, cell_at, rounded};
use crate::common::settings::AgentSize;

/// The distance by which floors are ranked for snapping, in metres. `rise` is the floor's height above the position.
///
/// A position is usually a point on a body that stands on the intended floor, so the distance downwards counts half.
pub(crate) fn snap_distance(plan_metres: f64, rise: f32) -> f64 {
    let vertical = f64::from(if rise < 0.0 { rise / 2.0 } else { rise });
    (plan_metres * plan_metres + vertical * vertical).sqrt()
}

/// The half-width of the first window that is searched for the nearest floor, in cells. Most positions that miss the
/// grid are within an agent's radius of it, which is two cells by default.
const FIRST_REACH: i32 = 2;

impl NavGrid {
    /// The floor that an agent at `position` stands on, or else the nearest floor within `range` metres.
    pub(crate) fn locate(
        &self,
        position: Vec3,
        agent: &AgentSize,
        range: f32,
        forbidden: AreaTypes,
    ) -> Option<GridLocation> {
        let units = self.lattice.units(position);
        if !position.is_finite() || units.abs().max_element() > MAX_CELLS_FROM_ORIGIN * UNITS_PER_CELL as f64 {
            return None;
        }
        let cell = cell_at(units);
        let clamp_to_node = |node: NodeId| self.clamp_to_node(node, rounded(units));
        let rise = |location: &GridLocation| self.floor(location.node, location.point.as_dvec2()).height - position.y;

        let is_allowed = |&node: &NodeId| !forbidden.has(self.nodes[node].area);
        let underfoot = self
            .column(cell)
            .map(clamp_to_node)
            .rfind(|location| (-agent.height..=agent.step).contains(&rise(location)));
        if let Some(location) = underfoot.filter(|location| is_allowed(&location.node)) {
            return Some(location);
        }

        let cell_size = self.lattice.cell_size();
        let mut best = None;
        let mut limit = f64::from(range);
        // Widen the window only while something outside it could be nearer than the best so far.
        let mut reach = FIRST_REACH;
        loop {
            for location in self.nodes_near(cell, reach).filter(is_allowed).map(clamp_to_node) {
                let plan = self.lattice.metres(units.distance(location.point.as_dvec2()));
                let distance = if plan < limit { snap_distance(plan, rise(&location)) } else { plan };
                if distance < limit {
                    best = Some(location);
                    limit = distance;
                }
            }
            let covers_world =
                [self.bounds.min, self.bounds.max].iter().all(|bound| (*bound - cell).abs().max_element() <= reach);
            if covers_world || limit.is_nan() || f64::from(reach) * cell_size >= limit {
                return best;
            }
            reach = f64::from(reach * 2).min(limit / cell_size + 1.0) as i32;
        }
    }

    /// The point of a node's shape that is nearest to `point`.
    pub(crate) fn clamp_to_node(&self, node: NodeId, point: Point) -> GridLocation {
        let (centre, half) = (self.centre(node).point, UNITS_PER_CELL / 2);
        let mut offset = point - centre;
        if let CellShape::Without(side) = self.nodes[node].shape {
            // Mirrored, the missing corner is at the greatest X and Z.
            let mirror = (2 * side.first_corner() - 1).as_i64vec2();
            let Point { x, y } = offset * mirror;
            if x + y > 0 {
                offset = Point::new(1, -1) * mirror * ((x - y) / 2);
            }
        }
        GridLocation { node, point: centre + offset.clamp(Point::splat(-half), Point::splat(half)) }
    }

    /// The nodes that are at most `reach` cells from a cell, along each axis.
    pub(crate) fn nodes_near(&self, cell: Cell, reach: i32) -> impl Iterator<Item = NodeId> {
        let reach = Cell::splat(reach);
        self.within(cell.saturating_sub(reach).max(self.bounds.min), cell.saturating_add(reach).min(self.bounds.max))
    }
}
