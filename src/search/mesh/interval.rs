//! The part of a portal that Polyanya sees from a root.

use glam::DVec2;

use crate::common::geometry::best_crossing;
use crate::mesh::{Cone, PackedPoint, PackedVertex, ray_cross};

/// The part of a portal that a cone takes in.
pub(super) struct Interval {
    /// Right and left. They are relative to the root, so that precision does not depend on where in the world this is.
    pub(super) ends: [DVec2; 2],
}

impl Interval {
    #[inline(always)]
    pub(super) fn new(eye: PackedPoint, [right, left]: [&PackedVertex; 2], cone: Cone) -> Self {
        let along = right.at.ray_to(left.at);
        let reach = ray_cross(eye.ray_to(right.at), along) as f64;
        Self { ends: [cone.right, cone.left].map(|ray| ray.as_dvec2() * (reach / ray_cross(ray, along) as f64)) }
    }

    #[inline(always)]
    pub(super) fn best_crossing(&self, to: DVec2) -> DVec2 {
        best_crossing(self.ends[0], self.ends[1], DVec2::ZERO, to)
    }
}
