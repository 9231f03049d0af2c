//! Gives heights to the mesh, which is stored in plan view. This plays the part of Recast's detail mesh.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::NavWorld;
use crate::grid::{FloorSample, GridLocation, NodeId, Region, shared_height};
use crate::mesh::{Buckets, NavMesh, PolygonId};

/// How far below zero a barycentric weight may be, so that rounding leaves no gap between two triangles.
const WEIGHT_EPSILON: f64 = 1e-9;

/// Where a mesh's heights come from.
#[derive(Clone, Debug)]
pub(crate) enum HeightDetail {
    /// A baked mesh takes its heights from the grid, which also serves as its spatial index.
    Grid,
    /// A ready-made mesh has a height for the start of each edge, and a spatial index of its own.
    Corners { heights: Arc<[f32]>, buckets: Arc<Buckets>, is_flat: bool },
}

impl HeightDetail {
    pub(crate) fn of_corners(mesh: &NavMesh, heights: Vec<f32>) -> Self {
        let is_flat = heights.iter().all(|&height| height == heights[0]);
        Self::Corners { is_flat, heights: heights.into(), buckets: Buckets::new(mesh).into() }
    }

    /// Interpolates a polygon's corner heights, over a fan of triangles round its centre.
    pub(crate) fn interpolate(mesh: &NavMesh, heights: &[f32], polygon: PolygonId, point: DVec2) -> f32 {
        let centre = mesh.centre(polygon);
        let middle =
            mesh.edge_ids(polygon).map(|edge| heights[edge.0 as usize]).sum::<f32>() / mesh.sides(polygon).len() as f32;
        let mut within = mesh.edge_ids(polygon).filter_map(|edge| {
            let [from, to] = [mesh.edges[edge].from, mesh.edges[edge].to].map(|corner| corner.as_dvec2() - centre);
            let weights = DVec2::new((point - centre).perp_dot(to), from.perp_dot(point - centre)) / from.perp_dot(to);
            let rises = [edge, mesh.next(edge)].map(|corner| f64::from(heights[corner.0 as usize] - middle));
            (weights.is_finite() && weights.min_element() >= -WEIGHT_EPSILON)
                .then(|| middle + weights.dot(rises.into()) as f32)
        });
        within.next().unwrap_or(middle)
    }
}

impl NavWorld {
    /// The grid region that a baked polygon was made from. The grid and the mesh add and remove their tiles together,
    /// so a tile has the same slot in both.
    #[inline]
    pub(super) fn region_under(&self, polygon: PolygonId) -> Region {
        Region { tile: self.mesh.polygons.owner(polygon.0), local: self.mesh.polygons[polygon].region }
    }

    /// Whether two polygons take their heights from the same grid region.
    #[inline]
    pub(super) fn share_heights(&self, a: PolygonId, b: PolygonId) -> bool {
        matches!(self.height_detail, HeightDetail::Grid) && self.region_under(a) == self.region_under(b)
    }

    /// The node under a point of a baked polygon.
    pub(super) fn node_under(&self, polygon: PolygonId, point: DVec2) -> NodeId {
        let region = self.region_under(polygon);
        // A point on the outline also touches cells outside the polygon, so it is moved ever farther towards the
        // centre.
        let centre = self.mesh.centre(polygon);
        let node = [1e-6, 1e-3, 1.0]
            .into_iter()
            .find_map(|fraction| self.grid.region_node_at(region, point.lerp(centre, fraction)));
        node.expect("a polygon lies within its region's cells")
    }

    /// Whether the whole mesh is at one height.
    pub(super) fn is_mesh_flat(&self) -> bool {
        match self.height_detail {
            HeightDetail::Grid => self.grid.flat_height.is_some(),
            HeightDetail::Corners { is_flat, .. } => is_flat,
        }
    }

    pub(crate) fn mesh_floor(&self, polygon: PolygonId, point: DVec2) -> FloorSample {
        let height = match (self.level_height(polygon), &self.height_detail) {
            (Some(height), _) => height,
            (None, HeightDetail::Grid) => return self.grid.floor(self.node_under(polygon, point), point),
            (None, HeightDetail::Corners { heights, .. }) => {
                HeightDetail::interpolate(&self.mesh, heights, polygon, point)
            }
        };
        FloorSample { height, roughness: 0.0 }
    }

    /// A polygon's height, if it is known to be perfectly level.
    #[inline]
    pub(crate) fn level_height(&self, polygon: PolygonId) -> Option<f32> {
        match &self.height_detail {
            HeightDetail::Grid => self.grid.flat_height.or_else(|| self.grid.level_height(self.region_under(polygon))),
            HeightDetail::Corners { heights, .. } => {
                shared_height(self.mesh.edge_ids(polygon).map(|edge| Some(heights[edge.0 as usize])))
            }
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
        self.grid.lattice.position(point, self.mesh_floor(polygon, point).height)
    }
}
