//! Splits a face with any number of sides into triangles.

use earcut::Earcut;
use glam::Vec3;

use super::geometry::ring_pairs;

/// An outline is twisted if a corner is off its plane by this fraction of its size. Rounding moves corners less.
const TWIST_TOLERANCE: f32 = 1e-3;

/// The fraction of an outline's area that its triangles may miss through rounding.
const AREA_TOLERANCE: f32 = 1e-4;

/// The most corners for which the triangles of least area are sought, since the time grows with the cube of this.
const MAX_EXACT_CORNERS: usize = 100;

/// Triangles that cover an outline, convex or not, and face the way that it does.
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
}

impl Triangulator {
    /// Adds the triangles that [`triangulate`] returns.
    pub(crate) fn split(&mut self, outline: &[Vec3], triangles: &mut Vec<[Vec3; 3]>) {
        let [first, rest @ ..] = outline else { return };
        // Its length is twice the outline's area.
        let normal: Vec3 = ring_pairs(outline).map(|(&a, &b)| area_normal([*first, a, b])).sum();
        let faces_front = |triangle| area_normal(triangle).dot(normal) >= 0.0;

        let fan = rest.array_windows().map(|&[b, c]| [*first, b, c]);
        let unit_normal = if fan.clone().all(faces_front) { None } else { normal.try_normalize() };
        let Some(unit_normal) = unit_normal else { return triangles.extend(fan) };

        let (u, v) = unit_normal.any_orthonormal_pair();
        let flat = outline.iter().map(|corner| [(corner - first).dot(u), (corner - first).dot(v)].map(f64::from));
        self.earcut.earcut(flat, &[], &mut self.indices);
        let ears = self.indices.as_chunks::<3>().0.iter().map(|ear| ear.map(|index| outline[index]));
        let ears = ears.map(|[a, b, c]| if faces_front([a, b, c]) { [a, b, c] } else { [a, c, b] });

        // A twisted outline may cross itself once it is flattened, and ear clipping then drops part of it. Dropping a
        // corner that repeats another, or lies along a side, loses no area.
        let missed = normal - ears.clone().map(area_normal).sum::<Vec3>();
        let has_gap = ears.len() < outline.len() - 2 && missed.length() > AREA_TOLERANCE * normal.length();
        if has_gap && is_twisted(outline, unit_normal) {
            split_twisted(outline.to_vec(), triangles);
        } else {
            triangles.extend(ears);
        }
    }
}

/// A triangle's normal, whose length is twice its area.
fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn is_twisted(outline: &[Vec3], unit_normal: Vec3) -> bool {
    let mut offsets = outline.iter().map(|corner| corner - outline[0]);
    let size = offsets.clone().map(Vec3::length).fold(0.0, f32::max);
    offsets.any(|offset| offset.dot(unit_normal).abs() > TWIST_TOLERANCE * size)
}

/// Spans an outline with the triangles of least total area, like a soap film. This needs no plane.
fn split_twisted(mut outline: Vec<Vec3>, triangles: &mut Vec<[Vec3; 3]>) {
    let area = |triangle| area_normal(triangle).length();
    // A long outline first loses the corners that matter least to its shape.
    while outline.len() > MAX_EXACT_CORNERS {
        let ears = outline.array_windows().map(|&ear| area(ear)).enumerate();
        let smallest = ears.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(start, _)| start);
        triangles.push([outline[smallest], outline[smallest + 1], outline[smallest + 2]]);
        outline.remove(smallest + 1);
    }

    // `best[start][end]` is the least area that spans those corners, and the apex of its triangle on the closing side.
    let count = outline.len();
    let mut best = vec![vec![(0.0, 0); count]; count];
    for end in 2..count {
        for start in (0..end - 1).rev() {
            let total = |apex: usize| {
                best[start][apex].0 + area([outline[start], outline[apex], outline[end]]) + best[apex][end].0
            };
            let choices = (start + 1..end).map(|apex| (total(apex), apex));
            best[start][end] = choices.min_by(|a: &(f32, _), b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
    }
    let mut pending = vec![(0, count - 1)];
    while let Some((start, end)) = pending.pop() {
        if end - start >= 2 {
            let apex = best[start][end].1;
            triangles.push([outline[start], outline[apex], outline[end]]);
            pending.extend([(start, apex), (apex, end)]);
        }
    }
}
