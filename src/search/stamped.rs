//! Scratch space that is emptied by counting up, not by clearing.

/// A value for some of the indices up to a length. Only those written since the last reset exist.
#[derive(Default)]
pub(super) struct Stamped<T> {
    entries: Vec<(u32, T)>,
    generation: u32,
}

impl<T: Copy + Default> Stamped<T> {
    pub(super) fn reset(&mut self, length: usize) {
        make_room(&mut self.entries, &mut self.generation, length);
        self.generation += 1;
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&T> {
        let (generation, value) = &self.entries[index as usize];
        (*generation == self.generation).then_some(value)
    }

    #[inline]
    pub(super) fn set(&mut self, index: u32, value: T) {
        self.entries[index as usize] = (self.generation, value);
    }
}

/// At an index that has not been written, it gives some earlier value.
impl<T> std::ops::Index<u32> for Stamped<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.entries[index as usize].1
    }
}

/// Makes sure of so many entries, and that the generation can be counted up a little.
pub(super) fn make_room<T: Clone + Default>(entries: &mut Vec<T>, generation: &mut u32, length: usize) {
    // An edit changes the length a little, which is no reason to start afresh. A world that has shrunk is.
    if entries.len() / 8 > length || *generation > u32::MAX - 4 {
        (*entries, *generation) = (Vec::new(), 0);
    }
    if entries.len() < length {
        entries.resize(length, T::default());
    }
}
