//! Groups each column's fragments into spans, and finds the floor on top of each.
//!
//! A gap too low for the agent is as good as solid, so a span ends only at a gap with enough headroom.

use std::ops::Range;

use glam::Vec4;

use super::faces::Face;
use super::tiles::Window;
use super::voxelise::{Fragment, Voxels};
use super::{HEIGHT_TOLERANCE, Rules};
use crate::common::geometry::{Cell, CellBounds};
use crate::common::ids::index_type;
use crate::grid::Side;

index_type!(pub(super) SpanId for Span);

/// The open space above a stack of solid fragments.
pub(super) struct Span {
    pub(super) cell: Cell,
    /// The highest solid point beneath the space.
    pub(super) top: f32,
    /// The lowest solid point above it.
    pub(super) ceiling: f32,
    /// `None` if it is too steep to stand on.
    pub(super) floor: Option<Floor>,
}

#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) centre: f32,
    /// The height in the middle of each side. Steps are measured there, so a ramp has none however coarse the cell.
    pub(super) sides: [f32; 4],
    /// The top of anything low but steep that stands on the floor, or else minus infinity. It must be stepped over
    /// but is no foothold: otherwise a cliff that happened to straddle two cells would become two steps.
    pub(super) lip: f32,
    /// Whether the floor is known to cover the whole cell.
    pub(super) whole: bool,
    /// Whether there is other floor in the cell, more than a step lower. It may be buried, or lie open beside this one.
    pub(super) has_lower: bool,
}

impl Floor {
    pub(super) fn is_level(&self) -> bool {
        self.sides == [self.centre; 4]
    }
}

pub(super) struct Spans {
    pub(super) window: Window,
    /// Row by row, and in each column from the lowest up.
    pub(super) all: Vec<Span>,
    starts: Vec<u32>,
}

impl Spans {
    pub(super) fn ids(&self) -> impl Iterator<Item = SpanId> + use<> {
        (0..self.all.len() as u32).map(SpanId)
    }

    /// Those in a rectangle within the window, row by row.
    pub(super) fn within(&self, CellBounds { min, max }: CellBounds) -> impl Iterator<Item = SpanId> {
        let start = |x: i32, z: i32, after: usize| {
            self.window.column(Cell::new(x, z)).map_or(0, |column| self.starts[column + after])
        };
        (min.y..max.y + 1).flat_map(move |z| start(min.x, z, 0)..start(max.x, z, 1)).map(SpanId)
    }

    /// Those of the column with this number.
    #[inline]
    pub(super) fn numbered(&self, column: usize) -> Range<u32> {
        self.starts[column]..self.starts[column + 1]
    }

    #[inline]
    pub(super) fn column(&self, cell: Cell) -> impl Iterator<Item = SpanId> + use<> {
        self.window.column(cell).map_or(0..0, |column| self.numbered(column)).map(SpanId)
    }
}

pub(super) fn find_spans(voxels: &Voxels, faces: &[&Face], rules: &Rules) -> Spans {
    let window = voxels.window;
    let mut all = Vec::with_capacity(window.column_count() * 3 / 2);
    let mut starts = Vec::with_capacity(window.column_count() + 1);
    let cells = CellBounds { min: window.min, max: window.max() }.cells();
    for (cell, mut rest) in cells.zip(voxels.columns()) {
        let first = all.len();
        starts.push(first as u32);

        let mut ceiling = f32::INFINITY;
        while let Some(highest) = rest.first() {
            let (stack, bottom) = touching_stack(rest, rules.headroom, |_| true);
            all.push(Span { cell, top: highest.high, ceiling, floor: floor_on(stack, cell, faces, rules) });
            (rest, ceiling) = (&rest[stack.len()..], bottom);
        }
        if all.len() > first + 1 {
            all[first..].reverse();
        }
    }
    starts.push(all.len() as u32);
    let mut spans = Spans { window, all, starts };
    step_over_bevels(&mut spans, rules);
    spans
}

/// The leading fragments that no gap of `gap` or more separates, and how low they reach. Only those that `count` can
/// bridge a gap.
#[inline]
pub(super) fn touching_stack(
    fragments: &[Fragment],
    gap: f32,
    count: impl Fn(&Fragment) -> bool,
) -> (&[Fragment], f32) {
    let mut bottom = fragments[0].low;
    let mut length = 1;
    while let Some(next) = fragments.get(length).filter(|next| bottom - next.high < gap) {
        if count(next) {
            bottom = if next.low < bottom { next.low } else { bottom };
        }
        length += 1;
    }
    (&fragments[..length], bottom)
}

