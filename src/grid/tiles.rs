//! Adds tiles to the grid, removes them, and links them to their neighbours.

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
    /// The storey of the node that the link leads to, which is its index in its column.
    pub(crate) storey: u32,
}

/// The data of a tile that does not depend on its neighbours. Worlds share it until the tile is rebaked, so comparing
/// addresses detects a rebake.
#[derive(Debug)]
pub(crate) struct TileContents {
    pub(super) columns: Columns,
    exits: Vec<TileExit>,
    /// The pairs of regions that touch, as south and north. Regions grow by whole rows, so they never touch sideways.
    region_joins: Vec<[u32; 2]>,
    /// For each region, its height if all its nodes and their neighbours are at one height.
    pub(super) level_heights: Vec<Option<f32>>,
    pub(crate) bounds: CellBounds,
    areas: AreaTypes,
    flat_height: Option<f32>,
    /// Whether any node borders a different area type.
    pub(crate) borders_areas: bool,
    pub(super) scan_bits: OnceLock<ScanBits>,
    /// A bake builds this at once. A loaded world builds it when it is prepared, or when a path first crosses the tile.
    pub(super) plane_tree: OnceLock<PlaneTree>,
}

/// A baked or loaded tile that has not yet been added to a grid.
pub(crate) struct GridTileData {
    nodes: Arc<[Node]>,
    contents: TileContents,
}

impl GridTileData {
    /// The nodes must be ordered row by row, and in each column from the lowest up. Returns `None` if there are no
    /// nodes.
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
        let mut region_joins = Vec::new();
        if level_heights.len() > 1 {
            for (index, node) in (0u32..).zip(nodes.iter()) {
                let north = &nodes[index.wrapping_add(node.links[Side::North as usize]) as usize];
                if north.region != node.region {
                    region_joins.push([node.region, north.region]);
                }
            }
            region_joins.dedup();
        }
        let contents = TileContents {
            columns,
            exits,
            region_joins,
            bounds,
            areas,
            flat_height: shared_height(level_heights.iter().copied()),
            level_heights,
            borders_areas: nodes.iter().any(|node| node.flags.has(NodeFlags::BORDERS_AREA)),
            scan_bits: OnceLock::new(),
            plane_tree: OnceLock::new(),
        };
        Some(Self { nodes, contents })
    }

    pub(crate) fn with_plane_tree(mut self, key: Cell, tile_cells: i32) -> Self {
        let TileContents { plane_tree, level_heights, .. } = &mut self.contents;
        *plane_tree = PlaneTree::new(key * tile_cells, tile_cells, &self.nodes, level_heights).into();
        self
    }
}

/// The common height, if all the heights are known and equal.
pub(crate) fn shared_height(mut heights: impl Iterator<Item = Option<f32>>) -> Option<f32> {
    heights.next()?.filter(|&first| heights.all(|height| height == Some(first)))
}

#[derive(Clone, Debug)]
pub(crate) struct GridTile {
    pub(crate) nodes: Range<u32>,
    pub(crate) contents: Arc<TileContents>,
    /// The tile's minimum cell.
    pub(super) origin: Cell,
    /// The neighbouring tile across each side. An entry is valid only if that side has exits.
    pub(super) beside: [TileSlot; 4],
    /// The largest height difference across any exit, in metres.
    pub(super) tallest_exit: f32,
    joins: Vec<(u32, TileComponent)>,
}

impl Tile for GridTile {
    fn items(&self) -> Range<u32> {
        self.nodes.clone()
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
        self.ids_in(cell).map(NodeId)
    }

    #[inline]
    pub(super) fn ids_in(&self, cell: Cell) -> Range<u32> {
        let (local, first) = (self.contents.columns.at(cell), self.nodes.start);
        first + local.start..first + local.end
    }
}

impl NavGrid {
    /// Replaces some tiles, or removes those given as `None`. They must be in row-major order, and each must agree with
    /// its neighbours about the links between them.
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

    /// Points a tile's exits at the current ids of its neighbours' nodes, and lists its joins.
    fn link_exits(&mut self, key: Cell) {
        let Some(mut tile) = self.tiles.at(key).cloned() else { return };
        let beside = SIDE_OFFSETS.map(|offset| self.tiles.at(key + offset));
        tile.beside = SIDE_OFFSETS.map(|offset| self.tiles.slot(key + offset).unwrap_or_default());
        tile.tallest_exit = 0.0;
        let slot = self.nodes.owner(tile.nodes.start);
        let inner_joins = tile.contents.region_joins.iter();
        tile.joins = inner_joins.map(|&[south, north]| (south, TileComponent { tile: slot, local: north })).collect();
        let mut stale = Vec::new();
        for &exit in &tile.contents.exits {
            let from = NodeId(tile.nodes.start + exit.node);
            let node = &self.nodes[from];
            let to = beside[exit.side as usize]
                .and_then(|next| next.column(node.cell + exit.side.offset()).nth(exit.storey as usize))
                .expect("tiles agree on the cells along their borders");
            tile.tallest_exit = tile.tallest_exit.max((self.nodes[to].height - node.height).abs());
            tile.joins.push((node.region, self.region(to)));
            let link = to.0.wrapping_sub(from.0);
            if node.links[exit.side as usize] != link {
                stale.push((exit, link));
            }
        }
        dedup_joins(&mut tile.joins, slot);
        // Editing copies a block that another world shares, so it is done only if a link has changed.
        if !stale.is_empty() {
            self.nodes.edit(tile.nodes.clone(), |nodes| {
                stale.iter().for_each(|&(exit, link)| nodes[exit.node as usize].links[exit.side as usize] = link);
            });
        }
        self.tiles.insert(key, |_| tile);
    }
}
