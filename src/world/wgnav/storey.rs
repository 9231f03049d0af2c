//! Writes and reads the nodes of one storey of a run of columns.

use super::values::Writer;
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::grid::{CellShape, Headings, NavGrid, Node, NodeFlags, NodeId, Side};

/// The node flag for each of the low bits of the flags in the file.
fn flags_by_bit() -> [NodeFlags; 6] {
    let [east, north, west, south] = Side::ALL.map(NodeFlags::cover);
    [east, north, west, south, NodeFlags::LEVEL, NodeFlags::BORDERS_AREA]
}

/// The bit that is set if a neighbour is on a different storey than the node. The neighbours' storeys then follow.
const CHANGES_STOREY: usize = 1 << 6;

/// The bit that is set if the run's heights differ. The heights of its other columns then follow. Version 1 lacks it.
const IS_UNEVEN: usize = 1 << 7;

/// The shapes of a cell, in the order of their numbers in the file.
const SHAPES: [CellShape; 5] = [
    CellShape::Whole,
    CellShape::Without(Side::East),
    CellShape::Without(Side::North),
    CellShape::Without(Side::West),
    CellShape::Without(Side::South),
];

/// The most nodes in one column. It is far more than any level has, and bounds the time to check a file.
pub(super) const MAX_STOREYS: usize = 4096;

/// What the nodes of one storey of a run have in common, which is everything but their cells and heights.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Storey {
    /// Before version 3, the part of the tile that gave polygons their heights. It is zero in later versions.
    pub(super) region: u32,
    pub(super) shape: CellShape,
    pub(super) area: AreaType,
    pub(super) moves: Headings,
    pub(super) flags: NodeFlags,
    /// The storey of the neighbour across each side, or the node's own storey where it has no neighbour.
    pub(super) neighbour_storeys: [u32; 4],
}

impl Storey {
    /// `index` is the node's index in its column.
    pub(super) fn of(grid: &NavGrid, id: NodeId, index: usize) -> Self {
        let Node { shape, area, moves, flags, .. } = grid.nodes[id];
        let neighbour_storeys =
            Side::ALL.map(|side| grid.link(id, side).map_or(index as u32, |next| grid.storey(next)));
        Self { region: 0, shape, area, moves, flags, neighbour_storeys }
    }

    /// `heights` has one entry for each column of the run.
    pub(super) fn write(&self, index: usize, heights: &[f32], writer: &mut Writer) {
        let (first, others) = heights.split_at(1);
        writer.floats(first);
        writer.choice(&SHAPES, self.shape);
        writer.number(self.area.index());
        writer.0.push(self.moves.fold(0, |bits, heading| bits | 1 << heading.index()));
        let bits = flags_by_bit().iter().rev().fold(0, |bits, &flag| bits << 1 | usize::from(self.flags.has(flag)));
        let changes_storey = self.neighbour_storeys != [index as u32; 4];
        let is_uneven = others.iter().any(|&height| height != first[0]);
        writer.number(bits | if changes_storey { CHANGES_STOREY } else { 0 } | if is_uneven { IS_UNEVEN } else { 0 });
        if changes_storey {
            self.neighbour_storeys.iter().for_each(|&storey| writer.number(storey as usize));
        }
        if is_uneven {
            writer.floats(others);
        }
    }

    /// Appends the storey's heights to `heights`: a single one if the run is level, and otherwise one per column.
    /// `regions` is the number of regions, in a version that has them.
    #[inline]
    pub(super) fn read(
        file: &mut Bytes,
        index: usize,
        regions: Option<usize>,
        columns: i32,
        heights: &mut Vec<f32>,
    ) -> Result<Self, Fault> {
        heights.push(file.height()?);
        let (region, shape) = match regions {
            Some(count) => (file.number(count, "a node's region")? as u32, CellShape::Whole),
            None => (0, file.choice(&SHAPES, "a node's shape")?),
        };
        let area = file.area()?;
        let moves = file.unsigned(1)?;
        let bits = file.number(2 * IS_UNEVEN, "a node's flags")?;
        let mut neighbour_storeys = [index as u32; 4];
        if bits & CHANGES_STOREY != 0 {
            for storey in &mut neighbour_storeys {
                *storey = file.number(MAX_STOREYS, "a neighbour's storey")? as u32;
            }
        }
        if bits & IS_UNEVEN != 0 {
            for _ in 1..columns {
                heights.push(file.height()?);
            }
        }
        let flags = (0..)
            .zip(flags_by_bit())
            .fold(NodeFlags::default(), |flags, (bit, flag)| flags.with(flag, bits >> bit & 1 == 1));
        let moves = Headings::from_fn(|heading| moves >> heading.index() & 1 == 1);
        Ok(Self { region, shape, area, moves, flags, neighbour_storeys })
    }
}
