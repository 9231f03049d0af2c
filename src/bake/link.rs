//! Links each floor to its neighbours. Step and headroom between cells are decided here, once.

use glam::Vec4;

use super::Rules;
use super::spans::{Floor, Span, SpanId, Spans};
use crate::grid::Side;

/// For each span, the one that an agent can walk to across each side. Links are symmetric.
pub(super) struct Links(Vec<[u32; 4]>);

const NONE: u32 = u32::MAX;

impl Links {
    #[inline]
    pub(super) fn get(&self, span: SpanId, side: Side) -> Option<SpanId> {
        Some(SpanId(self.0[span.0 as usize][side as usize])).filter(|to| to.0 != NONE)
    }
}

pub(super) fn link(spans: &Spans, rules: &Rules) -> Links {
    let (mut links, window) = (vec![[NONE; 4]; spans.all.len()], spans.window);
    let last = window.max();
    for (from, span) in spans.all.iter().enumerate() {
        let (Some(floor), Some(column)) = (&span.floor, window.column(span.cell)) else { continue };
        let mut link = |side: Side, column: usize| {
            let back = side.opposite() as usize;
            let mut free = spans.numbered(column).filter(|&to| links[to as usize][back] == NONE);
            if let Some(to) = free.find(|&to| can_cross((span, floor), side, &spans.all[to as usize], rules)) {
                (links[from][side as usize], links[to as usize][back]) = (to, from as u32);
            }
        };
        if span.cell.x < last.x {
            link(Side::East, column + 1);
        }
        if span.cell.y < last.y {
            link(Side::North, column + window.size.x as usize);
        }
    }
    Links(links)
}

#[inline(always)]
fn can_cross((from, here): (&Span, &Floor), side: Side, to: &Span, rules: &Rules) -> bool {
    let Some(there) = &to.floor else { return false };
    let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
    // `f32::max` and `f32::min` are slower, for the sake of NaN.
    let highest = Vec4::new(leaving, arriving, here.lip, there.lip).max_element();
    (highest - leaving <= rules.step)
        & (highest - arriving <= rules.step)
        & (from.ceiling - highest >= rules.headroom)
        & (to.ceiling - highest >= rules.headroom)
}