#[inline]
fn floor_on(stack: &[Fragment], cell: Cell, faces: &[&Face], rules: &Rules) -> Option<Floor> {
    let walkable_face = |fragment: &Fragment| fragment.face(faces).filter(|face| face.is_walkable(rules));
    let top = stack[0].high;
    let mut within_step = stack.iter().take_while(|fragment| top - fragment.high <= rules.step).enumerate();
    let (first, highest_face) = within_step.find_map(|(index, fragment)| Some((index, walkable_face(fragment)?)))?;
    let highest = stack[first];
    // One surface may be several triangles, as where a ramp meets its landing.
    let (surface, _) = touching_stack(&stack[first..], HEIGHT_TOLERANCE, |fragment| walkable_face(fragment).is_some());

    let is_level = surface.iter().all(|fragment| fragment.low == highest.high || walkable_face(fragment).is_none());
    let (mut centre, mut sides) = (highest.high, Vec4::splat(highest.high));
    if !is_level {
        let middle = cell.as_dvec2() + 0.5;
        let on = |face: &Face, fragment: &Fragment| {
            face.heights_round(middle)
                .map(|heights| heights.max(Vec4::splat(fragment.low)).min(Vec4::splat(fragment.high)))
        };
        // The first is for the centre, and the second for the sides.
        let mut heights = on(highest_face, &highest);
        if !highest.whole && surface.len() > 1 {
            let mut beneath = [Vec4::NEG_INFINITY; 2];
            for (face, fragment) in surface.iter().filter_map(|fragment| Some((walkable_face(fragment)?, fragment))) {
                let (covered, own) = (face.covers_round(middle), on(face, fragment));
                beneath = [0, 1].map(|part| Vec4::select(covered[part], beneath[part].max(own[part]), beneath[part]));
            }
            heights =
                [0, 1].map(|part| Vec4::select(beneath[part].cmpgt(Vec4::NEG_INFINITY), beneath[part], heights[part]));
        }
        (centre, sides) = (heights[0].x, heights[1]);
    }
    let lip = if top > highest.high + HEIGHT_TOLERANCE { top } else { f32::NEG_INFINITY };
    let mut beneath = stack[first + surface.len()..].iter();
    let has_lower =
        beneath.any(|fragment| highest.high - fragment.low > rules.step && walkable_face(fragment).is_some());
    Some(Floor { centre, sides: sides.into(), lip, whole: highest.whole, has_lower })
}

/// Gives a floor to steep spans that are part of one low step, such as a bevelled kerb or a sloped riser.
fn step_over_bevels(spans: &mut Spans, rules: &Rules) {
    let steep = spans.ids().filter(|&id| spans.all[id].floor.is_none());
    let bridged: Vec<(SpanId, Floor)> = steep
        .filter_map(|id| {
            let floor =
                [Side::East, Side::North].into_iter().find_map(|side| bridge(spans, &spans.all[id], side, rules))?;
            Some((id, floor))
        })
        .collect();
    bridged.into_iter().for_each(|(id, floor)| spans.all[id].floor = Some(floor));
}

/// The floor for a steep span, if there is real floor close by on opposite sides and all of it is within one step.
fn bridge(spans: &Spans, steep: &Span, axis: Side, rules: &Rules) -> Option<Floor> {
    let (mut low, mut high) = (steep.top, steep.top);
    for side in [axis, axis.opposite()] {
        let mut distance = 0;
        loop {
            distance += 1;
            if distance > rules.bevel_cells {
                return None;
            }
            let mut column = spans.column(steep.cell + side.offset() * distance).map(|id| &spans.all[id]);
            let next = column.find(|span| (span.top - steep.top).abs() <= rules.step)?;
            let height = next.floor.map_or(next.top, |floor| floor.sides[side.opposite() as usize]);
            (low, high) = (low.min(height), high.max(height));
            if high - low > rules.step {
                return None;
            } else if next.floor.is_some() {
                break;
            }
        }
    }
    Some(Floor { centre: steep.top, sides: [low; 4], lip: high, whole: true, has_lower: false })
}
