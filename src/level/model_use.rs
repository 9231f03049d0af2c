//! Which of a level's parts came from which files.

use std::path::Path;
use std::sync::Arc;

/// A part that is a model file's triangles, in their own order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelUse {
    /// Its place among the level's parts. A mover's is past their end.
    pub part: usize,
    /// The model's file.
    pub path: Arc<Path>,
    /// Whether the last two corners of each triangle have changed places, by a mirror or a flip.
    pub is_reversed: bool,
}

impl PartialEq for ModelUse {
    /// A level is the same wherever its files are kept.
    fn eq(&self, other: &Self) -> bool {
        (self.part, self.is_reversed) == (other.part, other.is_reversed)
    }
}
