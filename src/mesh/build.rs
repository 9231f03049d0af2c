//! Adds tiles of polygons to the mesh, and works out their twin edges and corners.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::outline::{PolygonAddress, StitchedSide, components, is_concave, only_exits};
use super::stitch::Stitcher;
use super::tile::TileContents;
use super::{Edge, EdgeId, EdgeRing, HalfEdge, MeshPolygon, MeshTileData, NavMesh, PackedPoint, PolygonId};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, Point, cross};
use crate::common::tile_map::{DIAGONAL_OFFSETS, SIDE_OFFSETS, Tile, TileComponent, dedup_joins, with_neighbours};

/// Fewer tiles are quicker to stitch than to hand to another thread.
const MIN_TILES_PER_THREAD: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct MeshTile {
    pub(crate) polygons: Range<u32>,
    pub(crate) contents: Arc<TileContents>,
    edges: Range<u32>,
    component_count: u32,
    joins: Box<[(u32, TileComponent)]>,
}

impl MeshTile {
    /// Every polygon that touches a box. The result may have duplicates and farther polygons too.
    #[inline]
    pub(crate) fn polygons_within(&self, within: [Point; 2]) -> impl Iterator<Item = PolygonId> {
        self.contents.buckets.within(within).map(|index| PolygonId(self.polygons.start + index))
    }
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

    fn bytes(&self) -> usize {
        self.contents.bytes() + size_of_val(&*self.joins)
    }
}

impl NavMesh {
    /// A mesh with a single tile.
    pub(crate) fn of_one_tile(tile: Option<MeshTileData>) -> Self {
        let mut mesh = Self::empty(None, 0.0);
        mesh.replace_tiles(vec![(Cell::ZERO, tile)]);
        mesh
    }

    /// Replaces some tiles, or removes those given as `None`, and stitches them to their neighbours.
    pub(crate) fn replace_tiles(&mut self, tiles: Vec<(Cell, Option<MeshTileData>)>) {
        let keys = with_neighbours(&tiles.iter().map(|&(key, _)| key).collect::<Vec<_>>(), &SIDE_OFFSETS);
        let mut tiles = FxHashMap::from_iter(tiles);
        for key in with_neighbours(&keys, &SIDE_OFFSETS) {
            tiles.entry(key).or_insert_with(|| self.tile_data(key));
        }
        let stitcher =
            Stitcher::new(tiles.iter().filter_map(|(&key, tile)| Some((key, tile.as_ref()?))), self.storey_gap);
        let stitch = |key: &Cell| tiles[key].as_ref().map(|tile| (tile, stitcher.stitch(*key, tile)));
        let stitched: Vec<_> = keys.par_iter().with_min_len(MIN_TILES_PER_THREAD).map(stitch).collect();
        for (&key, tile) in keys.iter().zip(&stitched) {
            self.allocate_tile(key, tile.as_ref().map(|(tile, sides)| (*tile, &**sides)));
        }
        let bounds = self.tiles.iter().map(|(_, tile)| tile.contents.buckets.bounds);
        self.bounds = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        for (&key, (tile, sides)) in keys.iter().zip(&stitched).filter_map(|(key, tile)| Some((key, tile.as_ref()?))) {
            self.fill_tile(key, tile, sides);
        }
        // The ids of these tiles' edges have changed, and every tile that shares a side or a corner refers to them.
        let touched = with_neighbours(&keys, [SIDE_OFFSETS, DIAGONAL_OFFSETS].as_flattened());
        touched.iter().for_each(|&key| self.update_edges(key, Self::with_twin));
        touched.iter().for_each(|&key| self.update_edges(key, Self::with_corner));
        touched.iter().for_each(|&key| self.list_joins(key));
        self.tiles.label_islands();
        let contents = || self.tiles.iter().map(|(_, tile)| &tile.contents);
        self.areas = contents().fold(AreaTypes::default(), |areas, contents| areas.union(contents.areas));
        self.flat_height = contents().map(|contents| contents.level).reduce(|a, b| a.filter(|_| a == b)).flatten();
    }

    /// Reserves ids for a tile's polygons and edges. The polygons keep their ids if their number is unchanged.
    fn allocate_tile(&mut self, key: Cell, tile: Option<(&MeshTileData, &[Vec<StitchedSide>])>) {
        let count = tile.map_or(0, |(_, sides)| sides.len());
        let old = self.tiles.at(key).cloned();
        let kept = old.as_ref().map(|old| old.polygons.clone()).filter(|polygons| polygons.len() == count);
        if let Some(old) = old {
            self.edges.remove(old.edges);
            if kept.is_none() {
                self.polygons.remove(old.polygons);
            }
        }
        let Some((tile, sides)) = tile else { return self.tiles.remove(key) };
        let edge_count = sides.iter().map(Vec::len).sum();
        self.tiles.insert(key, |slot| {
            let polygons =
                kept.unwrap_or_else(|| self.polygons.insert(slot, vec![MeshPolygon::default(); count].into()));
            let edges = self.edges.insert(slot, vec![HalfEdge::default(); edge_count].into());
            MeshTile { polygons, contents: tile.contents.clone(), edges, component_count: 0, joins: Box::default() }
        });
    }

