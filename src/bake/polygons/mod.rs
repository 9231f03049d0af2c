//! Stage 4: covers each region with large convex polygons, by a constrained Delaunay triangulation and then merging.

pub(super) mod barriers;
pub(super) mod cover;
pub(super) mod heights;

use spade::Triangulation;
use spade::handles::FixedVertexHandle;

use super::contours::{Beyond, RegionOutline};
use crate::common::area::AreaType;
use crate::common::geometry::Point;
use crate::mesh::partition::{self, HalfEdge, Triangles};
use crate::mesh::{Across, Outline};

/// Adds a region's polygons to those of its tile. `origin` is the tile's first corner, and `has_cover` tells whether
/// something tall stands behind a wall edge.
pub(crate) fn add_region(
    outline: &RegionOutline,
    origin: Point,
    has_cover: impl Fn([Point; 2]) -> bool,
    polygons: &mut Vec<Outline>,
) {
    let (mut edges, is_seam) = triangulate(outline);
    let rings = partition::convex_polygons(&mut edges);
    let mut owners = vec![None; edges.len()];
    for (index, ring) in (polygons.len() as u32..).zip(&rings) {
        ring.iter().for_each(|&edge| owners[edge] = Some(index));
    }
    let corner = |&edge: &usize| {
        let HalfEdge { from, twin, .. } = edges[edge];
        let wall = || if has_cover([from, edges[twin].from]) { Across::Cover } else { Across::Wall };
        (origin + from, if is_seam[edge] { Across::Seam } else { owners[twin].map_or_else(wall, Across::Polygon) })
    };
    polygons.extend(rings.iter().map(|ring| Outline {
        area: edges[ring[0]].area.unwrap_or_default(),
        corners: ring.iter().map(corner).collect(),
    }));
}

/// Returns the half-edges, and for each whether it has floor of another region or tile on its right.
fn triangulate(outline: &RegionOutline) -> (Vec<HalfEdge>, Vec<bool>) {
    let mut triangulation = Triangles::new();
    let mut insert =
        |at: Point| triangulation.insert(partition::vertex(at)).expect("vertices are finite and of moderate size");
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

    let mut edges = partition::half_edges(&triangulation);
    let mut seams = vec![false; edges.len()];
    let mut pending = Vec::new();
    for ([from, to], area, is_seam) in constraints {
        let edge = triangulation.get_edge_from_neighbors(from, to).expect("no vertex lies on another constraint");
        let edge = edge.index();
        (seams[edge], edges[edge].is_fixed) = (is_seam, true);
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
    (edges, seams)
}
