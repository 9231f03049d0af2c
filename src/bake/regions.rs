//! Splits a tile's nodes into regions that can be treated as flat pictures.
//!
//! In a region no two nodes share a cell, and nodes in neighbouring cells are always linked. Regions grow by whole
//! east-west runs of nodes, so the seam between two storeys is one straight line.

use std::collections::VecDeque;

use super::areas::Areas;
use super::erode::Clear;
use super::link::Links;
use super::spans::{SpanId, Spans};
use super::tiles::Window;
use crate::area::AreaType;
use crate::grid::Side;
use crate::plan::Cell;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    None,
    /// To this node of the same tile.
    Inside(u32),
    /// To this span, which is a node of the next tile.
    Outside(SpanId),
}

pub(super) struct TileNode {
    pub(super) cell: Cell,
    pub(super) height: f32,
    pub(super) span: SpanId,
    pub(super) area: AreaType,
    pub(super) links: [Link; 4],
    pub(super) region: u32,
}

pub(super) struct Regions {
    /// Row by row, and in each column from the lowest up.
    pub(super) nodes: Vec<TileNode>,
    pub(super) count: u32,
}

const UNASSIGNED: u32 = u32::MAX;

impl Regions {
    /// The node of the same tile that is linked across a side.
    pub(super) fn neighbour(&self, node: u32, side: Side) -> Option<u32> {
        match self.nodes[node as usize].links[side as usize] {
            Link::Inside(neighbour) => Some(neighbour),
            Link::None | Link::Outside(_) => None,
        }
    }

    /// The node of the same region that is linked across a side.
    pub(super) fn inward_neighbour(&self, node: u32, side: Side) -> Option<u32> {
        self.neighbour(node, side).filter(|&neighbour| self.region(neighbour) == self.region(node))
    }

    pub(super) fn area(&self, node: u32) -> AreaType {
        self.nodes[node as usize].area
    }

    pub(super) fn region(&self, node: u32) -> u32 {
        self.nodes[node as usize].region
    }
}

pub(super) fn partition(spans: &Spans, links: &Links, clear: &Clear, areas: &Areas) -> Regions {
    let mut growth = Growth {
        regions: Regions { nodes: own_nodes(spans, links, clear, areas), count: 0 },
        window: spans.window,
        occupants: vec![None; spans.window.column_count()],
    };
    for seed in 0..growth.regions.nodes.len() as u32 {
        if growth.regions.region(seed) == UNASSIGNED {
            growth.grow_from(seed);
            growth.regions.count += 1;
        }
    }
    growth.regions
}

/// The clear spans of the tile proper, without the margin.
fn own_nodes(spans: &Spans, links: &Links, clear: &Clear, areas: &Areas) -> Vec<TileNode> {
    let height = |span: SpanId| spans.all[span].floor.map_or(f32::NAN, |floor| floor.centre);
    let own: Vec<_> =
        spans.ids().filter(|&id| clear.has(id) && spans.window.overhang(spans.all[id].cell) <= 0).collect();
    let mut numbers = vec![None; spans.all.len()];
    (0..).zip(&own).for_each(|(number, span)| numbers[span.0 as usize] = Some(number));
    let link = |span, side| match links.get(span, side).filter(|&to| clear.has(to)) {
        Some(to) => numbers[to.0 as usize].map_or(Link::Outside(to), Link::Inside),
        None => Link::None,
    };
    let node = |&span: &SpanId| TileNode {
        cell: spans.all[span].cell,
        height: height(span),
        span,
        area: areas.of(span),
        links: Side::ALL.map(|side| link(span, side)),
        region: UNASSIGNED,
    };
    own.iter().map(node).collect()
}

struct Growth {
    regions: Regions,
    window: Window,
    /// For each column, the node that last joined a region.
    occupants: Vec<Option<u32>>,
}

impl Growth {
    fn grow_from(&mut self, seed: u32) {
        let mut candidates = VecDeque::from([seed]);
        let mut run = Vec::new();
        while let Some(candidate) = candidates.pop_front() {
            if self.regions.region(candidate) != UNASSIGNED {
                continue;
            }
            let regions = &self.regions;
            let along = |from, side| std::iter::successors(Some(from), move |&node| regions.neighbour(node, side));
            run.clear();
            run.extend(along(along(candidate, Side::West).last().unwrap_or(candidate), Side::East));
            if !run.iter().all(|&node| self.fits(node)) {
                continue;
            }
            for &node in &run {
                let member = &mut self.regions.nodes[node as usize];
                member.region = self.regions.count;
                if let Some(column) = self.window.column(member.cell) {
                    self.occupants[column] = Some(node);
                }
                let beside = [Side::North, Side::South].map(|side| self.regions.neighbour(node, side));
                candidates.extend(beside.into_iter().flatten().filter(|&next| self.regions.region(next) == UNASSIGNED));
            }
        }
    }

    /// The growing region's node in a cell.
    fn member_at(&self, cell: Cell) -> Option<u32> {
        self.occupants[self.window.column(cell)?].filter(|&node| self.regions.region(node) == self.regions.count)
    }

    fn fits(&self, node: u32) -> bool {
        let cell = self.regions.nodes[node as usize].cell;
        let agrees = |side: Side| {
            self.member_at(cell + side.offset()).is_none_or(|member| self.regions.neighbour(node, side) == Some(member))
        };
        self.member_at(cell).is_none() && Side::ALL.into_iter().all(agrees)
    }
}
