//! Splits a tile's nodes into regions that do not overlap themselves in plan view, like Recast's layers.
//!
//! In a region, no two nodes share a cell, and nodes in adjacent cells are always connected. Regions grow by whole
//! east-west runs of nodes, so the seam between two storeys is one straight line.

use std::collections::VecDeque;

use crate::bake::walkable::nodes::{Neighbour, TileNode, UNASSIGNED};
use crate::common::area::AreaType;
use crate::common::geometry::Cell;
use crate::grid::{Columns, Side};

pub(crate) struct Regions {
    /// Row by row, and in each column from the lowest up.
    pub(crate) nodes: Vec<TileNode>,
    pub(crate) count: u32,
}

impl Regions {
    /// The connected node across a side, if it is in the same tile.
    pub(crate) fn neighbour(&self, node: u32, side: Side) -> Option<u32> {
        match self.nodes[node as usize].neighbours[side as usize] {
            Neighbour::Inside(neighbour) => Some(neighbour),
            Neighbour::None | Neighbour::Storey(_) => None,
        }
    }

    /// The connected node across a side, if it is in the same region.
    pub(crate) fn neighbour_in_region(&self, node: u32, side: Side) -> Option<u32> {
        self.neighbour(node, side).filter(|&neighbour| self.region(neighbour) == self.region(node))
    }

    pub(crate) fn area(&self, node: u32) -> AreaType {
        self.nodes[node as usize].area
    }

    pub(crate) fn region(&self, node: u32) -> u32 {
        self.nodes[node as usize].region
    }
}

pub(crate) fn partition(key: Cell, tile_cells: i32, mut nodes: Vec<TileNode>) -> Regions {
    let (columns, origin) = (Columns::new(key, tile_cells, nodes.iter().map(|node| node.cell)), key * tile_cells);
    for node in &mut nodes {
        for (neighbour, side) in node.neighbours.iter_mut().zip(Side::ALL) {
            let beside = node.cell + side.offset();
            let is_in_tile = (beside - origin).as_uvec2().max_element() < tile_cells as u32;
            if is_in_tile && let Neighbour::Storey(storey) = *neighbour {
                *neighbour = Neighbour::Inside(columns.at(beside).start + storey);
            }
        }
    }
    let mut builder = RegionBuilder {
        regions: Regions { nodes, count: 0 },
        origin: origin - 1,
        width: tile_cells + 2,
        occupants: vec![(UNASSIGNED, 0); (tile_cells + 2).pow(2) as usize],
    };
    for seed in 0..builder.regions.nodes.len() as u32 {
        if builder.regions.region(seed) == UNASSIGNED {
            builder.grow_from(seed);
            builder.regions.count += 1;
        }
    }
    builder.regions
}

struct RegionBuilder {
    regions: Regions,
    /// The first cell of `occupants`, which covers the tile and a border of one cell.
    origin: Cell,
    width: i32,
    /// For each cell, the last region that claimed it, and the node that it claimed there.
    occupants: Vec<(u32, u32)>,
}

impl RegionBuilder {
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
                let index = self.index_of(self.regions.nodes[node as usize].cell);
                self.regions.nodes[node as usize].region = self.regions.count;
                self.occupants[index] = (self.regions.count, node);
                for (last, side) in last_beside.iter_mut().zip([Side::North, Side::South]) {
                    let next =
                        self.regions.neighbour(node, side).filter(|&next| self.regions.region(next) == UNASSIGNED);
                    // Queue only the first node of each adjacent run.
                    let before = std::mem::replace(last, next);
                    candidates.extend(
                        next.filter(|&next| before.is_none() || self.regions.neighbour(next, Side::West) != before),
                    );
                }
            }
        }
    }

    #[inline]
    fn index_of(&self, cell: Cell) -> usize {
        (cell - self.origin).dot(Cell::new(1, self.width)) as usize
    }

    /// Whether the growing region can take a node without overlapping itself or hiding a wall.
    #[inline]
    fn fits(&self, node: u32) -> bool {
        let TileNode { cell, neighbours, .. } = &self.regions.nodes[node as usize];
        let is_consistent = |side: Side| {
            let (region, member) = self.occupants[self.index_of(cell + side.offset())];
            region != self.regions.count || neighbours[side as usize] == Neighbour::Inside(member)
        };
        self.occupants[self.index_of(*cell)].0 != self.regions.count && Side::ALL.into_iter().all(is_consistent)
    }
}
