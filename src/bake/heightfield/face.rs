//! An input triangle, converted to the bake's units.

use glam::{BVec4A, DVec2, DVec3, DVec4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::clip::{NO_EXTENT, widen};
use crate::bake::Config;
use crate::common::fingerprint::Fingerprint;
use crate::common::geometry::{CellBounds, Lattice, Point, UNITS_PER_CELL, cell_at, rounded, turn};
use crate::common::slices;

/// Corners snap to multiples of this many lattice units. That is more than a float's error in a large level.
pub(crate) const SNAP_UNITS: f64 = 4.0;

/// Fewer faces are quicker to process than to hand to another thread.
const BATCH: usize = 1_000;

/// A triangle with X and Z in cells, and Y in metres.
///
/// Corners are snapped, so that a wall that was meant to stand on a cell border is exactly on it.
#[derive(PartialEq)]
pub(crate) struct Face {
    pub(crate) corners: [DVec3; 3],
    /// The unit normal in the world. It is zero if the triangle has no area.
    pub(crate) normal: Vec3,
    /// The normal's Y, or 0 if the face is vertical once its corners are snapped.
    normal_y: f64,
    /// Whether the face may be floor on its back, whatever the settings.
    two_sided: bool,
    pub(crate) enclosure: Enclosure,
    /// Twice the signed area in plan, in square lattice units. It is negative when the face looks up.
    pub(crate) plan_area: i64,
    /// Metres of rise for each cell travelled.
    pub(super) gradient: DVec2,
}

/// What lies behind a face.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Enclosure {
    #[default]
    Nothing,
    /// The face is part of the surface of a closed solid. If it is reversed, it looks into that solid.
    Solid { is_reversed: bool },
    /// The face is part of the top of a solid that has no bottom.
    Lid(Rim),
}

impl Enclosure {
    pub(crate) const SOLID: Self = Self::Solid { is_reversed: false };
}

/// The plane in which a solid with no bottom ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rim {
    /// Its height under the first corner of the face that holds it.
    pub(super) height: f32,
    /// Metres of rise for each cell travelled.
    pub(super) gradient: Vec2,
    /// Whether the solid rises from its rim steeply like a box, and not gently like a roof or a hill.
    pub(super) has_walls: bool,
}

impl Rim {
    pub(super) fn height_under(self, face: &Face, point: DVec2) -> f32 {
        self.height + self.gradient.dot((point - face.corners[0].xz()).as_vec2())
    }
}

impl Face {
    pub(crate) fn add_to(&self, fingerprint: &mut Fingerprint) {
        let enclosure = match self.enclosure {
            Enclosure::Nothing => [0.0; 5],
            Enclosure::Solid { is_reversed } => [1.0, is_reversed.into(), 0.0, 0.0, 0.0],
            Enclosure::Lid(rim) => [2.0, rim.has_walls.into(), rim.height, rim.gradient.x, rim.gradient.y],
        };
        fingerprint
            .numbers(self.corners.iter().flat_map(DVec3::to_array).chain([self.normal_y, self.two_sided.into()]));
        fingerprint.numbers(self.normal.to_array()).numbers(self.gradient.to_array()).numbers(enclosure);
    }

    pub(crate) fn new(triangle: [Vec3; 3], lattice: Lattice) -> Self {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let corners = triangle.map(|corner| {
            let plan = rounded(lattice.units(corner) / SNAP_UNITS).as_dvec2() * SNAP_UNITS / UNITS_PER_CELL as f64;
            DVec3::new(plan.x, corner.y.into(), plan.y)
        });
        let plan_area = turn(lattice_point(corners[0]), lattice_point(corners[1]), lattice_point(corners[2]));
        let plane = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        Self {
            corners,
            normal: normal.as_vec3(),
            normal_y: if plan_area as f64 * normal.y < 0.0 { normal.y } else { 0.0 },
            two_sided: false,
            enclosure: Enclosure::Nothing,
            plan_area,
            gradient: if plan_area == 0 { DVec2::ZERO } else { -plane.xz() / plane.y },
        }
    }

    /// Converts triangles. Where one is followed by its reverse and then by itself, as
    /// [`Part::triangles_to_bake`](crate::level::Part::triangles_to_bake) writes them, the three become one face with
    /// two sides.
    pub(crate) async fn from_triangles(triangles: &[[Vec3; 3]], lattice: Lattice) -> Vec<Self> {
        let mut distinct = Vec::with_capacity(triangles.len());
        let mut rest = triangles;
        while let [triangle @ [a, b, c], after @ ..] = rest {
            let two_sided = matches!(after, [back, again, ..] if again == triangle && *back == [*a, *c, *b]);
            distinct.push((triangle, two_sided));
            rest = &after[if two_sided { 2 } else { 0 }..];
        }
        slices::map(&distinct, BATCH, |&(&triangle, two_sided)| Self { two_sided, ..Self::new(triangle, lattice) })
            .await
    }

    /// The Y of the unit normal on the side that may be floor. The underside of a solid never is.
    #[inline]
    pub(crate) fn floor_normal_y(&self, config: &Config) -> f64 {
        let has_back = (self.two_sided | config.two_sided) & (self.entering() <= 0);
        if has_back { self.normal_y.abs() } else { self.normal_y }
    }

