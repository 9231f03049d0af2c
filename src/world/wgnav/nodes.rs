//! Writes, reads and checks one tile of the grid. It is run-length encoded: a run is a row of adjacent columns that
//! differ only in their heights.

use std::ops::Range;

use super::storey::{MAX_STOREYS, Storey};
use super::values::Writer;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::Cell;
use crate::grid::{GridTile, GridTileData, Heading, NavGrid, Node, NodeFlags, NodeId, Side, TileExit};

pub(super) fn write(grid: &NavGrid, key: Cell, tile: &GridTile, writer: &mut Writer) {
    // Level nodes share a run only if they are at one height, so that the run stores a single height.
    let run_key = |(id, index): (NodeId, usize)| {
        let node = &grid.nodes[id];
        (Storey::of(grid, id, index), node.flags.has(NodeFlags::LEVEL).then_some(node.height))
    };
    let side = grid.tile_cells;
    let mut column = Vec::new();
    for z in 0..side {
        let nodes_at = |x: i32| tile.column(key * side + Cell::new(x, z));
        let mut runs: Vec<(Range<i32>, Vec<_>)> = Vec::new();
        for x in 0..side {
            column.clear();
            column.extend(nodes_at(x).zip(0..).map(run_key));
            match runs.last_mut() {
                Some((columns, storeys)) if columns.end == x && *storeys == column => columns.end += 1,
                _ if column.is_empty() => {}
                _ => runs.push((x..x + 1, column.clone())),
            }
        }
        writer.number(runs.len());
        let mut previous_end = 0;
        for (columns, storeys) in runs {
            writer.number((columns.start - previous_end) as usize);
            writer.number(columns.len() - 1);
            writer.number(storeys.len() - 1);
            for ((index, (storey, _)), first) in storeys.iter().enumerate().zip(nodes_at(columns.start)) {
                let ids = (first.0..).step_by(storeys.len()).take(columns.len());
                storey.write(index, &ids.map(|id| grid.nodes[NodeId(id)].height).collect::<Vec<_>>(), writer);
            }
            previous_end = columns.end;
        }
    }
}

struct Run {
    /// The run's first cell, relative to the tile's origin.
    cell: Cell,
    length: i32,
    storeys: Range<usize>,
}

/// A tile's nodes, still run-length encoded. Their memory is proportional to the file's size until they are expanded.
pub(super) struct NodeRuns {
    side: i32,
    regions: Option<usize>,
    runs: Vec<Run>,
    /// Each storey of each run, with its range in `heights`. That range has one height, or one per column.
    storeys: Vec<(Storey, Range<usize>)>,
    heights: Vec<f32>,
    pub(super) node_count: usize,
}

/// The index of the first node in each of a tile's columns, row by row, followed by the number of nodes.
pub(super) struct ColumnStarts(Vec<u32>);

impl NodeRuns {
    pub(super) fn read(mut file: Bytes, side: i32) -> Result<Self, Fault> {
        let runs = Self::read_runs(&mut file, side, None)?;
        file.end().map(|()| runs)
    }

    /// Reads a tile of version 1 or 2. It begins with the heights of its level regions, which the nodes repeat.
    pub(super) fn read_with_regions(file: &mut Bytes, side: i32) -> Result<Self, Fault> {
        let regions = file.list("regions", |file| file.optional(Bytes::height))?.len();
        Self::read_runs(file, side, Some(regions))
    }

