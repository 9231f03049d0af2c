//! Erodes the floor by the agent's radius, away from walls and drops.
//!
//! A cell stays only if all of it has the clearance, so any line within the remaining cells is safe. Erosion floods out
//! from each obstacle along the connections. That keeps it on the obstacle's own storey, and lets it follow slopes.

use glam::DVec2;

use super::TileData;
use super::obstacles::Segment;
use super::spans::{SpanId, Spans};
use crate::bake::bounds::Bounds;
use crate::common::geometry::{Cell, nearest_on_segment};
use crate::grid::Side;

/// For each span, whether an agent may stand on it. This is valid up to `Config::reach_cells` outside the tile.
pub(crate) struct Walkable(Vec<bool>);

impl Walkable {
    pub(crate) fn has(&self, span: SpanId) -> bool {
        self.0[span.0 as usize]
    }

    /// Removes the floor that is outside the bounds.
    pub(crate) fn confine(&mut self, spans: &Spans, bounds: Bounds) {
        for (is_walkable, span) in self.0.iter_mut().zip(&spans.all) {
            *is_walkable &= span.floor.is_some_and(|floor| bounds.contains(span.cell, floor.centre));
        }
    }
}

pub(crate) fn erode(tile: &TileData) -> Walkable {
    let TileData { spans, connections, config, .. } = tile;
    let floors_within = |overhang: i32| {
        let near = spans.within(spans.window.own.grown(overhang));
        near.filter_map(|id| Some((id, spans.all[id].floor.as_ref()?)))
    };
    let mut erosion = Erosion {
        tile,
        walkable: spans.all.iter().map(|span| span.floor.is_some()).collect(),
        last_flood: vec![0; spans.all.len()],
        flood: 0,
        pending: Vec::new(),
    };
    let mut obstacles = Vec::new();

    let mut has_drop = vec![false; spans.all.len()];
    for (span, floor) in floors_within(config.reach_cells() + config.erosion_cells() + 1) {
        if Side::ALL.iter().any(|&side| connections.get(span, side).is_none()) {
            obstacles.clear();
            has_drop[span.0 as usize] = tile.add_walls_and_drops(span, floor, &mut obstacles);
            erosion.erode_around(span, &obstacles);
        }
    }

    // A ledge may also run through a cell that is connected on all four sides. That happens if the ledge is slanted, or
    // at the side of a staircase, where the connection is to a higher tread.
    for (span, floor) in floors_within(config.reach_cells() + config.erosion_cells()).filter(|(_, floor)| !floor.whole)
    {
        let mut nearby = Side::ALL.into_iter().filter_map(|side| connections.get(span, side)).chain([span]);
        let is_stepped = |other: SpanId| floor.has_lower && spans.all[other].top != spans.all[span].top;
        obstacles.clear();
        if nearby.any(|other| has_drop[other.0 as usize] || is_stepped(other))
            && tile.add_ledges(span, floor, &mut obstacles)
        {
            erosion.walkable[span.0 as usize] = false;
            erosion.erode_around(span, &obstacles);
        }
    }
    Walkable(erosion.walkable)
}

struct Erosion<'a> {
    tile: &'a TileData<'a>,
    walkable: Vec<bool>,
    /// For each span, the number of the last flood that reached it.
    last_flood: Vec<u32>,
    flood: u32,
    /// Spans to visit, each with its offset from where the flood began.
    pending: Vec<(SpanId, Cell)>,
}

impl Erosion<'_> {
    /// Floods outwards from a span, and removes the cells that are too close to its obstacles. The flood never turns
    /// back, so it cannot go round a wall or up a spiral stair.
    fn erode_around(&mut self, source: SpanId, obstacles: &[Segment]) {
        let TileData { spans, connections, config, .. } = self.tile;
        if obstacles.is_empty() || config.clearance <= 0.0 {
            return;
        }
        let origin = spans.all[source].cell;
        let (reach, limit) = (config.erosion_cells(), config.clearance * config.clearance);
        let ends = obstacles.as_flattened().iter();
        let (min, max) = ends.fold((DVec2::MAX, DVec2::MIN), |(min, max), &end| (min.min(end), max.max(end)));

        self.flood += 1;
        self.pending.push((source, Cell::ZERO));
        while let Some((span, offset)) = self.pending.pop() {
            let (cell, walkable) = (origin + offset, &mut self.walkable[span.0 as usize]);
            if *walkable & (gap_squared(cell, min, max) < limit) {
                *walkable = obstacles.iter().all(|segment| keeps_clear(cell, segment, limit));
            }
            for (side, outwards) in Side::ALL.into_iter().zip([offset.x, offset.y, -offset.x, -offset.y]) {
                let Some(next) = connections.get(span, side).filter(|_| (0..reach).contains(&outwards)) else {
                    continue;
                };
                if std::mem::replace(&mut self.last_flood[next.0 as usize], self.flood) != self.flood {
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
/// never crosses another.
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
