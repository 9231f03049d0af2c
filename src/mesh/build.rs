//! Adds tiles of polygons to the mesh, and works out their twin edges and corners.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{PolygonAddress, StitchedSide, components, is_concave, only_exits};
use super::stitch::Stitcher;
use super::tile::TileContents;
use super::{Edge, EdgeId, EdgeRing, HalfEdge, MeshPolygon, MeshTileData, NavMesh, PackedPoint, PolygonId};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, Point, cross};
use crate::common::link::Link;
use crate::common::tile_map::{
    DIAGONAL_OFFSETS, SIDE_OFFSETS, Tile, TileComponent, TileMap, dedup_joins, row_major, with_neighbours,
};

/// Fewer tiles are quicker to stitch than to hand to another thread.
const MIN_TILES_PER_THREAD: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct MeshTile {
    pub(crate) polygons: Range<u32>,
    pub(crate) contents: Arc<TileContents>,
    pub(crate) links: Arc<[Link]>,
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

    pub(super) fn with_links(&self, links: Vec<Link>) -> Self {
        Self { links: links.into(), ..self.clone() }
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
        self.contents.bytes() + size_of_val(&*self.joins) + size_of_val(&*self.links)
    }
}

fn polygon_at(tiles: &TileMap<MeshTile>, (key, index): PolygonAddress) -> Option<PolygonId> {
    Some(PolygonId(tiles.at(key)?.polygons.start + index))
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
        let replaced: FxHashSet<Cell> = tiles.iter().map(|&(key, _)| key).collect();
        let keys = with_neighbours(&Vec::from_iter(replaced.iter().copied()), &SIDE_OFFSETS);
        let mut tiles = FxHashMap::from_iter(tiles);
        for key in with_neighbours(&keys, &SIDE_OFFSETS) {
            tiles.entry(key).or_insert_with(|| self.tile_data(key));
        }
        let stitcher =
            Stitcher::new(tiles.iter().filter_map(|(&key, tile)| Some((key, tile.as_ref()?))), self.storey_gap);
        let stitch = |key: &Cell| (*key, tiles[key].as_ref().map(|tile| (tile, stitcher.stitch(*key, tile))));
        let stitched: Vec<_> = keys.par_iter().with_min_len(MIN_TILES_PER_THREAD).map(stitch).collect();
        // A neighbour whose seams are split as before keeps its edges, so the tiles beyond it need no work.
        let (kept, rebuilt): (Vec<_>, Vec<_>) = stitched.iter().partition(|(key, tile)| {
            !replaced.contains(key) && tile.as_ref().is_none_or(|(_, sides)| self.has_sides(*key, sides))
        });
        for (key, tile) in &rebuilt {
            self.allocate_tile(*key, tile.as_ref().map(|(tile, sides)| (*tile, &**sides)));
        }
        let bounds = self.tiles.iter().map(|(_, tile)| tile.contents.buckets.bounds);
        self.bounds = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        for (key, tile) in &rebuilt {
            tile.iter().for_each(|(tile, sides)| self.fill_tile(*key, tile, sides));
        }
        for (key, tile) in &kept {
            tile.iter().for_each(|(_, sides)| self.renumber_neighbours(*key, sides));
        }

        // A rebuilt tile's edges have new ids, which the borders of the eight tiles round it refer to.
        let rebuilt: Vec<Cell> = rebuilt.iter().map(|(key, _)| *key).collect();
        let touched = with_neighbours(&rebuilt, [SIDE_OFFSETS, DIAGONAL_OFFSETS].as_flattened());
        let stale = |&key: &Cell| {
            let is_rebuilt = rebuilt.binary_search_by_key(&row_major(key), |&other| row_major(other)).is_ok();
            let ids = self.tiles.at(key)?.edges.clone();
            let edges = ids.clone().map(EdgeId).filter(|&edge| is_rebuilt || self.starts_on_tile_border(edge));
            Some((ids, edges.collect()))
        };
        let stale: Vec<(Range<u32>, Vec<EdgeId>)> = touched.iter().filter_map(stale).collect();
        stale.iter().for_each(|(block, edges)| self.update_edges(block, edges, Self::with_twin));
        stale.iter().for_each(|(block, edges)| self.update_edges(block, edges, Self::with_corner));
        touched.iter().for_each(|&key| self.list_joins(key));
        self.tiles.label_islands();
        let contents = || self.tiles.iter().map(|(_, tile)| &tile.contents);
        self.areas = contents().fold(AreaTypes::default(), |areas, contents| areas.union(contents.areas));
        self.flat_height = contents().map(|contents| contents.level).reduce(|a, b| a.filter(|_| a == b)).flatten();
    }

    /// Whether a tile's edges already start at the same points as these sides, and the same ones are portals.
    fn has_sides(&self, key: Cell, sides: &[Vec<StitchedSide>]) -> bool {
        let edges = self.tiles.at(key).map_or(&[][..], |tile| self.edges.slice(tile.edges.clone()));
        let wanted = sides.iter().flatten().map(|side| (PackedPoint::at(side.from), side.neighbour.is_some()));
        edges.iter().map(|edge| (edge.at, edge.is_portal())).eq(wanted)
    }

    fn starts_on_tile_border(&self, edge: EdgeId) -> bool {
        let at = self.unpack(self.edges[edge].at);
        self.tile_size.is_some_and(|size| at.x % size == 0 || at.y % size == 0)
    }

    /// Points the portals of a tile that [has these sides](Self::has_sides) at its neighbours' current ids.
    fn renumber_neighbours(&mut self, key: Cell, sides: &[Vec<StitchedSide>]) {
        let Some(ids) = self.tiles.at(key).map(|tile| tile.edges.clone()) else { return };
        self.edges.edit(ids, |edges| {
            for (edge, side) in edges.iter_mut().zip(sides.iter().flatten()) {
                *edge = edge.with_neighbour(side.neighbour.and_then(|address| polygon_at(&self.tiles, address)));
            }
        });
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
            let (contents, links) = (tile.contents.clone(), tile.links.clone());
            MeshTile { polygons, contents, links, edges, component_count: 0, joins: Box::default() }
        });
    }

    /// Writes a tile's polygons and edges. All its neighbours must already have their ids.
    fn fill_tile(&mut self, key: Cell, data: &MeshTileData, stitched: &[Vec<StitchedSide>]) {
        let Some(tile) = self.tiles.at(key).cloned() else { return };
        let id = |address: PolygonAddress| polygon_at(&self.tiles, address);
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

    /// Works out some edges of one tile again, and then stores them. `block` has the ids of all that tile's edges.
    fn update_edges(&mut self, block: &Range<u32>, ids: &[EdgeId], update: impl Fn(&Self, EdgeId) -> HalfEdge) {
        let updated: Vec<HalfEdge> = ids.iter().map(|&edge| update(self, edge)).collect();
        self.edges.edit(block.clone(), |edges| {
            ids.iter().zip(updated).for_each(|(id, edge)| edges[(id.0 - block.start) as usize] = edge);
        });
    }

    fn with_twin(&self, id: EdgeId) -> HalfEdge {
        let reverse = |edge: EdgeId| {
            let Edge { from, to, neighbour, .. } = self.edge(edge);
            let sides = Some(self.sides(neighbour?)).filter(|sides| sides.len() <= EdgeRing::MAX_EDGES as usize)?;
            let (twin, _) = self.edge_ids(neighbour?).zip(sides).find(|(_, own)| (own.from, own.to) == (to, from))?;
            Some(twin)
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
