//! Connects each floor to the neighbours that an agent can step to. This is where step height is applied.

use glam::Vec4;

use super::headroom::{has_headroom, is_near_miss};
use super::spans::{Floor, Span, SpanId, Spans};
use crate::bake::config::Config;
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::face::Face;
use crate::grid::Side;

/// For each span and side, the span that an agent can walk to. Connections always lead both ways.
pub(crate) struct Connections(Vec<[SpanId; 4]>);

impl Connections {
    pub(crate) fn new(spans: &Spans, heightfield: &Heightfield, faces: &[&Face], config: &Config) -> Self {
        let (mut connections, size) = (vec![[SpanId::NONE; 4]; spans.all.len()], spans.window.size.as_usizevec2());
        for (side, stride, rows, width) in
            [(Side::East, 1, size.y, size.x - 1), (Side::North, size.x, size.y - 1, size.x)]
        {
            let (ahead, back) = (side as usize, side.opposite() as usize);
            for column in (0..rows).map(|row| row * size.x) {
                for column in column..column + width {
                    // Both columns run from the lowest up, so a span that is beneath one floor is beneath the rest.
                    let mut beside = spans.in_column(column + stride);
                    for from in spans.in_column(column).map(SpanId) {
                        let span @ Span { floor: Some(floor), .. } = &spans.all[from] else { continue };
                        while beside.len() > 1 && spans.all[SpanId(beside.start)].ceiling < span.top - config.headroom {
                            beside.start += 1;
                        }
                        for to in beside
                            .clone()
                            .map(SpanId)
                            .take_while(|&to| spans.all[to].top < span.ceiling + config.headroom)
                        {
                            if connections[to.0 as usize][back] == SpanId::NONE
                                && can_cross((span, floor), side, &spans.all[to], heightfield, faces, config)
                            {
                                (connections[from.0 as usize][ahead], connections[to.0 as usize][back]) = (to, from);
                                break;
                            }
                        }
                    }
                }
            }
        }
        Self(connections)
    }

    #[inline(always)]
    pub(crate) fn get(&self, span: SpanId, side: Side) -> Option<SpanId> {
        Some(self.0.get(span.0 as usize)?[side as usize]).filter(|&to| to != SpanId::NONE)
    }

    /// The span across each side, or [`SpanId::NONE`].
    #[inline(always)]
    pub(crate) fn around(&self, span: SpanId) -> [SpanId; 4] {
        self.0[span.0 as usize]
    }

    /// Whether a span is connected on all four sides.
    #[inline]
    pub(crate) fn has_all(&self, span: SpanId) -> bool {
        self.0[span.0 as usize].iter().fold(true, |all, &to| all & (to != SpanId::NONE))
    }
}

impl FromIterator<[Option<SpanId>; 4]> for Connections {
    fn from_iter<Spans: IntoIterator<Item = [Option<SpanId>; 4]>>(spans: Spans) -> Self {
        Self(spans.into_iter().map(|sides| sides.map(|to| to.unwrap_or(SpanId::NONE))).collect())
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
