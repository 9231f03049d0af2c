//! Stores the tiles of a grid or a mesh by key, and labels the islands that span them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::geometry::{Cell, CellBounds};
use super::ids::Island;
use super::paged_arena::{ARC_BYTES, TileSlot, capacity_bytes};
use super::union_find::UnionFind;

/// A connected component of one tile. An island is a set of components that are joined to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileComponent {
    pub(crate) tile: TileSlot,
    /// The component's index within its tile.
    pub(crate) local: u32,
}

/// What a [`TileMap`] needs to know about a tile, to count its items and to label islands.
pub(crate) trait Tile {
    /// The ids of the tile's nodes or polygons.
    fn items(&self) -> Range<u32>;

    fn component_count(&self) -> u32;

    /// Pairs of one of this tile's components and a component that it touches, in any tile. A join between two tiles
    /// only has to be listed by one of them.
    fn joins(&self) -> &[(u32, TileComponent)];

    /// The memory that the tile holds outside itself, apart from its items.
    fn bytes(&self) -> usize;
}

/// Tiles by key. Slots and ids depend on the order in which a world was edited, so everything that a user can see is
/// ordered by key instead.
#[derive(Clone, Debug)]
pub(crate) struct TileMap<T> {
    slots: Vec<Option<Arc<T>>>,
    by_key: FxHashMap<Cell, TileSlot>,
    /// The tiles in row-major order of their keys.
    order: Vec<(Cell, TileSlot)>,
    free: Vec<TileSlot>,
    /// For each slot, the totals over all the tiles that come before it in `order`.
    before: Vec<Counts>,
    /// The island of each component, by [`component_index`](Self::component_index).
    islands: Vec<u32>,
    pub(crate) item_count: usize,
    pub(crate) island_count: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    items: u32,
    components: u32,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        let (slots, by_key, order, free, before, islands) = Default::default();
        Self { slots, by_key, order, free, before, islands, item_count: 0, island_count: 0 }
    }
}

impl<T> std::ops::Index<TileSlot> for TileMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: TileSlot) -> &T {
        self.slots[slot.0 as usize].as_deref().expect("nothing refers to a removed tile")
    }
}

impl<T: Tile> TileMap<T> {
    #[inline]
    pub(crate) fn slot(&self, key: Cell) -> Option<TileSlot> {
        self.by_key.get(&key).copied()
    }

    #[inline]
    pub(crate) fn at(&self, key: Cell) -> Option<&T> {
        self.slot(key).map(|slot| &self[slot])
    }

