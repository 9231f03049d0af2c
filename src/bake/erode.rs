//! Removes floor that is too close to a wall or a drop. What is left is the navgrid.
//!
//! A cell stays only if all of it keeps the clearance, so any line within the remaining cells is safe. Erosion spreads
//! from each obstacle along the links, which confines it to the obstacle's own storey and lets it follow slopes.

use glam::DVec2;

use super::obstacles::{Segment, Surroundings};
use super::spans::SpanId;
use crate::common::geometry::{Cell, nearest_on_segment};
use crate::grid::Side;

/// Which spans an agent may stand on. It is right for the tile's own cells and as far around them as it looks out.
pub(super) struct Clear(Vec<bool>);

impl Clear {
    pub(super) fn has(&self, span: SpanId) -> bool {
        self.0[span.0 as usize]
    }

    pub(super) fn remove(&mut self, span: SpanId) {
        self.0[span.0 as usize] = false;
    }
}

pub(super) fn erode(surroundings: &Surroundings) -> Clear {
    let Surroundings { spans, links, rules, .. } = surroundings;
    let floors_within = |overhang: i32| {
        let near = spans.within(spans.window.within(overhang));
        near.filter_map(|id| Some((id, spans.all[id].floor.as_ref()?)))
    };
    let mut eraser = Eraser {
        surroundings,
        clear: spans.all.iter().map(|span| span.floor.is_some()).collect(),
        visits: vec![0; spans.all.len()],
        visit: 0,
        pending: Vec::new(),
    };
    let mut obstacles = Vec::new();

    let mut has_drop = vec![false; spans.all.len()];
    for (span, floor) in floors_within(rules.outlook_cells() + rules.erosion_cells() + 1) {
        if Side::ALL.iter().any(|&side| links.get(span, side).is_none()) {
            obstacles.clear();
            has_drop[span.0 as usize] = surroundings.add_barriers(span, floor, &mut obstacles);
            eraser.erase_around(span, &obstacles);
        }
    }

    // A ledge may also run through a cell with all four links: if it is slanted, or if it is the side of a flight of
    // stairs, where the neighbour is linked by a higher tread than the one at the foot of the ledge.
    for (span, floor) in floors_within(rules.outlook_cells() + rules.erosion_cells()).filter(|(_, floor)| !floor.whole)
    {
        let mut nearby = Side::ALL.into_iter().filter_map(|side| links.get(span, side)).chain([span]);
        let is_stepped = |other: SpanId| floor.has_lower && spans.all[other].top != spans.all[span].top;
        obstacles.clear();
        if nearby.any(|other| has_drop[other.0 as usize] || is_stepped(other))
            && surroundings.add_ledges(span, floor, &mut obstacles)
        {
            eraser.clear[span.0 as usize] = false;
            eraser.erase_around(span, &obstacles);
        }
    }
    Clear(eraser.clear)
}

struct Eraser<'a> {
    surroundings: &'a Surroundings<'a>,
    clear: Vec<bool>,
    /// For each span, the last spread that reached it.
    visits: Vec<u32>,
    visit: u32,
    /// Each with its offset from where the spread began.
    pending: Vec<(SpanId, Cell)>,
}

impl Eraser<'_> {
    /// Spreads outwards from a span, and erases the cells that come too close to its obstacles. It never turns back,
    /// so it cannot go round a wall or up a spiral stair.
    fn erase_around(&mut self, source: SpanId, obstacles: &[Segment]) {
        let Surroundings { spans, links, rules, .. } = self.surroundings;
        if obstacles.is_empty() || rules.clearance <= 0.0 {
            return;
        }
        let origin = spans.all[source].cell;
        let (reach, limit) = (rules.erosion_cells(), rules.clearance * rules.clearance);
        let ends = obstacles.as_flattened().iter();
        let (min, max) = ends.fold((DVec2::MAX, DVec2::MIN), |(min, max), &end| (min.min(end), max.max(end)));

        self.visit += 1;
        self.pending.push((source, Cell::ZERO));
        while let Some((span, offset)) = self.pending.pop() {
            let (cell, clear) = (origin + offset, &mut self.clear[span.0 as usize]);
            if *clear & (gap_squared(cell, min, max) < limit) {
                *clear = obstacles.iter().all(|segment| keeps_clear(cell, segment, limit));
            }
            for (side, outwards) in Side::ALL.into_iter().zip([offset.x, offset.y, -offset.x, -offset.y]) {
                let Some(next) = links.get(span, side).filter(|_| (0..reach).contains(&outwards)) else { continue };
                if std::mem::replace(&mut self.visits[next.0 as usize], self.visit) != self.visit {
                    self.pending.push((next, offset + side.offset()));
                }
            }
        }
    }
}

/// The squared distance from a cell to a rectangle.
fn gap_squared(cell: Cell, min: DVec2, max: DVec2) -> f64 {
    let corner = cell.as_dvec2();
    (min - corner - 1.0).max(corner - max).max(DVec2::ZERO).length_squared()
}

/// Whether the squared distance from a cell to a segment is at least `limit`. A segment lies within one cell, so it
/// never pierces another.
#[inline]
fn keeps_clear(cell: Cell, &[a, b]: &Segment, limit: f64) -> bool {
    let corner_is_clear = |side: &Side| {
        let corner = (cell + side.first_corner()).as_dvec2();
        nearest_on_segment(a, b, corner).distance_squared(corner) >= limit
    };
    gap_squared(cell, a.min(b), a.max(b)) >= limit
        || (gap_squared(cell, a, a) >= limit
            && gap_squared(cell, b, b) >= limit
            && Side::ALL.iter().all(corner_is_clear))
}
