//! Splits a tile's nodes into regions that can be treated as flat pictures.
//!
//! In a region no two nodes share a cell, and nodes in neighbouring cells are always linked. Regions grow by whole
//! east-west runs of nodes, so the seam between two storeys is one straight line.

use std::collections::VecDeque;

use crate::common::area::AreaType;
use crate::common::geometry::Cell;
use crate::grid::{Columns, Headings, Marks, Side};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    None,
    /// To this node of the same tile.
    Inside(u32),
    /// To the node that has this many beneath it. Once there are regions, that is one of the next tile.
    Storey(u32),
}

pub(super) struct TileNode {
    pub(super) cell: Cell,
    pub(super) height: f32,

    pub(super) area: AreaType,
    pub(super) moves: Headings,
    pub(super) marks: Marks,
    pub(super) links: [Link; 4],
    pub(super) region: u32,
}

pub(super) struct Regions {
    /// Row by row, and in each column from the lowest up.
    pub(super) nodes: Vec<TileNode>,
    pub(super) count: u32,
}

pub(super) const UNASSIGNED: u32 = u32::MAX;

impl Regions {
    /// The node of the same tile that is linked across a side.
    pub(super) fn neighbour(&self, node: u32, side: Side) -> Option<u32> {
        match self.nodes[node as usize].links[side as usize] {
            Link::Inside(neighbour) => Some(neighbour),
            Link::None | Link::Storey(_) => None,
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

pub(super) fn partition(key: Cell, tile_cells: i32, mut nodes: Vec<TileNode>) -> Regions {
    let (columns, origin) = (Columns::new(key, tile_cells, nodes.iter().map(|node| node.cell)), key * tile_cells);
    for node in &mut nodes {
        for (link, side) in node.links.iter_mut().zip(Side::ALL) {
            let beside = node.cell + side.offset();
            if let (Link::Storey(storey), true) =
                (*link, (beside - origin).as_uvec2().max_element() < tile_cells as u32)
            {
                *link = Link::Inside(columns.at(beside).start + storey);
            }
        }
    }
    let mut growth = Growth {
        regions: Regions { nodes, count: 0 },
        origin: origin - 1,
        width: tile_cells + 2,
        occupants: vec![(UNASSIGNED, 0); (tile_cells + 2).pow(2) as usize],
    };
    for seed in 0..growth.regions.nodes.len() as u32 {
        if growth.regions.region(seed) == UNASSIGNED {
            growth.grow_from(seed);
            growth.regions.count += 1;
        }
    }
    growth.regions
}

struct Growth {
    regions: Regions,
    /// Of the tile and a border of one cell.
    origin: Cell,
    width: i32,
    /// For each of those cells, the region that last took it in, and with which node.
    occupants: Vec<(u32, u32)>,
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
            let mut last_beside = [None; 2];
            for &node in &run {
                let place = self.place(self.regions.nodes[node as usize].cell);
                self.regions.nodes[node as usize].region = self.regions.count;
                self.occupants[place] = (self.regions.count, node);
                for (last, side) in last_beside.iter_mut().zip([Side::North, Side::South]) {
                    let next =
                        self.regions.neighbour(node, side).filter(|&next| self.regions.region(next) == UNASSIGNED);
                    // One node of each run is enough.
                    let before = std::mem::replace(last, next);
                    candidates.extend(
                        next.filter(|&next| before.is_none() || self.regions.neighbour(next, Side::West) != before),
                    );
                }
            }
        }
    }

    #[inline]
    fn place(&self, cell: Cell) -> usize {
        (cell - self.origin).dot(Cell::new(1, self.width)) as usize
    }

    #[inline]
    fn fits(&self, node: u32) -> bool {
        let TileNode { cell, links, .. } = &self.regions.nodes[node as usize];
        let agrees = |side: Side| {
            let (region, member) = self.occupants[self.place(cell + side.offset())];
            region != self.regions.count || links[side as usize] == Link::Inside(member)
        };
        self.occupants[self.place(*cell)].0 != self.regions.count && Side::ALL.into_iter().all(agrees)
    }
}
