//! Splits a face with any number of sides into triangles.

use glam::Vec3;

use crate::plan::ring_pairs;

/// Triangles that cover a roughly flat outline, convex or not, and face the way that it does.
pub(super) fn triangulate(outline: &[Vec3]) -> Vec<[Vec3; 3]> {
    let Some(&first) = outline.first() else { return Vec::new() };
    let normal: Vec3 = ring_pairs(outline).map(|(&a, &b)| (a - first).cross(b - first)).sum();
    let faces_front = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a).dot(normal) >= 0.0;

    let fan: Vec<[Vec3; 3]> = outline[1..].windows(2).map(|pair| [first, pair[0], pair[1]]).collect();
    let Some(unit_normal) = normal.try_normalize().filter(|_| !fan.iter().all(faces_front)) else { return fan };

    let (u, v) = unit_normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&corner| [(corner - first).dot(u), (corner - first).dot(v)].map(f64::from));
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    let ears = indices.as_chunks::<3>().0.iter().map(|ear| ear.map(|index| outline[index]));
    ears.map(|[a, b, c]| if faces_front(&[a, b, c]) { [a, b, c] } else { [a, c, b] }).collect()
}
