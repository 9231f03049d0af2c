//! The navmesh: convex polygons in plan view, joined by portals.
//!
//! Polygons run anticlockwise, with their inside on the left of every edge, and may have straight corners. The mesh
//! knows only what is connected, so storeys need no special care: two polygons at the same place are simply different.

mod buckets;
mod build;
mod line_of_sight;
mod locate;
mod outline;
mod surface_query;
mod visibility;

use std::iter::successors;
use std::ops::Range;

pub(crate) use buckets::Buckets;
pub(crate) use outline::Outline;
pub(crate) use surface_query::SurfaceQuery;
pub(crate) use visibility::{Cone, CornerWalls, EdgeRing, PackedPoint, PackedVertex, Ray, Visible, ray_cross};

use crate::common::area::AreaType;
use crate::common::geometry::Point;
use crate::common::ids::{Island, index_type};
use crate::common::paged_arena::PagedArena;
use crate::common::tile_map::{TileComponent, TileMap};
use build::MeshTile;

index_type!(pub(crate) PolygonId in pages of MeshPolygon);
index_type!(pub(crate) EdgeId in pages of Edge);

/// One side of one polygon.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edge {
    pub(crate) from: Point,
    pub(crate) to: Point,
    pub(crate) polygon: PolygonId,
    /// The same side, as the polygon beyond it has it. An edge with a twin is a portal, and one without is a wall.
    pub(crate) twin: Option<EdgeId>,
    /// The polygon that has the twin.
    pub(crate) neighbour: Option<PolygonId>,
    /// If an obstacle juts out at `from`, the wall that starts there, which names that corner. Shortest paths turn
    /// nowhere else. Where the outline pinches, the same position is a different corner on each side.
    pub(crate) corner: Option<EdgeId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MeshPolygon {
    edges: Range<u32>,
    /// The least and the greatest coordinates.
    pub(crate) bounds: [Point; 2],
    /// The region of its tile that it covers part of, and takes its heights from.
    pub(crate) region: u32,
    /// Polygons of one tile have the same part if portals within the tile join them.
    part: u32,
    pub(crate) area: AreaType,
    /// Whether rounding has dented it, as it may a polygon of a ready-made mesh that has a straight corner.
    is_concave: bool,
    /// If it is part of a dead end within its tile, the neighbour through which every way out leads.
    pub(crate) only_exit: Option<PolygonId>,
}

/// A point inside a polygon or on its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MeshLocation {
    pub(crate) polygon: PolygonId,
    pub(crate) point: Point,
}

#[derive(Clone, Debug)]
pub(crate) struct NavMesh {
    /// Each tile's are ordered by region.
    pub(crate) polygons: PagedArena<MeshPolygon>,
    pub(crate) edges: PagedArena<Edge>,
    /// They come and go with the edges, and so have the same ids.
    pub(crate) vertices: PagedArena<PackedVertex>,
    pub(crate) tiles: TileMap<MeshTile>,
}

impl NavMesh {
    /// A mesh whose tiles will have about this many polygons each.
    pub(crate) fn empty(polygons_each: usize) -> Self {
        Self {
            polygons: PagedArena::new(polygons_each),
            edges: PagedArena::new(4 * polygons_each),
            vertices: PagedArena::new(4 * polygons_each),
            tiles: TileMap::default(),
        }
    }

    /// A mesh that will be baked in tiles this many cells wide.
    pub(crate) fn for_tiles(tile_cells: i32) -> Self {
        Self::empty(tile_cells.min(64) as usize / 2)
    }

    /// Tile by tile.
    pub(crate) fn polygon_ids(&self) -> impl ExactSizeIterator<Item = PolygonId> {
        self.tiles.items(|tile| tile.polygons.clone()).map(PolygonId)
    }

    /// A polygon's place in [`polygon_ids`](Self::polygon_ids).
    pub(crate) fn index_of(&self, polygon: PolygonId) -> usize {
        let slot = self.polygons.owner(polygon.0);
        self.tiles.items_before(slot) + (polygon.0 - self.tiles[slot].polygons.start) as usize
    }

    pub(crate) fn island(&self, polygon: PolygonId) -> Island {
        self.tiles.island(self.part(polygon))
    }

    fn part(&self, polygon: PolygonId) -> TileComponent {
        TileComponent { tile: self.polygons.owner(polygon.0), local: self.polygons[polygon].part }
    }

    #[inline]
    pub(crate) fn sides(&self, polygon: PolygonId) -> &[Edge] {
        self.edges.slice(self.polygons[polygon].edges.clone())
    }

    #[inline]
    pub(crate) fn edge_ids(&self, polygon: PolygonId) -> impl Iterator<Item = EdgeId> + use<> {
        self.polygons[polygon].edges.clone().map(EdgeId)
    }

    #[inline]
    pub(crate) fn next(&self, edge: EdgeId) -> EdgeId {
        let Range { start, end } = self.polygons[self.edges[edge].polygon].edges;
        EdgeId(if edge.0 + 1 == end { start } else { edge.0 + 1 })
    }

    #[inline]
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
        sides.iter().map(|edge| crate::common::geometry::turn(sides[0].from, edge.from, edge.to) as f64 / 2.0).sum()
    }

    /// The mean of a polygon's corners, which is always strictly inside it.
    pub(crate) fn centre(&self, polygon: PolygonId) -> glam::DVec2 {
        let sides = self.sides(polygon);
        sides.iter().map(|edge| edge.from.as_dvec2()).sum::<glam::DVec2>() / sides.len() as f64
    }
}
