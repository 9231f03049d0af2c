//! One tile of the grid, as runs of columns that are all alike.

use std::ops::Range;

use super::storey::{MAX_STOREYS, Storey};
use super::values::Sink;
use crate::grid::{Exit, GridTile, LooseTile, NavGrid, Node, NodeId, Region, Side, legal_moves};
use crate::level::{Bytes, Fault};
use crate::plan::Cell;

pub(super) fn write(grid: &NavGrid, key: Cell, tile: &GridTile, sink: &mut Sink) {
    let ids = || tile.nodes.clone().map(NodeId);
    let regions = ids().map(|id| grid.nodes[id].region + 1).max().unwrap_or(0);
    let slot = grid.nodes.owner(tile.nodes.start);
    sink.number(regions as usize);
    (0..regions).for_each(|local| sink.optional(grid.level_height(Region { tile: slot, local })));

    let (side, mut storeys) = (grid.tile_cells, Vec::new());
    for z in 0..side {
        let mut runs: Vec<(Range<i32>, Vec<Storey>)> = Vec::new();
        for x in 0..side {
            storeys.clear();
            storeys.extend(
                tile.column(key * side + Cell::new(x, z)).zip(0..).map(|(id, place)| Storey::of(grid, id, place)),
            );
            match runs.last_mut() {
                Some((columns, like)) if columns.end == x && *like == storeys => columns.end += 1,
                _ if storeys.is_empty() => {}
                _ => runs.push((x..x + 1, storeys.clone())),
            }
        }
        sink.number(runs.len());
        let mut reached = 0;
        for (columns, storeys) in runs {
            sink.number((columns.start - reached) as usize);
            sink.number(columns.len() - 1);
            sink.number(storeys.len() - 1);
            storeys.iter().enumerate().for_each(|(place, storey)| storey.write(place, sink));
            reached = columns.end;
        }
    }
}

struct Run {
    /// Its first cell, within the tile.
    cell: Cell,
    length: i32,
    storeys: Range<usize>,
}

/// A tile's nodes as the file has them. They take no more room than the file warrants until they are spread out.
pub(super) struct Runs {
    side: i32,
    level_heights: Vec<Option<f32>>,
    runs: Vec<Run>,
    storeys: Vec<Storey>,
    pub(super) node_count: usize,
}

/// For each of a tile's columns, row by row, its first node. One past the last node comes last.
pub(super) struct Starts(Vec<u32>);

impl Runs {
    pub(super) fn read(file: &mut Bytes, side: i32) -> Result<Self, Fault> {
        let level_heights = file.list("regions", |file| file.optional(Bytes::height))?;
        let (mut runs, mut storeys, mut node_count) = (Vec::new(), Vec::new(), 0usize);
        for z in 0..side {
            let mut x = 0;
            for _ in 0..file.number(side as usize + 1, "the number of runs in a row")? {
                x += file.number((side - x) as usize, "the gap before a run")? as i32;
                let length = file.number((side - x) as usize, "the length of a run")? as i32 + 1;
                let (first, count) = (storeys.len(), file.number(MAX_STOREYS, "the number of storeys")? + 1);
                for place in 0..count {
                    storeys.push(Storey::read(file, place, level_heights.len())?);
                }
                runs.push(Run { cell: Cell::new(x, z), length, storeys: first..first + count });
                (x, node_count) = (x + length, node_count.saturating_add(length as usize * count));
            }
        }
        let mut is_used = vec![false; level_heights.len()];
        storeys.iter().for_each(|storey| is_used[storey.region as usize] = true);
        if runs.is_empty() || is_used.contains(&false) {
            return Err(file.fault("the tile that ends here has no nodes, or a region with none"));
        }
        Ok(Self { side, level_heights, runs, storeys, node_count })
    }

    pub(super) fn region_count(&self) -> usize {
        self.level_heights.len()
    }

