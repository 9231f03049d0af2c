//! Snaps a position to a node of the grid.

use glam::{DVec2, Vec3};

use super::{GridLocation, NavGrid, NodeId, Region};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL, cell_at, cell_corner, rounded};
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

    /// A region's node in the cell that contains a point.
    #[inline]
    pub(crate) fn region_node_at(&self, region: Region, point: DVec2) -> Option<NodeId> {
        let tile = &self.tiles[region.tile];
        let node_at = self.nodes.getter_near(tile.nodes.start);
        tile.column(cell_at(point)).find(|id| node_at(id.0).region == region.local)
    }

    /// Like [`region_node_at`](Self::region_node_at), but also accepts a cell that has the point on its border.
    #[inline]
    pub(crate) fn region_node_touching(&self, region: Region, point: DVec2) -> Option<NodeId> {
        /// Offsets in lattice units, which reach all four cells round a corner.
        const NUDGES: [[f64; 2]; 5] = [[0.0, 0.0], [0.5, 0.5], [-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5]];
        NUDGES.iter().find_map(|&nudge| self.region_node_at(region, point + DVec2::from(nudge)))
    }

    /// The point of a node's cell that is nearest to `point`.
    pub(crate) fn clamp_to_node(&self, node: NodeId, point: Point) -> GridLocation {
        let corner = cell_corner(self.nodes[node].cell);
        GridLocation { node, point: point.clamp(corner, corner + UNITS_PER_CELL) }
    }

    /// The nodes that are at most `reach` cells from a cell, along each axis.
    pub(crate) fn nodes_near(&self, cell: Cell, reach: i32) -> impl Iterator<Item = NodeId> {
        let reach = Cell::splat(reach);
        self.within(cell.saturating_sub(reach).max(self.bounds.min), cell.saturating_add(reach).min(self.bounds.max))
    }
}
