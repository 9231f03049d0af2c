//! Reading files of every format, good and bad.

mod drafts;
mod exports;
mod gltf;
mod gltf_compressed;
mod limits;
mod moving_ai;
mod mutations;
mod obj;
mod points;
#[cfg(unix)]
mod saving;
mod scene;
mod source_nav;
#[allow(dead_code)]
#[path = "../navigation/support/mod.rs"]
mod support;

use support::{Triangle, at};
use wayglass::glam::Vec3;

/// The area in plan of the triangles that face up.
fn upward_area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum()
}

/// A different small triangle for each number.
fn triangle(number: usize) -> Triangle {
    let corner = at((number % 200) as f32, (number / 200) as f32).with_y((number % 7) as f32);
    [corner, corner + Vec3::Z, corner + Vec3::X]
}
