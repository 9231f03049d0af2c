//! Links each floor to its neighbours. Step and headroom between cells are decided here, once.

use super::Rules;
use super::spans::{Span, SpanId, Spans};
use crate::grid::Side;

/// For each span, the one that an agent can walk to across each side. Links are symmetric.
pub(super) struct Links(Vec<[Option<SpanId>; 4]>);

impl Links {
    pub(super) fn get(&self, span: SpanId, side: Side) -> Option<SpanId> {
        self.0[span.0 as usize][side as usize]
    }

    fn set(&mut self, from: SpanId, side: Side, to: SpanId) {
        self.0[from.0 as usize][side as usize] = Some(to);
        self.0[to.0 as usize][side.opposite() as usize] = Some(from);
    }
}

pub(super) fn link(spans: &Spans, rules: &Rules) -> Links {
    let mut links = Links(vec![[None; 4]; spans.all.len()]);
    for from in spans.ids() {
        let span = &spans.all[from];
        for side in [Side::East, Side::North] {
            let mut free =
                spans.column(span.cell + side.offset()).filter(|&to| links.get(to, side.opposite()).is_none());
            if let Some(to) = free.find(|&to| can_cross(span, side, &spans.all[to], rules)) {
                links.set(from, side, to);
            }
        }
    }
    links
}

fn can_cross(from: &Span, side: Side, to: &Span, rules: &Rules) -> bool {
    let (Some(here), Some(there)) = (&from.floor, &to.floor) else { return false };
    let (leaving, arriving) = (here.sides[side as usize], there.sides[side.opposite() as usize]);
    let highest = leaving.max(arriving).max(here.lip).max(there.lip);
    highest - leaving.min(arriving) <= rules.step && from.ceiling.min(to.ceiling) - highest >= rules.headroom
}
