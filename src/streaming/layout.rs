//! How a world's tiles are grouped into sectors, and which links concern each sector.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::common::geometry::{Cell, CellBounds};
use crate::common::link::Link;
use crate::common::tile_map::with_neighbours;
use crate::world::wgnav::{IndexedFile, LinkGroup};

/// A sector is at most this many tiles wide, and this many cells. A larger one would take longer to load than it saves.
const MAX_SECTOR_TILES: i32 = 8;
const MAX_SECTOR_CELLS: i32 = 512;

/// The most tiles that a margin may span, whatever the size of a tile.
const MAX_MARGIN_TILES: f32 = 64.0;

pub(super) struct Layout {
    pub(super) file: Arc<IndexedFile>,
    /// The side of a sector, in tiles.
    pub(super) side: i32,
    /// The file's given links, under the sector of each of their ends.
    links: FxHashMap<Cell, Vec<Link>>,
    /// The indices of the file's groups of generated links, under each sector that they reach.
    groups: FxHashMap<Cell, Vec<usize>>,
}

impl Layout {
    pub(super) fn new(file: Arc<IndexedFile>) -> Self {
        let side = sector_side(file.settings().tile_cells());
        let mut layout = Self { file: file.clone(), side, links: FxHashMap::default(), groups: FxHashMap::default() };
        for &link in &*file.shell.given_links {
            for sector in layout.sectors_of(&link) {
                layout.links.entry(sector).or_default().push(link);
            }
        }
        for (index, group) in file.link_groups.iter().enumerate() {
            for sector in layout.sectors_around(group.centre, group.reach) {
                layout.groups.entry(sector).or_default().push(index);
            }
        }
        layout
    }

    pub(super) fn sector_of(&self, tile: Cell) -> Cell {
        tile.div_euclid(Cell::splat(self.side))
    }

    /// The sectors that a link's ends may snap into.
    pub(super) fn sectors_of(&self, link: &Link) -> Vec<Cell> {
        sorted(link.ends().into_iter().flat_map(|end| self.sectors_around(end, link.width() / 2.0)))
    }

    /// The sectors that a point may snap into, if it is within some metres of a position.
    fn sectors_around(&self, position: Vec3, metres: f32) -> impl Iterator<Item = Cell> + use<> {
        let tiles = self.tiles_around(position, self.file.shell.snap_range() + metres);
        CellBounds { min: self.sector_of(tiles.min), max: self.sector_of(tiles.max) }.cells()
    }

    /// The keys of the sectors that have tiles.
    pub(super) fn sectors(&self) -> Vec<Cell> {
        let distinct: rustc_hash::FxHashSet<Cell> = self.file.keys().map(|tile| self.sector_of(tile)).collect();
        sorted(distinct)
    }

    pub(super) fn links_of(&self, sector: Cell) -> &[Link] {
        self.links.get(&sector).map_or(&[], Vec::as_slice)
    }

    pub(super) fn link_groups_of(&self, sector: Cell) -> impl Iterator<Item = &LinkGroup> {
        self.groups.get(&sector).into_iter().flatten().map(|&index| &self.file.link_groups[index])
    }

    /// The tiles within some metres of a position, along each axis.
    pub(super) fn tiles_around(&self, position: Vec3, metres: f32) -> CellBounds {
        let reach = metres.max(0.0).min(MAX_MARGIN_TILES * self.file.settings().tile_size());
        let [min, max] = [position - reach, position + reach].map(|corner| self.file.shell.tile_at(corner));
        CellBounds { min, max }
    }

    /// A sector's tiles, and at least one more on each side. The edge of what is loaded counts as a wall, so a wider
    /// agent needs it farther off.
    pub(super) fn tiles_of(&self, sector: Cell, radius: f32) -> CellBounds {
        let ring = (2.0 * radius / self.file.settings().tile_size()).clamp(0.0, MAX_MARGIN_TILES) as i32 + 1;
        CellBounds::of_tile(sector, self.side).grown(ring)
    }
}

pub(super) fn sector_side(tile_cells: i32) -> i32 {
    (MAX_SECTOR_CELLS / tile_cells).clamp(1, MAX_SECTOR_TILES)
}

/// In row-major order, with no duplicates.
pub(crate) fn sorted(keys: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    with_neighbours(&Vec::from_iter(keys), &[])
}