    pub(super) fn starts(&self) -> Starts {
        let (mut starts, mut next) = (Vec::with_capacity((self.side * self.side + 1) as usize), 0);
        for run in &self.runs {
            starts.resize((run.cell.y * self.side + run.cell.x) as usize, next);
            let storeys = run.storeys.len() as u32;
            starts.extend((0..run.length as u32).map(|column| next + column * storeys));
            next += run.length as u32 * storeys;
        }
        starts.resize((self.side * self.side + 1) as usize, next);
        Starts(starts)
    }

    /// Makes the nodes. `beside` has the starts of the tiles across each side.
    pub(super) fn spread(
        &self,
        key: Cell,
        own: &Starts,
        beside: [Option<&Starts>; 4],
    ) -> Result<Option<LooseTile>, &'static str> {
        let width = self.side;
        let node_at = |Starts(starts): &Starts, cell: Cell, storey: u32| {
            let column = (cell.y * width + cell.x) as usize;
            Some(starts[column] + storey).filter(|&node| node < starts[column + 1])
        };
        let (mut nodes, mut exits) = (Vec::with_capacity(self.node_count), Vec::new());
        for run in &self.runs {
            for cell in (0..run.length).map(|x| run.cell + Cell::new(x, 0)) {
                for &Storey { height, region, area, moves, marks, beyond } in &self.storeys[run.storeys.clone()] {
                    let (node, mut links) = (nodes.len() as u32, [0; 4]);
                    for side in Side::ALL.into_iter().filter(|&side| moves.has(side.into())) {
                        const NOWHERE: &str = "a node leads to one that is not there";
                        let (next, storey) = (cell + side.offset(), beyond[side as usize]);
                        if next.as_uvec2().max_element() < width as u32 {
                            links[side as usize] = node_at(own, next, storey).ok_or(NOWHERE)?.wrapping_sub(node);
                        } else {
                            let across = next - side.offset() * width;
                            beside[side as usize].and_then(|starts| node_at(starts, across, storey)).ok_or(NOWHERE)?;
                            exits.push(Exit { node, side, storey });
                        }
                    }
                    nodes.push(Node { cell: key * width + cell, height, region, links, moves, area, marks });
                }
            }
        }
        Ok(LooseTile::new(key, width, nodes.into(), exits, self.level_heights.clone()))
    }

    /// Whether a region has a node in each of some cells of one row.
    pub(super) fn covers(&self, region: u32, row: i32, mut columns: Range<i32>) -> bool {
        let first = self.runs.partition_point(|run| (run.cell.y, run.cell.x + run.length) <= (row, columns.start));
        for run in &self.runs[first..] {
            let has_region = self.storeys[run.storeys.clone()].iter().any(|storey| storey.region == region);
            if columns.is_empty() || run.cell.y != row || run.cell.x > columns.start || !has_region {
                break;
            }
            columns.start = run.cell.x + run.length;
        }
        columns.is_empty()
    }
}

/// Checks what the searches rely on, once a tile has been linked to its neighbours.
pub(super) fn check(grid: &NavGrid, tile: &GridTile) -> Result<(), &'static str> {
    let (first, own) = (tile.nodes.start, grid.nodes.slice(tile.nodes.clone()));
    let inside = |id: u32| own.get(id.wrapping_sub(first) as usize);
    let node = |id: u32| inside(id).unwrap_or_else(|| grid.nodes.get(id));
    let link = |id: u32, side: Side| {
        Some(node(id).links[side as usize]).filter(|&link| link != 0).map(|link| id.wrapping_add(link))
    };
    for (id, here) in tile.nodes.clone().zip(own) {
        if Side::ALL.into_iter().any(|side| link(id, side).is_some_and(|next| link(next, side.opposite()) != Some(id)))
        {
            return Err("a node leads to one that does not lead back");
        }
        if legal_moves(id, link) != here.moves {
            return Err("a node's diagonal moves do not agree with its neighbours");
        }
        if link(id, Side::East).and_then(inside).is_some_and(|next| next.region != here.region) {
            return Err("a region ends within a row of linked nodes");
        }
    }
    Ok(())
}
