//! Notes which triangles have a material that is `doubleSided`.

use std::ops::Range;

use super::document::Document;
use super::primitives::Primitive;

pub(super) struct TwoSidedRuns {
    /// For each material, whether it is `doubleSided`.
    materials: Vec<bool>,
    triangle_count: usize,
    pub(super) runs: Vec<Range<usize>>,
}

impl TwoSidedRuns {
    pub(super) fn new(document: &Document) -> Self {
        let list = document.field("materials");
        let materials = list.as_array().into_iter().flatten().map(|material| material["doubleSided"] == true);
        Self { materials: materials.collect(), triangle_count: 0, runs: Vec::new() }
    }

    /// Takes note of the scene's next triangle.
    pub(super) fn add_triangle(&mut self, primitive: &Primitive) {
        let index = self.triangle_count;
        self.triangle_count += 1;
        if primitive.material.and_then(|material| self.materials.get(material)) == Some(&true) {
            match self.runs.last_mut() {
                Some(run) if run.end == index => run.end += 1,
                _ => self.runs.push(index..index + 1),
            }
        }
    }
}
