//! Which of a level's parts came from which files.

use std::path::Path;
use std::sync::Arc;

/// The model file that one part came from. The part has the file's triangles, in the file's order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelUse {
    /// The part's index in the level. It is past the end of the parts if the model belongs to a mover.
    pub part: usize,
    /// The model's file.
    pub path: Arc<Path>,
    /// Whether a mirror or a flip has swapped the last two corners of each triangle.
    pub is_reversed: bool,
}

impl PartialEq for ModelUse {
    /// Ignores the path, so that a level is equal to a copy of itself in another folder.
    fn eq(&self, other: &Self) -> bool {
        (self.part, self.is_reversed) == (other.part, other.is_reversed)
    }
}
