//! Connects each floor to the neighbours that an agent can step to. This is where step height is applied.

use glam::Vec4;

use super::headroom::{has_headroom, is_near_miss};
use super::spans::{Floor, Span, SpanId, Spans};
use crate::bake::config::Config;
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::face::Face;
use crate::grid::Side;

/// For each span and side, the span that an agent can walk to. Connections always lead both ways.
pub(crate) struct Connections(Vec<[u32; 4]>);

const NONE: u32 = u32::MAX;

impl Connections {
    pub(crate) fn new(spans: &Spans, heightfield: &Heightfield, faces: &[&Face], config: &Config) -> Self {
        let (mut connections, window) = (vec![[NONE; 4]; spans.all.len()], spans.window);
        let last = window.max();
        for (from, span) in spans.all.iter().enumerate() {
            let (Some(floor), Some(column)) = (&span.floor, window.column_index(span.cell)) else { continue };
            let mut connect = |side: Side, column: usize| {
                let back = side.opposite() as usize;
                let mut free = spans.in_column(column).filter(|&to| connections[to as usize][back] == NONE);
                let can_reach = |to: &Span| can_cross((span, floor), side, to, heightfield, faces, config);
                if let Some(to) = free.find(|&to| can_reach(&spans.all[to as usize])) {
                    (connections[from][side as usize], connections[to as usize][back]) = (to, from as u32);
                }
            };
            if span.cell.x < last.x {
                connect(Side::East, column + 1);
            }
            if span.cell.y < last.y {
                connect(Side::North, column + window.size.x as usize);
            }
        }
        Self(connections)
    }

    #[inline]
    pub(crate) fn get(&self, span: SpanId, side: Side) -> Option<SpanId> {
        Some(SpanId(self.0[span.0 as usize][side as usize])).filter(|to| to.0 != NONE)
    }
}

#[inline(always)]
fn can_cross(
    (from, here): (&Span, &Floor),
    side: Side,
    to: &Span,
    heightfield: &Heightfield,
    faces: &[&Face],
    config: &Config,
) -> bool {
    let Some(there) = &to.floor else { return false };
    let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
    // `f32::max` is slower, because it handles NaN.
    let highest = Vec4::new(leaving, arriving, here.step_top, there.step_top).max_element();
    let is_step = (highest - leaving <= config.step) & (highest - arriving <= config.step);
    let is_high = (from.ceiling - highest >= config.headroom) & (to.ceiling - highest >= config.headroom);
    is_step && (is_high || fits_under_slope([from, to], highest, heightfield, faces, config))
}

/// Whether each span's ceiling is high enough above the other's floor, once its slope is counted. `highest` is the
/// highest point that the agent steps on or over.
#[cold]
fn fits_under_slope(
    [from, to]: [&Span; 2],
    highest: f32,
    heightfield: &Heightfield,
    faces: &[&Face],
    config: &Config,
) -> bool {
    let split = |span: &Span| {
        let column = heightfield.column(span.cell);
        column.split_at(column.partition_point(|fragment| fragment.high > span.top))
    };
    let fits = |(own, other): (&Span, &Span)| {
        own.ceiling - highest >= config.headroom
            || is_near_miss(own.ceiling - highest, config)
                && has_headroom(split(own).0, split(other).1, other.cell, faces, config)
    };
    // The top of a bevel may be in a third cell.
    highest <= from.top.max(to.top) && [(from, to), (to, from)].into_iter().all(fits)
}
