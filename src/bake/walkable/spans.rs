//! Turns the solid heightfield into open spans, and finds the floor at the bottom of each.
//!
//! A gap too low for the agent is as good as solid, so only a gap with enough headroom becomes a span.

use std::ops::Range;

use glam::Vec4;

use super::headroom::{has_headroom, is_near_miss};
use crate::bake::Config;
use crate::bake::heightfield::{Face, Fragment, Heightfield, Window, top_stack};
use crate::common::geometry::{Cell, CellBounds};
use crate::common::ids::index_type;
use crate::common::settings::HEIGHT_TOLERANCE;
use crate::grid::Side;

index_type!(SpanId for Span);

impl SpanId {
    /// Stands for no span, where an `Option` would be slower. It has no connections.
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// The open space above a stack of solid fragments. This is Recast's compact span, and not its solid span.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) cell: Cell,
    /// The highest solid point beneath the space.
    pub(crate) top: f32,
    /// The lowest solid point above the space. If the ceiling slopes, this may be less than the headroom above `top`.
    pub(crate) ceiling: f32,
    /// `None` if the surface is too steep to stand on.
    pub(crate) floor: Option<Floor>,
}

#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub(crate) centre: f32,
    /// The height in the middle of each side. Steps are measured there, so a ramp has none however coarse the cell.
    pub(crate) sides: [f32; 4],
    /// The top of a low, steep obstacle on the floor, or minus infinity if there is none. The agent must step over it
    /// but cannot stand on it. Otherwise a cliff that straddled two cells would become two steps.
    pub(crate) step_top: f32,
    /// Whether the floor is known to cover the whole cell.
    pub(crate) whole: bool,
    /// Whether the floor is not whole, and the cell has other floor more than a step lower, buried or not.
    pub(crate) has_lower: bool,
}

impl Floor {
    /// A level floor that covers its cell, with nothing on it or under it.
    fn level(height: f32) -> Self {
        Self { centre: height, sides: [height; 4], step_top: f32::NEG_INFINITY, whole: true, has_lower: false }
    }

    pub(crate) fn is_level(&self) -> bool {
        self.sides == [self.centre; 4]
    }
}

pub(crate) struct Spans {
    pub(crate) window: Window,
    /// Row by row, and in each column from the lowest up.
    pub(crate) all: Vec<Span>,
    starts: Vec<u32>,
}

impl Spans {
    pub(crate) fn new(heightfield: &Heightfield, config: &Config) -> Self {
        let Heightfield { window, faces, .. } = *heightfield;
        let mut all = Vec::with_capacity(window.column_count() * 3 / 2);
        let mut starts = Vec::with_capacity(window.column_count() + 1);
        let (mut cell, mut last) = (window.min - Cell::X, (&[][..], 0));
        for column in heightfield.columns() {
            cell = if cell.x < window.max().x { cell + Cell::X } else { Cell::new(window.min.x, cell.y + 1) };
            let first = all.len();
            starts.push(first as u32);
            let (last_column, last_first) = std::mem::replace(&mut last, (column, first));
            if std::ptr::eq(column, last_column) {
                (last_first..first).for_each(|index| all.push(Span { cell, ..all[index] }));
                continue;
            }

            let (mut rest, mut ceiling) = (column, f32::INFINITY);
            while let Some(highest) = rest.first() {
                let (stack, bottom) = stack_above_gap(rest, cell, faces, config);
                all.push(Span { cell, top: highest.high, ceiling, floor: floor_on(stack, rest, cell, faces, config) });
                (rest, ceiling) = (&rest[stack.len()..], bottom);
            }
            if all.len() > first + 1 {
                all[first..].reverse();
            }
        }
        starts.push(all.len() as u32);
        let mut spans = Self { window, all, starts };
        step_over_bevels(&mut spans, config);
        spans
    }

    /// A copy with the columns of `fresh`'s own cells taken from it. For each span, this also says where it came from:
    /// 0 for these spans or 1 for the fresh ones, and its id there.
    pub(super) fn spliced(&self, fresh: &Self) -> (Self, Vec<(usize, SpanId)>) {
        let (window, versions) = (self.window, [self, fresh]);
        let (mut sources, mut starts) = (Vec::with_capacity(self.all.len()), Vec::with_capacity(self.starts.len()));
        window.bounds().cells().for_each(|cell| {
            let version = usize::from(fresh.window.own.contains(cell));
            starts.push(sources.len() as u32);
            sources.extend(versions[version].column(cell).map(|span| (version, span)));
        });
        starts.push(sources.len() as u32);
        let all = sources.iter().map(|&(version, span)| versions[version].all[span]).collect();
        (Self { window, all, starts }, sources)
    }

    /// The spans in a rectangle of cells, row by row. Any part of it outside the window is left out.
    pub(crate) fn within(&self, cells: CellBounds) -> impl Iterator<Item = SpanId> {
        let CellBounds { min, max } = cells.overlap(self.window.bounds());
        let start = |x: i32, z: i32, after: usize| {
            self.window.column_index(Cell::new(x, z)).map_or(0, |column| self.starts[column + after])
        };
        (min.y..max.y + 1).flat_map(move |z| start(min.x, z, 0)..start(max.x, z, 1)).map(SpanId)
    }

