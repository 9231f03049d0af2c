//! Trigonometry that gives the same bits on every target. A platform's own functions differ in the last place, and a
//! bake or a crowd would magnify that.

use glam::{Quat, Vec2, Vec3};

/// The unit vector at an angle from +X, in radians.
pub(crate) fn direction(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

/// A turn about a unit axis, in radians.
pub(crate) fn rotation(axis: Vec3, angle: f32) -> Quat {
    let half = direction(angle / 2.0);
    Quat::from_vec4((axis * half.y).extend(half.x))
}
