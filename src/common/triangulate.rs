//! Splits a face with any number of sides into triangles.

use earcut::Earcut;
use glam::Vec3;

use super::geometry::ring_pairs;

/// With more corners, the time to split a concave outline shows that it goes with their square.
pub(crate) const INTRICATE: usize = 64;

/// Triangles that cover a roughly flat outline, convex or not, and face the way that it does.
pub(crate) fn triangulate(outline: &[Vec3]) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    Triangulator::default().split(outline, &mut triangles);
    triangles
}

/// Keeps its memory from one outline to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    indices: Vec<usize>,
    /// Of the concave outlines so far that had more than [`INTRICATE`] corners.
    pub(crate) intricate_corners: usize,
}

impl Triangulator {
    /// Adds what [`triangulate`] gives.
    pub(crate) fn split(&mut self, outline: &[Vec3], triangles: &mut Vec<[Vec3; 3]>) {
        let [first, rest @ ..] = outline else { return };
        let normal: Vec3 = ring_pairs(outline).map(|(a, b)| (a - first).cross(b - first)).sum();
        let faces_front = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(normal) >= 0.0;

        let fan = rest.array_windows().map(|&[b, c]| [*first, b, c]);
        let unit_normal = if fan.clone().all(faces_front) { None } else { normal.try_normalize() };
        let Some(unit_normal) = unit_normal else { return triangles.extend(fan) };

        self.intricate_corners += if outline.len() > INTRICATE { outline.len() } else { 0 };
        let (u, v) = unit_normal.any_orthonormal_pair();
        let flat = outline.iter().map(|corner| [(corner - first).dot(u), (corner - first).dot(v)].map(f64::from));
        self.earcut.earcut(flat, &[], &mut self.indices);
        let ears = self.indices.as_chunks::<3>().0.iter().map(|ear| ear.map(|index| outline[index]));
        triangles.extend(ears.map(|[a, b, c]| if faces_front([a, b, c]) { [a, b, c] } else { [a, c, b] }));
    }
}
