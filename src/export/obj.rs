//! Writes a navmesh as an OBJ file.

use std::collections::HashMap;

use crate::world::{NavWorld, Polygon};

/// Triangles that follow the floor and face up. Those that meet share their vertices.
pub(super) fn write(world: &NavWorld) -> Vec<u8> {
    let mut lines = vec!["# A navmesh baked by wayglass, in metres with Y up".to_owned()];
    let mut numbers = HashMap::new();
    for triangle in world.polygons().flat_map(Polygon::surface) {
        let [a, b, c] = triangle.map(|corner| {
            let next = numbers.len() + 1;
            *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                lines.push(format!("v {} {} {}", corner.x, corner.y, corner.z));
                next
            })
        });
        lines.push(format!("f {a} {b} {c}"));
    }
    (lines.join("\n") + "\n").into_bytes()
}
