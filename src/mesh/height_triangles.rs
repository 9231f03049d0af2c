//! The triangles that give heights to a polygon that is not a plane. They take most of a hilly world's memory, so a
//! vertex is three 16-bit numbers, and an index is one byte wherever that is enough.

use std::ops::ControlFlow;

use glam::{U16Vec3, Vec2, Vec3, Vec3Swizzles};

use crate::common::geometry::box_round;

const STEPS: f32 = u16::MAX as f32;

/// How far a point of the polygon may be from every triangle, in steps. Slivers along the outline have none.
const NEAR_STEPS: i32 = 512;

/// Paths turn at a polygon's corners, which are its first vertices. This many are tried before any triangle is.
const LIKELY_CORNERS: usize = 8;

/// The triangles of all of a tile's polygons.
#[derive(Debug, Default)]
pub(super) struct TriangleStore {
    /// For each polygon, its box, and where its parts of the other three lists end.
    polygons: Vec<([Vec3; 2], [u32; 3])>,
    vertices: Vec<U16Vec3>,
    narrow: Vec<[u8; 3]>,
    wide: Vec<[u16; 3]>,
}

impl TriangleStore {
    /// Adds one polygon's triangles, and returns their index.
    pub(super) fn push(
        &mut self,
        bounds: [Vec3; 2],
        vertices: impl Iterator<Item = U16Vec3>,
        triangles: impl Iterator<Item = [u16; 3]>,
    ) -> u32 {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        if self.vertices.len() - first <= usize::from(u8::MAX) + 1 {
            self.narrow.extend(triangles.map(|triangle| triangle.map(|vertex| vertex as u8)));
        } else {
            self.wide.extend(triangles);
        }
        self.polygons.push((bounds, [self.vertices.len(), self.narrow.len(), self.wide.len()].map(|end| end as u32)));
        self.polygons.len() as u32 - 1
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> HeightTriangles<'_> {
        let (bounds, ends) = self.polygons[index as usize];
        let starts = index.checked_sub(1).map_or([0; 3], |before| self.polygons[before as usize].1);
        let range = |list: usize| starts[list] as usize..ends[list] as usize;
        HeightTriangles {
            bounds,
            vertices: &self.vertices[range(0)],
            narrow: &self.narrow[range(1)],
            wide: &self.wide[range(2)],
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.polygons.shrink_to_fit();
        self.vertices.shrink_to_fit();
        self.narrow.shrink_to_fit();
        self.wide.shrink_to_fit();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.polygons)
            + size_of_val(&*self.vertices)
            + size_of_val(&*self.narrow)
            + size_of_val(&*self.wide)
    }
}

/// Anticlockwise triangles that cover one polygon. X and Z are in cells, and Y is in metres.
#[derive(Clone, Copy)]
pub(crate) struct HeightTriangles<'a> {
    /// The minimum and maximum corners of the box round the vertices.
    pub(crate) bounds: [Vec3; 2],
    /// Each coordinate runs from zero at the box's minimum to the greatest number at its maximum.
    pub(crate) vertices: &'a [U16Vec3],
    /// One of these two lists is empty.
    narrow: &'a [[u8; 3]],
    wide: &'a [[u16; 3]],
}

