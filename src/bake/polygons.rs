//! Covers a region with large convex polygons: a constrained Delaunay triangulation, then merging.
//!
//! The longest diagonals are dissolved first, which leaves short portals across the narrow places.

use std::cmp::Reverse;

use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::contours::{Beyond, Contour};
use crate::plan::{Point, ring_pairs, turn};

#[derive(Clone, Copy)]
pub(super) enum Across {
    /// The side is part of a contour.
    Border(Beyond),
    /// Another polygon of the same region, by its index there.
    Polygon(u32),
}

/// Anticlockwise corners in cells, each with what lies across the side that starts there.
pub(super) type TilePolygon = Vec<(Point, Across)>;

/// One side of a triangle, or later of a merged polygon. It has the index of spade's directed edge.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: Point,
    previous: usize,
    next: usize,
    twin: usize,
    border: Option<Beyond>,
    /// Whether it is still the side of a polygon of the region.
    live: bool,
}

pub(super) fn cover(contours: &[Contour]) -> Vec<TilePolygon> {
    let mut edges = triangulate(contours);
    merge(&mut edges);

    let mut owners = vec![None; edges.len()];
    let mut rings: Vec<Vec<usize>> = Vec::new();
    for first in (0..edges.len()).filter(|&edge| edges[edge].live) {
        if owners[first].is_none() {
            let ring: Vec<usize> =
                std::iter::successors(Some(first), |&edge| Some(edges[edge].next).filter(|&next| next != first))
                    .collect();
            ring.iter().for_each(|&edge| owners[edge] = Some(rings.len() as u32));
            rings.push(ring);
        }
    }
    let corner = |&edge: &usize| {
        let HalfEdge { from, twin, border, .. } = edges[edge];
        let across = match (border, owners[twin]) {
            (None, Some(neighbour)) => Across::Polygon(neighbour),
            _ => Across::Border(border.unwrap_or(Beyond::Wall)),
        };
        (from, across)
    };
    rings.iter().map(|ring| ring.iter().map(corner).collect()).collect()
}

fn triangulate(contours: &[Contour]) -> Vec<HalfEdge> {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut stretches: Vec<(FixedVertexHandle, FixedVertexHandle, Beyond)> = Vec::new();
    for contour in contours {
        let vertices = contour.iter().map(|vertex| {
            let handle = triangulation.insert(Point2::new(vertex.at.x as f64, vertex.at.y as f64));
            (handle.expect("cell corners are finite and of moderate size"), vertex.beyond)
        });
        let vertices: Vec<_> = vertices.collect();
        stretches.extend(ring_pairs(&vertices).map(|(&(from, beyond), &(to, _))| (from, to, beyond)));
    }
    for &(from, to, _) in &stretches {
        triangulation.add_constraint(from, to);
    }

    let index = |edge: FixedDirectedEdgeHandle| edge.index();
    let half_edges = triangulation.directed_edges().map(|edge| HalfEdge {
        from: Point::new(edge.from().position().x as i64, edge.from().position().y as i64),
        previous: index(edge.prev().fix()),
        next: index(edge.next().fix()),
        twin: index(edge.rev().fix()),
        border: None,
        live: false,
    });
    let mut edges: Vec<HalfEdge> = half_edges.collect();
    let mut pending = Vec::new();
    for (from, to, beyond) in stretches {
        let edge =
            triangulation.get_edge_from_neighbors(from, to).expect("no vertex lies on another stretch of contour");
        edges[index(edge.fix())].border = Some(beyond);
        pending.push(index(edge.fix()));
    }
    // The region is what lies to the left of its contours.
    while let Some(edge) = pending.pop() {
        if !std::mem::replace(&mut edges[edge].live, true) {
            pending.push(edges[edge].next);
            pending.extend(edges[edge].border.is_none().then_some(edges[edge].twin));
        }
    }
    edges
}

fn merge(edges: &mut [HalfEdge]) {
    let is_diagonal = |&edge: &usize| edges[edge].live && edges[edge].border.is_none() && edge < edges[edge].twin;
    let mut diagonals: Vec<usize> = (0..edges.len()).filter(is_diagonal).collect();
    diagonals.sort_by_key(|&edge| Reverse(edges[edge].from.distance_squared(edges[edges[edge].twin].from)));
    for diagonal in diagonals {
        let halves = [diagonal, edges[diagonal].twin];
        // At each end of the diagonal, the two sides that would follow one another without it.
        let joints = halves.map(|half| (edges[half].previous, edges[edges[half].twin].next));
        let is_convex = |&(arriving, leaving): &(usize, usize)| {
            turn(edges[arriving].from, edges[leaving].from, edges[edges[leaving].next].from) >= 0
        };
        if joints.iter().all(is_convex) {
            halves.into_iter().for_each(|half| edges[half].live = false);
            for (arriving, leaving) in joints {
                edges[arriving].next = leaving;
                edges[leaving].previous = arriving;
            }
        }
    }
}
