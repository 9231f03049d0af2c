//! Rays, slides and walls: what a body that moves over the mesh needs to know.
//!
//! Each floods through the portals that matter to it, so none has a special case for a vertex or for a line along a
//! wall, where bodies that hug corners spend much of their time.

use glam::DVec2;

use super::{Edge, EdgeId, MeshLocation, NavMesh, PolygonId};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Point, cross, nearest_on_segment};

/// The mesh as one kind of agent sees it, with scratch space. The border of a forbidden area is a wall like any other.
pub(crate) struct SurfaceQuery<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) forbidden: AreaTypes,
    pub(crate) reached: &'a mut Vec<PolygonId>,
}

/// Where a ray stops.
#[derive(Clone, Copy)]
pub(crate) struct RayHit {
    /// How much of its way it has covered.
    pub(crate) share: f64,
    pub(crate) wall: EdgeId,
}

impl Edge {
    #[inline]
    pub(crate) fn nearest_to(&self, point: DVec2) -> DVec2 {
        nearest_on_segment(self.from.as_dvec2(), self.to.as_dvec2(), point)
    }

    /// The unit vector that points from it into its polygon.
    pub(crate) fn inward(&self) -> DVec2 {
        (self.to - self.from).as_dvec2().perp().normalize_or_zero()
    }

    /// Whether a segment has any point in common with it.
    fn meets(&self, from: Point, to: Point) -> bool {
        let sides = |a: Point, b: Point, ends: [Point; 2]| ends.map(|end| cross(b - a, end - a).signum());
        let ([p, q], [r, s]) = (sides(from, to, [self.from, self.to]), sides(self.from, self.to, [from, to]));
        let overlap = from.min(to).cmple(self.from.max(self.to)) & from.max(to).cmpge(self.from.min(self.to));
        p * q <= 0 && r * s <= 0 && overlap.all()
    }
}

impl SurfaceQuery<'_> {
    #[inline]
    fn way_through(&self, edge: &Edge) -> Option<PolygonId> {
        edge.neighbour.filter(|&neighbour| {
            self.forbidden == AreaTypes::default() || !self.forbidden.has(self.mesh.polygons[neighbour].area)
        })
    }

    /// Lists the polygons that portals which `matter` lead to, and shows `wall` each wall that does.
    #[inline]
    fn flood(&mut self, start: PolygonId, matters: impl Fn(&Edge) -> bool, mut wall: impl FnMut(EdgeId, &Edge)) {
        self.reached.clear();
        self.reached.push(start);
        let mut next = 0;
        while let Some(&polygon) = self.reached.get(next) {
            next += 1;
            for (id, edge) in
                self.mesh.edge_ids(polygon).zip(self.mesh.sides(polygon)).filter(|(_, edge)| matters(edge))
            {
                match self.way_through(edge) {
                    None => wall(id, edge),
                    Some(neighbour) if !self.reached.iter().rev().any(|&known| known == neighbour) => {
                        self.reached.push(neighbour)
                    }
                    Some(_) => {}
                }
            }
        }
    }

    /// Shows `wall` each wall within `reach` of a location, on its own storey.
    #[inline]
    pub(crate) fn walls_near(&mut self, location: MeshLocation, reach: f64, wall: impl FnMut(EdgeId, &Edge)) {
        let point = location.point.as_dvec2();
        self.flood(location.polygon, |edge| edge.nearest_to(point).distance_squared(point) <= reach * reach, wall);
    }

    /// A short move, which slides along any wall in its way. It may cut a corner that is nearer than its own length.
    #[inline]
    pub(crate) fn slide(&mut self, from: MeshLocation, to: Point) -> MeshLocation {
        let mesh = self.mesh;
        if mesh.contains(from.polygon, to) {
            return MeshLocation { point: to, ..from };
        }
        let (start, end) = (from.point.as_dvec2(), to.as_dvec2());
        let (middle, reach) = (start.midpoint(end), start.distance(end) / 2.0 + 2.0);
        self.flood(from.polygon, |edge| edge.nearest_to(middle).distance_squared(middle) <= reach * reach, |_, _| {});
        let candidates = self.reached.iter().map(|&polygon| mesh.nearest_in(polygon, to));
        let within_reach = candidates.filter(|location| location.point.as_dvec2().distance(middle) <= reach + 2.0);
        within_reach.min_by_key(|location| location.point.distance_squared(to)).unwrap_or(from)
    }

    /// Follows a straight line as far as the floor goes.
    pub(crate) fn raycast(&mut self, from: MeshLocation, to: Point) -> Result<MeshLocation, RayHit> {
        let mut stop = RayHit { share: -1.0, wall: EdgeId(self.mesh.polygons[from.polygon].edges.start) };
        let direction = to - from.point;
        self.flood(
            from.polygon,
            |edge| edge.meets(from.point, to),
            |wall, edge| {
                let side = edge.to - edge.from;
                let approach = cross(direction, side);
                let share = cross(side, from.point - edge.from) as f64 / approach as f64;
                if approach > 0 && share > stop.share {
                    stop = RayHit { share, wall };
                }
            },
        );
        let end = self.reached.iter().find(|&&polygon| self.mesh.contains(polygon, to));
        end.map(|&polygon| MeshLocation { polygon, point: to }).ok_or(RayHit { share: stop.share.max(0.0), ..stop })
    }

    /// Whether a straight line joins two locations, on the storeys that they are on.
    pub(crate) fn has_line_of_sight(&mut self, from: MeshLocation, to: MeshLocation) -> bool {
        from.polygon == to.polygon || {
            self.flood(from.polygon, |edge| edge.meets(from.point, to.point), |_, _| {});
            self.reached.contains(&to.polygon)
        }
    }
}
