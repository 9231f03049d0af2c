//! How high the floor is. The mesh itself is flat, so its heights come from here.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::NavWorld;
use crate::grid::{FloorSample, GridSpot, NodeId, Region};
use crate::mesh::{Buckets, NavMesh, PolygonId};
use crate::plan::cell_at;

#[derive(Clone, Debug)]
pub(crate) enum Relief {
    /// A baked mesh takes its heights from the grid, and is found through it.
    Grid,
    /// A ready-made mesh has a height at the start of each edge.
    Corners { heights: Arc<[f32]>, buckets: Arc<Buckets>, is_flat: bool },
}

impl Relief {
    pub(crate) fn of_corners(mesh: &NavMesh, heights: Vec<f32>) -> Self {
        let is_flat = heights.iter().all(|&height| height == heights[0]);
        Self::Corners { is_flat, heights: heights.into(), buckets: Buckets::new(mesh).into() }
    }

    /// Blends a polygon's corner heights, over the triangles between its centre and each side.
    pub(crate) fn blend(mesh: &NavMesh, heights: &[f32], polygon: PolygonId, point: DVec2) -> f32 {
        let centre = mesh.centre(polygon);
        let middle =
            mesh.edge_ids(polygon).map(|edge| heights[edge.0 as usize]).sum::<f32>() / mesh.sides(polygon).len() as f32;
        let mut within = mesh.edge_ids(polygon).filter_map(|edge| {
            let [from, to] = [mesh.edges[edge].from, mesh.edges[edge].to].map(|corner| corner.as_dvec2() - centre);
            let weights = DVec2::new((point - centre).perp_dot(to), from.perp_dot(point - centre)) / from.perp_dot(to);
            let rises = [edge, mesh.next(edge)].map(|corner| f64::from(heights[corner.0 as usize] - middle));
            (weights.is_finite() && weights.min_element() >= -1e-9).then(|| middle + weights.dot(rises.into()) as f32)
        });
        within.next().unwrap_or(middle)
    }
}

impl NavWorld {
    /// The region that a baked polygon covers part of. The grid and the mesh gain and lose each tile together, so it
    /// has the same slot in both.
    fn region_under(&self, polygon: PolygonId) -> Region {
        Region { tile: self.mesh.polygons.owner(polygon.0), local: self.mesh.polygons[polygon].region }
    }

    /// The node under a point of a baked polygon.
    pub(super) fn node_under(&self, polygon: PolygonId, point: DVec2) -> NodeId {
        self.nodes_under(polygon)(point)
    }

    /// The same, for many points of one polygon.
    #[inline]
    fn nodes_under(&self, polygon: PolygonId) -> impl Fn(DVec2) -> NodeId {
        let (region, centre) = (self.region_under(polygon), self.mesh.centre(polygon));
        let tile = &self.grid.tiles[region.tile];
        move |point| {
            // A point on the polygon's outline also touches cells that are not the polygon's, so look just inside.
            let node = [1e-6, 1e-3, 1.0].into_iter().find_map(|share| {
                tile.column(cell_at(point.lerp(centre, share))).find(|&id| self.grid.nodes[id].region == region.local)
            });
            node.expect("a polygon lies within its region's cells")
        }
    }

    /// Whether the whole mesh is at one height.
    pub(super) fn is_mesh_flat(&self) -> bool {
        match self.relief {
            Relief::Grid => self.grid.flat_height.is_some(),
            Relief::Corners { is_flat, .. } => is_flat,
        }
    }

    pub(crate) fn mesh_floor(&self, polygon: PolygonId, point: DVec2) -> FloorSample {
        self.mesh_floors(polygon, self.level_height(polygon))(point)
    }

    /// The same, for many points of one polygon, whose [`level_height`](Self::level_height) is `level`.
    #[inline]
    pub(super) fn mesh_floors(&self, polygon: PolygonId, level: Option<f32>) -> impl Fn(DVec2) -> FloorSample {
        let node_under = std::cell::LazyCell::new(move || self.nodes_under(polygon));
        move |point| {
            let height = match (level, &self.relief) {
                (Some(height), _) => height,
                (None, Relief::Grid) => return self.grid.floor(node_under(point), point),
                (None, Relief::Corners { heights, .. }) => Relief::blend(&self.mesh, heights, polygon, point),
            };
            FloorSample { height, roughness: 0.0 }
        }
    }

    /// The height of a polygon that is known to be perfectly level.
    pub(crate) fn level_height(&self, polygon: PolygonId) -> Option<f32> {
        match &self.relief {
            Relief::Grid => self.grid.level_height(self.region_under(polygon)),
            Relief::Corners { heights, .. } => {
                let mut corners = self.mesh.edge_ids(polygon).map(|edge| heights[edge.0 as usize]);
                corners.next().filter(|&first| corners.all(|height| height == first))
            }
        }
    }

    pub(crate) fn grid_position(&self, spot: GridSpot) -> Vec3 {
        let point = spot.point.as_dvec2();
        self.grid.lattice.position(point, self.grid.floor(spot.node, point).height)
    }

    pub(crate) fn node_position(&self, node: NodeId) -> Vec3 {
        self.grid_position(self.grid.centre(node))
    }

    pub(crate) fn mesh_position(&self, polygon: PolygonId, point: DVec2) -> Vec3 {
        self.grid.lattice.position(point, self.mesh_floor(polygon, point).height)
    }
}
