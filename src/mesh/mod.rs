//! The navmesh: convex polygons in plan view, joined by portals.
//!
//! It is a half-edge mesh. Polygons run anticlockwise, with their inside on the left of every edge, and may have
//! collinear vertices. Searches use only the adjacency, so storeys need no special care: two polygons that overlap in
//! plan view are simply not neighbours. Each tile also has the heights of its polygons, a point index and its links.

mod barriers;
mod buckets;
mod build;
mod carve;
mod half_edge;
mod height_fit;
mod height_triangles;
mod heights;
mod line_of_sight;
mod links;
mod locate;
mod outline;
pub(crate) mod partition;
mod stitch;
mod surface_query;
mod tile;
mod visibility;

use std::iter::successors;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use barriers::Barrier;
pub(crate) use build::MeshTile;
pub(crate) use carve::{Cut, Effect};
pub(crate) use half_edge::{EdgeRing, HalfEdge, PackedPoint};
pub(crate) use height_fit::{FloorCell, FloorRaster};
pub(crate) use heights::{Heights, Plane, TileHeights};
pub(crate) use outline::{Across, Outline};
pub(crate) use surface_query::SurfaceQuery;
pub(crate) use tile::MeshTileData;
pub(crate) use visibility::{Cone, CornerWalls, Ray, Visible, ray_cross};

use crate::common::area::{AreaType, AreaTypes};
use crate::common::geometry::{Cell, Point, UNITS_PER_CELL, turn};
use crate::common::ids::{Island, index_type};
use crate::common::paged_arena::PagedArena;
use crate::common::tile_map::{TileComponent, TileMap};

index_type!(PolygonId in pages of MeshPolygon);
index_type!(EdgeId in pages of HalfEdge);

/// A list that needs no allocation while it is short.
pub(crate) type PolygonList = SmallVec<[PolygonId; 16]>;

/// One side of one polygon, unpacked from its [`HalfEdge`] and the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: Point,
    pub(crate) to: Point,
    pub(crate) polygon: PolygonId,
    /// An edge with a neighbour is a portal, and one without is a wall.
    pub(crate) neighbour: Option<PolygonId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MeshPolygon {
    edges: EdgeRing,
    /// The minimum and maximum corners of the bounding box.
    bounds: [PackedPoint; 2],
    /// The index of the polygon's connected component within its tile.
    component: u32,
    pub(crate) area: AreaType,
    /// Whether rounding has made the polygon slightly concave, as it can at a collinear vertex of a ready-made mesh.
    is_concave: bool,
    /// If the polygon is in a dead end within its tile, the neighbour that every way out leads through.
    pub(crate) only_exit: Option<PolygonId>,
}

/// A point inside a polygon or on its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MeshLocation {
    pub(crate) polygon: PolygonId,
    pub(crate) point: Point,
}

#[derive(Clone, Debug)]
pub(crate) struct NavMesh {
    pub(crate) polygons: PagedArena<MeshPolygon>,
    pub(crate) edges: PagedArena<HalfEdge>,
    pub(crate) tiles: TileMap<MeshTile>,
    /// The side of a tile in lattice units, or `None` if the whole mesh is one tile, whose key is zero.
    pub(crate) tile_size: Option<i64>,
    /// Floors that are farther apart than this are on different storeys, in metres.
    storey_gap: f32,
    /// The minimum and maximum corners of the box round all the polygons.
    pub(crate) bounds: [Point; 2],
    /// The area types that occur in the mesh.
    pub(crate) areas: AreaTypes,
    /// The height of every polygon, if the whole mesh is level.
    pub(crate) flat_height: Option<f32>,
}

/// The typical number of edges in a polygon. It only sizes the pages of ids.
const EDGES_PER_POLYGON: usize = 4;

/// The polygon ids in a page of a tiled mesh. A search keeps a record for each id, used or not.
const PAGE_POLYGONS: usize = 16;

/// A page size so large that every id is in the first page, with no overflow in the number of edges.
const ONE_PAGE: usize = 1 << 29;

impl NavMesh {
    /// An empty mesh for tiles that are `tile_cells` wide, or else for a single tile of any size. Seams join floors
    /// that are at most `storey_gap` apart.
    pub(crate) fn empty(tile_cells: Option<i32>, storey_gap: f32) -> Self {
        let page = tile_cells.map_or(ONE_PAGE, |cells| (cells as usize / 2).min(PAGE_POLYGONS));
        Self {
            polygons: PagedArena::new(page),
            edges: PagedArena::new(EDGES_PER_POLYGON * page),
            tiles: TileMap::default(),
            tile_size: tile_cells.map(|cells| i64::from(cells) * UNITS_PER_CELL),
            storey_gap,
            bounds: Default::default(),
            areas: AreaTypes::default(),
            flat_height: None,
        }
    }

