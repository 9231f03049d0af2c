//! Gives each floor the area type of the last zone that covers the centre of its cell.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{SpanId, Spans};
use crate::bake::heightfield::Window;
use crate::common::area::AreaType;
use crate::common::convex;
use crate::common::geometry::{CellBounds, Lattice, nearest_on_segment, outline_contains};
use crate::common::zone::Zone;

/// A zone, converted to cells.
#[derive(Debug, PartialEq)]
pub(crate) struct AreaVolume {
    area: AreaType,
    points: Vec<DVec2>,
    /// `None` if the points are an outline, and not a stroke.
    half_width: Option<f64>,
    heights: std::ops::RangeInclusive<f32>,
    bounds: CellBounds,
}

fn bounds_of(points: &[DVec2], half_width: f64) -> CellBounds {
    let [min, max] = convex::padded(convex::bounds(points), half_width).map(|corner| corner.floor().as_ivec2());
    CellBounds { min, max }
}

impl AreaVolume {
    /// Returns `None` if the zone has no points, or a point that is not finite.
    pub(crate) fn new(zone: &Zone, lattice: Lattice) -> Option<Self> {
        let heights = zone.heights()?;
        let in_cells = |point: &Vec3| point.is_finite().then(|| point.xz().as_dvec2() / lattice.cell_size());
        let points: Vec<DVec2> = zone.points.iter().map(in_cells).collect::<Option<_>>()?;
        let half_width = zone.width.map(|width| f64::from(width.max(0.0)) / 2.0 / lattice.cell_size());
        let bounds = bounds_of(&points, half_width.unwrap_or(0.0));
        Some(Self { area: zone.area, points, half_width, heights, bounds })
    }

    pub(crate) fn reaches(&self, window: Window) -> bool {
        !self.bounds.overlap(window.own.grown(1)).is_empty()
    }
}

/// The area type of each span. The list is empty if no zone reaches the tile.
pub(crate) struct Areas(Vec<AreaType>);

impl Areas {
    #[inline]
    pub(crate) fn of(&self, span: SpanId) -> AreaType {
        self.0.get(span.0 as usize).copied().unwrap_or_default()
    }

    pub(crate) fn is_all_ground(&self) -> bool {
        self.0.is_empty()
    }
}

pub(crate) fn mark_areas(spans: &Spans, volumes: &[AreaVolume]) -> Areas {
    let mut areas = Vec::new();
    for volume in volumes.iter().filter(|volume| volume.reaches(spans.window)) {
        areas.resize(spans.all.len(), AreaType::GROUND);
        let mut fill = |bounds: CellBounds, covers: &dyn Fn(DVec2) -> bool| {
            let cells = bounds.overlap(spans.window.own.grown(1)).cells().filter(|cell| covers(cell.as_dvec2() + 0.5));
            for span in cells.flat_map(|cell| spans.column(cell)) {
                if spans.all[span].floor.is_some_and(|floor| volume.heights.contains(&floor.centre)) {
                    areas[span.0 as usize] = volume.area;
                }
            }
        };
        let Some(half_width) = volume.half_width else {
            fill(volume.bounds, &|centre| outline_contains(&volume.points, centre));
            continue;
        };
        let before = volume.points.iter().take(1).chain(&volume.points);
        for (&from, &to) in before.zip(&volume.points) {
            fill(bounds_of(&[from, to], half_width), &|centre| {
                nearest_on_segment(from, to, centre).distance(centre) <= half_width
            });
        }
    }
    Areas(areas)
}