    /// Writes a tile's polygons and edges. All its neighbours must already have their ids.
    fn fill_tile(&mut self, key: Cell, data: &MeshTileData, stitched: &[Vec<StitchedSide>]) {
        let Some(tile) = self.tiles.at(key).cloned() else { return };
        let id = |(key, index): PolygonAddress| Some(PolygonId(self.tiles.at(key)?.polygons.start + index));
        self.edges.edit(tile.edges.clone(), |edges| {
            let sides = tile.polygons.clone().map(PolygonId).zip(stitched);
            let sides = sides.flat_map(|(polygon, sides)| sides.iter().map(move |side| (polygon, side)));
            for (edge, (polygon, side)) in edges.iter_mut().zip(sides) {
                *edge = HalfEdge::new(side.from, polygon, side.neighbour.and_then(id), side.across);
            }
        });

        let (components, component_count) = components(key, stitched);
        let mut next_edge = tile.edges.start;
        self.polygons.edit(tile.polygons.clone(), |polygons| {
            let exits = only_exits(key, stitched);
            for (index, (polygon, outline)) in polygons.iter_mut().zip(&data.outlines).enumerate() {
                let edges = EdgeRing { first: next_edge, end: next_edge + stitched[index].len() as u32 };
                next_edge = edges.end;
                *polygon = MeshPolygon {
                    edges,
                    bounds: outline.bounds().map(PackedPoint::at),
                    component: components[index],
                    area: outline.area,
                    is_concave: is_concave(&stitched[index]),
                    only_exit: exits[index].and_then(id),
                };
            }
        });
        self.tiles.insert(key, |_| MeshTile { component_count: component_count as u32, ..tile });
    }

    /// Works out every edge of a tile again, and then stores them all.
    fn update_edges(&mut self, key: Cell, update: impl Fn(&Self, EdgeId) -> HalfEdge) {
        let Some(ids) = self.tiles.at(key).map(|tile| tile.edges.clone()) else { return };
        let updated: Vec<HalfEdge> = ids.clone().map(|edge| update(self, EdgeId(edge))).collect();
        self.edges.edit(ids, |edges| edges.copy_from_slice(&updated));
    }

    fn with_twin(&self, id: EdgeId) -> HalfEdge {
        let reverse = |edge: EdgeId| {
            let Edge { from, to, neighbour, .. } = self.edge(edge);
            let sides = Some(self.sides(neighbour?)).filter(|sides| sides.len() <= EdgeRing::MAX_EDGES as usize)?;
            self.edge_ids(neighbour?)
                .zip(sides)
                .find(|(_, twin)| (twin.from, twin.to) == (to, from))
                .map(|(twin, _)| twin)
        };
        let edge = self.edges[id];
        // Rounding can make two edges identical. Twins must be mutual, or a walk round a vertex could loop for ever.
        let Some(twin) = reverse(id).filter(|&twin| reverse(twin) == Some(id)) else { return edge.without_twin() };
        let neighbour = &self.polygons[self.edges[twin].polygon];
        edge.with_twin(twin, neighbour.edges, neighbour.only_exit == Some(edge.polygon))
    }

    fn with_corner(&self, id: EdgeId) -> HalfEdge {
        self.edges[id].with_corner(self.corner_of(id).map(|corner| (corner, self.walls(corner))))
    }

    /// A vertex is a corner if the polygons round it span more than half a turn, from one wall to the other.
    fn corner_of(&self, edge: EdgeId) -> Option<EdgeId> {
        let rightwards = successors(Some(edge), |&last| self.swing_right(last).filter(|&next| next != edge));
        let wall = rightwards.last().filter(|&last| !self.edges[last].is_portal())?;
        let along = self.wedge(wall)[0];
        // A convex polygon spans half a turn at most, so the first cannot pass that angle and no later one can skip it.
        let mut fan = successors(self.swing_left(wall), |&edge| self.swing_left(edge)).map(|edge| self.wedge(edge));
        fan.any(|[right, left]| cross(along, right) <= 0 || cross(along, left) < 0).then_some(wall)
    }

    /// Lists the portals that lead out of a tile, as joins between components.
    fn list_joins(&mut self, key: Cell) {
        let Some(tile) = self.tiles.at(key).cloned() else { return };
        let portals =
            self.edges.slice(tile.edges.clone()).iter().filter_map(|edge| Some((edge.polygon, edge.neighbour()?)));
        let outward = portals.filter(|(_, neighbour)| !tile.polygons.contains(&neighbour.0));
        let mut joins: Vec<_> =
            outward.map(|(own, neighbour)| (self.polygons[own].component, self.component(neighbour))).collect();
        dedup_joins(&mut joins, self.polygons.owner(tile.polygons.start));
        self.tiles.insert(key, |_| MeshTile { joins: joins.into(), ..tile });
    }
}
