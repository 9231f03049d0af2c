//! The navmesh: convex polygons in plan view, joined by portals.
//!
//! It is a half-edge mesh. Polygons run anticlockwise, with their inside on the left of every edge, and may have
//! collinear vertices. The mesh stores adjacency and no heights, so storeys need no special care: two polygons that
//! overlap in plan view are simply not neighbours.

mod buckets;
mod build;
mod line_of_sight;
mod locate;
mod outline;
mod surface_query;
mod visibility;

use std::iter::successors;
use std::ops::Range;

use glam::DVec2;

pub(crate) use buckets::Buckets;
pub(crate) use outline::{Outline, PolygonAddress};
pub(crate) use surface_query::SurfaceQuery;
pub(crate) use visibility::{Cone, CornerWalls, EdgeRing, PackedPoint, PackedVertex, Ray, Visible, ray_cross};

use crate::common::area::AreaType;
use crate::common::geometry::{Point, turn};
use crate::common::ids::{Island, index_type};
use crate::common::paged_arena::PagedArena;
use crate::common::tile_map::{TileComponent, TileMap};
use build::MeshTile;

index_type!(PolygonId in pages of MeshPolygon);
index_type!(EdgeId in pages of Edge);

/// A half-edge: one side of one polygon.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edge {
    pub(crate) from: Point,
    pub(crate) to: Point,
    pub(crate) polygon: PolygonId,
    /// The opposite half-edge, in the neighbouring polygon. An edge with a twin is a portal, and one without is a wall.
    pub(crate) twin: Option<EdgeId>,
    /// The polygon that has the twin.
    pub(crate) neighbour: Option<PolygonId>,
    /// If `from` is a convex corner of an obstacle, the wall edge that starts there, which identifies the corner.
    /// Shortest paths turn only at corners. Where two obstacles touch at a point, each side has its own corner.
    pub(crate) corner: Option<EdgeId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MeshPolygon {
    edges: Range<u32>,
    /// The minimum and maximum corners of the bounding box.
    pub(crate) bounds: [Point; 2],
    /// The index of the grid region that the polygon was made from, and takes its heights from.
    pub(crate) region: u32,
    /// The index of the polygon's connected component within its tile.
    component: u32,
    pub(crate) area: AreaType,
    /// Whether rounding has made the polygon slightly concave, as it can at a collinear vertex of a ready-made mesh.
    is_concave: bool,
    /// If the polygon is in a dead end within its tile, the neighbour that every way out leads through.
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
    /// Within a tile, the polygons are ordered by region.
    pub(crate) polygons: PagedArena<MeshPolygon>,
    pub(crate) edges: PagedArena<Edge>,
    /// The start of each edge, packed for visibility tests. They have the same ids as the edges.
    pub(crate) vertices: PagedArena<PackedVertex>,
    pub(crate) tiles: TileMap<MeshTile>,
}

/// The typical number of edges in a polygon. It only sizes the pages of ids.
const EDGES_PER_POLYGON: usize = 4;

/// The most polygon ids in a page of a baked mesh, so that large tiles with few polygons waste few ids.
const MAX_PAGE_POLYGONS: usize = 32;

impl NavMesh {
    /// An empty mesh, tuned for tiles with about this many polygons.
    pub(crate) fn empty(polygons_per_tile: usize) -> Self {
        Self {
            polygons: PagedArena::new(polygons_per_tile),
            edges: PagedArena::new(EDGES_PER_POLYGON * polygons_per_tile),
            vertices: PagedArena::new(EDGES_PER_POLYGON * polygons_per_tile),
            tiles: TileMap::default(),
        }
    }

    /// An empty mesh, tuned for baked tiles that are `tile_cells` wide.
    pub(crate) fn for_tiles(tile_cells: i32) -> Self {
        Self::empty((tile_cells as usize / 2).min(MAX_PAGE_POLYGONS))
    }

    /// Every polygon, tile by tile.
    pub(crate) fn polygon_ids(&self) -> impl ExactSizeIterator<Item = PolygonId> {
        self.tiles.items().map(PolygonId)
    }

    /// A polygon's index in [`polygon_ids`](Self::polygon_ids).
    pub(crate) fn index_of(&self, polygon: PolygonId) -> usize {
        self.tiles.index_of(self.polygons.owner(polygon.0), polygon.0)
    }

    pub(crate) fn island(&self, polygon: PolygonId) -> Island {
        self.tiles.island(self.component(polygon))
    }

    fn component(&self, polygon: PolygonId) -> TileComponent {
        TileComponent { tile: self.polygons.owner(polygon.0), local: self.polygons[polygon].component }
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
        self.ring(self.edges[edge].polygon).after(edge)
    }

    #[inline]
    fn previous(&self, edge: EdgeId) -> EdgeId {
        self.ring(self.edges[edge].polygon).before(edge)
    }

    /// The edge that starts at the same vertex in the next polygon to the left, or `None` at a wall.
    #[inline]
    pub(crate) fn swing_left(&self, edge: EdgeId) -> Option<EdgeId> {
        self.edges[self.previous(edge)].twin
    }

    /// The edge that starts at the same vertex in the next polygon to the right, or `None` at a wall.
    #[inline]
    pub(crate) fn swing_right(&self, edge: EdgeId) -> Option<EdgeId> {
        self.edges[edge].twin.map(|twin| self.next(twin))
    }

    /// All the edges that start at the same vertex as `edge`, beginning with `edge` itself.
    pub(crate) fn fan(&self, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let leftwards = successors(Some(edge), move |&last| self.swing_left(last).filter(|&next| next != edge));
        let is_closed = leftwards.clone().last().and_then(|last| self.swing_left(last)).is_some();
        let first_right = if is_closed { None } else { self.swing_right(edge) };
        leftwards.chain(successors(first_right, |&last| self.swing_right(last)))
    }

    /// The directions of the polygon's two sides at the start of an edge: the right one, then the left.
    #[inline]
    pub(crate) fn wedge(&self, edge: EdgeId) -> [Point; 2] {
        let Edge { from, to, .. } = self.edges[edge];
        [to - from, self.edges[self.previous(edge)].from - from]
    }

    /// A polygon's area, in square lattice units.
    pub(crate) fn area(&self, polygon: PolygonId) -> f64 {
        let sides = self.sides(polygon);
        sides.iter().map(|edge| turn(sides[0].from, edge.from, edge.to) as f64 / 2.0).sum()
    }

    /// The mean of a polygon's corners, which is always strictly inside it.
    pub(crate) fn centre(&self, polygon: PolygonId) -> DVec2 {
        let sides = self.sides(polygon);
        sides.iter().map(|edge| edge.from.as_dvec2()).sum::<DVec2>() / sides.len() as f64
    }
}
