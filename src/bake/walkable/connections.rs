//! Connects each floor to the neighbours that an agent can step to. This is where step height is applied.

use glam::Vec4;

use super::spans::{Floor, Span, SpanId, Spans};
use crate::bake::config::Config;
use crate::grid::Side;

/// For each span and side, the span that an agent can walk to. Connections always lead both ways.
pub(crate) struct Connections(Vec<[u32; 4]>);

const NONE: u32 = u32::MAX;

impl Connections {
    pub(crate) fn new(spans: &Spans, config: &Config) -> Self {
        let (mut connections, window) = (vec![[NONE; 4]; spans.all.len()], spans.window);
        let last = window.max();
        for (from, span) in spans.all.iter().enumerate() {
            let (Some(floor), Some(column)) = (&span.floor, window.column_index(span.cell)) else { continue };
            let mut connect = |side: Side, column: usize| {
                let back = side.opposite() as usize;
                let mut free = spans.in_column(column).filter(|&to| connections[to as usize][back] == NONE);
                if let Some(to) = free.find(|&to| can_cross((span, floor), side, &spans.all[to as usize], config)) {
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
fn can_cross((from, here): (&Span, &Floor), side: Side, to: &Span, config: &Config) -> bool {
    let Some(there) = &to.floor else { return false };
    let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
    // `f32::max` is slower, because it handles NaN.
    let highest = Vec4::new(leaving, arriving, here.step_top, there.step_top).max_element();
    (highest - leaving <= config.step)
        & (highest - arriving <= config.step)
        & (from.ceiling - highest >= config.headroom)
        & (to.ceiling - highest >= config.headroom)
}
