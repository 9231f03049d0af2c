//! Gives each floor the area type of the last zone that covers the centre of its cell.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::spans::{SpanId, Spans};
use super::tiles::Window;
use crate::common::area::AreaType;
use crate::common::geometry::{CellBounds, Lattice, nearest_on_segment, surrounds};
use crate::common::zone::Zone;

/// A zone, in cells.
#[derive(PartialEq)]
pub(super) struct Stencil {
    area: AreaType,
    points: Vec<DVec2>,
    /// Half a stroke's width. Without it, the points are an outline.
    reach: Option<f64>,
    heights: std::ops::RangeInclusive<f32>,
    bounds: CellBounds,
}

fn bounds_of(points: &[DVec2], reach: f64) -> CellBounds {
    let (min, max) =
        points.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    CellBounds { min: (min - reach).floor().as_ivec2(), max: (max + reach).floor().as_ivec2() }
}

impl Stencil {
    /// `None` if the zone has no points, or one that is not finite.
    pub(super) fn new(zone: &Zone, lattice: Lattice) -> Option<Self> {
        let heights = zone.heights()?;
        let in_cells = |point: &Vec3| point.is_finite().then(|| point.xz().as_dvec2() / lattice.cell_size());
        let points: Vec<DVec2> = zone.points.iter().map(in_cells).collect::<Option<_>>()?;
        let reach = zone.width.map(|width| f64::from(width.max(0.0)) / 2.0 / lattice.cell_size());
        Some(Self { area: zone.area, bounds: bounds_of(&points, reach.unwrap_or(0.0)), points, reach, heights })
    }

    pub(super) fn reaches(&self, window: Window) -> bool {
        !self.bounds.overlap(window.within(1)).is_empty()
    }
}

/// An area type for each span. It is empty if all are ground.
pub(super) struct Areas(Vec<AreaType>);

impl Areas {
    #[inline]
    pub(super) fn of(&self, span: SpanId) -> AreaType {
        self.0.get(span.0 as usize).copied().unwrap_or_default()
    }

    pub(super) fn is_plain(&self) -> bool {
        self.0.is_empty()
    }
}

pub(super) fn paint(spans: &Spans, stencils: &[Stencil]) -> Areas {
    let mut areas = Vec::new();
    for stencil in stencils.iter().filter(|stencil| stencil.reaches(spans.window)) {
        areas.resize(spans.all.len(), AreaType::GROUND);
        let mut fill = |bounds: CellBounds, covers: &dyn Fn(DVec2) -> bool| {
            let cells = bounds.overlap(spans.window.within(1)).cells().filter(|cell| covers(cell.as_dvec2() + 0.5));
            for span in cells.flat_map(|cell| spans.column(cell)) {
                if spans.all[span].floor.is_some_and(|floor| stencil.heights.contains(&floor.centre)) {
                    areas[span.0 as usize] = stencil.area;
                }
            }
        };
        let Some(reach) = stencil.reach else {
            fill(stencil.bounds, &|centre| surrounds(&stencil.points, centre));
            continue;
        };
        let before = stencil.points.iter().take(1).chain(&stencil.points);
        for (&from, &to) in before.zip(&stencil.points) {
            fill(bounds_of(&[from, to], reach), &|centre| {
                nearest_on_segment(from, to, centre).distance(centre) <= reach
            });
        }
    }
    Areas(areas)
}
