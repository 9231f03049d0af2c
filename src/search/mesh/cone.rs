//! What can be seen from a point, as a wedge of directions.

use crate::plan::{Point, cross};

/// The directions between two rays, both included. A zero ray sets no limit on its side.
#[derive(Clone, Copy, Default)]
pub(super) struct Cone {
    pub(super) right: Point,
    pub(super) left: Point,
}

impl Cone {
    #[inline]
    pub(super) fn contains(self, direction: Point) -> bool {
        cross(self.right, direction) >= 0 && cross(self.left, direction) <= 0
    }

    /// What is left of the cone after it has passed between two points, if that has any width.
    ///
    /// Nothing is lost with a cone of no width: the same line goes on from the corner that narrowed it.
    #[inline]
    pub(super) fn through(self, right: Point, left: Point) -> Option<Self> {
        let narrowed = Self {
            right: if cross(self.right, right) >= 0 { right } else { self.right },
            left: if cross(self.left, left) <= 0 { left } else { self.left },
        };
        (cross(right, left) > 0 && cross(narrowed.right, narrowed.left) > 0).then_some(narrowed)
    }
}
