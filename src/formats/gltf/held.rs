//! Holds what has been read from accessors for just as long as it is needed.

use rustc_hash::FxHashMap;

use super::accessors::{Accessors, most_at_once};
use super::document::{Flaw, Item};

/// By accessor.
#[derive(Default)]
pub(super) struct Held<T> {
    uses_left: FxHashMap<usize, usize>,
    elements: FxHashMap<usize, Vec<T>>,
    /// Of all the elements.
    count: usize,
}

impl<T> Held<T> {
    pub(super) fn expect(&mut self, accessor: usize, uses: usize) {
        *self.uses_left.entry(accessor).or_default() += uses;
    }

    pub(super) fn get(
        &mut self,
        accessor: usize,
        accessors: &mut Accessors,
        read: impl FnOnce(&mut Accessors) -> Result<Vec<T>, Flaw>,
    ) -> Result<&[T], Flaw> {
        if !self.elements.contains_key(&accessor) {
            let (count, most) = (accessors.count(accessor), most_at_once::<T>());
            // One that is too long by itself is for the reader to refuse, which knows whether the file is corrupt.
            if count <= most && self.count + count > most {
                let problem = format!("takes the elements that are in use at once past {most}, which is the limit");
                return Err(Item::Accessor(accessor).flaw(problem));
            }
            self.elements.insert(accessor, read(accessors)?);
            self.count += count;
        }
        Ok(&self.elements[&accessor])
    }

    pub(super) fn release(&mut self, accessor: usize) {
        let uses_left = self.uses_left.entry(accessor).and_modify(|uses| *uses -= 1).or_default();
        if *uses_left == 0 {
            self.count -= self.elements.remove(&accessor).map_or(0, |elements| elements.len());
        }
    }
}
