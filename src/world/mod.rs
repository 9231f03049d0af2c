//! A baked world: the grid and the mesh together, and what can be read from them.

mod drape;
mod views;

use glam::{DVec2, Vec3};

pub(crate) use drape::{Leg, Route};
pub use views::{GridNode, Polygon, PolygonSide};

use crate::grid::{FloorSample, GridSpot, NavGrid, NodeId};
use crate::ids::Island;
use crate::mesh::{MeshSpot, NavMesh, PolygonId};
use crate::plan::cell_at;
use crate::settings::BakeSettings;

/// The walkable space of a level, as a navgrid and as a navmesh. [`bake`](crate::bake()) makes one, and a
/// [`Pathfinder`](crate::Pathfinder) searches it.
#[derive(Clone, Debug)]
pub struct NavWorld {
    pub(crate) settings: BakeSettings,
    pub(crate) grid: NavGrid,
    pub(crate) mesh: NavMesh,
    pub(crate) emptiness: Option<Emptiness>,
}

/// Why a world has nothing walkable in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Emptiness {
    /// There was nothing to bake.
    #[error("the level has no triangles")]
    NoTriangles,
    /// No triangle faces up within the slope limit.
    #[error("no triangle faces up within the slope limit; the level may have Z up, or flipped faces")]
    NoLevelGround,
    /// All level ground is buried, or too close under something steep.
    #[error("all level ground is covered, or has less headroom than the agent's height")]
    NoHeadroom,
    /// All floor with headroom is too close to a wall or a drop.
    #[error("no floor is both as high as the agent and wide enough for its radius")]
    NoRoom,
}

impl Default for NavWorld {
    /// A world with nothing in it.
    fn default() -> Self {
        let settings = BakeSettings::default();
        let grid = NavGrid::empty(crate::plan::Lattice::new(settings.cell_size()));
        Self { settings, grid, mesh: NavMesh::default(), emptiness: Some(Emptiness::NoTriangles) }
    }
}

impl NavWorld {
    /// The settings that it was baked with.
    pub fn settings(&self) -> &BakeSettings {
        &self.settings
    }

    /// Why nothing is walkable, if nothing is.
    pub fn emptiness(&self) -> Option<Emptiness> {
        self.emptiness
    }

    /// The navgrid's nodes: one for each cell of walkable floor, on every storey.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = GridNode<'_>> {
        (0..self.grid.nodes.len() as u32).map(|id| GridNode::new(self, NodeId(id)))
    }

    /// The navmesh's convex polygons.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> {
        self.mesh.polygon_ids().map(|id| Polygon::new(self, id))
    }

    /// How many parts there are with no way from one to another.
    pub fn island_count(&self) -> usize {
        self.grid.island_count
    }

    /// The area of the grid's cells in plan view, over all storeys, in square metres.
    pub fn area(&self) -> f64 {
        self.grid.nodes.len() as f64 * self.grid.lattice.cell_size().powi(2)
    }

    /// The walkable point that a position snaps to, as the ends of a path do.
    ///
    /// That is the floor under it, if an agent standing there would reach up to it. Otherwise it is the nearest floor
    /// within [`snap_range`](Self::snap_range), with floor below counted as nearer than floor above.
    pub fn nearest_point(&self, position: Vec3) -> Option<Vec3> {
        self.locate(position, None).map(|spot| self.grid_position(spot))
    }

    /// The island of [`nearest_point`](Self::nearest_point). There is a path between two positions exactly when they
    /// have the same island.
    pub fn island_at(&self, position: Vec3) -> Option<Island> {
        self.locate(position, None).map(|spot| self.grid.island(spot.node))
    }

    /// How far a position may be from walkable floor and still snap to it, in metres: the agent's height and radius,
    /// and one cell.
    pub fn snap_range(&self) -> f32 {
        self.settings.agent.height + self.settings.agent.radius + self.settings.cell_size()
    }

    pub(crate) fn locate(&self, position: Vec3, range: Option<f32>) -> Option<GridSpot> {
        self.grid.locate(position, &self.settings.agent, range.unwrap_or_else(|| self.snap_range()))
    }

    /// The mesh leaves out the teeth of the grid's staircases, so this may move the point by up to a cell.
    pub(crate) fn onto_mesh(&self, spot: GridSpot) -> MeshSpot {
        let region = self.grid.nodes[spot.node].region;
        self.mesh
            .nearest_in_region(region, spot.point, self.grid.centre(spot.node).point)
            .expect("every region has a polygon")
    }

    pub(crate) fn onto_grid(&self, spot: MeshSpot) -> GridSpot {
        self.grid.spot_in(self.node_under(spot.polygon, spot.point.as_dvec2()), spot.point)
    }

    fn node_under(&self, polygon: PolygonId, point: DVec2) -> NodeId {
        let region = self.mesh.polygons[polygon].region;
        let centre = self.mesh.centre(polygon);
        // A point on the polygon's outline also touches cells that are not the polygon's, so look just inside.
        let inside = [1e-6, 1e-3, 1.0].map(|share| cell_at(point.lerp(centre, share)));
        let node = inside.into_iter().find_map(|cell| self.grid.node_in_region(region, cell));
        node.expect("a polygon lies within its region's cells")
    }

    pub(crate) fn mesh_floor(&self, polygon: PolygonId, point: DVec2) -> FloorSample {
        match self.level_height(polygon) {
            Some(height) => FloorSample { height, roughness: 0.0 },
            None => self.grid.floor(self.node_under(polygon, point), point),
        }
    }

    /// The height of a polygon that is known to be perfectly level.
    pub(crate) fn level_height(&self, polygon: PolygonId) -> Option<f32> {
        self.grid.regions[self.mesh.polygons[polygon].region].level_height
    }

    pub(crate) fn grid_position(&self, spot: GridSpot) -> Vec3 {
        let point = spot.point.as_dvec2();
        self.grid.lattice.position(point, self.grid.floor(spot.node, point).height)
    }

    pub(crate) fn mesh_position(&self, polygon: PolygonId, point: DVec2) -> Vec3 {
        self.grid.lattice.position(point, self.mesh_floor(polygon, point).height)
    }
}
