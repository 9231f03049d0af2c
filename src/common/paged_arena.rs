//! Numbered items, in blocks that worlds can share.
//!
//! Each tile keeps its nodes, polygons or edges in one block. A clone shares every block, and replacing one leaves the
//! numbers of all others as they were. So an edit costs what it changes, and the world before it stays whole.

use std::ops::Range;
use std::sync::Arc;

/// Where a tile is kept. It stays the same for as long as the tile exists, and says nothing of where the tile lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TileSlot(pub(crate) u32);

/// Blocks begin at whole pages of numbers, so the high bits of a number say which block holds it.
#[derive(Clone, Debug)]
pub(crate) struct PagedArena<T> {
    pages: Vec<Page<T>>,
    shift: u32,
    /// No page before this one is free.
    lowest_free: usize,
}

#[derive(Clone, Debug)]
struct Page<T> {
    /// The whole block that this page is part of.
    block: Arc<[T]>,
    first: u32,
    owner: TileSlot,
}

const FREE: u32 = u32::MAX;

impl<T: Clone> PagedArena<T> {
    /// A page holds at least this many items. Larger pages make clones quicker, and leave more numbers unused.
    pub(crate) fn new(page_length: usize) -> Self {
        Self { pages: Vec::new(), shift: page_length.next_power_of_two().ilog2().min(31), lowest_free: 0 }
    }

    /// Every number in use is less than this.
    #[inline]
    pub(crate) fn limit(&self) -> usize {
        self.pages.last().map_or(0, |page| page.first as usize + page.block.len())
    }

    #[inline]
    fn page(&self, number: u32) -> &Page<T> {
        &self.pages[(number >> self.shift) as usize]
    }

    #[inline]
    pub(crate) fn get(&self, number: u32) -> &T {
        let page = self.page(number);
        &page.block[(number - page.first) as usize]
    }

    /// Like [`get`](Self::get), but quicker for the items in the same block as this one.
    #[inline]
    pub(crate) fn near<'a>(&'a self, number: u32) -> impl Fn(u32) -> &'a T + Copy {
        let page = self.page(number);
        let (block, first) = (&*page.block, page.first);
        move |number| block.get(number.wrapping_sub(first) as usize).unwrap_or_else(|| self.get(number))
    }

    /// Some items of one block.
    #[inline]
    pub(crate) fn slice(&self, numbers: Range<u32>) -> &[T] {
        let page = self.page(numbers.start);
        &page.block[(numbers.start - page.first) as usize..(numbers.end - page.first) as usize]
    }

    /// The tile whose block holds an item.
    #[inline]
    pub(crate) fn owner(&self, number: u32) -> TileSlot {
        self.page(number).owner
    }

    fn pages_of(&self, numbers: &Range<u32>) -> Range<usize> {
        (numbers.start >> self.shift) as usize..((numbers.end - 1) >> self.shift) as usize + 1
    }

    /// Gives a block, which must not be empty, the lowest numbers that are free.
    pub(crate) fn insert(&mut self, owner: TileSlot, block: Arc<[T]>) -> Range<u32> {
        let count = block.len().div_ceil(1 << self.shift);
        let is_free = |pages: &[Page<T>], page: usize| pages.get(page).is_none_or(|page| page.first == FREE);
        while !is_free(&self.pages, self.lowest_free) {
            self.lowest_free += 1;
        }
        let has_room = |&start: &usize| (start..start + count).all(|page| is_free(&self.pages, page));
        let start = (self.lowest_free..self.pages.len()).find(has_room).unwrap_or(self.pages.len());
        let first = (start << self.shift) as u32;
        let numbers = first..first + block.len() as u32;
        let page = Page { block, first, owner };
        self.pages.resize(self.pages.len().max(start + count), page.clone());
        self.pages[start..start + count].fill(page);
        numbers
    }

    pub(crate) fn remove(&mut self, numbers: Range<u32>) {
        let pages = self.pages_of(&numbers);
        self.lowest_free = self.lowest_free.min(pages.start);
        self.pages[pages].fill(Page { block: Arc::default(), first: FREE, owner: TileSlot::default() });
        while self.pages.pop_if(|page| page.first == FREE).is_some() {}
        self.lowest_free = self.lowest_free.min(self.pages.len());
    }

    /// Changes a block, which is copied first if another world shares it.
    pub(crate) fn edit(&mut self, numbers: Range<u32>, change: impl FnOnce(&mut [T])) {
        let pages = self.pages_of(&numbers);
        let pages = &mut self.pages[pages];
        let Some(mut block) = pages.iter_mut().map(|page| std::mem::take(&mut page.block)).reduce(|first, _| first)
        else {
            return;
        };
        change(Arc::make_mut(&mut block));
        pages.iter_mut().for_each(|page| page.block = block.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_keeps_what_is_edited_or_removed_and_freed_numbers_are_used_again() {
        let mut pages = PagedArena::new(4);
        let [long, short] = [6, 2].map(|length| pages.insert(TileSlot(0), (0..length).collect()));
        let before = pages.clone();
        pages.edit(short.clone(), |block| block[1] = 9);
        pages.remove(long.clone());
        assert_eq!(
            (pages.insert(TileSlot(1), [7; 9].into()), pages.insert(TileSlot(2), [5; 8].into())),
            (12..21, 0..8)
        );
        assert_eq!((pages.slice(short.clone()), *pages.get(5), pages.owner(20)), (&[0, 9][..], 5, TileSlot(1)));
        assert_eq!((before.slice(short), before.slice(long)), (&[0, 1][..], &[0, 1, 2, 3, 4, 5][..]));
        pages.remove(12..21);
        assert_eq!(pages.limit(), 10);
    }
}
