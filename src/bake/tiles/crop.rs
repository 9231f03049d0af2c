//! Cuts off the geometry that lies far outside a bake's bounds.

use glam::{Vec3, Vec3Swizzles};

use crate::bake::Bounds;
use crate::bake::heightfield::clip::{ClipPolygon, X, Z};

/// How much geometry is kept around the bounds, in cells. It brings a ground plane of any size within the range of
/// exact arithmetic, and leaves ordinary solids whole.
pub(super) const KEPT_CELLS: i32 = 1 << 14;

/// The parts of the triangles that are within `margin` cells of the bounds, in plan view.
pub(super) fn crop(triangles: &[[Vec3; 3]], bounds: Bounds, margin: i32) -> Vec<[Vec3; 3]> {
    let [min, max] =
        [bounds.cells.min - margin, bounds.cells.max + margin + 1].map(|cell| cell.as_dvec2() * bounds.cell_size);
    let mut kept = Vec::new();
    for triangle in triangles {
        let corners = triangle.map(|corner| corner.as_dvec3());
        if corners.iter().all(|corner| corner.xz().clamp(min, max) == corner.xz()) {
            kept.push(*triangle);
            continue;
        }
        let clipped = ClipPolygon::new(&corners).between::<X>(min.x, max.x).between::<Z>(min.y, max.y);
        if let [first, rest @ ..] = clipped.corners() {
            kept.extend(rest.array_windows().map(|[b, c]| [first, b, c].map(|corner| corner.as_vec3())));
        }
    }
    kept
}
