//! Local queries for moving agents, like Detour's `raycast`, `moveAlongSurface` and `findDistanceToWall`.
//!
//! Each query is a flood fill through the portals that are relevant to it. So none needs a special case for a vertex or
//! for a line along a wall, which is where agents that hug corners spend much of their time.

use glam::DVec2;

use super::{Edge, EdgeId, MeshLocation, NavMesh, PolygonId, PolygonList};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Point, cross, nearest_on_segment};

/// How far a slide searches beyond its own length, in lattice units, to allow for rounding to the lattice.
const ROUNDING_MARGIN: f64 = 2.0;

/// A mesh, a filter and scratch space for queries. The border of a forbidden area counts as a wall.
pub(crate) struct SurfaceQuery<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) forbidden: AreaTypes,
    /// The polygons that the last flood fill reached.
    pub(crate) reached: &'a mut PolygonList,
}

/// Where a ray hits a wall.
#[derive(Clone, Copy)]
pub(crate) struct RayHit {
    /// The fraction of the ray's length before the hit.
    pub(crate) fraction: f64,
    pub(crate) wall: EdgeId,
}

impl Edge {
    /// The start and the end, in lattice units.
    #[inline]
    pub(crate) fn ends(&self) -> [DVec2; 2] {
        [self.from.as_dvec2(), self.to.as_dvec2()]
    }

    #[inline]
    pub(crate) fn nearest_to(&self, point: DVec2) -> DVec2 {
        nearest_on_segment(self.from.as_dvec2(), self.to.as_dvec2(), point)
    }

    /// The unit normal that points into the edge's polygon.
    pub(crate) fn inward(&self) -> DVec2 {
        (self.to - self.from).as_dvec2().perp().normalize_or_zero()
    }

    /// Whether a segment crosses or touches the edge.
    fn intersects(&self, from: Point, to: Point) -> bool {
        let sides = |a: Point, b: Point, ends: [Point; 2]| ends.map(|end| cross(b - a, end - a).signum());
        let ([p, q], [r, s]) = (sides(from, to, [self.from, self.to]), sides(self.from, self.to, [from, to]));
        let overlap = from.min(to).cmple(self.from.max(self.to)) & from.max(to).cmpge(self.from.min(self.to));
        p * q <= 0 && r * s <= 0 && overlap.all()
    }
}

impl SurfaceQuery<'_> {
    #[inline]
    fn passable_neighbour(&self, edge: &Edge) -> Option<PolygonId> {
        edge.neighbour.filter(|&neighbour| {
            self.forbidden == AreaTypes::default() || !self.forbidden.has(self.mesh.polygons[neighbour].area)
        })
    }

    /// Fills `reached` from `start` through the relevant portals, and calls `visit_wall` for each relevant wall.
    #[inline]
    fn flood(
        &mut self,
        start: PolygonId,
        is_relevant: impl Fn(&Edge) -> bool,
        mut visit_wall: impl FnMut(EdgeId, &Edge),
    ) {
        self.reached.clear();
        self.reached.push(start);
        let mut next = 0;
        while let Some(&polygon) = self.reached.get(next) {
            next += 1;
            let edges = self.mesh.edge_ids(polygon).zip(self.mesh.sides(polygon));
            for (id, edge) in edges.filter(|(_, edge)| is_relevant(edge)) {
                match self.passable_neighbour(&edge) {
                    None => visit_wall(id, &edge),
                    // A known neighbour is usually one of the latest, so the search starts from the end.
                    Some(neighbour) if self.reached.iter().rev().any(|&known| known == neighbour) => {}
                    Some(neighbour) => self.reached.push(neighbour),
                }
            }
        }
    }

    /// Calls `visit` for each wall within `reach` lattice units of a location, on the same storey.
    #[inline]
    pub(crate) fn walls_near(&mut self, location: MeshLocation, reach: f64, visit: impl FnMut(EdgeId, &Edge)) {
        let point = location.point.as_dvec2();
        self.flood(location.polygon, |edge| edge.nearest_to(point).distance_squared(point) <= reach * reach, visit);
    }

    /// Moves towards `to`, sliding along any wall in the way. Keep moves short: one may cut a corner within its length.
    #[inline]
    pub(crate) fn slide(&mut self, from: MeshLocation, to: Point) -> MeshLocation {
        let mesh = self.mesh;
        if mesh.contains(from.polygon, to) {
            return MeshLocation { point: to, ..from };
        }
        let (start, end) = (from.point.as_dvec2(), to.as_dvec2());
        let middle = start.midpoint(end);
        let reach = start.distance(end) / 2.0 + ROUNDING_MARGIN;
        self.flood(from.polygon, |edge| edge.nearest_to(middle).distance_squared(middle) <= reach * reach, |_, _| {});
        let candidates = self.reached.iter().map(|&polygon| mesh.nearest_in(polygon, to));
        let within_reach =
            candidates.filter(|location| location.point.as_dvec2().distance(middle) <= reach + ROUNDING_MARGIN);
        within_reach.min_by_key(|location| location.point.distance_squared(to)).unwrap_or(from)
    }

    /// Follows a straight line over the floor. Returns the location of `to`, or else the wall that stops the line.
    pub(crate) fn raycast(&mut self, from: MeshLocation, to: Point) -> Result<MeshLocation, RayHit> {
        let mut hit = RayHit { fraction: -1.0, wall: EdgeId(self.mesh.ring(from.polygon).first) };
        let direction = to - from.point;
        let note_wall = |wall: EdgeId, edge: &Edge| {
            let side = edge.to - edge.from;
            let approach = cross(direction, side);
            let fraction = cross(side, from.point - edge.from) as f64 / approach as f64;
            // The line only grazes the nearer walls, so it stops at the farthest one that the fill reaches.
            if approach > 0 && fraction > hit.fraction {
                hit = RayHit { fraction, wall };
            }
        };
        self.flood(from.polygon, |edge| edge.intersects(from.point, to), note_wall);
        let end = self.reached.iter().find(|&&polygon| self.mesh.contains(polygon, to));
        end.map(|&polygon| MeshLocation { polygon, point: to }).ok_or(RayHit { fraction: hit.fraction.max(0.0), ..hit })
    }

    /// Whether an agent can walk straight between two locations, ending on the right storey.
    pub(crate) fn has_line_of_sight(&mut self, from: MeshLocation, to: MeshLocation) -> bool {
        if from.polygon == to.polygon {
            return true;
        }
        self.flood(from.polygon, |edge| edge.intersects(from.point, to.point), |_, _| {});
        self.reached.contains(&to.polygon)
    }
}
