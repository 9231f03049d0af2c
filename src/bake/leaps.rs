//! Finds ledges to drop from and gaps to jump across, and makes a link every few metres.
//!
//! A leap runs along X or Z. It needs a body's width of open air from the ledge to the landing, so none passes through
//! a railing, a window or a floor.

use glam::Vec3;

use super::erode::Clear;
use super::obstacles::Surroundings;
use super::spans::SpanId;
use crate::common::geometry::{Cell, cell_centre};
use crate::common::link::{Link, LinkKind};
use crate::grid::Side;

/// The least distance between two links that go the same way, in the agent's heights.
const SPACING: f32 = 1.2;

pub(super) fn find(surroundings: &Surroundings, clear: &Clear) -> Vec<Link> {
    let spacing = SPACING * surroundings.rules.headroom;
    let mut links: Vec<Link> = Vec::new();
    let (spans, leads_on) =
        (surroundings.spans, |span, side| surroundings.links.get(span, side).is_some_and(|to| clear.has(to)));
    for node in
        spans.within(spans.window.own).take_while(|_| surroundings.rules.makes_links()).filter(|&span| clear.has(span))
    {
        for side in Side::ALL.into_iter().filter(|&side| !leads_on(node, side)) {
            for (kind, landing) in landings(surroundings, clear, node, side) {
                let [from, to] = [node, landing].map(|span| position(surroundings, span));
                let is_like = |other: &Link| {
                    other.kind == kind && other.from.distance(from) < spacing && other.to.distance(to) < spacing
                };
                if !links.iter().any(is_like) {
                    links.push(Link::one_way(kind, from, to));
                }
            }
        }
    }
    links
}

fn position(Surroundings { spans, rules, .. }: &Surroundings, span: SpanId) -> Vec3 {
    let span = &spans.all[span];
    rules.lattice.position(cell_centre(span.cell).as_dvec2(), span.floor.map_or(span.top, |floor| floor.centre))
}

/// Where leaving a node by a side can land: one drop and one jump at most.
fn landings(surroundings: &Surroundings, clear: &Clear, node: SpanId, side: Side) -> Vec<(LinkKind, SpanId)> {
    let Surroundings { spans, links, voxels, rules, .. } = surroundings;
    let (verge, start, height) = (rules.verge_cells(), spans.all[node].cell, position(surroundings, node).y);
    let run_up = std::iter::successors(Some(node), |&span| links.get(span, side));
    let Some((ledge, _)) = (0..=verge).zip(run_up).last().filter(|&(cells, _)| cells < verge) else {
        return Vec::new();
    };

    let (knee, head) = (height + rules.step, height + rules.headroom);
    let is_open = |cell: Cell| {
        let abreast = (-rules.erosion_cells()..=rules.erosion_cells()).map(|cells| cell + side.left().offset() * cells);
        abreast.flat_map(|cell| voxels.column(cell)).all(|fragment| fragment.high <= knee || fragment.low >= head)
    };
    let flight = (1..=rules.outlook_cells()).map(|cells| (cells, start + side.offset() * cells));
    let (mut found, mut gap) = (Vec::new(), 0);
    for (cells, cell) in flight.take_while(|&(_, cell)| is_open(cell)).skip(ledge as usize) {
        let below = spans.column(cell).filter(|&span| spans.all[span].top <= knee).last();
        let fall = below.map_or(f32::INFINITY, |span| height - spans.all[span].top);
        gap += i32::from(fall > rules.step);
        match below.filter(|&span| clear.has(span)) {
            Some(landing) if fall <= rules.step => {
                found.extend((1..=rules.jump_cells).contains(&gap).then_some((LinkKind::Jump, landing)));
                break;
            }
            Some(landing) if fall <= rules.drop && cells <= ledge + verge && found.is_empty() => {
                found.push((LinkKind::Drop, landing));
            }
            _ => {}
        }
    }
    found
}
