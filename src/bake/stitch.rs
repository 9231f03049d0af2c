//! Joins baked tiles into one grid and one mesh, in place of any that were there.
//!
//! The mesh's portals across seams are read off the grid's links, cell by cell, so the two agree on what is connected.

use std::iter::successors;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Rules;
use super::contours::Beyond;
use super::polygons::{Across, TilePolygon};
use super::regions::Regions;
use crate::common::geometry::{Cell, Point, UNITS_PER_CELL, cell_corner, ring_pairs};
use crate::common::link::Link;
use crate::common::tiling::{BESIDE, row_by_row, with_neighbours};
use crate::grid::{LooseTile, NavGrid, NodeId, Side};
use crate::mesh::{NavMesh, Outline};

/// What the stages made of one tile, for one agent size. It is the default if there is no floor.
#[derive(Default)]
pub(super) struct BakedTile {
    pub(super) nodes: Option<LooseTile>,
    pub(super) pattern: Pattern,
}

/// What is kept of a baked tile, since it must be sewn again whenever a neighbour changes.
#[derive(Default)]
pub(super) struct Pattern {
    polygons: Vec<TilePolygon>,
    /// The polygon against each side of a node that is on a seam.
    owners: FxHashMap<(u32, Side), u32>,
    leaps: Vec<Link>,
    /// Whether it had any floor before erosion.
    has_floor: bool,
}

impl Pattern {
    pub(super) fn new(regions: &Regions, polygons: Vec<TilePolygon>, leaps: Vec<Link>, has_floor: bool) -> Self {
        let mut owners = FxHashMap::default();
        for (place, polygon) in (0..).zip(&polygons) {
            for (&(from, across), &(to, _)) in ring_pairs(&polygon.corners) {
                if let Across::Border(Beyond::Seam(first, side)) = across {
                    let nodes = successors(Some(first), |&node| regions.neighbour(node, side.left()));
                    owners.extend(nodes.take(cells_between(from, to)).map(|node| ((node, side), place)));
                }
            }
        }
        Self { polygons, owners, leaps, has_floor }
    }
}

fn cells_between(from: Point, to: Point) -> usize {
    (to - from).abs().element_sum() as usize
}

/// The walkable space for one agent size.
pub(super) struct Quilt {
    pub(super) grid: NavGrid,
    pub(super) mesh: NavMesh,
    patterns: FxHashMap<Cell, Pattern>,
}

impl Quilt {
    pub(super) fn new(rules: &Rules) -> Self {
        let mesh = NavMesh::for_tiles(rules.tile_cells);
        Self { grid: NavGrid::empty(rules.lattice, rules.tile_cells), mesh, patterns: FxHashMap::default() }
    }

    /// The tiles are ordered row by row.
    pub(super) fn replace(&mut self, tiles: impl Iterator<Item = (Cell, BakedTile)>) {
        let (mut keys, mut nodes) = (Vec::new(), Vec::new());
        for (key, tile) in tiles {
            keys.push(key);
            nodes.push((key, tile.nodes));
            match tile.pattern.has_floor {
                true => self.patterns.insert(key, tile.pattern),
                false => self.patterns.remove(&key),
            };
        }
        self.grid.replace_tiles(nodes);
        let outlines =
            with_neighbours(&keys, &BESIDE).into_par_iter().with_min_len(8).map(|key| (key, self.outlines(key)));
        self.mesh.replace_tiles(&outlines.collect::<Vec<_>>());
    }

    pub(super) fn has_floor(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// The links that were found in the geometry.
    pub(super) fn leaps(&self) -> impl Iterator<Item = &Link> {
        let mut patterns: Vec<_> = self.patterns.iter().filter(|(_, pattern)| !pattern.leaps.is_empty()).collect();
        patterns.sort_unstable_by_key(|&(&key, _)| row_by_row(key));
        patterns.into_iter().flat_map(|(_, pattern)| &pattern.leaps)
    }

    /// Splits each polygon's seams wherever the polygon beyond changes, so that neighbours share whole sides.
    fn outlines(&self, key: Cell) -> Vec<Outline> {
        let grid = &self.grid;
        let Some((pattern, tile)) = self.patterns.get(&key).zip(grid.tiles.at(key)) else { return Vec::new() };
        let outline = |polygon: &TilePolygon| {
            let mut corners = Vec::with_capacity(polygon.corners.len());
            for (&(from, across), &(to, _)) in ring_pairs(&polygon.corners) {
                match across {
                    Across::Polygon(place) => corners.push((from * UNITS_PER_CELL, Some((key, place)))),
                    Across::Border(Beyond::Wall) => corners.push((from * UNITS_PER_CELL, None)),
                    Across::Border(Beyond::Seam(first, side)) => {
                        let first = NodeId(tile.nodes.start + first);
                        let owner = self.owners_beyond(first, side);
                        let mut last = None;
                        let nodes = successors(Some(first), |&node| grid.link(node, side.left()));
                        for node in nodes.take(cells_between(from, to)) {
                            let beyond = owner(node);
                            if last.replace(beyond) != Some(beyond) {
                                corners.push((cell_corner(grid.nodes[node].cell + side.first_corner()), beyond));
                            }
                        }
                    }
                }
            }
            Outline { region: polygon.region, area: polygon.area, corners }
        };
        pattern.polygons.iter().map(outline).collect()
    }

    /// Finds the polygon across the seam from each node of a straight stretch. They are all in one tile.
    fn owners_beyond(&self, first: NodeId, side: Side) -> impl Fn(NodeId) -> Option<(Cell, u32)> {
        let key = self.grid.tile_key(self.grid.nodes[first].cell + side.offset());
        let tile = self.patterns.get(&key).zip(self.grid.tiles.at(key));
        move |node| {
            let (pattern, tile) = tile?;
            let other = self.grid.link(node, side)?.0 - tile.nodes.start;
            Some((key, *pattern.owners.get(&(other, side.opposite()))?))
        }
    }
}
