//! The navmesh: convex polygons in plan view, joined by portals.
//!
//! Polygons run anticlockwise, with their inside on the left of every edge, and may have straight corners. The mesh
//! knows only what is connected, so storeys need no special care: two polygons at the same place are simply different.

mod buckets;
mod build;
mod locate;
mod sight;

use std::iter::successors;
use std::ops::Range;

pub(crate) use buckets::Buckets;
pub(crate) use build::Outline;

use crate::grid::RegionId;
use crate::ids::{Island, index_type};
use crate::plan::Point;

index_type!(pub(crate) PolygonId for MeshPolygon);
index_type!(pub(crate) EdgeId for Edge);

/// A place where edges meet. Where the outline pinches, the same position is a different vertex on each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct VertexId(pub(crate) u32);

/// One side of one polygon.
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub(crate) from: Point,
    pub(crate) to: Point,
    pub(crate) polygon: PolygonId,
    /// The same side, as the polygon beyond it has it. An edge with a twin is a portal, and one without is a wall.
    pub(crate) twin: Option<EdgeId>,
    /// The vertex at `from`.
    pub(crate) vertex: VertexId,
    /// Whether an obstacle juts out at `from`. Shortest paths turn nowhere else.
    pub(crate) starts_at_corner: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct MeshPolygon {
    edges: Range<u32>,
    /// The least and the greatest coordinates.
    pub(crate) bounds: [Point; 2],
    /// The grid region that it covers part of, and takes its heights from.
    pub(crate) region: RegionId,
    pub(crate) island: Island,
    /// If it is part of a dead end, the neighbour through which every way out leads.
    pub(crate) only_exit: Option<PolygonId>,
}

/// A point inside a polygon or on its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MeshSpot {
    pub(crate) polygon: PolygonId,
    pub(crate) point: Point,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NavMesh {
    /// Ordered by region.
    pub(crate) polygons: Vec<MeshPolygon>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) vertex_count: usize,
    pub(crate) island_count: usize,
}

impl NavMesh {
    pub(crate) fn polygon_ids(&self) -> impl ExactSizeIterator<Item = PolygonId> + use<> {
        (0..self.polygons.len() as u32).map(PolygonId)
    }

    #[inline]
    pub(crate) fn sides(&self, polygon: PolygonId) -> &[Edge] {
        let Range { start, end } = self.polygons[polygon].edges;
        &self.edges[start as usize..end as usize]
    }

    #[inline]
    pub(crate) fn edge_ids(&self, polygon: PolygonId) -> impl Iterator<Item = EdgeId> + use<> {
        self.polygons[polygon].edges.clone().map(EdgeId)
    }

    /// The polygon on the other side of a portal.
    #[inline]
    pub(crate) fn beyond(&self, edge: &Edge) -> Option<PolygonId> {
        edge.twin.map(|twin| self.edges[twin].polygon)
    }

    pub(crate) fn next(&self, edge: EdgeId) -> EdgeId {
        let Range { start, end } = self.polygons[self.edges[edge].polygon].edges;
        EdgeId(if edge.0 + 1 == end { start } else { edge.0 + 1 })
    }

    fn previous(&self, edge: EdgeId) -> EdgeId {
        let Range { start, end } = self.polygons[self.edges[edge].polygon].edges;
        EdgeId(if edge.0 == start { end - 1 } else { edge.0 - 1 })
    }

    /// The edge that leaves the same vertex in the next polygon to the left, unless a wall comes first.
    #[inline]
    pub(crate) fn swing_left(&self, edge: EdgeId) -> Option<EdgeId> {
        self.edges[self.previous(edge)].twin
    }

    /// The edge that leaves the same vertex in the next polygon to the right, unless a wall comes first.
    #[inline]
    pub(crate) fn swing_right(&self, edge: EdgeId) -> Option<EdgeId> {
        self.edges[edge].twin.map(|twin| self.next(twin))
    }

    /// The edges that leave the same vertex as this one, itself first.
    pub(crate) fn fan(&self, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let leftwards = successors(Some(edge), move |&last| self.swing_left(last).filter(|&next| next != edge));
        let is_closed = leftwards.clone().last().and_then(|last| self.swing_left(last)).is_some();
        leftwards.chain(successors(self.swing_right(edge).filter(|_| !is_closed), |&last| self.swing_right(last)))
    }

    /// The directions between which an edge's polygon lies, seen from where the edge starts: right, then left.
    #[inline]
    pub(crate) fn wedge(&self, edge: EdgeId) -> [Point; 2] {
        let Edge { from, to, .. } = self.edges[edge];
        [to - from, self.edges[self.previous(edge)].from - from]
    }

    /// A polygon's area, in square lattice units.
    pub(crate) fn area(&self, polygon: PolygonId) -> f64 {
        let sides = self.sides(polygon);
        sides.iter().map(|edge| crate::plan::turn(sides[0].from, edge.from, edge.to) as f64 / 2.0).sum()
    }

    /// The mean of a polygon's corners, which is always strictly inside it.
    pub(crate) fn centre(&self, polygon: PolygonId) -> glam::DVec2 {
        let sides = self.sides(polygon);
        sides.iter().map(|edge| edge.from.as_dvec2()).sum::<glam::DVec2>() / sides.len() as f64
    }
}
