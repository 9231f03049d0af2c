//! Erodes the floor by the agent's radius, away from walls and drops.
//!
//! Erosion floods out from each obstacle along the connections, and records its distance in the cells that it reaches.
//! That keeps it on the obstacle's own storey, and lets it follow slopes.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::clearance::{Limits, Obstacle};
use super::narrow::NarrowFloor;
use super::obstacles::{Obstacles, Segment, add_joined};
use super::{Clearance, Connections, Samples, Span, SpanId, TileData, WallPiece};
use crate::common::geometry::Cell;
use crate::grid::{CellShape, Side};

/// What erosion leaves of each span. This is valid up to one cell outside the tile.
pub(crate) struct Walkable {
    /// For each span, an index into `clearances`. Most spans share one of the first two.
    slots: Vec<u32>,
    clearances: Vec<Clearance>,
}

/// The slot of the spans that have no floor, or none that is clear.
const NO_FLOOR: u32 = 0;
/// The slot of the spans that have floor and no obstacle near.
const OPEN_FLOOR: u32 = 1;

impl Walkable {
    /// Collects the results for some spans, each from a version of its own. `like` is any of those versions.
    pub(super) fn gathered<'a>(spans: impl Iterator<Item = (&'a Self, SpanId)>, like: &Self) -> Self {
        let mut clearances = like.clearances[..=OPEN_FLOOR as usize].to_vec();
        let slot = |(version, span): (&Self, SpanId)| match version.slots[span.0 as usize] {
            shared @ (NO_FLOOR | OPEN_FLOOR) => shared,
            _ => {
                clearances.push(*version.clearance(span));
                clearances.len() as u32 - 1
            }
        };
        Self { slots: spans.map(slot).collect(), clearances }
    }

    /// Whether the span is a node of the grid.
    #[inline]
    pub(crate) fn has(&self, span: SpanId) -> bool {
        self.shape(span).is_some()
    }

    /// The part of the span's cell that the grid keeps.
    #[inline]
    pub(crate) fn shape(&self, span: SpanId) -> Option<CellShape> {
        self.clearance(span).shape
    }

    /// Whether the span has floor, and no obstacle near.
    #[inline(always)]
    pub(crate) fn is_open(&self, span: SpanId) -> bool {
        self.slots[span.0 as usize] == OPEN_FLOOR
    }

    /// Whether a span and its four neighbours are all open floor, as most are.
    #[inline(always)]
    pub(crate) fn is_amid_open_floor(&self, connections: &Connections, span: SpanId) -> bool {
        let is_open = |&to: &SpanId| self.slots.get(to.0 as usize) == Some(&OPEN_FLOOR);
        self.is_open(span) && connections.around(span).iter().all(is_open)
    }

    /// The node that the grid connects to a span's side.
    #[inline(always)]
    pub(crate) fn link(&self, connections: &Connections, span: SpanId, side: Side) -> Option<SpanId> {
        let has_side =
            |span: SpanId, side: Side| self.is_open(span) || self.shape(span).is_some_and(|shape| shape.has_side(side));
        connections.get(span, side).filter(|&to| has_side(span, side) && has_side(to, side.opposite()))
    }

    /// Whether the mesh covers any of the span's cell.
    #[inline]
    pub(crate) fn is_in_mesh(&self, span: SpanId) -> bool {
        self.clearance(span).clear != Samples::NONE
    }

    #[inline]
    pub(crate) fn clearance(&self, span: SpanId) -> &Clearance {
        &self.clearances[self.slots[span.0 as usize] as usize]
    }
}