    fn read_runs(file: &mut Bytes, side: i32, regions: Option<usize>) -> Result<Self, Fault> {
        let (mut runs, mut storeys, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        let mut node_count = 0usize;
        for z in 0..side {
            let mut x = 0;
            for _ in 0..file.number(side as usize + 1, "the number of runs in a row")? {
                x += file.number((side - x) as usize, "the gap before a run")? as i32;
                let length = file.number((side - x) as usize, "the length of a run")? as i32 + 1;
                let count = file.number(MAX_STOREYS, "the number of storeys")? + 1;
                let first = storeys.len();
                for index in 0..count {
                    let first_height = heights.len();
                    let storey = Storey::read(file, index, regions, length, &mut heights)?;
                    storeys.push((storey, first_height..heights.len()));
                }
                runs.push(Run { cell: Cell::new(x, z), length, storeys: first..first + count });
                x += length;
                node_count = node_count.saturating_add(length as usize * count);
            }
        }
        if runs.is_empty() {
            return Err(file.fault("the tile that ends here has no nodes"));
        }
        Ok(Self { side, regions, runs, storeys, heights, node_count })
    }

    pub(super) fn region_count(&self) -> usize {
        self.regions.unwrap_or(0)
    }

    /// The region of each node, in the order of the nodes.
    pub(super) fn regions(&self) -> impl Iterator<Item = u32> {
        let columns = self.runs.iter().flat_map(|run| (0..run.length).map(|_| &self.storeys[run.storeys.clone()]));
        columns.flatten().map(|(storey, _)| storey.region)
    }

    pub(super) fn starts(&self) -> ColumnStarts {
        let mut starts = Vec::with_capacity((self.side * self.side + 1) as usize);
        let mut next = 0;
        for run in &self.runs {
            starts.resize((run.cell.y * self.side + run.cell.x) as usize, next);
            let storeys = run.storeys.len() as u32;
            starts.extend((0..run.length as u32).map(|column| next + column * storeys));
            next += run.length as u32 * storeys;
        }
        starts.resize((self.side * self.side + 1) as usize, next);
        ColumnStarts(starts)
    }

    /// Expands the runs into nodes. `beside` has the column starts of the tile across each side.
    pub(super) fn expand(
        &self,
        key: Cell,
        own: &ColumnStarts,
        beside: [Option<&ColumnStarts>; 4],
    ) -> Result<Option<GridTileData>, &'static str> {
        const MISSING_NODE: &str = "a node leads to one that is not there";
        let width = self.side;
        let node_at = |ColumnStarts(starts): &ColumnStarts, column: i32, storey: u32| {
            let node = starts[column as usize] + storey;
            if node < starts[column as usize + 1] { Ok(node) } else { Err(MISSING_NODE) }
        };
        let column_steps = [1, width, -1, -width];
        let mut nodes = Vec::with_capacity(self.node_count);
        let mut exits = Vec::new();
        for run in &self.runs {
            let (z, storeys) = (run.cell.y, &self.storeys[run.storeys.clone()]);
            for x in run.cell.x..run.cell.x + run.length {
                let (column, cell) = (z * width + x, key * width + Cell::new(x, z));
                let is_border = [x == width - 1, z == width - 1, x == 0, z == 0];
                for &(Storey { shape, area, moves, flags, neighbour_storeys, .. }, ref heights) in storeys {
                    let height =
                        self.heights[heights.start + if heights.len() > 1 { (x - run.cell.x) as usize } else { 0 }];
                    let node = nodes.len() as u32;
                    let mut links = [0; 4];
                    for index in 0..4 {
                        let (side, storey, step) = (Side::ALL[index], neighbour_storeys[index], column_steps[index]);
                        if moves.has(side.into()) && is_border[index] {
                            node_at(beside[index].ok_or(MISSING_NODE)?, column - step * (width - 1), storey)?;
                            exits.push(TileExit { node, side, storey });
                        } else if moves.has(side.into()) {
                            links[index] = node_at(own, column + step, storey)?.wrapping_sub(node);
                        }
                    }
                    nodes.push(Node { cell, height, component: 0, links, moves, area, flags, shape });
                }
            }
        }
        Ok(GridTileData::new(key, width, nodes.into(), exits))
    }
}

/// Checks the rules that the searches rely on. The tile must already be linked to its neighbours.
pub(super) fn check(grid: &NavGrid, tile: &GridTile) -> Result<(), &'static str> {
    let (first, own) = (tile.nodes.start, grid.nodes.slice(tile.nodes.clone()));
    let inside = |id: u32| own.get(id.wrapping_sub(first) as usize);
    for (id, here) in tile.nodes.clone().zip(own) {
        // A side with no link leads to the node itself.
        let beside = |side: usize| {
            let next = id.wrapping_add(here.links[side]);
            &inside(next).unwrap_or_else(|| grid.nodes.get(next)).links
        };
        let (links, beside) = (&here.links, [beside(0), beside(1), beside(2), beside(3)]);
        let (mut leads_back, mut has_its_diagonals) = (true, true);
        for (side, left) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            leads_back &= (links[side] == 0) | (links[side].wrapping_add(beside[side][side ^ 2]) == 0);
            // This repeats `legal_moves` without branches, which would double the time to load.
            let [a, b, c, d] = [links[side], beside[side][left], links[left], beside[left][side]];
            let is_legal = (a != 0) & (b != 0) & (c != 0) & (d != 0) & (a.wrapping_add(b) == c.wrapping_add(d));
            has_its_diagonals &= is_legal == here.moves.has(Heading::from(Side::ALL[side]).turned(1));
        }
        if !leads_back {
            return Err("a node leads to one that does not lead back");
        }
        if !has_its_diagonals {
            return Err("a node's diagonal moves do not agree with its neighbours");
        }
    }
    Ok(())
}
