//! The nodes of one storey of a run, both ways.

use super::values::Sink;
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::grid::{Headings, NavGrid, Node, NodeFlags, NodeId, Side};

/// The mark for each bit of the file's byte of marks.
fn flags() -> [NodeFlags; 6] {
    let [east, north, west, south] = Side::ALL.map(NodeFlags::cover);
    [east, north, west, south, NodeFlags::LEVEL, NodeFlags::BORDERS_AREA]
}

/// The next bit says that the storeys of a node's neighbours follow, since some differ from its own.
const CHANGES_STOREY: usize = 1 << 6;

/// The last says that the heights in the run's other columns follow. Version 1 never sets it.
const IS_UNEVEN: usize = 1 << 7;

/// The most nodes in one column.
pub(super) const MAX_STOREYS: usize = 4096;

/// A node as the file has it, whichever cell it is in and however high.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Storey {
    pub(super) region: u32,
    pub(super) area: AreaType,
    pub(super) moves: Headings,
    pub(super) flags: NodeFlags,
    /// Across each side that it has a move through, how many nodes lie beneath its neighbour.
    pub(super) beyond: [u32; 4],
}

impl Storey {
    pub(super) fn of(grid: &NavGrid, id: NodeId, place: usize) -> Self {
        let Node { region, area, moves, flags, .. } = grid.nodes[id];
        let beyond = Side::ALL.map(|side| grid.link(id, side).map_or(place as u32, |next| grid.storey(next)));
        Self { region, area, moves, flags: flags.without(NodeFlags::UNEVEN), beyond }
    }

    /// `heights` has one for each column of its run.
    pub(super) fn write(&self, place: usize, heights: &[f32], sink: &mut Sink) {
        let (first, others) = heights.split_at(1);
        sink.floats(first);
        sink.number(self.region as usize);
        sink.number(self.area.index());
        sink.0.push(self.moves.fold(0, |bits, heading| bits | 1 << heading.index()));
        let bits = flags().iter().rev().fold(0, |bits, &mark| bits << 1 | usize::from(self.flags.has(mark)));
        let changes_storey = self.beyond != [place as u32; 4];
        let is_uneven = others.iter().any(|&height| height != first[0]);
        sink.number(bits | if changes_storey { CHANGES_STOREY } else { 0 } | if is_uneven { IS_UNEVEN } else { 0 });
        self.beyond.iter().filter(|_| changes_storey).for_each(|&storey| sink.number(storey as usize));
        sink.floats(if is_uneven { others } else { &[] });
    }

    /// It adds one height to `heights`, or else one for each of the run's columns.
    #[inline]
    pub(super) fn read(
        file: &mut Bytes,
        place: usize,
        regions: usize,
        columns: i32,
        heights: &mut Vec<f32>,
    ) -> Result<Self, Fault> {
        heights.push(file.height()?);
        let (region, area) = (file.number(regions, "a node's region")? as u32, file.area()?);
        let (moves, bits) = (file.unsigned(1)?, file.number(2 * IS_UNEVEN, "a node's marks")?);
        let mut beyond = [place as u32; 4];
        for storey in beyond.iter_mut().filter(|_| bits & CHANGES_STOREY != 0) {
            *storey = file.number(MAX_STOREYS, "a neighbour's storey")? as u32;
        }
        if bits & IS_UNEVEN != 0 {
            (1..columns).try_for_each(|_| file.height().map(|height| heights.push(height)))?;
        }
        let flags =
            (0..).zip(flags()).fold(NodeFlags::default(), |flags, (bit, mark)| flags.with(mark, bits >> bit & 1 == 1));
        let moves = Headings::from_fn(|heading| moves >> heading.index() & 1 == 1);
        Ok(Self { region, area, moves, flags, beyond })
    }
}