impl HeightTriangles<'_> {
    /// The box round some vertices, and each of them as it is stored.
    pub(super) fn pack(vertices: &[Vec3]) -> ([Vec3; 2], impl Iterator<Item = U16Vec3>) {
        let [min, max] = box_round(vertices.iter().copied());
        ([min, max], vertices.iter().map(move |&vertex| ((vertex - min) / (max - min) * STEPS + 0.5).as_u16vec3()))
    }

    #[inline]
    pub(crate) fn indices(self) -> impl Iterator<Item = [u16; 3]> {
        self.narrow.iter().map(|triangle| triangle.map(u16::from)).chain(self.wide.iter().copied())
    }

    /// The size of one step of a stored coordinate.
    #[inline]
    fn step(self) -> Vec3 {
        (self.bounds[1] - self.bounds[0]) / STEPS
    }

    /// How far rounding may have moved a vertex in plan view.
    #[inline]
    pub(super) fn precision(self) -> f32 {
        2.0 * self.step().xz().max_element()
    }

    #[inline]
    pub(super) fn corners(self) -> impl Iterator<Item = [Vec3; 3]> {
        let (origin, step) = (self.bounds[0], self.step());
        self.indices()
            .map(move |triangle| triangle.map(|vertex| origin + step * self.vertices[usize::from(vertex)].as_vec3()))
    }

    /// The triangles that do not lie wholly beyond one of some lines. `beyond` gives a bit for each line that a vertex
    /// is beyond. It is called once for each vertex, which is far cheaper than looking at each triangle's corners.
    #[inline(always)]
    fn for_each_near(self, beyond: impl Fn(U16Vec3) -> u8, mut visit: impl FnMut([u16; 3]) -> ControlFlow<()>) {
        let mut bits = [0u8; 256];
        bits.iter_mut().zip(self.vertices).for_each(|(bits, &vertex)| *bits = beyond(vertex));
        let is_near = |&&[a, b, c]: &&[u8; 3]| bits[usize::from(a)] & bits[usize::from(b)] & bits[usize::from(c)] == 0;
        let narrow = self.narrow.iter().filter(is_near).map(|&[a, b, c]| [a.into(), b.into(), c.into()]);
        let is_near =
            |triangle: &[u16; 3]| triangle.iter().fold(u8::MAX, |all, &vertex| all & beyond(self.vertex(vertex))) == 0;
        _ = narrow.chain(self.wide.iter().copied().filter(is_near)).try_for_each(&mut visit);
    }

    #[inline(always)]
    fn vertex(self, index: u16) -> U16Vec3 {
        self.vertices[usize::from(index)]
    }

    pub(super) fn height_at(self, point: Vec2) -> f32 {
        let (origin, step) = (self.bounds[0], self.step());
        let point = (point - origin.xz()) / step.xz();
        let nearest = (point.max(Vec2::ZERO).min(Vec2::splat(STEPS)) + 0.5).as_ivec2();
        if let Some(corner) = self.vertices.iter().take(LIKELY_CORNERS).find(|at| at.xz().as_ivec2() == nearest) {
            return origin.y + step.y * f32::from(corner.y);
        }
        // Rounding can leave a point on the outline just outside every triangle, so the nearest miss is kept.
        let mut best = (f32::NEG_INFINITY, Vec3::ONE, Vec3::ZERO);
        let (min, max) = (nearest - NEAR_STEPS, nearest + NEAR_STEPS);
        let beyond = |at: U16Vec3| {
            let at = at.as_ivec3();
            u8::from(at.x < min.x)
                | u8::from(at.x > max.x) << 1
                | u8::from(at.z < min.y) << 2
                | u8::from(at.z > max.y) << 3
        };
        self.for_each_near(beyond, |[a, b, c]| {
            let corners = [self.vertex(a), self.vertex(b), self.vertex(c)];
            let offset = |corner: usize| corners[corner].xz().as_vec2() - point;
            let [a, b, c] = [offset(0), offset(1), offset(2)];
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let (least, total) = (weights.min_element(), weights.element_sum());
            if least > best.0 * total && total > 0.0 {
                best = (least / total, weights, U16Vec3::new(corners[0].y, corners[1].y, corners[2].y).as_vec3());
            }
            if best.0 >= 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (weights, heights) = (best.1.max(Vec3::ZERO), best.2);
        origin.y + step.y * (heights.x + weights.dot(heights - heights.x) / weights.element_sum())
    }

    /// Gives each point at which a line meets an edge or a vertex, in no order. `direction` is a unit vector.
    #[inline]
    pub(super) fn crossings(self, start: Vec2, direction: Vec2, mut add: impl FnMut(Vec3)) {
        let (origin, step, precision) = (self.bounds[0], self.step(), self.precision());
        let (gradient, base) = (direction.perp() * step.xz(), direction.perp_dot(origin.xz() - start));
        let side = |at: U16Vec3| base + gradient.x * f32::from(at.x) + gradient.y * f32::from(at.z);
        let beyond = |at: U16Vec3| u8::from(side(at) > precision) | u8::from(side(at) < -precision) << 1;
        self.for_each_near(beyond, |[a, b, c]| {
            let [a, b, c] = [self.vertex(a), self.vertex(b), self.vertex(c)];
            let (corners, sides) = ([a.as_vec3(), b.as_vec3(), c.as_vec3()], [side(a), side(b), side(c)]);
            for (a, b) in [(0, 1), (1, 2), (2, 0)] {
                // An inner edge belongs to two triangles, and is given by both.
                if sides[a].abs() <= precision {
                    add(origin + step * corners[a]);
                } else if sides[b].abs() > precision && (sides[a] > 0.0) != (sides[b] > 0.0) {
                    add(origin + step * corners[a].lerp(corners[b], sides[a] / (sides[a] - sides[b])));
                }
            }
            ControlFlow::Continue(())
        });
    }
}
