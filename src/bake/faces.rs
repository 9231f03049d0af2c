//! Checks the input triangles and restates them in cells.

use glam::{BVec4A, DVec2, DVec3, DVec4, Vec3, Vec3Swizzles, Vec4};

use super::{BakeError, Rules};
use crate::plan::{
    CellBounds, Lattice, MAX_CELLS, MAX_CELLS_ACROSS, MAX_CELLS_FROM_ORIGIN, MAX_HEIGHT, Point, UNITS_PER_CELL,
    cell_at, turn,
};

/// The most cells that triangles' edges may run through, which bounds the work on walls and slivers.
const MAX_EDGE_CELLS: f64 = 500e6;

/// Corners are rounded to this many lattice units, which is more than the error of a float in a large level.
pub(super) const GRAIN: f64 = 4.0;

/// A triangle whose X and Z are in cells, rounded, and whose Y is in metres.
///
/// The rounding puts a wall that was meant to stand on a cell border exactly on it.
#[derive(PartialEq)]
pub(super) struct Face {
    pub(super) corners: [DVec3; 3],
    /// The unit normal in the world. It is zero if the triangle has no area.
    pub(super) normal: Vec3,
    /// The normal's Y, or -1 unless the face looks up and has an area in plan.
    uprightness: f64,
    /// Whether it is part of the skin of a closed solid.
    pub(super) encloses: bool,
    /// Twice the signed area in plan, in square lattice units. It is negative when the face looks up.
    pub(super) plan_area: i64,
    /// Metres of rise for each cell travelled.
    gradient: DVec2,
}

impl Face {
    pub(super) fn new(triangle: [Vec3; 3], lattice: Lattice) -> Self {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let corners = triangle.map(|corner| {
            let plan = (lattice.units(corner) / GRAIN).round() * GRAIN / UNITS_PER_CELL as f64;
            DVec3::new(plan.x, corner.y.into(), plan.y)
        });
        let plan_area = turn(lattice_point(corners[0]), lattice_point(corners[1]), lattice_point(corners[2]));
        let plane = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        Self {
            corners,
            normal: normal.as_vec3(),
            uprightness: if plan_area < 0 { normal.y } else { -1.0 },
            encloses: false,
            plan_area,
            gradient: if plan_area == 0 { DVec2::ZERO } else { -plane.xz() / plane.y },
        }
    }

    #[inline]
    pub(super) fn is_walkable(&self, rules: &Rules) -> bool {
        self.uprightness >= rules.least_uprightness
    }

    /// The height of the face's plane over a point, in or outside the face.
    pub(super) fn plane_height(&self, point: DVec2) -> f32 {
        (self.corners[0].y + self.gradient.dot(point - self.corners[0].xz())) as f32
    }

    /// The plane's height over a cell's centre, four times over, and then over the middle of each of its sides.
    #[inline]
    pub(super) fn heights_round(&self, centre: DVec2) -> [Vec4; 2] {
        let (height, half) =
            (self.corners[0].y + self.gradient.dot(centre - self.corners[0].xz()), self.gradient / 2.0);
        [Vec4::splat(height as f32), (height + DVec4::new(half.x, half.y, -half.x, -half.y)).as_vec4()]
    }

    /// Whether the face [`covers`](Self::covers) each of those points. It must have an area in plan.
    #[inline]
    pub(super) fn covers_round(&self, centre: DVec2) -> [BVec4A; 2] {
        let inward = self.plan_area.signum() as f64;
        self.edges().into_iter().fold([BVec4A::TRUE; 2], |[at_centre, at_sides], [a, b]| {
            let normal = (b - a).xz().perp() * inward;
            let (depth, half) = (normal.dot(centre - a.xz()), normal / 2.0);
            let depths = (depth + DVec4::new(half.x, half.y, -half.x, -half.y)).as_vec4();
            [at_centre & BVec4A::splat(depth >= 0.0), at_sides & depths.cmpge(Vec4::ZERO)]
        })
    }