    /// Every tile with its key, row by row.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.order.iter().map(|&(key, slot)| (key, &self[slot]))
    }

    /// The tiles with keys in a rectangle, row by row.
    #[inline]
    pub(crate) fn within(&self, keys: CellBounds) -> impl Iterator<Item = &T> {
        // A wide rectangle over scattered floors is mostly empty. Filtering all tiles is then quicker than each key.
        let key_count = (keys.max.as_i64vec2() - keys.min.as_i64vec2()).abs().element_product();
        let is_sparse = key_count > self.order.len() as i64;
        let looked_up = (!is_sparse).then(|| keys.cells().filter_map(|key| self.at(key)));
        let listed = is_sparse.then(|| self.iter().filter(move |&(key, _)| keys.contains(key)).map(|(_, tile)| tile));
        looked_up.into_iter().flatten().chain(listed.into_iter().flatten())
    }

    /// The memory that the map and its tiles hold, apart from their items.
    pub(crate) fn bytes(&self) -> usize {
        let tiles: usize = self.iter().map(|(_, tile)| ARC_BYTES + size_of::<T>() + tile.bytes()).sum();
        let lists = capacity_bytes(&self.slots) + capacity_bytes(&self.order) + capacity_bytes(&self.free);
        let labels = capacity_bytes(&self.before) + capacity_bytes(&self.islands);
        let by_key = self.by_key.capacity() * (size_of::<(Cell, TileSlot)>() + 1);
        tiles + lists + labels + by_key
    }

    /// Adds or replaces a tile. `make_tile` is told which slot the tile will have.
    pub(crate) fn insert(&mut self, key: Cell, make_tile: impl FnOnce(TileSlot) -> T) {
        let slot = *self.by_key.entry(key).or_insert_with(|| {
            let slot = self.free.pop().unwrap_or(TileSlot(self.slots.len() as u32));
            self.slots.resize(self.slots.len().max(slot.0 as usize + 1), None);
            let index = self.order.partition_point(|(other, _)| row_major(*other) < row_major(key));
            self.order.insert(index, (key, slot));
            slot
        });
        self.slots[slot.0 as usize] = Some(Arc::new(make_tile(slot)));
    }

    pub(crate) fn remove(&mut self, key: Cell) {
        if let Some(slot) = self.by_key.remove(&key) {
            self.slots[slot.0 as usize] = None;
            self.free.push(slot);
            self.order.remove(self.order.partition_point(|(other, _)| row_major(*other) < row_major(key)));
        }
    }

    /// Counts the items and labels the islands. Call this after inserting or removing tiles.
    pub(crate) fn label_islands(&mut self) {
        let mut before = vec![Counts::default(); self.slots.len()];
        let mut total = Counts::default();
        for &(_, slot) in &self.order {
            before[slot.0 as usize] = total;
            total.items += self[slot].items().len() as u32;
            total.components += self[slot].component_count();
        }
        self.before = before;
        let mut connected = UnionFind::new(total.components as usize);
        for &(_, tile) in &self.order {
            for &(local, other) in self[tile].joins() {
                connected.join(self.component_index(TileComponent { tile, local }), self.component_index(other));
            }
        }
        (self.islands, self.island_count) = connected.into_labels();
        self.item_count = total.items as usize;
    }

    /// A component's index among those of all tiles.
    #[inline]
    fn component_index(&self, component: TileComponent) -> u32 {
        self.before[component.tile.0 as usize].components + component.local
    }

    #[inline]
    pub(crate) fn island(&self, component: TileComponent) -> Island {
        Island(self.islands[self.component_index(component) as usize])
    }

    /// The island of each of a tile's components.
    pub(crate) fn islands_in(&self, key: Cell) -> impl Iterator<Item = Island> {
        let components =
            |tile: TileSlot| (0..self[tile].component_count()).map(move |local| TileComponent { tile, local });
        self.slot(key).into_iter().flat_map(components).map(|component| self.island(component))
    }

    /// An item's index in [`items`](Self::items). `slot` is the item's tile.
    pub(crate) fn index_of(&self, slot: TileSlot, id: u32) -> usize {
        self.before[slot.0 as usize].items as usize + (id - self[slot].items().start) as usize
    }

    /// The id of every item, tile by tile.
    pub(crate) fn items(&self) -> impl ExactSizeIterator<Item = u32> {
        let mut all = self.iter().flat_map(|(_, tile)| tile.items());
        // `flat_map` does not know its length, but a range does.
        (0..self.item_count).map(move |_| all.next().unwrap_or_default())
    }
}

/// Removes duplicate joins, and those that a tile with a lower slot lists too. Every edit visits all the joins of the
/// world, so fewer joins make edits quicker.
pub(crate) fn dedup_joins(joins: &mut Vec<(u32, TileComponent)>, own: TileSlot) {
    joins.retain(|(_, other)| other.tile.0 >= own.0);
    joins.sort_unstable_by_key(|&(local, other)| (local, other.tile.0, other.local));
    joins.dedup();
    joins.shrink_to_fit();
}

/// The sort key that orders tiles row by row.
pub(crate) fn row_major(key: Cell) -> (i32, i32) {
    (key.y, key.x)
}

/// The given tile keys and their neighbours at `offsets`, in row-major order and without duplicates.
pub(crate) fn with_neighbours(keys: &[Cell], offsets: &[Cell]) -> Vec<Cell> {
    let beside = keys.iter().flat_map(|&key| offsets.iter().map(move |&offset| key + offset));
    let mut all: Vec<Cell> = beside.chain(keys.iter().copied()).collect();
    all.sort_unstable_by_key(|&key| row_major(key));
    all.dedup();
    all
}

/// The offsets of the four tiles that share a side with a tile: east, north, west and south.
pub(crate) const SIDE_OFFSETS: [Cell; 4] = [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y];
/// The offsets of the four tiles that share only a corner with a tile.
pub(crate) const DIAGONAL_OFFSETS: [Cell; 4] = [Cell::ONE, Cell::NEG_ONE, Cell::new(1, -1), Cell::new(-1, 1)];
