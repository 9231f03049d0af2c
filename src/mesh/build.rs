//! Adds tiles of polygons to the mesh, and works out their twin edges and corners.

use std::iter::successors;
use std::ops::Range;

use super::outline::{Outline, PolygonAddress, components, is_concave, only_exits};
use super::{Edge, EdgeId, MeshPolygon, NavMesh, PackedVertex, PolygonId};
use crate::common::geometry::{Cell, Point, cross, ring_pairs};
use crate::common::tile_map::{DIAGONAL_OFFSETS, SIDE_OFFSETS, Tile, TileComponent, dedup_joins, with_neighbours};

#[derive(Clone, Debug)]
pub(crate) struct MeshTile {
    pub(crate) polygons: Range<u32>,
    edges: Range<u32>,
    component_count: u32,
    joins: Vec<(u32, TileComponent)>,
}

impl Tile for MeshTile {
    fn items(&self) -> Range<u32> {
        self.polygons.clone()
    }

    fn component_count(&self) -> u32 {
        self.component_count
    }

    fn joins(&self) -> &[(u32, TileComponent)] {
        &self.joins
    }
}

impl NavMesh {
    /// A mesh with a single tile, whose key is zero.
    pub(crate) fn of_one_tile(outlines: Vec<Outline>) -> Self {
        /// A page size so large that every id is in the first page, with no overflow in the number of edges.
        const ONE_PAGE: usize = 1 << 29;
        let mut mesh = Self::empty(ONE_PAGE);
        mesh.replace_tiles(&[(Cell::ZERO, outlines)]);
        mesh
    }

    /// Replaces some tiles, given in row-major order. A tile's outlines must be ordered by region, and neighbouring
    /// polygons must share whole sides. A tile that borders an unchanged tile must keep its polygons' number and order.
    pub(crate) fn replace_tiles(&mut self, tiles: &[(Cell, Vec<Outline>)]) {
        tiles.iter().for_each(|(key, outlines)| self.allocate_tile(*key, outlines));
        tiles.iter().for_each(|(key, outlines)| self.fill_tile(*key, outlines));
        let keys: Vec<Cell> = tiles.iter().map(|&(key, _)| key).collect();
        // The ids of these tiles' edges have changed, and every tile that shares a side or a corner refers to them.
        let touched = with_neighbours(&keys, [SIDE_OFFSETS, DIAGONAL_OFFSETS].as_flattened());
        touched.iter().for_each(|&key| self.update_edges(key, Self::twin_of, |edge, twin| edge.twin = twin));
        touched.iter().for_each(|&key| self.update_edges(key, Self::corner_of, |edge, corner| edge.corner = corner));
        touched.iter().for_each(|&key| self.pack_vertices(key));
        touched.iter().for_each(|&key| self.list_joins(key));
        self.tiles.label_islands();
    }

    /// Reserves ids for a tile's polygons and edges. The polygons keep their ids if their number is unchanged.
    fn allocate_tile(&mut self, key: Cell, outlines: &[Outline]) {
        let old = self.tiles.at(key).cloned();
        let kept = old.as_ref().map(|old| old.polygons.clone()).filter(|polygons| polygons.len() == outlines.len());
        if let Some(old) = old {
            self.edges.remove(old.edges.clone());
            self.vertices.remove(old.edges);
            if kept.is_none() {
                self.polygons.remove(old.polygons);
            }
        }
        if outlines.is_empty() {
            return self.tiles.remove(key);
        }
        let edge_count = outlines.iter().map(|outline| outline.corners.len()).sum();
        self.tiles.insert(key, |slot| {
            let polygons =
                kept.unwrap_or_else(|| self.polygons.insert(slot, vec![MeshPolygon::default(); outlines.len()].into()));
            let edges = self.edges.insert(slot, vec![Edge::default(); edge_count].into());
            self.vertices.insert(slot, vec![PackedVertex::default(); edge_count].into());
            MeshTile { polygons, edges, component_count: 0, joins: Vec::new() }
        });
    }

