//! Puts tiles into the grid, takes them out, and links them to their neighbours.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::plane_tree::PlaneTree;
use super::scan_bits::ScanBits;
use super::{Columns, NavGrid, Node, NodeFlags, NodeId, Side};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, CellBounds};
use crate::common::paged_arena::TileSlot;
use crate::common::tile_map::{SIDE_OFFSETS, Tile, TileComponent, dedup_joins, with_neighbours};

/// A link from a tile's node into the next tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileExit {
    pub(crate) node: u32,
    pub(crate) side: Side,
    /// How many nodes lie beneath the one that it leads to.
    pub(crate) storey: u32,
}

/// What is known of a tile whatever lies beside it. A rebake makes a new one, so its address tells if there was one.
#[derive(Debug)]
pub(crate) struct TileContents {
    pub(super) columns: Columns,
    exits: Vec<TileExit>,
    /// Its regions that meet. Regions grow by whole east-west runs, so they meet only to the north and the south.
    seams: Vec<[u32; 2]>,
    /// For each region, the height that all its nodes and their neighbours share, if they do.
    pub(super) level_heights: Vec<Option<f32>>,
    pub(crate) bounds: CellBounds,
    areas: AreaTypes,
    flat_height: Option<f32>,
    pub(crate) borders_areas: bool,
    pub(super) scan_bits: OnceLock<ScanBits>,
    /// A bake fits them at once. A loaded world does so when a path first crosses the tile, or when it is prepared.
    pub(super) plane_tree: OnceLock<PlaneTree>,
}

/// A tile that is not yet part of a grid.
pub(crate) struct GridTileData {
    nodes: Arc<[Node]>,
    contents: TileContents,
}

impl GridTileData {
    /// The nodes are ordered row by row, and in each column from the lowest up. It is `None` if there are none.
    pub(crate) fn new(
        key: Cell,
        tile_cells: i32,
        nodes: Arc<[Node]>,
        exits: Vec<TileExit>,
        level_heights: Vec<Option<f32>>,
    ) -> Option<Self> {
        let cells = || nodes.iter().map(|node| node.cell);
        let bounds = cells().map(CellBounds::of).reduce(CellBounds::union)?;
        let areas = nodes.iter().fold(AreaTypes::default(), |areas, node| areas.with(node.area));
        let columns = Columns::new(key, tile_cells, cells());
        let northwards = nodes.iter().zip(0u32..).filter(|_| level_heights.len() > 1).map(|(node, number)| {
            [node.region, nodes[number.wrapping_add(node.links[Side::North as usize]) as usize].region]
        });
        let mut seams: Vec<[u32; 2]> = northwards.filter(|[south, north]| south != north).collect();
        seams.dedup();
        let (flat_height, scan_bits) = (shared_height(level_heights.iter().copied()), OnceLock::new());
        let borders_areas = nodes.iter().any(|node| node.flags.has(NodeFlags::BORDERS_AREA));
        let plane_tree = OnceLock::new();
        Some(Self {
            nodes,
            contents: TileContents {
                columns,
                exits,
                seams,
                level_heights,
                bounds,
                areas,
                flat_height,
                borders_areas,
                scan_bits,
                plane_tree,
            },
        })
    }

    pub(crate) fn with_plane_tree(mut self, key: Cell, tile_cells: i32) -> Self {
        let TileContents { plane_tree, level_heights, .. } = &mut self.contents;
        *plane_tree = PlaneTree::new(key * tile_cells, tile_cells, &self.nodes, level_heights).into();
        self
    }
}

pub(crate) fn shared_height(mut heights: impl Iterator<Item = Option<f32>>) -> Option<f32> {
    heights.next()?.filter(|&first| heights.all(|height| height == Some(first)))
}

#[derive(Clone, Debug)]
pub(crate) struct GridTile {
    pub(crate) nodes: Range<u32>,
    pub(crate) contents: Arc<TileContents>,
    /// Its cell with the least coordinates.
    pub(super) origin: Cell,
    /// The tile beyond each side that it has exits through.
    pub(super) beside: [TileSlot; 4],
    /// The greatest rise or fall through any of those exits.
    pub(super) tallest_exit: f32,
    joins: Vec<(u32, TileComponent)>,
}

