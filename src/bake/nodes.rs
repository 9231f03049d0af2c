//! Turns a tile's clear spans into the grid's nodes.

use super::areas::Areas;
use super::erode::Clear;
use super::obstacles::Surroundings;
use super::regions::{Link, Regions, TileNode};
use super::spans::SpanId;
use crate::grid::{Exit, Heading, Headings, LooseTile, Marks, Node, Side, legal_moves};
use crate::plan::Cell;

/// The share of an agent's height that something must cover for the agent to crouch behind it.
const SHELTER_HEIGHT: f32 = 0.55;

pub(super) fn finish(
    key: Cell,
    surroundings: &Surroundings,
    clear: &Clear,
    areas: &Areas,
    regions: &Regions,
) -> Option<LooseTile> {
    let Surroundings { spans, links, rules, .. } = surroundings;
    let link = |span: SpanId, side: Side| links.get(span, side).filter(|&to| clear.has(to));
    let mut exits = Vec::new();
    let mut heights = vec![[f32::INFINITY, f32::NEG_INFINITY]; regions.count as usize];
    let nodes = regions.nodes.iter().enumerate().map(|(number, own)| {
        let mut node = Node {
            cell: own.cell,
            height: own.height,
            region: own.region,
            links: [0; 4],
            moves: legal_moves(own.span, link),
            area: own.area,
            marks: Marks::default(),
        };
        let range = &mut heights[own.region as usize];
        let mut include = |height: f32| *range = [range[0].min(height), range[1].max(height)];
        include(own.height);
        for side in Side::ALL {
            match own.links[side as usize] {
                Link::Inside(to) => {
                    node.links[side as usize] = to.wrapping_sub(number as u32);
                    include(regions.nodes[to as usize].height);
                }
                Link::Outside(to) => {
                    let beneath = spans.column(spans.all[to].cell).filter(|&other| other < to && clear.has(other));
                    exits.push(Exit { node: number as u32, side, storey: beneath.count() as u32 });
                    spans.all[to].floor.inspect(|floor| include(floor.centre));
                }
                Link::None => node.marks = node.marks.with(Marks::shelter(side), is_sheltered(surroundings, own, side)),
            }
        }
        let step = |heading: Heading| {
            let next = link(own.span, heading.side())?;
            if heading.is_diagonal() { link(next, heading.side().left()) } else { Some(next) }
        };
        let moves = if areas.is_plain() { Headings::default() } else { node.moves };
        node.marks = node
            .marks
            .with(Marks::LEVEL, spans.all[own.span].floor.is_some_and(|floor| floor.is_level()))
            .with(Marks::BORDERS_AREA, moves.filter_map(step).any(|next| areas.of(next) != own.area));
        node
    });
    let nodes = nodes.collect();
    let level_heights = heights.into_iter().map(|[low, high]| (low == high).then_some(low)).collect();
    LooseTile::new(key, rules.tile_cells, nodes, exits, level_heights)
}

fn is_sheltered(Surroundings { voxels, rules, .. }: &Surroundings, node: &TileNode, side: Side) -> bool {
    let chest = node.height + SHELTER_HEIGHT * rules.headroom;
    let mut beyond = (1..=rules.erosion_cells() + 2).flat_map(|cells| voxels.column(node.cell + side.offset() * cells));
    beyond.any(|fragment| fragment.low <= chest && chest <= fragment.high)
}
