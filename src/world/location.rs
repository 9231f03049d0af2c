//! A point on the grid or on the mesh, and conversions between the two.

use glam::{DVec2, Vec3};
use smallvec::SmallVec;

use super::NavWorld;
use crate::common::geometry::{Point, cell_at};
use crate::common::ids::Island;
use crate::grid::{GridLocation, NodeId};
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