    /// For a face of a closed solid, 1 if a line going up enters the solid there, and -1 if it leaves. Otherwise 0.
    #[inline]
    pub(crate) fn entering(&self) -> i32 {
        match self.enclosure {
            Enclosure::Solid { is_reversed } => self.plan_area.signum() as i32 * if is_reversed { -1 } else { 1 },
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn is_walkable(&self, config: &Config) -> bool {
        self.normal_y >= config.min_normal_y || self.floor_normal_y(config) >= config.min_normal_y
    }

    /// The height of the face's plane over a point, in or outside the face.
    pub(crate) fn plane_height(&self, point: DVec2) -> f32 {
        (self.corners[0].y + self.gradient.dot(point - self.corners[0].xz())) as f32
    }

    /// The [heights of the face's plane](Self::plane_height) over a point, and over the next three cells towards +X.
    #[inline(always)]
    pub(crate) fn row_heights(&self, point: DVec2) -> Vec4 {
        let offset = point - self.corners[0].xz();
        (self.corners[0].y
            + (self.gradient.x * (offset.x + DVec4::new(0.0, 1.0, 2.0, 3.0)) + self.gradient.y * offset.y))
            .as_vec4()
    }

    /// The height of the face's plane at a cell's centre (in all four lanes), and at the middle of each of its sides.
    #[inline]
    pub(crate) fn heights_in_cell(&self, centre: DVec2) -> [Vec4; 2] {
        let (height, half) =
            (self.corners[0].y + self.gradient.dot(centre - self.corners[0].xz()), self.gradient / 2.0);
        [Vec4::splat(height as f32), (height + DVec4::new(half.x, half.y, -half.x, -half.y)).as_vec4()]
    }

    /// Whether the face covers each point of [`heights_in_cell`](Self::heights_in_cell). The face must not be vertical.
    #[inline]
    pub(crate) fn covers_in_cell(&self, centre: DVec2) -> [BVec4A; 2] {
        let inward = self.plan_area.signum() as f64;
        self.edges().into_iter().fold([BVec4A::TRUE; 2], |[at_centre, at_sides], [a, b]| {
            let normal = (b - a).xz().perp() * inward;
            let (depth, half) = (normal.dot(centre - a.xz()), normal / 2.0);
            let depths = (depth + DVec4::new(half.x, half.y, -half.x, -half.y)).as_vec4();
            [at_centre & BVec4A::splat(depth >= 0.0), at_sides & depths.cmpge(Vec4::ZERO)]
        })
    }

    /// The cells that the face may touch.
    pub(crate) fn cells(&self) -> CellBounds {
        let [a, b, c] = self.corners.map(|corner| corner.xz() * UNITS_PER_CELL as f64);
        CellBounds { min: cell_at(a.min(b).min(c)), max: cell_at(a.max(b).max(c)) }.grown(1)
    }

    /// Half the difference in height across one whole cell.
    #[inline]
    pub(crate) fn half_rise(&self) -> f32 {
        (self.gradient.abs().element_sum() / 2.0) as f32
    }

    /// Whether the face lies over a point, its edges included.
    pub(crate) fn covers(&self, point: DVec2) -> bool {
        let inward = self.plan_area.signum() as f64;
        let inside = |[a, b]: [DVec3; 2]| (b - a).xz().perp_dot(point - a.xz()) * inward >= 0.0;
        self.plan_area != 0 && self.edges().into_iter().all(inside)
    }

    /// How far a segment runs in plan before it is over the face, if it gets there. The face must not be vertical.
    pub(crate) fn first_met(&self, start: DVec2, direction: DVec2, length: f64) -> Option<f64> {
        let (inward, mut enters, mut leaves) = (self.plan_area.signum() as f64, 0.0f64, length);
        for [a, b] in self.edges() {
            let normal = (b - a).xz().perp() * inward;
            let (depth, approach) = (normal.dot(start - a.xz()), normal.dot(direction));
            if approach > 0.0 {
                enters = enters.max(-depth / approach);
            } else if approach < 0.0 {
                leaves = leaves.min(-depth / approach);
            } else if depth < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }

    /// The unit vector in plan that points out of the face, across one of its [`edges`](Self::edges).
    pub(crate) fn outward(&self, [from, to]: [DVec3; 2]) -> DVec2 {
        (to - from).xz().perp().normalize_or_zero() * -self.plan_area.signum() as f64
    }

    /// Whether this face goes on from one of another's edges, with no fold in plan view.
    #[inline]
    pub(crate) fn continues(&self, other: &Self, [from, to]: [DVec3; 2]) -> bool {
        let [a, b, c] = &self.corners;
        self.plan_area.signum() == other.plan_area.signum()
            && [(a, b), (b, c), (c, a)].into_iter().any(|(start, end)| *start == to && *end == from)
    }

    /// The lowest and the highest corner's height.
    #[inline]
    pub(crate) fn heights(&self) -> (f64, f64) {
        self.corners.iter().map(|corner| corner.y).fold(NO_EXTENT, widen)
    }

    #[inline]
    pub(crate) fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// A face corner's plan position, in lattice units.
pub(crate) fn lattice_point(corner: DVec3) -> Point {
    (corner.xz() * UNITS_PER_CELL as f64).as_i64vec2()
}
