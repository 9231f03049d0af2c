//! Stage 4: covers each region with large convex polygons, by a constrained Delaunay triangulation and then merging.
//!
//! Diagonals that make a corner convex by themselves are removed last, which leaves few polygons. Otherwise the longest
//! go first, which leaves short portals across the narrow places.

pub(super) mod barriers;
pub(super) mod heights;

use std::cmp::Reverse;
use std::iter::successors;

use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::bake::contours::outline::{Beyond, RegionOutline};
use crate::common::area::AreaType;
use crate::common::geometry::{Point, turn};
use crate::mesh::{Across, Outline};

/// One side of a triangle or a merged polygon. Its index is that of spade's directed edge.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: Point,
    previous: usize,
    next: usize,
    twin: usize,
    /// Whether the edge has floor of another region or tile on its right.
    is_seam: bool,
    /// The area type to the left. It is `None` outside the region, and once the edge has been merged away.
    area: Option<AreaType>,
    /// Whether the edge is part of a contour or an area border, which merging must keep.
    is_fixed: bool,
}

/// Adds a region's polygons to those of its tile. `origin` is the tile's first corner, and `has_cover` tells whether
/// something tall stands behind a wall edge.
pub(crate) fn add_region(
    outline: &RegionOutline,
    origin: Point,
    has_cover: impl Fn([Point; 2]) -> bool,
    polygons: &mut Vec<Outline>,
) {
    let mut edges = triangulate(outline);
    merge(&mut edges);

    let mut owners = vec![None; edges.len()];
    let mut rings: Vec<Vec<usize>> = Vec::new();
    for first in (0..edges.len()).filter(|&edge| edges[edge].area.is_some()) {
        if owners[first].is_none() {
            let ring: Vec<usize> =
                successors(Some(first), |&edge| Some(edges[edge].next).filter(|&next| next != first)).collect();
            ring.iter().for_each(|&edge| owners[edge] = Some((polygons.len() + rings.len()) as u32));
            rings.push(ring);
        }
    }
    let corner = |&edge: &usize| {
        let HalfEdge { from, twin, is_seam, .. } = edges[edge];
        let wall = || if has_cover([from, edges[twin].from]) { Across::Cover } else { Across::Wall };
        (origin + from, if is_seam { Across::Seam } else { owners[twin].map_or_else(wall, Across::Polygon) })
    };
    polygons.extend(rings.iter().map(|ring| Outline {
        area: edges[ring[0]].area.unwrap_or_default(),
        corners: ring.iter().map(corner).collect(),
    }));
}

fn triangulate(outline: &RegionOutline) -> Vec<HalfEdge> {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert = |at: Point| {
        triangulation.insert(Point2::new(at.x as f64, at.y as f64)).expect("vertices are finite and of moderate size")
    };
    // Each has the area type on its left, and whether it is a seam.
    let mut constraints: Vec<([FixedVertexHandle; 2], AreaType, bool)> = Vec::new();
    for chain in outline {
        let mut from = insert(chain.points[0]);
        for [_, end] in chain.edges() {
            let to = insert(end);
            constraints.push(([from, to], chain.area, chain.beyond == Beyond::Seam));
            if let Beyond::Area(area) = chain.beyond {
                constraints.push(([to, from], area, false));
            }
            from = to;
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
        is_seam: false,
        area: None,
        is_fixed: false,
    });
    let mut edges: Vec<HalfEdge> = half_edges.collect();
    let mut pending = Vec::new();
    for ([from, to], area, is_seam) in constraints {
        let edge = triangulation.get_edge_from_neighbors(from, to).expect("no vertex lies on another constraint");
        let edge = edge.index();
        (edges[edge].is_seam, edges[edge].is_fixed) = (is_seam, true);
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

/// Whether a diagonal starts at a reflex corner of the outline, and is enough by itself to make that corner convex.
fn resolves_corner(edges: &[HalfEdge], diagonal: usize) -> bool {
    let is_outline = |edge: usize| edges[edge].is_fixed;
    let mut rightwards = successors(Some(diagonal), |&edge| Some(edges[edges[edge].twin].next));
    let mut leftwards = successors(Some(edges[diagonal].previous), |&edge| Some(edges[edges[edge].twin].previous));
    let Some((leaving, arriving)) =
        rightwards.find(|&edge| is_outline(edge)).zip(leftwards.find(|&edge| is_outline(edge)))
    else {
        return false;
    };
    let [before, at, after, end] =
        [arriving, diagonal, edges[leaving].twin, edges[diagonal].twin].map(|edge| edges[edge].from);
    turn(before, at, after) < 0 && turn(before, at, end) >= 0 && turn(end, at, after) >= 0
}

fn merge(edges: &mut [HalfEdge]) {
    let is_diagonal = |&edge: &usize| edges[edge].area.is_some() && !edges[edge].is_fixed && edge < edges[edge].twin;
    let mut diagonals: Vec<usize> = (0..edges.len()).filter(is_diagonal).collect();
    let rank = |edge: usize| {
        let halves = [edge, edges[edge].twin];
        let resolved = halves.into_iter().filter(|&half| resolves_corner(edges, half)).count();
        (resolved, Reverse(edges[halves[0]].from.distance_squared(edges[halves[1]].from)))
    };
    diagonals.sort_by_cached_key(|&edge| rank(edge));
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
