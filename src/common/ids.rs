//! Typed indices, so that a node's id cannot be mistaken for a polygon's.

/// Declares an id type that indexes a `Vec` (`Id for Item`) or a `PagedArena` (`Id in pages of Item`).
macro_rules! index_type {
    ($name:ident for $item:ty) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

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
    ($name:ident in pages of $item:ty) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name(pub(crate) u32);

        index_type!($name also in pages of $item);
    };
    ($name:ident also in pages of $item:ty) => {
        impl std::ops::Index<$name> for $crate::common::paged_arena::PagedArena<$item> {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                self.get(id.0)
            }
        }
    };
}
pub(crate) use index_type;

/// A connected part of the walkable space. Only off-mesh links lead from one island to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(pub(crate) u32);

impl Island {
    /// The island's index, counted from 0. Indices may change with every bake.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
