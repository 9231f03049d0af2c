//! Joins baked tiles into one grid and one mesh.
//!
//! The mesh's portals across seams are derived from the grid's connections, so the grid and the mesh agree on what is
//! connected.

use std::iter::successors;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::bake::config::Config;
use crate::bake::contours::outline::EdgeKind;
use crate::bake::contours::regions::Regions;
use crate::bake::polygons::{Across, TilePolygon};
use crate::common::geometry::{Cell, Point, UNITS_PER_CELL, cell_corner, ring_pairs};
use crate::common::link::Link;
use crate::common::tile_map::{SIDE_OFFSETS, row_major, with_neighbours};
use crate::grid::{GridTileData, NavGrid, NodeId, Side};
use crate::mesh::{NavMesh, Outline};

/// Fewer tiles are quicker to stitch than to hand to another thread.
const MIN_TILES_PER_THREAD: usize = 8;

/// The result of baking one tile for one agent size. The default is a tile with no floor.
#[derive(Default)]
pub(crate) struct BakedTile {
    pub(crate) nodes: Option<GridTileData>,
    pub(crate) mesh: TileMesh,
}

/// A tile's polygons before stitching. They are kept because a tile is stitched again whenever a neighbour changes.
#[derive(Default)]
pub(crate) struct TileMesh {
    polygons: Vec<TilePolygon>,
    /// For each side of a node that lies on a seam, the polygon that has that side.
    seam_polygons: FxHashMap<(u32, Side), u32>,
    auto_links: Vec<Link>,
    /// Whether the tile had any floor before erosion.
    has_floor: bool,
}

impl TileMesh {
    pub(crate) fn new(regions: &Regions, polygons: Vec<TilePolygon>, auto_links: Vec<Link>, has_floor: bool) -> Self {
        let mut seam_polygons = FxHashMap::default();
        for (index, polygon) in (0..).zip(&polygons) {
            for (&(from, across), &(to, _)) in ring_pairs(&polygon.corners) {
                if let Across::Contour(EdgeKind::Seam(first, side)) = across {
                    let nodes = successors(Some(first), |&node| regions.neighbour(node, side.left()));
                    seam_polygons.extend(nodes.take(cells_between(from, to)).map(|node| ((node, side), index)));
                }
            }
        }
        Self { polygons, seam_polygons, auto_links, has_floor }
    }
}

fn cells_between(from: Point, to: Point) -> usize {
    (to - from).abs().element_sum() as usize
}

/// The walkable space for one agent size.
pub(crate) struct StitchedTiles {
    pub(crate) grid: NavGrid,
    pub(crate) mesh: NavMesh,
    tile_meshes: FxHashMap<Cell, TileMesh>,
}

impl StitchedTiles {
    pub(crate) fn new(config: &Config) -> Self {
        let mesh = NavMesh::for_tiles(config.tile_cells);
        Self { grid: NavGrid::empty(config.lattice, config.tile_cells), mesh, tile_meshes: FxHashMap::default() }
    }

    /// Replaces some tiles, which must be ordered row by row, and stitches their neighbours again.
    pub(crate) fn replace(&mut self, tiles: impl Iterator<Item = (Cell, BakedTile)>) {
        let (mut keys, mut nodes) = (Vec::new(), Vec::new());
        for (key, tile) in tiles {
            keys.push(key);
            nodes.push((key, tile.nodes));
            match tile.mesh.has_floor {
                true => self.tile_meshes.insert(key, tile.mesh),
                false => self.tile_meshes.remove(&key),
            };
        }
        self.grid.replace_tiles(nodes);
        let outlines = with_neighbours(&keys, &SIDE_OFFSETS)
            .into_par_iter()
            .with_min_len(MIN_TILES_PER_THREAD)
            .map(|key| (key, self.outlines(key)));
        self.mesh.replace_tiles(&outlines.collect::<Vec<_>>());
    }

    pub(crate) fn has_floor(&self) -> bool {
        !self.tile_meshes.is_empty()
    }

    /// The generated drops and jumps, in a repeatable order.
    pub(crate) fn auto_links(&self) -> impl Iterator<Item = &Link> {
        let mut tile_meshes: Vec<_> =
            self.tile_meshes.iter().filter(|(_, tile_mesh)| !tile_mesh.auto_links.is_empty()).collect();
        tile_meshes.sort_unstable_by_key(|&(&key, _)| row_major(key));
        tile_meshes.into_iter().flat_map(|(_, tile_mesh)| &tile_mesh.auto_links)
    }

    /// Splits each polygon's seams wherever the polygon beyond changes, so that neighbours share whole sides.
    fn outlines(&self, key: Cell) -> Vec<Outline> {
        let grid = &self.grid;
        let Some((tile_mesh, tile)) = self.tile_meshes.get(&key).zip(grid.tiles.at(key)) else { return Vec::new() };
        let outline = |polygon: &TilePolygon| {
            let mut corners = Vec::with_capacity(polygon.corners.len());
            for (&(from, across), &(to, _)) in ring_pairs(&polygon.corners) {
                match across {
                    Across::Polygon(index) => corners.push((from * UNITS_PER_CELL, Some((key, index)))),
                    Across::Contour(EdgeKind::Wall) => corners.push((from * UNITS_PER_CELL, None)),
                    Across::Contour(EdgeKind::Seam(first, side)) => {
                        let first = NodeId(tile.nodes.start + first);
                        let polygon_beyond = self.polygons_beyond(first, side);
                        let mut last = None;
                        let nodes = successors(Some(first), |&node| grid.link(node, side.left()));
                        for node in nodes.take(cells_between(from, to)) {
                            let beyond = polygon_beyond(node);
                            if last.replace(beyond) != Some(beyond) {
                                corners.push((cell_corner(grid.nodes[node].cell + side.first_corner()), beyond));
                            }
                        }
                    }
                }
            }
            Outline { region: polygon.region, area: polygon.area, corners }
        };
        tile_mesh.polygons.iter().map(outline).collect()
    }

    /// Returns a lookup from each node along a straight seam to the polygon across the seam. Those polygons are all in
    /// one tile.
    fn polygons_beyond(&self, first: NodeId, side: Side) -> impl Fn(NodeId) -> Option<(Cell, u32)> {
        let key = self.grid.tile_key(self.grid.nodes[first].cell + side.offset());
        let tile = self.tile_meshes.get(&key).zip(self.grid.tiles.at(key));
        move |node| {
            let (tile_mesh, tile) = tile?;
            let other = self.grid.link(node, side)?.0 - tile.nodes.start;
            Some((key, *tile_mesh.seam_polygons.get(&(other, side.opposite()))?))
        }
    }
}
