//! Typed indices, so that a node's number cannot be mistaken for a polygon's.

/// Declares an index type, and lets it index a `Vec` of the items that it numbers.
macro_rules! index_type {
    ($(#[$meta:meta])* $visibility:vis $name:ident for $item:ty) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(pub(crate) u32);

        impl std::ops::Index<$name> for Vec<$item> {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$name> for Vec<$item> {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self[id.0 as usize]
            }
        }
    };
    ($(#[$meta:meta])* $visibility:vis $name:ident in pages of $item:ty) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $visibility struct $name(pub(crate) u32);

        index_type!($name also in pages of $item);
    };
    ($name:ident also in pages of $item:ty) => {
        impl std::ops::Index<$name> for $crate::pages::Pages<$item> {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                self.get(id.0)
            }
        }
    };
}
pub(crate) use index_type;

/// Where a tile is kept. It stays the same for as long as the tile exists, and says nothing of where the tile lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub(crate) u32);

/// A part of walkable space that is connected within itself and to nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(pub(crate) u32);

impl Island {
    /// The island's number, counted from 0. Numbers hold for one bake only.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sorts numbered items into the groups that have been joined (union-find).
pub(crate) struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    pub(crate) fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect() }
    }

    /// The lowest item of this item's group.
    pub(crate) fn leader(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Each item's group, numbered from 0 in order of first appearance, and how many groups there are.
    pub(crate) fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut labels = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for item in 0..self.parents.len() as u32 {
            let leader = self.leader(item);
            labels.push(if leader == item { count } else { labels[leader as usize] });
            count += u32::from(leader == item);
        }
        (labels, count as usize)
    }
}
