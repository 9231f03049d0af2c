//! Stage 4: covers each region with large convex polygons, by a constrained Delaunay triangulation and then merging.
//!
//! The longest diagonals are removed first, which leaves short portals across the narrow places.

use std::cmp::Reverse;

use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::bake::contours::outline::{EdgeKind, RegionOutline};
use crate::common::area::AreaType;
use crate::common::geometry::{Point, ring_pairs, turn};

/// What lies across a polygon's side.
#[derive(Clone, Copy)]
pub(crate) enum Across {
    /// The side is part of a contour.
    Contour(EdgeKind),
    /// Another polygon of the same region, by its index in the tile.
    Polygon(u32),
}

pub(crate) struct TilePolygon {
    pub(crate) region: u32,
    pub(crate) area: AreaType,
    /// The corners in cells, anticlockwise. Each has what lies across the side that starts there.
    pub(crate) corners: Vec<(Point, Across)>,
}

/// One side of a triangle or a merged polygon. Its index is that of spade's directed edge.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: Point,
    previous: usize,
    next: usize,
    twin: usize,
    contour: Option<EdgeKind>,
    /// The area type to the left. It is `None` outside the region, and once the edge has been merged away.
    area: Option<AreaType>,
    /// Whether the edge is part of a contour or an area border, which merging must keep.
    is_fixed: bool,
}

/// Returns a tile's polygons, ordered by region.
pub(crate) fn build(outlines: &[RegionOutline]) -> Vec<TilePolygon> {
    let mut polygons = Vec::new();
    (0..).zip(outlines).for_each(|(region, outline)| add_region(region, outline, &mut polygons));
    polygons
}

fn add_region(region: u32, outline: &RegionOutline, polygons: &mut Vec<TilePolygon>) {
    let mut edges = triangulate(outline);
    merge(&mut edges);

    let mut owners = vec![None; edges.len()];
    let mut rings: Vec<Vec<usize>> = Vec::new();
    for first in (0..edges.len()).filter(|&edge| edges[edge].area.is_some()) {
        if owners[first].is_none() {
            let ring: Vec<usize> =
                std::iter::successors(Some(first), |&edge| Some(edges[edge].next).filter(|&next| next != first))
                    .collect();
            ring.iter().for_each(|&edge| owners[edge] = Some((polygons.len() + rings.len()) as u32));
            rings.push(ring);
        }
    }
    let corner = |&edge: &usize| {
        let HalfEdge { from, twin, contour, .. } = edges[edge];
        let across = match (contour, owners[twin]) {
            (None, Some(neighbour)) => Across::Polygon(neighbour),
            _ => Across::Contour(contour.unwrap_or(EdgeKind::Wall)),
        };
        (from, across)
    };
    polygons.extend(rings.iter().map(|ring| TilePolygon {
        region,
        area: edges[ring[0]].area.unwrap_or_default(),
        corners: ring.iter().map(corner).collect(),
    }));
}

fn triangulate(outline: &RegionOutline) -> Vec<HalfEdge> {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert = |at: Point| {
        triangulation
            .insert(Point2::new(at.x as f64, at.y as f64))
            .expect("cell corners are finite and of moderate size")
    };
    let mut constraints: Vec<([FixedVertexHandle; 2], AreaType, Option<EdgeKind>)> = Vec::new();
    for contour in &outline.contours {
        let vertices: Vec<_> = contour.iter().map(|vertex| (insert(vertex.at), vertex)).collect();
        constraints.extend(
            ring_pairs(&vertices).map(|(&(from, vertex), &(to, _))| ([from, to], vertex.area, Some(vertex.edge))),
        );
    }
    for border in &outline.area_borders {
        let vertices: Vec<_> = border.points.iter().map(|&point| insert(point)).collect();
        for &[from, to] in vertices.array_windows() {
            constraints.extend([([from, to], border.areas[0], None), ([to, from], border.areas[1], None)]);
        }
    }
    for &([from, to], ..) in &constraints {
        triangulation.add_constraint(from, to);
    }

    let half_edges = triangulation.directed_edges().map(|edge| HalfEdge {
        from: Point::new(edge.from().position().x as i64, edge.from().position().y as i64),
        previous: edge.prev().index(),
        next: edge.next().index(),
        twin: edge.rev().index(),
        contour: None,
        area: None,
        is_fixed: false,
    });
    let mut edges: Vec<HalfEdge> = half_edges.collect();
    let mut pending = Vec::new();
    for ([from, to], area, kind) in constraints {
        let edge = triangulation.get_edge_from_neighbors(from, to).expect("no vertex lies on another constraint");
        let edge = edge.index();
        (edges[edge].contour, edges[edge].is_fixed) = (kind, true);
        pending.push((edge, area));
    }
    // The region is what lies to the left of its contours.
    while let Some((edge, area)) = pending.pop() {
        if edges[edge].area.is_none() {
            edges[edge].area = Some(area);
            pending.push((edges[edge].next, area));
            pending.extend((!edges[edge].is_fixed).then_some((edges[edge].twin, area)));
        }
    }
    edges
}

fn merge(edges: &mut [HalfEdge]) {
    let is_diagonal = |&edge: &usize| edges[edge].area.is_some() && !edges[edge].is_fixed && edge < edges[edge].twin;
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
            halves.into_iter().for_each(|half| edges[half].area = None);
            for (arriving, leaving) in joints {
                edges[arriving].next = leaving;
                edges[leaving].previous = arriving;
            }
        }
    }
}
