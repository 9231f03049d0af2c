//! Geometry that the writers for other engines share.

use glam::{Vec3, Vec3Swizzles};

use crate::common::geometry::{nearest_on_segment, ring_pairs};

/// Points within this many metres of a line or a plane are on it.
pub(super) const TOLERANCE: f32 = 0.002;

/// Twice the area of an outline, as a vector along its normal.
pub(super) fn area_normal(outline: &[Vec3]) -> Vec3 {
    ring_pairs(outline).map(|(a, b)| (a - outline[0]).cross(b - outline[0])).sum()
}

/// Whether some triangles all lie in one plane, so that a polygon's corners alone give its heights.
pub(super) fn is_planar(triangles: &[[Vec3; 3]]) -> bool {
    let normal = triangles.iter().map(|triangle| area_normal(triangle)).sum::<Vec3>().normalize_or(Vec3::Y);
    triangles.as_flattened().iter().all(|corner| (corner - triangles[0][0]).dot(normal).abs() <= TOLERANCE)
}

/// Whether a point is on a segment in plan view.
pub(super) fn is_on(point: Vec3, segment: [Vec3; 2]) -> bool {
    let [point, from, to] = [point, segment[0], segment[1]].map(|own| own.xz().as_dvec2());
    nearest_on_segment(from, to, point).distance(point) <= TOLERANCE.into()
}
