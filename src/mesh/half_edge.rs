//! The stored form of a half-edge.
//!
//! A search that crosses thousands of polygons spends most of its time waiting for memory. So a record is small, and
//! has all that a search needs about its corner and its neighbour. It never has to read a polygon or walk round a vertex.

use glam::IVec2;

use super::{Across, CornerWalls, EdgeId, PolygonId, Ray};
use crate::common::geometry::Point;

/// The low 32 bits of a [`Point`]. Any offset within a world fits in 32 bits, so a point nearby supplies the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PackedPoint(IVec2);

impl PackedPoint {
    #[inline]
    pub(crate) fn at(point: Point) -> Self {
        Self(point.as_ivec2())
    }

    #[inline]
    pub(crate) fn ray_to(self, other: Self) -> Ray {
        other.0.wrapping_sub(self.0)
    }

    #[inline]
    pub(super) fn unpack(self, nearby: Point) -> Point {
        nearby + Self::at(nearby).ray_to(self).as_i64vec2()
    }
}

/// A polygon, identified by the range of its edge ids. This saves a search from looking the polygon up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EdgeRing {
    pub(crate) first: u32,
    pub(super) end: u32,
}

impl EdgeRing {
    /// The most edges of a polygon that can be a neighbour.
    pub(super) const MAX_EDGES: u32 = (1 << COUNT_BITS) - 1;

    #[inline]
    pub(super) fn after(self, edge: EdgeId) -> EdgeId {
        EdgeId(if edge.0 + 1 == self.end { self.first } else { edge.0 + 1 })
    }

    #[inline]
    pub(super) fn before(self, edge: EdgeId) -> EdgeId {
        EdgeId(if edge.0 == self.first { self.end - 1 } else { edge.0 - 1 })
    }
}

/// One side of one polygon, and the vertex at which it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfEdge {
    pub(crate) at: PackedPoint,
    pub(crate) walls: CornerWalls,
    /// If the vertex is a convex corner of an obstacle, the wall edge that starts there, which identifies the corner.
    /// Shortest paths turn only at corners. Where two obstacles touch at a point, each side has its own corner.
    pub(crate) corner: EdgeId,
    pub(crate) polygon: PolygonId,
    /// The polygon across the edge, or [`NONE`]. An edge is a portal only once it has a twin there too.
    neighbour: u32,
    /// The id of the neighbour's first edge.
    ring_start: u32,
    /// From the lowest bits up: the neighbour's number of edges, the twin's index among them, and three flags.
    bits: u32,
}

const NONE: u32 = u32::MAX;
const COUNT_BITS: u32 = 14;
const IS_COVER: u32 = 1 << 29;
const IS_SEAM: u32 = 1 << 30;
const LEADS_TO_DEAD_END: u32 = 1 << 31;

impl Default for HalfEdge {
    fn default() -> Self {
        Self::new(Point::ZERO, PolygonId(0), None, Across::Wall)
    }
}

impl HalfEdge {
    /// An edge that has no twin and no corner yet.
    pub(super) fn new(from: Point, polygon: PolygonId, neighbour: Option<PolygonId>, across: Across) -> Self {
        let bits = match across {
            Across::Seam => IS_SEAM,
            Across::Cover => IS_COVER,
            _ => 0,
        };
        let (at, walls, neighbour) = (PackedPoint::at(from), CornerWalls::default(), neighbour.map_or(NONE, |id| id.0));
        Self { at, walls, corner: EdgeId(NONE), polygon, neighbour, ring_start: 0, bits }
    }

    /// Makes the edge a portal. The twin is the opposite half-edge, which is in the neighbour's ring.
    pub(super) fn with_twin(self, twin: EdgeId, ring: EdgeRing, leads_to_dead_end: bool) -> Self {
        let flags = self.bits & IS_SEAM | if leads_to_dead_end { LEADS_TO_DEAD_END } else { 0 };
        let bits = (ring.end - ring.first) | (twin.0 - ring.first) << COUNT_BITS | flags;
        Self { ring_start: ring.first, bits, ..self }
    }

    /// The same edge, leading to a polygon that has been given a new id. Its twin must be found again.
    pub(super) fn with_neighbour(self, neighbour: Option<PolygonId>) -> Self {
        Self { neighbour: neighbour.map_or(NONE, |id| id.0), ..self }
    }

    /// Makes the edge a wall.
    pub(super) fn without_twin(self) -> Self {
        Self { neighbour: NONE, ring_start: 0, bits: self.bits & (IS_SEAM | IS_COVER), ..self }
    }

    pub(super) fn with_corner(self, corner: Option<(EdgeId, CornerWalls)>) -> Self {
        let (corner, walls) = corner.unwrap_or((EdgeId(NONE), CornerWalls::default()));
        Self { corner, walls, ..self }
    }

    /// Whether `corner` and `walls` are valid.
    #[inline(always)]
    pub(crate) fn is_corner(&self) -> bool {
        self.corner.0 != NONE
    }

    /// Whether [`twin`](Self::twin) and [`ring_beyond`](Self::ring_beyond) are valid.
    #[inline(always)]
    pub(crate) fn is_portal(&self) -> bool {
        self.neighbour != NONE
    }

    #[inline(always)]
    pub(crate) fn neighbour(&self) -> Option<PolygonId> {
        self.is_portal().then_some(PolygonId(self.neighbour))
    }

    #[inline(always)]
    pub(crate) fn ring_beyond(&self) -> EdgeRing {
        EdgeRing { first: self.ring_start, end: self.ring_start + (self.bits & EdgeRing::MAX_EDGES) }
    }

    #[inline(always)]
    pub(crate) fn twin(&self) -> EdgeId {
        EdgeId(self.ring_start + (self.bits >> COUNT_BITS & EdgeRing::MAX_EDGES))
    }

    /// Whether the portal leads into a dead end, which has no other way out.
    #[inline(always)]
    pub(crate) fn leads_to_dead_end(&self) -> bool {
        self.bits & LEADS_TO_DEAD_END != 0
    }

    /// Whether the edge is a wall that gives [cover](Across::Cover).
    pub(crate) fn is_cover(&self) -> bool {
        self.bits & IS_COVER != 0
    }

    /// Whether the edge is part of a [seam](Across::Seam).
    pub(super) fn is_seam(&self) -> bool {
        self.bits & IS_SEAM != 0
    }
}
