//! Works out a mesh's twins, vertices, corners, islands and dead ends from its polygons.

use std::iter::successors;

use super::{Edge, EdgeId, MeshPolygon, NavMesh, PolygonId, VertexId};
use crate::grid::RegionId;
use crate::ids::{Groups, Island};
use crate::plan::{Point, cross, ring_pairs};

/// A convex polygon, anticlockwise.
pub(crate) struct Outline {
    pub(crate) region: RegionId,
    /// Each corner, with the polygon beyond the side that starts there.
    pub(crate) corners: Vec<(Point, Option<PolygonId>)>,
}

impl NavMesh {
    /// Joins outlines that are ordered by region. Neighbours must share whole sides.
    pub(crate) fn new(outlines: &[Outline]) -> Self {
        let mut mesh = Self::default();
        outlines.iter().for_each(|outline| mesh.add_polygon(outline));
        let neighbours = outlines.iter().flat_map(|outline| &outline.corners).map(|&(_, neighbour)| neighbour);
        for (index, neighbour) in neighbours.enumerate() {
            let Edge { from, to, .. } = mesh.edges[index];
            mesh.edges[index].twin = neighbour.and_then(|neighbour| {
                mesh.edge_ids(neighbour).find(|&twin| mesh.edges[twin].from == to && mesh.edges[twin].to == from)
            });
        }
        // Rounding can make two sides alike. A portal that does not lead back would send walks round a vertex astray.
        for index in 0..mesh.edges.len() {
            mesh.edges[index].twin =
                mesh.edges[index].twin.filter(|&twin| mesh.edges[twin].twin == Some(EdgeId(index as u32)));
        }
        mesh.number_vertices();
        mesh.mark_corners();
        mesh.label_islands();
        mesh.mark_dead_ends(|_| false);
        mesh
    }

    fn add_polygon(&mut self, outline: &Outline) {
        let polygon = PolygonId(self.polygons.len() as u32);
        let first = self.edges.len() as u32;
        let mut bounds = [Point::MAX, Point::MIN];
        for (&(from, _), &(to, _)) in ring_pairs(&outline.corners) {
            bounds = [bounds[0].min(from), bounds[1].max(from)];
            self.edges.push(Edge { from, to, polygon, twin: None, vertex: VertexId(0), starts_at_corner: false });
        }
        let edges = first..self.edges.len() as u32;
        self.polygons.push(MeshPolygon { edges, bounds, region: outline.region, island: Island(0), only_exit: None });
    }

    /// A vertex is a fan of polygons joined by portals, not a position. That splits pinches and separates storeys.
    fn number_vertices(&mut self) {
        let mut fans = Groups::new(self.edges.len());
        for edge in 0..self.edges.len() as u32 {
            if let Some(next) = self.swing_left(EdgeId(edge)) {
                fans.join(edge, next.0);
            }
        }
        let (labels, count) = fans.into_labels();
        self.edges.iter_mut().zip(labels).for_each(|(edge, label)| edge.vertex = VertexId(label));
        self.vertex_count = count;
    }

    /// A corner is a fan that runs from wall to wall through more than half a turn.
    fn mark_corners(&mut self) {
        let mut is_corner = vec![false; self.vertex_count];
        for (index, wall) in self.edges.iter().enumerate().filter(|(_, edge)| edge.twin.is_none()) {
            let along = wall.to - wall.from;
            // No polygon is wider than half a turn, so the first one never passes it and no later one can skip it.
            let mut fan = successors(self.swing_left(EdgeId(index as u32)), |&edge| self.swing_left(edge));
            is_corner[wall.vertex.0 as usize] = fan.any(|edge| {
                let [right, left] = self.wedge(edge);
                cross(along, right) <= 0 || cross(along, left) < 0
            });
        }
        self.edges.iter_mut().for_each(|edge| edge.starts_at_corner = is_corner[edge.vertex.0 as usize]);
    }

    fn label_islands(&mut self) {
        let mut connected = Groups::new(self.polygons.len());
        for edge in &self.edges {
            if let Some(beyond) = self.beyond(edge) {
                connected.join(edge.polygon.0, beyond.0);
            }
        }
        let (labels, count) = connected.into_labels();
        self.island_count = count;
        self.polygons.iter_mut().zip(labels).for_each(|(polygon, label)| polygon.island = Island(label));
    }

    /// Peels off polygons that have one portal left, until only those on cycles or between links remain.
    pub(crate) fn mark_dead_ends(&mut self, has_link: impl Fn(PolygonId) -> bool) {
        self.polygons.iter_mut().for_each(|polygon| polygon.only_exit = None);
        let mut candidates: Vec<PolygonId> = self.polygon_ids().collect();
        while let Some(polygon) = candidates.pop() {
            let neighbours = self.sides(polygon).iter().filter_map(|edge| self.beyond(edge));
            let mut exits = neighbours.filter(|&neighbour| self.polygons[neighbour].only_exit.is_none());
            if let (None, Some(exit), None) = (self.polygons[polygon].only_exit, exits.next(), exits.next())
                && !has_link(polygon)
            {
                self.polygons[polygon].only_exit = Some(exit);
                candidates.push(exit);
            }
        }
    }
}
