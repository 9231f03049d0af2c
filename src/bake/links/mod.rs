//! Stage 5: generates off-mesh links, down ledges and across gaps.
//!
//! A link runs along X or Z. It needs open air as wide as the agent from the ledge to the landing, so it never passes
//! through a railing, a window or a floor.

use glam::Vec3;

use crate::bake::walkable::TileData;
use crate::bake::walkable::erosion::Walkable;
use crate::bake::walkable::spans::SpanId;
use crate::common::geometry::{Cell, cell_centre};
use crate::common::link::{Link, LinkKind};
use crate::grid::Side;

/// The least distance between two similar links, as a multiple of the agent's height. Closer links would add work for
/// searches and save little walking.
const SPACING: f32 = 1.2;

pub(crate) fn find(tile: &TileData, walkable: &Walkable) -> Vec<Link> {
    let TileData { spans, connections, config, .. } = tile;
    let mut links: Vec<Link> = Vec::new();
    if !config.makes_auto_links() {
        return links;
    }
    let spacing = SPACING * config.headroom;
    let continues = |span, side| connections.get(span, side).is_some_and(|to| walkable.has(to));
    for node in spans.within(spans.window.own).filter(|&span| walkable.has(span)) {
        for side in Side::ALL.into_iter().filter(|&side| !continues(node, side)) {
            for (kind, landing) in landings(tile, walkable, node, side) {
                let [from, to] = [node, landing].map(|span| position(tile, span));
                let is_similar = |other: &Link| {
                    other.kind == kind && other.from.distance(from) < spacing && other.to.distance(to) < spacing
                };
                if !links.iter().any(is_similar) {
                    links.push(Link::one_way(kind, from, to));
                }
            }
        }
    }
    links
}

fn position(TileData { spans, config, .. }: &TileData, span: SpanId) -> Vec3 {
    let span = &spans.all[span];
    config.lattice.position(cell_centre(span.cell).as_dvec2(), span.floor.map_or(span.top, |floor| floor.centre))
}

/// Where an agent can land if it leaves a node by one side. There is at most one drop and one jump.
fn landings(tile: &TileData, walkable: &Walkable, node: SpanId, side: Side) -> Vec<(LinkKind, SpanId)> {
    let TileData { spans, connections, heightfield, config, .. } = tile;
    let (band, start, height) = (config.eroded_band_cells(), spans.all[node].cell, position(tile, node).y);
    let run_up = std::iter::successors(Some(node), |&span| connections.get(span, side));
    let Some((ledge, _)) = (0..=band).zip(run_up).last().filter(|&(cells, _)| cells < band) else {
        return Vec::new();
    };

    let (knee, head) = (height + config.step, height + config.headroom);
    let is_open = |cell: Cell| {
        let body = (-config.erosion_cells()..=config.erosion_cells()).map(|cells| cell + side.left().offset() * cells);
        body.flat_map(|cell| heightfield.column(cell)).all(|fragment| fragment.high <= knee || fragment.low >= head)
    };
    let cells_ahead = (1..=config.reach_cells()).map(|cells| (cells, start + side.offset() * cells));
    let (mut found, mut gap) = (Vec::new(), 0);
    for (cells, cell) in cells_ahead.take_while(|&(_, cell)| is_open(cell)).skip(ledge as usize) {
        let below = spans.column(cell).filter(|&span| spans.all[span].top <= knee).last();
        let fall = below.map_or(f32::INFINITY, |span| height - spans.all[span].top);
        gap += i32::from(fall > config.step);
        match below.filter(|&span| walkable.has(span)) {
            Some(landing) if fall <= config.step => {
                found.extend((1..=config.jump_cells).contains(&gap).then_some((LinkKind::Jump, landing)));
                break;
            }
            Some(landing) if fall <= config.drop && cells <= ledge + band && found.is_empty() => {
                found.push((LinkKind::Drop, landing));
            }
            _ => {}
        }
    }
    found
}