    /// Writes a tile's polygons and edges. All its neighbours must already have their ids.
    fn fill_tile(&mut self, key: Cell, outlines: &[Outline]) {
        let Some(tile) = self.tiles.at(key).cloned() else { return };
        let id = |(key, index): PolygonAddress| Some(PolygonId(self.tiles.at(key)?.polygons.start + index));
        self.edges.edit(tile.edges.clone(), |edges| {
            let sides = tile.polygons.clone().map(PolygonId).zip(outlines).flat_map(|(polygon, outline)| {
                ring_pairs(&outline.corners).map(move |(&(from, neighbour), &(to, _))| (polygon, from, to, neighbour))
            });
            for (edge, (polygon, from, to, neighbour)) in edges.iter_mut().zip(sides) {
                *edge = Edge { from, to, polygon, neighbour: neighbour.and_then(id), twin: None, corner: None };
            }
        });

        let (components, component_count) = components(key, outlines);
        let mut next_edge = tile.edges.start;
        self.polygons.edit(tile.polygons.clone(), |polygons| {
            let exits = only_exits(key, outlines);
            for (index, (polygon, outline)) in polygons.iter_mut().zip(outlines).enumerate() {
                let edges = next_edge..next_edge + outline.corners.len() as u32;
                next_edge = edges.end;
                let widen = |[min, max]: [Point; 2], &(corner, _): &(Point, _)| [min.min(corner), max.max(corner)];
                *polygon = MeshPolygon {
                    edges,
                    bounds: outline.corners.iter().fold([Point::MAX, Point::MIN], widen),
                    region: outline.region,
                    component: components[index],
                    area: outline.area,
                    is_concave: is_concave(&outline.corners),
                    only_exit: exits[index].and_then(id),
                };
            }
        });
        self.tiles.insert(key, |_| MeshTile { component_count: component_count as u32, ..tile });
    }

    /// Computes a value for every edge of a tile, and then stores them all. An edge without a twin loses its neighbour.
    fn update_edges(
        &mut self,
        key: Cell,
        find: fn(&Self, EdgeId) -> Option<EdgeId>,
        store: fn(&mut Edge, Option<EdgeId>),
    ) {
        let Some(ids) = self.tiles.at(key).map(|tile| tile.edges.clone()) else { return };
        let found: Vec<Option<EdgeId>> = ids.clone().map(|edge| find(self, EdgeId(edge))).collect();
        self.edges.edit(ids, |edges| {
            for (edge, value) in edges.iter_mut().zip(found) {
                store(edge, value);
                if edge.twin.is_none() {
                    edge.neighbour = None;
                }
            }
        });
    }

    fn twin_of(&self, edge: EdgeId) -> Option<EdgeId> {
        let reverse = |edge: EdgeId| {
            let Edge { from, to, neighbour, .. } = self.edges[edge];
            self.edge_ids(neighbour?).find(|&twin| self.edges[twin].from == to && self.edges[twin].to == from)
        };
        // Rounding can make two edges identical. Twins must be mutual, or a walk round a vertex could loop for ever.
        reverse(edge).filter(|&twin| reverse(twin) == Some(edge))
    }

    /// A vertex is a corner if the polygons round it span more than half a turn, from one wall to the other.
    fn corner_of(&self, edge: EdgeId) -> Option<EdgeId> {
        let rightwards = successors(Some(edge), |&last| self.swing_right(last).filter(|&next| next != edge));
        let wall = rightwards.last().filter(|&last| self.edges[last].twin.is_none())?;
        let along = self.edges[wall].to - self.edges[wall].from;
        // A convex polygon spans half a turn at most, so the first cannot pass that angle and no later one can skip it.
        let mut fan = successors(self.swing_left(wall), |&edge| self.swing_left(edge)).map(|edge| self.wedge(edge));
        fan.any(|[right, left]| cross(along, right) <= 0 || cross(along, left) < 0).then_some(wall)
    }

    fn pack_vertices(&mut self, key: Cell) {
        let Some(ids) = self.tiles.at(key).map(|tile| tile.edges.clone()) else { return };
        let packed: Vec<PackedVertex> = ids.clone().map(|edge| self.pack(EdgeId(edge))).collect();
        self.vertices.edit(ids, |vertices| vertices.copy_from_slice(&packed));
    }

    /// Lists the portals that lead out of a tile, as joins between components.
    fn list_joins(&mut self, key: Cell) {
        let Some(tile) = self.tiles.at(key).cloned() else { return };
        let portals =
            self.edges.slice(tile.edges.clone()).iter().filter_map(|edge| Some((edge.polygon, edge.neighbour?)));
        let outward = portals.filter(|(_, neighbour)| !tile.polygons.contains(&neighbour.0));
        let mut joins: Vec<_> =
            outward.map(|(own, neighbour)| (self.polygons[own].component, self.component(neighbour))).collect();
        dedup_joins(&mut joins, self.polygons.owner(tile.polygons.start));
        self.tiles.insert(key, |_| MeshTile { joins, ..tile });
    }
}