/// Returns what is left of the floor, and the walls beside the tile's own cells.
pub(super) fn erode(tile: &TileData) -> (Walkable, Vec<WallPiece>) {
    let TileData { spans, connections, config, .. } = tile;
    let near = spans.window.own.grown(1 + config.flood_cells());
    // The floors that have a side with no connection, and the others that may have a ledge in them.
    let (mut border, mut partial) = (Vec::new(), Vec::new());
    spans.within(near.grown(1)).for_each(|span| match &spans.all[span].floor {
        Some(_) if !connections.has_all(span) => border.push(span),
        Some(floor) if !floor.whole && near.contains(spans.all[span].cell) => partial.push(span),
        _ => {}
    });
    let narrow = NarrowFloor::new(tile, &border, near.grown(1));
    let (mut erosion, mut walls) = (Erosion::new(tile, &narrow), Vec::new());
    for span in border {
        let Span { cell, floor: Some(floor), .. } = &spans.all[span] else { continue };
        // The walls are kept so that a point does not snap out of a niche through them, and a cornice is no niche.
        let keeps_walls =
            spans.window.own.contains(*cell) && !Side::ALL.into_iter().any(|side| tile.is_plain_drop(span, side));
        if !keeps_walls && narrow.is_out_of_reach(span) {
            continue;
        }
        let (found, may_have_ledge) = (&mut erosion.found, !floor.whole && near.contains(*cell));
        found.clear();
        let has_drop = tile.add_walls_and_drops(span, floor, found);
        if keeps_walls {
            walls.extend(found.vertical_walls.iter().map(|&ends| WallPiece { cell: *cell, floor: floor.centre, ends }));
        }
        if !narrow.is_out_of_reach(span) {
            erosion.has_drop[span.0 as usize] = has_drop;
            erosion.erode_from(span, may_have_ledge && has_drop);
            partial.extend((may_have_ledge && !has_drop).then_some(span));
        }
    }
    for span in partial {
        if !narrow.is_out_of_reach(span) && erosion.may_hide_ledge(span) {
            erosion.found.clear();
            erosion.erode_from(span, true);
        }
    }
    (erosion.finish(), walls)
}

struct Erosion<'a> {
    tile: &'a TileData<'a>,
    walkable: Walkable,
    /// For each span, whether it has a drop on some side.
    has_drop: Vec<bool>,
    /// The spans that have a clearance of their own.
    reached: Vec<SpanId>,
    /// The obstacles beside the latest span.
    found: Obstacles,
    /// The flood's obstacles, relative to the cell where it began.
    segments: Vec<Obstacle>,
    /// The spans that the flood has reached in its first row, and in its latest.
    rows: [Vec<SpanId>; 2],
}

impl<'a> Erosion<'a> {
    fn new(tile: &'a TileData, narrow: &NarrowFloor) -> Self {
        let TileData { spans, config, .. } = tile;
        let is_in_bounds = |cell: Cell, height: f32| config.bounds.is_none_or(|bounds| bounds.contains(cell, height));
        let slots = spans.all.iter().zip(narrow.flags()).map(|(span, is_narrow)| match span.floor {
            Some(floor) if !is_narrow && is_in_bounds(span.cell, floor.centre) => OPEN_FLOOR,
            _ => NO_FLOOR,
        });
        let walkable = Walkable { slots: slots.collect(), clearances: vec![Clearance::NONE, Clearance::open(config)] };
        let (reached, found, segments, rows) = Default::default();
        Self { tile, walkable, has_drop: vec![false; spans.all.len()], reached, found, segments, rows }
    }

    /// A ledge may run through a cell that has no drop on any side. That happens if the ledge is slanted, or at the side
    /// of a staircase, where the connection is to a higher tread.
    fn may_hide_ledge(&self, span: SpanId) -> bool {
        let TileData { spans, connections, .. } = self.tile;
        let has_lower = spans.all[span].floor.is_some_and(|floor| floor.has_lower);
        let mut beside = Side::ALL.into_iter().filter_map(|side| connections.get(span, side));
        beside
            .any(|other| self.has_drop[other.0 as usize] || (has_lower && spans.all[other].top != spans.all[span].top))
    }

    /// Erodes round the obstacles that have been found beside a span, and perhaps round the ledges within it.
    fn erode_from(&mut self, span: SpanId, with_ledges: bool) {
        let Obstacles { vertical_walls: mut all, mut others } = std::mem::take(&mut self.found);
        others.drain(..).for_each(|other| add_joined(&mut all, other));
        let floor = self.tile.spans.all[span].floor.as_ref().filter(|_| with_ledges);
        if floor.is_some_and(|floor| self.tile.add_ledges(span, floor, &mut others)) {
            self.walkable.slots[span.0 as usize] = NO_FLOOR;
            all.append(&mut others);
        }
        self.flood(span, &all);
        self.found = Obstacles { vertical_walls: all, others };
    }

