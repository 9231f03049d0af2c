//! Erodes the floor by the agent's radius, away from walls and drops.
//!
//! Erosion floods out from each obstacle along the connections, and records its distance in the cells that it reaches.
//! That keeps it on the obstacle's own storey, and lets it follow slopes.

use glam::{Vec2, Vec4};

use super::TileData;
use super::clearance::{Clearance, Samples};
use super::connections::Connections;
use super::obstacles::Segment;
use super::spans::SpanId;
use crate::common::geometry::Cell;
use crate::grid::{CellShape, Side};

/// What erosion leaves of each span. This is valid up to `Config::reach_cells` outside the tile.
pub(crate) struct Walkable {
    /// For each span, an index into `clearances`. Most spans share one of the first two.
    slots: Vec<u32>,
    clearances: Vec<Clearance>,
}

/// The slot of the spans that have no floor.
const NO_FLOOR: u32 = 0;
/// The slot of the spans that have floor and no obstacle near.
const OPEN_FLOOR: u32 = 1;

impl Walkable {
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

    /// The node that the grid connects to a span's side.
    #[inline]
    pub(crate) fn link(&self, connections: &Connections, span: SpanId, side: Side) -> Option<SpanId> {
        let has_side = |span: SpanId, side: Side| self.shape(span).is_some_and(|shape| shape.has_side(side));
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

pub(crate) fn erode(tile: &TileData) -> Walkable {
    let TileData { spans, connections, config, .. } = tile;
    let floors_within = |overhang: i32| {
        let near = spans.within(spans.window.own.grown(overhang));
        near.filter_map(|id| Some((id, spans.all[id].floor.as_ref()?)))
    };
    let is_in_bounds = |cell: Cell, height: f32| config.bounds.is_none_or(|bounds| bounds.contains(cell, height));
    let slots = spans.all.iter().map(|span| match span.floor {
        Some(floor) if is_in_bounds(span.cell, floor.centre) => OPEN_FLOOR,
        _ => NO_FLOOR,
    });
    let mut erosion = Erosion {
        tile,
        walkable: Walkable { slots: slots.collect(), clearances: vec![Clearance::NONE, Clearance::open(config)] },
        reached: Vec::new(),
        last_flood: vec![0; spans.all.len()],
        flood: 0,
        pending: Vec::new(),
        segments: Vec::new(),
    };
    let mut obstacles = Vec::new();

    let mut has_drop = vec![false; spans.all.len()];
    for (span, floor) in floors_within(config.reach_cells() + config.flood_cells() + 1) {
        if Side::ALL.iter().any(|&side| connections.get(span, side).is_none()) {
            obstacles.clear();
            has_drop[span.0 as usize] = tile.add_walls_and_drops(span, floor, &mut obstacles);
            erosion.erode_around(span, &obstacles);
        }
    }

    // A ledge may also run through a cell that is connected on all four sides. That happens if the ledge is slanted, or
    // at the side of a staircase, where the connection is to a higher tread.
    for (span, floor) in floors_within(config.reach_cells() + config.flood_cells()).filter(|(_, floor)| !floor.whole) {
        let mut nearby = Side::ALL.into_iter().filter_map(|side| connections.get(span, side)).chain([span]);
        let is_stepped = |other: SpanId| floor.has_lower && spans.all[other].top != spans.all[span].top;
        obstacles.clear();
        if nearby.any(|other| has_drop[other.0 as usize] || is_stepped(other))
            && tile.add_ledges(span, floor, &mut obstacles)
        {
            erosion.walkable.slots[span.0 as usize] = NO_FLOOR;
            erosion.erode_around(span, &obstacles);
        }
    }
    erosion.finish()
}

struct Erosion<'a> {
    tile: &'a TileData<'a>,
    walkable: Walkable,
    /// The spans that have a clearance of their own.
    reached: Vec<SpanId>,
    /// For each span, the number of the last flood that reached it.
    last_flood: Vec<u32>,
    flood: u32,
    /// Spans to visit, each with its offset from where the flood began.
    pending: Vec<(SpanId, Cell)>,
    /// The flood's obstacles, relative to the cell where it began.
    segments: Vec<[Vec2; 2]>,
}

impl Erosion<'_> {
    /// Floods outwards from a span, and measures the distance to its obstacles. The flood never turns back, so it
    /// cannot go round a wall or up a spiral stair.
    fn erode_around(&mut self, source: SpanId, obstacles: &[Segment]) {
        let TileData { spans, connections, config, .. } = self.tile;
        if obstacles.is_empty() || config.clearance <= 0.0 {
            return;
        }
        let origin = spans.all[source].cell.as_dvec2();
        let mut segments = std::mem::take(&mut self.segments);
        segments.clear();
        segments.extend(obstacles.iter().map(|segment| segment.map(|end| (end - origin).as_vec2())));
        let ends = segments.as_flattened().iter();
        let (min, max) = ends.fold((Vec2::MAX, Vec2::MIN), |(min, max), &end| (min.min(end), max.max(end)));
        let range = config.measured_range().powi(2);

        self.flood += 1;
        self.pending.push((source, Cell::ZERO));
        while let Some((span, offset)) = self.pending.pop() {
            let corner = offset.as_vec2();
            let gap = (min - corner - 1.0).max(corner - max).max(Vec2::ZERO).length_squared();
            if gap >= range && span != source {
                continue;
            }
            if let Some(clearance) = self.own_clearance(span) {
                clearance.measure(corner, &segments, gap, config);
            }
            let outwards = Vec4::new(corner.x, corner.y, -corner.x, -corner.y).cmpge(Vec4::ZERO).bitmask();
            for side in Side::ALL.into_iter().filter(|&side| outwards >> side as u32 & 1 == 1) {
                let Some(next) = connections.get(span, side) else { continue };
                if std::mem::replace(&mut self.last_flood[next.0 as usize], self.flood) != self.flood {
                    self.pending.push((next, offset + side.offset()));
                }
            }
        }
        self.segments = segments;
    }

    /// A span's clearance, ready to be changed. Returns `None` if the span has no floor.
    #[inline]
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
        self.walkable.clearances[OPEN_FLOOR as usize + 1..].iter_mut().for_each(|clearance| clearance.judge(config));
        let mut pending = std::mem::take(&mut self.reached);
        while let Some(span) = pending.pop() {
            let own = *self.walkable.clearance(span);
            if own.clear == Samples::NONE || own.clear == Samples::ALL {
                continue;
            }
            for side in Side::ALL.into_iter().filter(|&side| !own.clear.has_side(side)) {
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
