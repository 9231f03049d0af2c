//! Connects each floor to the neighbours that an agent can step to. This is where step height is applied.

use std::ops::Range;

use super::headroom::{has_headroom, is_near_miss};
use super::{Floor, Span, SpanId, Spans};
use crate::bake::Config;
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::clip::greatest;
use crate::grid::Side;

/// For each span and side, the span that an agent can walk to. Connections always lead both ways.
///
/// One more entry at the end is for [`SpanId::NONE`].
pub(crate) struct Connections(Vec<[SpanId; 4]>);

impl Connections {
    pub(crate) fn new(spans: &Spans, heightfield: &Heightfield, config: &Config) -> Self {
        let connections = vec![[SpanId::NONE; 4]; spans.all.len() + 1];
        let mut builder = Builder { spans, heightfield, config, connections };
        let (first, last, width) = (spans.window.min, spans.window.max(), spans.window.size.x as usize);
        for (from, span) in (0..).map(SpanId).zip(&spans.all) {
            let Some(floor) = &span.floor else { continue };
            let column = (span.cell.y - first.y) as usize * width + (span.cell.x - first.x) as usize;
            if span.cell.x < last.x {
                builder.connect(from, floor, Side::East, column + 1);
            }
            if span.cell.y < last.y {
                builder.connect(from, floor, Side::North, column + width);
            }
        }
        Self(builder.connections)
    }

    #[inline(always)]
    pub(crate) fn get(&self, span: SpanId, side: Side) -> Option<SpanId> {
        Some(self.across(span, side)).filter(|&to| to != SpanId::NONE)
    }

    /// The span across a side, or [`SpanId::NONE`]. This has no branch for the processor to mispredict.
    #[inline(always)]
    pub(crate) fn across(&self, span: SpanId, side: Side) -> SpanId {
        self.0[(span.0 as usize).min(self.0.len() - 1)][side as usize]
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
        Self(spans.into_iter().chain([[None; 4]]).map(|sides| sides.map(|to| to.unwrap_or(SpanId::NONE))).collect())
    }
}

struct Builder<'a> {
    spans: &'a Spans,
    heightfield: &'a Heightfield<'a>,
    config: &'a Config,
    connections: Vec<[SpanId; 4]>,
}

impl Builder<'_> {
    /// Connects a floor to the lowest span that it can reach in the column on one side.
    #[inline(always)]
    fn connect(&mut self, from: SpanId, floor: &Floor, side: Side, column: usize) {
        let (all, headroom) = (&self.spans.all, self.config.headroom);
        let (span, Range { mut start, end }) = (&all[from], self.spans.in_column(column));
        if end - start > 1 {
            start +=
                all[start as usize..end as usize].partition_point(|other| other.ceiling < span.top - headroom) as u32;
        }
        for to in (start..end).map(SpanId) {
            let back = side.opposite() as usize;
            if self.connections[to.0 as usize][back] == SpanId::NONE && self.can_cross((span, floor), side, &all[to]) {
                (self.connections[from.0 as usize][side as usize], self.connections[to.0 as usize][back]) = (to, from);
                return;
            } else if all[to].top > span.top + headroom {
                return;
            }
        }
    }

    #[inline(always)]
    fn can_cross(&self, (from, here): (&Span, &Floor), side: Side, to: &Span) -> bool {
        let (Some(there), Config { step, headroom, .. }) = (&to.floor, self.config) else { return false };
        let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
        let highest = greatest(greatest(leaving, arriving), greatest(here.step_top, there.step_top));
        let is_step = (highest - leaving <= *step) & (highest - arriving <= *step);
        let is_high = (from.ceiling - highest >= *headroom) & (to.ceiling - highest >= *headroom);
        is_step && (is_high || self.fits_under_slope([from, to], highest))
    }

    /// Whether each span's ceiling is high enough above the other's floor, once its slope is counted. `highest` is the
    /// highest point that the agent steps on or over.
    #[cold]
    fn fits_under_slope(&self, [from, to]: [&Span; 2], highest: f32) -> bool {
        let Self { heightfield, config, .. } = *self;
        let split = |span: &Span| {
            let column = heightfield.column(span.cell);
            column.split_at(column.partition_point(|fragment| fragment.high > span.top))
        };
        let fits = |(own, other): (&Span, &Span)| {
            own.ceiling - highest >= config.headroom
                || is_near_miss(own.ceiling - highest, config)
                    && has_headroom(split(own).0, split(other).1, other.cell, heightfield.faces, config)
        };
        // The top of a bevel may be in a third cell.
        highest <= from.top.max(to.top) && [(from, to), (to, from)].into_iter().all(fits)
    }
}