    /// The spans of the column that has this index in the window.
    #[inline]
    pub(crate) fn in_column(&self, column: usize) -> Range<u32> {
        self.starts[column]..self.starts[column + 1]
    }

    #[inline]
    pub(crate) fn column(&self, cell: Cell) -> impl Iterator<Item = SpanId> + use<> {
        self.window.column_index(cell).map_or(0..0, |column| self.in_column(column)).map(SpanId)
    }
}

/// The first stack of a column that has headroom under it, and its lowest point.
#[inline]
fn stack_above_gap<'a>(column: &'a [Fragment], cell: Cell, faces: &[&Face], config: &Config) -> (&'a [Fragment], f32) {
    let is_too_low = |gap: f32, length: usize| {
        let fits_under_slope = || has_headroom(&column[..length], &column[length..], cell, faces, config);
        gap < config.headroom && !(is_near_miss(gap, config) && fits_under_slope())
    };
    top_stack(column, is_too_low, |_| true)
}

/// The floor on a stack, which is the start of `column`.
#[inline]
fn floor_on(stack: &[Fragment], column: &[Fragment], cell: Cell, faces: &[&Face], config: &Config) -> Option<Floor> {
    let walkable_face = |fragment: &Fragment| fragment.face(faces).filter(|face| face.is_walkable(config));
    let top = stack[0].high;
    // Most floor is one level face that covers its cell, with nothing else near it.
    if stack[0].whole
        && stack[0].low == top
        && walkable_face(&stack[0]).is_some()
        && stack[1..].iter().all(|other| walkable_face(other).is_none())
    {
        return Some(Floor::level(top));
    }
    let mut within_step = stack.iter().take_while(|fragment| top - fragment.high <= config.step).enumerate();
    let (first, highest_face) = within_step.find_map(|(index, fragment)| Some((index, walkable_face(fragment)?)))?;
    let highest = stack[first];
    // One surface may be several triangles, as where a ramp meets its landing.
    let (surface, _) = top_stack(&stack[first..], |gap, _| gap < HEIGHT_TOLERANCE, |own| walkable_face(own).is_some());

    let is_level = surface.iter().all(|fragment| fragment.low == highest.high || walkable_face(fragment).is_none());
    let (mut centre, mut sides) = (highest.high, Vec4::splat(highest.high));
    if !is_level {
        let middle = cell.as_dvec2() + 0.5;
        let on = |face: &Face, fragment: &Fragment| {
            face.heights_in_cell(middle)
                .map(|heights| heights.max(Vec4::splat(fragment.low)).min(Vec4::splat(fragment.high)))
        };
        // The first vector is the height at the centre, and the second has the heights at the four sides.
        let mut heights = on(highest_face, &highest);
        if !highest.whole && surface.len() > 1 {
            let mut beneath = [Vec4::NEG_INFINITY; 2];
            for (face, fragment) in surface.iter().filter_map(|fragment| Some((walkable_face(fragment)?, fragment))) {
                let (covered, own) = (face.covers_in_cell(middle), on(face, fragment));
                beneath = [0, 1].map(|part| Vec4::select(covered[part], beneath[part].max(own[part]), beneath[part]));
            }
            heights =
                [0, 1].map(|part| Vec4::select(beneath[part].cmpgt(Vec4::NEG_INFINITY), beneath[part], heights[part]));
        }
        (centre, sides) = (heights[0].x, heights[1]);
    }
    let step_top = if top > highest.high + HEIGHT_TOLERANCE { top } else { f32::NEG_INFINITY };
    let is_lower = |fragment: &Fragment| highest.high - fragment.low > config.step && walkable_face(fragment).is_some();
    let has_lower = !highest.whole && column[first + surface.len()..].iter().any(is_lower);
    Some(Floor { centre, sides: sides.into(), step_top, whole: highest.whole, has_lower })
}

/// Gives a floor to steep spans that are part of one low step, such as a bevelled kerb or a sloped riser.
fn step_over_bevels(spans: &mut Spans, config: &Config) {
    let steep = (0..spans.all.len() as u32).map(SpanId).filter(|&id| spans.all[id].floor.is_none());
    let floor = |id| [Side::East, Side::North].into_iter().find_map(|side| bridge(spans, &spans.all[id], side, config));
    let bridged: Vec<(SpanId, Floor)> = steep.filter_map(|id| Some((id, floor(id)?))).collect();
    bridged.into_iter().for_each(|(id, floor)| spans.all[id].floor = Some(floor));
}

/// Makes a floor for a steep span, if real floor lies near it on both sides and all the heights are within one step.
fn bridge(spans: &Spans, steep: &Span, axis: Side, config: &Config) -> Option<Floor> {
    let (mut low, mut high) = (steep.top, steep.top);
    for side in [axis, axis.opposite()] {
        for distance in 1.. {
            if distance > config.bevel_cells {
                return None;
            }
            let mut column = spans.column(steep.cell + side.offset() * distance).map(|id| &spans.all[id]);
            let next = column.find(|span| (span.top - steep.top).abs() <= config.step)?;
            let height = next.floor.map_or(next.top, |floor| floor.sides[side.opposite() as usize]);
            (low, high) = (low.min(height), high.max(height));
            if high - low > config.step {
                return None;
            } else if next.floor.is_some() {
                break;
            }
        }
    }
    Some(Floor { centre: steep.top, step_top: high, ..Floor::level(low) })
}
