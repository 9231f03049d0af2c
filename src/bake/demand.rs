//! Checks what some triangles would ask of a bake against its limits, before any of it is done.

use glam::{DVec2, Vec3, Vec3A, Vec3Swizzles};

use super::BakeError;
use crate::common::geometry::{CellBounds, MAX_CELLS, MAX_CELLS_ACROSS, MAX_CELLS_FROM_ORIGIN, MAX_HEIGHT};
use crate::level::are_finite;

/// The most cells that triangles' edges may run through, which bounds the work on walls and slivers.
const MAX_EDGE_CELLS: f64 = 500e6;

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
    pub(super) const NONE: Self = Self {
        min: DVec2::MAX,
        max: DVec2::MIN,
        reach: [DVec2::MAX, DVec2::MIN],
        height: 0.0,
        upward: 0.0,
        downward: 0.0,
        edges: 0.0,
    };

    pub(super) fn of(triangles: &[[Vec3; 3]], cell: f64) -> Result<Self, BakeError> {
        if !are_finite(triangles) {
            let triangle = triangles.iter().take_while(|&&corners| are_finite(&[corners])).count();
            return Err(BakeError::NotFinite { triangle });
        }
        // This runs on every triangle of a level that may yet be refused, so it sums in metres and divides once.
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        let (mut upward, mut downward, mut edges) = (0.0, 0.0, 0.0);
        for corners in triangles {
            let [a, b, c] = corners.map(Vec3A::from);
            (min, max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
            let [xs, zs] = [Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.z, b.z, c.z)].map(|own| own.yzx() - own);
            edges += f64::from((xs * xs + zs * zs).sqrt().element_sum());
            let area = xs.xy().as_dvec2().perp_dot(zs.xy().as_dvec2()) / 2.0;
            (upward, downward) = (upward + (area.abs() - area) / 2.0, downward + (area.abs() + area) / 2.0);
        }
        let height = max.y.max(-min.y).max(0.0);
        let [min, max] = [min, max].map(|corner| corner.xz().as_dvec2() / cell);
        let [upward, downward] = [upward, downward].map(|area| area / (cell * cell));
        Ok(Self { min, max, reach: [min, max], height: height.into(), upward, downward, edges: edges / cell })
    }

    pub(super) fn is_within(self, cells: CellBounds) -> bool {
        self.min.cmpge(cells.min.as_dvec2()).all() && self.max.cmple(cells.max.as_dvec2()).all()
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