    /// All the memory that the mesh holds.
    pub(crate) fn bytes(&self) -> usize {
        self.polygons.bytes() + self.edges.bytes() + self.tiles.bytes()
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
    fn unpack(&self, point: PackedPoint) -> Point {
        point.unpack(self.bounds[0])
    }

    /// The minimum and maximum corners of a polygon's bounding box.
    #[inline]
    pub(crate) fn bounds_of(&self, polygon: PolygonId) -> [Point; 2] {
        let [min, max] = self.polygons[polygon].bounds;
        [self.unpack(min), self.unpack(max)]
    }

    #[inline]
    pub(crate) fn ring(&self, polygon: PolygonId) -> EdgeRing {
        self.polygons[polygon].edges
    }

    #[inline]
    pub(crate) fn polygon_of(&self, ring: EdgeRing) -> PolygonId {
        self.edges[EdgeId(ring.first)].polygon
    }

    #[inline]
    pub(crate) fn half_edges(&self, ring: EdgeRing) -> &[HalfEdge] {
        self.edges.slice(ring.first..ring.end)
    }

    #[inline]
    fn between(&self, own: &HalfEdge, next: &HalfEdge) -> Edge {
        Edge { from: self.unpack(own.at), to: self.unpack(next.at), polygon: own.polygon, neighbour: own.neighbour() }
    }

    #[inline]
    pub(crate) fn edge(&self, edge: EdgeId) -> Edge {
        let own = &self.edges[edge];
        self.between(own, &self.edges[self.ring(own.polygon).after(edge)])
    }

    /// The vertex at which an edge starts.
    #[inline]
    pub(crate) fn start(&self, edge: EdgeId) -> Point {
        self.unpack(self.edges[edge].at)
    }

    #[inline]
    pub(crate) fn sides(
        &self,
        polygon: PolygonId,
    ) -> impl ExactSizeIterator<Item = Edge> + DoubleEndedIterator + Clone {
        let ring = self.half_edges(self.ring(polygon));
        ring.iter().enumerate().map(|(index, own)| self.between(own, ring.get(index + 1).unwrap_or(&ring[0])))
    }

    #[inline]
    pub(crate) fn edge_ids(&self, polygon: PolygonId) -> impl Iterator<Item = EdgeId> + use<> {
        let ring = self.ring(polygon);
        (ring.first..ring.end).map(EdgeId)
    }

    #[inline]
    fn twin(&self, edge: EdgeId) -> Option<EdgeId> {
        Some(&self.edges[edge]).filter(|edge| edge.is_portal()).map(HalfEdge::twin)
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
        self.twin(self.previous(edge))
    }

    /// The edge that starts at the same vertex in the next polygon to the right, or `None` at a wall.
    #[inline]
    pub(crate) fn swing_right(&self, edge: EdgeId) -> Option<EdgeId> {
        self.twin(edge).map(|twin| self.next(twin))
    }

    /// All the edges that start at the same vertex as `edge`, beginning with `edge` itself.
    pub(crate) fn fan(&self, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let leftwards = successors(Some(edge), move |&last| self.swing_left(last).filter(|&next| next != edge));
        let is_closed = leftwards.clone().last().and_then(|last| self.swing_left(last)).is_some();
        let first_right = if is_closed { None } else { self.swing_right(edge) };
        leftwards.chain(successors(first_right, |&last| self.swing_right(last)))
    }

    /// The edges of some polygons that are not portals.
    pub(crate) fn walls_of(&self, polygons: impl IntoIterator<Item = PolygonId>) -> impl Iterator<Item = EdgeId> {
        polygons.into_iter().flat_map(|polygon| self.edge_ids(polygon)).filter(|&edge| !self.edges[edge].is_portal())
    }

    /// The walls of one tile.
    pub(crate) fn walls_in_tile(&self, key: Cell) -> impl Iterator<Item = EdgeId> {
        self.walls_of(self.tiles.at(key).into_iter().flat_map(|tile| tile.polygons.clone().map(PolygonId)))
    }

    /// The wall that ends where a wall starts, and the one that starts where it ends.
    pub(crate) fn walls_beside(&self, wall: EdgeId) -> [EdgeId; 2] {
        let leftmost = successors(Some(wall), |&edge| self.swing_left(edge)).last().unwrap_or(wall);
        let rightmost = successors(Some(self.next(wall)), |&edge| self.swing_right(edge)).last().unwrap_or(wall);
        [self.previous(leftmost), rightmost]
    }

    /// A polygon's corners, in lattice units.
    pub(crate) fn corners(&self, polygon: PolygonId) -> Vec<DVec2> {
        self.sides(polygon).map(|edge| edge.from.as_dvec2()).collect()
    }

    /// The directions of the polygon's two sides at the start of an edge: the right one, then the left.
    #[inline]
    pub(crate) fn wedge(&self, edge: EdgeId) -> [Point; 2] {
        [self.next(edge), self.previous(edge)].map(|end| self.start(end) - self.start(edge))
    }

    /// A polygon's area, in square lattice units.
    pub(crate) fn area(&self, polygon: PolygonId) -> f64 {
        let apex = self.bounds_of(polygon)[0];
        self.sides(polygon).map(|edge| turn(apex, edge.from, edge.to) as f64 / 2.0).sum()
    }

    /// The mean of a polygon's corners, which is always strictly inside it.
    pub(crate) fn centre(&self, polygon: PolygonId) -> DVec2 {
        self.sides(polygon).map(|edge| edge.from.as_dvec2()).sum::<DVec2>() / self.sides(polygon).len() as f64
    }
}
