//! A world's tiles, and the islands that their parts add up to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::geometry::Cell;
use super::ids::Island;
use super::paged_arena::TileSlot;
use super::union_find::UnionFind;

/// Something that is connected within one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileComponent {
    pub(crate) tile: TileSlot,
    /// Its number within the tile.
    pub(crate) local: u32,
}

/// What a tile adds to the whole.
pub(crate) trait Tile {
    /// How many nodes or polygons it has.
    fn item_count(&self) -> u32;

    fn component_count(&self) -> u32;

    /// Its parts that lead into another part, of any tile. One of the two tiles need say so.
    fn joins(&self) -> &[(u32, TileComponent)];
}

/// Slots and ids depend on the order of a world's edits. Whatever a user can see goes by the order of the keys.
#[derive(Debug)]
pub(crate) struct TileMap<T> {
    slots: Vec<Option<Arc<T>>>,
    by_key: FxHashMap<Cell, TileSlot>,
    /// Row by row.
    order: Vec<(Cell, TileSlot)>,
    free: Vec<TileSlot>,
    /// For each slot, how many items and how many parts the tiles before it have.
    before: Vec<[u32; 2]>,
    islands: Vec<u32>,
    pub(crate) item_count: usize,
    pub(crate) island_count: usize,
}

impl<T> Default for TileMap<T> {
    fn default() -> Self {
        let (slots, by_key, order, free, before, islands) = Default::default();
        Self { slots, by_key, order, free, before, islands, item_count: 0, island_count: 0 }
    }
}

impl<T> Clone for TileMap<T> {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            by_key: self.by_key.clone(),
            order: self.order.clone(),
            free: self.free.clone(),
            before: self.before.clone(),
            islands: self.islands.clone(),
            ..*self
        }
    }
}

impl<T> std::ops::Index<TileSlot> for TileMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: TileSlot) -> &T {
        self.slots[slot.0 as usize].as_deref().expect("nothing refers to a tile that has gone")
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

    /// Adds or replaces a tile, which is made once its slot is known.
    pub(crate) fn insert(&mut self, key: Cell, tile: impl FnOnce(TileSlot) -> T) {
        let slot = *self.by_key.entry(key).or_insert_with(|| {
            let slot = self.free.pop().unwrap_or(TileSlot(self.slots.len() as u32));
            self.slots.resize(self.slots.len().max(slot.0 as usize + 1), None);
            let place = self.order.partition_point(|(other, _)| row_major(*other) < row_major(key));
            self.order.insert(place, (key, slot));
            slot
        });
        self.slots[slot.0 as usize] = Some(Arc::new(tile(slot)));
    }

    pub(crate) fn remove(&mut self, key: Cell) {
        if let Some(slot) = self.by_key.remove(&key) {
            self.slots[slot.0 as usize] = None;
            self.free.push(slot);
        }
    }

    /// Counts the items and labels the islands. It must follow any change.
    pub(crate) fn label_islands(&mut self) {
        self.order.retain(|(key, slot)| self.by_key.get(key) == Some(slot));

        let mut before = vec![[0; 2]; self.slots.len()];
        let mut total = [0; 2];
        for &(_, slot) in &self.order {
            before[slot.0 as usize] = total;
            total = [total[0] + self[slot].item_count(), total[1] + self[slot].component_count()];
        }
        self.before = before;
        let mut connected = UnionFind::new(total[1] as usize);
        for &(_, tile) in &self.order {
            for &(local, other) in self[tile].joins() {
                connected.join(self.number(TileComponent { tile, local }), self.number(other));
            }
        }
        (self.islands, self.island_count) = connected.into_labels();
        self.item_count = total[0] as usize;
    }

    #[inline]
    fn number(&self, part: TileComponent) -> u32 {
        self.before[part.tile.0 as usize][1] + part.local
    }

    #[inline]
    pub(crate) fn island(&self, part: TileComponent) -> Island {
        Island(self.islands[self.number(part) as usize])
    }

    /// How many items the tiles before this one have.
    pub(crate) fn items_before(&self, slot: TileSlot) -> usize {
        self.before[slot.0 as usize][0] as usize
    }

    /// Every item's number, tile by tile, given the numbers of one tile's.
    pub(crate) fn items(&self, numbers: fn(&T) -> std::ops::Range<u32>) -> impl ExactSizeIterator<Item = u32> {
        let mut all = self.iter().flat_map(move |(_, tile)| numbers(tile));
        (0..self.item_count).map(move |_| all.next().unwrap_or_default())
    }
}

/// Leaves each of a tile's joins once, and only in the one of its two tiles that has the lower slot. Every edit
/// goes through the joins of the whole world.
pub(crate) fn dedup_joins(joins: &mut Vec<(u32, TileComponent)>, own: TileSlot) {
    joins.retain(|(_, other)| other.tile.0 >= own.0);
    joins.sort_unstable_by_key(|&(local, other)| (local, other.tile.0, other.local));
    joins.dedup();
    joins.shrink_to_fit();
}

pub(crate) fn row_major(key: Cell) -> (i32, i32) {
    (key.y, key.x)
}

/// Some tiles and those at these offsets from them, each once, row by row.
pub(crate) fn with_neighbours(keys: &[Cell], offsets: &[Cell]) -> Vec<Cell> {
    let beside = keys.iter().flat_map(|&key| offsets.iter().map(move |&offset| key + offset));
    let mut all: Vec<Cell> = beside.chain(keys.iter().copied()).collect();
    all.sort_unstable_by_key(|&key| row_major(key));
    all.dedup();
    all
}

pub(crate) const SIDE_OFFSETS: [Cell; 4] = [Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y];
pub(crate) const DIAGONAL_OFFSETS: [Cell; 4] = [Cell::ONE, Cell::NEG_ONE, Cell::new(1, -1), Cell::new(-1, 1)];