    /// The cells that it may reach into.
    pub(super) fn cells(&self) -> CellBounds {
        let cells = self.corners.map(|corner| CellBounds::of(cell_at(corner.xz() * UNITS_PER_CELL as f64)));
        cells[0].union(cells[1]).union(cells[2]).grown(1)
    }

    /// Half the difference in height across one whole cell.
    pub(super) fn half_rise(&self) -> f32 {
        (self.gradient.abs().element_sum() / 2.0) as f32
    }

    /// Whether the face lies over a point, its edges included.
    pub(super) fn covers(&self, point: DVec2) -> bool {
        let inward = self.plan_area.signum() as f64;
        let inside = |[a, b]: [DVec3; 2]| (b - a).xz().perp_dot(point - a.xz()) * inward >= 0.0;
        self.plan_area != 0 && self.edges().into_iter().all(inside)
    }

    pub(super) fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

/// A face corner's plan position, in lattice units.
pub(super) fn lattice_point(corner: DVec3) -> Point {
    (corner.xz() * UNITS_PER_CELL as f64).as_i64vec2()
}

/// What some triangles ask of a bake, in cells.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    min: DVec2,
    max: DVec2,
    /// The least and the greatest corner of all that must be within exact arithmetic, whether it is baked or not.
    reach: [DVec2; 2],
    /// In metres from the origin.
    height: f64,
    upward: f64,
    downward: f64,
    edges: f64,
}

impl Demand {
    const NONE: Self = Self {
        min: DVec2::MAX,
        max: DVec2::MIN,
        reach: [DVec2::MAX, DVec2::MIN],
        height: 0.0,
        upward: 0.0,
        downward: 0.0,
        edges: 0.0,
    };

    pub(super) fn of(triangles: &[[Vec3; 3]], cell: f64) -> Result<Self, BakeError> {
        if let Some(triangle) = triangles.iter().position(|corners| !corners.iter().all(|corner| corner.is_finite())) {
            return Err(BakeError::NotFinite { triangle });
        }
        Ok(Self::sum(triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.xz().as_dvec2() / cell);
            let area = (b - a).perp_dot(c - a) / 2.0;
            let edges = a.distance(b) + b.distance(c) + c.distance(a);
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let height = triangle.iter().fold(0.0, |height, corner| corner.y.abs().max(height)).into();
            Self { min, max, reach: [min, max], height, upward: -area.min(0.0), downward: area.max(0.0), edges }
        })))
    }

    pub(super) fn reaching_as_far_as(self, other: Self) -> Self {
        Self { reach: other.reach, height: other.height, ..self }
    }

    pub(super) fn sum(demands: impl Iterator<Item = Self>) -> Self {
        demands.fold(Self::NONE, |a, b| Self {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
            reach: [a.reach[0].min(b.reach[0]), a.reach[1].max(b.reach[1])],
            height: a.height.max(b.height),
            upward: a.upward + b.upward,
            downward: a.downward + b.downward,
            edges: a.edges + b.edges,
        })
    }

    pub(super) fn check(self, cell: f64) -> Result<(), BakeError> {
        let size = (self.max - self.min).max(DVec2::ZERO);
        let [min, max] = self.reach;
        let demands = [
            ("cells", self.upward.max(self.downward), MAX_CELLS),
            ("cells along the triangles' edges", self.edges, MAX_EDGE_CELLS),
            ("cells across", (max - min).max_element(), MAX_CELLS_ACROSS),
            ("cells from the origin", max.max(-min).max_element(), MAX_CELLS_FROM_ORIGIN),
            ("metres above or below the origin", self.height, MAX_HEIGHT),
        ];
        let Some((what, needed, limit)) = demands.into_iter().find(|(_, needed, limit)| needed > limit) else {
            return Ok(());
        };
        Err(BakeError::TooLarge { width: size.x * cell, depth: size.y * cell, cell: cell as f32, what, needed, limit })
    }
}
