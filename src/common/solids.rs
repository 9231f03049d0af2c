//! Builds the triangles of boxes and other simple closed solids.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::ring_pairs;
use super::triangulate::triangulate;

/// Turns a point in plan view into a 3D point at a height.
pub(crate) fn lift(plan: Vec2, height: f32) -> Vec3 {
    Vec3::new(plan.x, height, plan.y)
}

/// A rectangle's corners, anticlockwise when seen from above.
pub(crate) fn rectangle(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, min.with_y(max.y), max, min.with_x(max.x)]
}

pub(crate) fn cuboid(min: Vec3, max: Vec3) -> Vec<[Vec3; 3]> {
    let [bottom, top] = [min.y, max.y].map(|height| rectangle(min.xz(), max.xz()).map(|corner| lift(corner, height)));
    loft(&bottom, &top)
}

/// The closed solid between two outlines. They must have the same number of corners, and run anticlockwise when seen
/// from outside the top.
pub(crate) fn loft(bottom: &[Vec3], top: &[Vec3]) -> Vec<[Vec3; 3]> {
    let all = triangulate(top).into_iter().chain(loft_without_top(bottom, top));
    all.filter(|&[a, b, c]| a != b && b != c && c != a).collect()
}

/// The bottom and the sides of a [`loft`].
pub(crate) fn loft_without_top(bottom: &[Vec3], top: &[Vec3]) -> Vec<[Vec3; 3]> {
    let underside = triangulate(bottom).into_iter().map(|[a, b, c]| [a, c, b]);
    let sides = ring_pairs(bottom).zip(ring_pairs(top)).flat_map(|((&a, &b), (&d, &c))| [[a, b, c], [a, c, d]]);
    underside.chain(sides).collect()
}