impl Tile for GridTile {
    fn item_count(&self) -> u32 {
        self.nodes.len() as u32
    }

    fn component_count(&self) -> u32 {
        self.contents.level_heights.len() as u32
    }

    fn joins(&self) -> &[(u32, TileComponent)] {
        &self.joins
    }
}

impl GridTile {
    #[inline]
    pub(crate) fn column(&self, cell: Cell) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.numbers_in(cell).map(NodeId)
    }

    #[inline]
    pub(super) fn numbers_in(&self, cell: Cell) -> Range<u32> {
        let (local, first) = (self.contents.columns.at(cell), self.nodes.start);
        first + local.start..first + local.end
    }
}

impl NavGrid {
    /// Replaces some tiles, row by row. Each must agree with its neighbours on the links between them.
    pub(crate) fn replace_tiles(&mut self, tiles: Vec<(Cell, Option<GridTileData>)>) {
        let keys: Vec<Cell> = tiles.iter().map(|&(key, _)| key).collect();
        keys.iter().filter_map(|&key| self.tiles.at(key)).for_each(|old| self.nodes.remove(old.nodes.clone()));
        for (key, tile) in tiles {
            match tile {
                Some(GridTileData { nodes, contents }) => self.tiles.insert(key, |slot| GridTile {
                    nodes: self.nodes.insert(slot, nodes),
                    contents: Arc::new(contents),
                    origin: key * self.tile_cells,
                    beside: Default::default(),
                    tallest_exit: 0.0,
                    joins: Vec::new(),
                }),
                None => self.tiles.remove(key),
            }
        }
        with_neighbours(&keys, &SIDE_OFFSETS).into_iter().for_each(|key| self.link_exits(key));
        self.tiles.label_islands();
        let contents = || self.tiles.iter().map(|(_, tile)| &tile.contents);
        self.bounds = contents().map(|contents| contents.bounds).reduce(CellBounds::union).unwrap_or_default();
        self.areas = contents().fold(AreaTypes::default(), |areas, contents| areas.union(contents.areas));
        self.flat_height = shared_height(contents().map(|contents| contents.flat_height));
    }

    fn link_exits(&mut self, key: Cell) {
        let Some(mut tile) = self.tiles.at(key).cloned() else { return };
        let beside = SIDE_OFFSETS.map(|offset| self.tiles.at(key + offset));
        tile.beside = SIDE_OFFSETS.map(|offset| self.tiles.slot(key + offset).unwrap_or_default());
        tile.tallest_exit = 0.0;
        let mut stale = Vec::new();
        let slot = self.nodes.owner(tile.nodes.start);
        tile.joins = tile
            .contents
            .seams
            .iter()
            .map(|&[south, north]| (south, TileComponent { tile: slot, local: north }))
            .collect();
        for &exit in &tile.contents.exits {
            let from = NodeId(tile.nodes.start + exit.node);
            let node = &self.nodes[from];
            let to = beside[exit.side as usize]
                .and_then(|next| next.column(node.cell + exit.side.offset()).nth(exit.storey as usize))
                .expect("tiles agree on the cells along their borders");
            tile.tallest_exit = tile.tallest_exit.max((self.nodes[to].height - node.height).abs());
            let (join, link) = ((node.region, self.region(to)), to.0.wrapping_sub(from.0));
            tile.joins.push(join);
            stale.extend((node.links[exit.side as usize] != link).then_some((exit, link)));
        }
        dedup_joins(&mut tile.joins, slot);
        if !stale.is_empty() {
            self.nodes.edit(tile.nodes.clone(), |nodes| {
                stale.iter().for_each(|&(exit, link)| nodes[exit.node as usize].links[exit.side as usize] = link);
            });
        }
        self.tiles.insert(key, |_| tile);
    }
}