    /// Floods outwards from a span, and measures the distance to its obstacles. The flood never turns back, so it
    /// cannot go round a wall or up a spiral stair.
    fn flood(&mut self, source: SpanId, obstacles: &[Segment]) {
        let TileData { spans, connections, config, .. } = self.tile;
        if obstacles.is_empty() || config.clearance <= 0.0 {
            return;
        }
        let origin = spans.all[source].cell.as_dvec2();
        let (mut segments, [mut first, mut row]) = (std::mem::take(&mut self.segments), std::mem::take(&mut self.rows));
        segments.clear();
        segments.extend(obstacles.iter().map(|segment| Obstacle::new(segment.map(|end| (end - origin).as_vec2()))));
        let ends = segments.iter().flat_map(Obstacle::ends);
        let (min, max) = ends.fold((Vec2::MAX, Vec2::MIN), |(min, max), end| (min.min(end), max.max(end)));
        let (range, limits) = (config.measured_range(), Limits::new(config));
        // The offsets of the last cells in range. An obstacle is never more than a cell from the source.
        let [back, ahead] = [range + 1.0 - min, max + range]
            .map(|cells| (cells.as_ivec2()).clamp(Cell::ZERO, Cell::splat(config.flood_cells() + 1)));
        let centre = back.x as usize;

        let mut visit = |row: &[SpanId], z: i32| {
            let gap_z = (min.y - z as f32 - 1.0).max(z as f32 - max.y).max(0.0).powi(2);
            for (x, &span) in (-back.x..).zip(row).filter(|&(_, &span)| span != SpanId::NONE) {
                let corner = Cell::new(x, z).as_vec2();
                let gap = gap_z + Vec2::new(min.x - corner.x - 1.0, corner.x - max.x).max(Vec2::ZERO).length_squared();
                if gap < range * range
                    && let Some(clearance) = self.own_clearance(span)
                    && !clearance.measure(corner, &segments, gap, limits)
                {
                    self.walkable.slots[span.0 as usize] = NO_FLOOR;
                }
            }
        };
        // A cell is reached from the one beside it that is nearer to the source, or else from the row before.
        let spread = |row: &mut [SpanId]| {
            let (west, east) = row.split_at_mut(centre);
            let follow = |from: SpanId, to: &mut SpanId, side: Side| {
                let next = connections.across(from, side);
                *to = select_unpredictable(next == SpanId::NONE, *to, next);
                *to
            };
            west.iter_mut().rfold(east[0], |from, to| follow(from, to, Side::West));
            let middle = east[0];
            east[1..].iter_mut().fold(middle, |from, to| follow(from, to, Side::East));
        };
        first.clear();
        first.resize(centre + 1 + ahead.x as usize, SpanId::NONE);
        first[centre] = source;
        spread(&mut first);
        visit(&first, 0);
        for (side, rows) in [(Side::North, ahead.y), (Side::South, back.y)] {
            row.clone_from(&first);
            for step in 1..=rows {
                row.iter_mut().for_each(|span| *span = connections.across(*span, side));
                if row.iter().all(|&span| span == SpanId::NONE) {
                    break;
                }
                spread(&mut row);
                visit(&row, step * side.offset().y);
            }
        }
        (self.segments, self.rows) = (segments, [first, row]);
    }

    /// A span's clearance, ready to be changed. Returns `None` if the span has no floor.
    #[inline(always)]
    fn own_clearance(&mut self, span: SpanId) -> Option<&mut Clearance> {
        let Walkable { slots, clearances } = &mut self.walkable;
        let slot = &mut slots[span.0 as usize];
        if *slot == OPEN_FLOOR {
            *slot = clearances.len() as u32;
            clearances.push(clearances[OPEN_FLOOR as usize]);
            self.reached.push(span);
        }
        (*slot != NO_FLOOR).then(|| &mut clearances[*slot as usize])
    }

    /// Decides what is left of each cell. A flood may reach one cell and not its neighbour, so connected cells first
    /// agree on the samples that they share. Otherwise a contour would not meet itself there.
    fn finish(mut self) -> Walkable {
        let TileData { connections, config, .. } = self.tile;
        let mut pending = std::mem::take(&mut self.reached);
        pending.retain(|&span| {
            self.own_clearance(span).is_some_and(|clearance| {
                clearance.judge(config);
                clearance.clear != Samples::ALL
            })
        });
        while let Some(span) = pending.pop() {
            let own = *self.walkable.clearance(span);
            for side in Side::ALL.into_iter().filter(|&side| own.clear != Samples::NONE && !own.clear.has_side(side)) {
                let Some(next) = connections.get(span, side).filter(|&next| self.walkable.is_in_mesh(next)) else {
                    continue;
                };
                if own.is_nearer_along(side, self.walkable.clearance(next))
                    && let Some(other) = self.own_clearance(next)
                {
                    own.share_side(side, other);
                    other.judge(config);
                    pending.push(next);
                }
            }
        }
        self.walkable
    }
}
