//! Estimates the work that triangles would take to bake, so that an oversized level is refused before the work starts.

use glam::{DVec2, Vec3, Vec3A, Vec3Swizzles};

use crate::bake::BakeError;
use crate::common::geometry::{
    CellBounds, MAX_CELLS, MAX_CELLS_ACROSS, MAX_CELLS_FROM_ORIGIN, MAX_CELLS_WITHOUT_GRID, MAX_HEIGHT,
};
use crate::level_types::are_finite;

/// The most cells that triangles' edges may run through, which bounds the work on walls and slivers.
const MAX_EDGE_CELLS: f64 = 500e6;

/// The size of some geometry. Everything is in cells, except `height`.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    min: DVec2,
    max: DVec2,
    /// The corners of all the geometry that is kept, baked or not. It must be within the range of exact arithmetic.
    range: [DVec2; 2],
    /// The greatest distance above or below the origin, in metres.
    height: f64,
    /// The area in plan view of the faces that look up.
    upward: f64,
    /// The area in plan view of the faces that look down.
    downward: f64,
    /// The length in plan view of all edges.
    edges: f64,
}

impl Workload {
    pub(crate) const NONE: Self = Self {
        min: DVec2::MAX,
        max: DVec2::MIN,
        range: [DVec2::MAX, DVec2::MIN],
        height: 0.0,
        upward: 0.0,
        downward: 0.0,
        edges: 0.0,
    };

    pub(crate) fn of(triangles: &[[Vec3; 3]], cell: f64) -> Result<Self, BakeError> {
        if !are_finite(triangles) {
            let triangle = triangles.iter().take_while(|&&corners| are_finite(&[corners])).count();
            return Err(BakeError::NotFinite { triangle });
        }
        // The loop runs on every triangle, so it sums in metres and converts to cells once.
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
        Ok(Self { min, max, range: [min, max], height: height.into(), upward, downward, edges: edges / cell })
    }

    pub(crate) fn is_within(self, cells: CellBounds) -> bool {
        self.min.cmpge(cells.min.as_dvec2()).all() && self.max.cmple(cells.max.as_dvec2()).all()
    }

    pub(crate) fn with_range_of(self, other: Self) -> Self {
        Self { range: other.range, height: other.height, ..self }
    }

    pub(crate) fn sum(workloads: impl Iterator<Item = Self>) -> Self {
        workloads.fold(Self::NONE, |a, b| Self {
            min: a.min.min(b.min),
            max: a.max.max(b.max),
            range: [a.range[0].min(b.range[0]), a.range[1].max(b.range[1])],
            height: a.height.max(b.height),
            upward: a.upward + b.upward,
            downward: a.downward + b.downward,
            edges: a.edges + b.edges,
        })
    }

    pub(crate) fn check(self, cell: f64, has_grid: bool) -> Result<(), BakeError> {
        let size = (self.max - self.min).max(DVec2::ZERO);
        let [min, max] = self.range;
        let limits = [
            ("cells", self.upward.max(self.downward), if has_grid { MAX_CELLS } else { MAX_CELLS_WITHOUT_GRID }),
            ("cells along the triangles' edges", self.edges, MAX_EDGE_CELLS),
            ("cells across", (max - min).max_element(), MAX_CELLS_ACROSS),
            ("cells from the origin", max.max(-min).max_element(), MAX_CELLS_FROM_ORIGIN),
            ("metres above or below the origin", self.height, MAX_HEIGHT),
        ];
        let Some((what, needed, limit)) = limits.into_iter().find(|(_, needed, limit)| needed > limit) else {
            return Ok(());
        };
        Err(BakeError::TooLarge { width: size.x * cell, depth: size.y * cell, cell: cell as f32, what, needed, limit })
    }
}
