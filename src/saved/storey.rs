//! One node of the grid, both ways.

use super::values::Sink;
use crate::area::AreaType;
use crate::grid::{Headings, Marks, NavGrid, Node, NodeId, Side};
use crate::level::{Bytes, Fault};

/// The mark for each bit of the file's byte of marks.
fn marks() -> [Marks; 6] {
    let [east, north, west, south] = Side::ALL.map(Marks::shelter);
    [east, north, west, south, Marks::LEVEL, Marks::BORDERS_AREA]
}

/// The next bit says that the storeys of a node's neighbours follow, since some differ from its own.
const CHANGES_STOREY: usize = 1 << 6;

/// The most nodes in one column.
pub(super) const MAX_STOREYS: usize = 4096;

/// A node as the file has it, whichever cell it is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Storey {
    pub(super) height: f32,
    pub(super) region: u32,
    pub(super) area: AreaType,
    pub(super) moves: Headings,
    pub(super) marks: Marks,
    /// Across each side that it has a move through, how many nodes lie beneath its neighbour.
    pub(super) beyond: [u32; 4],
}

impl Storey {
    pub(super) fn of(grid: &NavGrid, id: NodeId, place: usize) -> Self {
        let Node { height, region, area, moves, marks, .. } = grid.nodes[id];
        let beyond = Side::ALL.map(|side| grid.link(id, side).map_or(place as u32, |next| grid.storey(next)));
        Self { height, region, area, moves, marks: marks.without(Marks::UNEVEN), beyond }
    }

    pub(super) fn write(&self, place: usize, sink: &mut Sink) {
        sink.floats(&[self.height]);
        sink.number(self.region as usize);
        sink.number(self.area.index());
        sink.0.push(self.moves.fold(0, |bits, heading| bits | 1 << heading.index()));
        let bits = marks().iter().rev().fold(0, |bits, &mark| bits << 1 | usize::from(self.marks.has(mark)));
        let changes_storey = self.beyond != [place as u32; 4];
        sink.number(bits | if changes_storey { CHANGES_STOREY } else { 0 });
        self.beyond.iter().filter(|_| changes_storey).for_each(|&storey| sink.number(storey as usize));
    }

    #[inline]
    pub(super) fn read(file: &mut Bytes, place: usize, regions: usize) -> Result<Self, Fault> {
        let (height, region, area) = (file.height()?, file.number(regions, "a node's region")? as u32, file.area()?);
        let (moves, bits) = (file.unsigned(1)?, file.number(2 * CHANGES_STOREY, "a node's marks")?);
        let mut beyond = [place as u32; 4];
        for storey in beyond.iter_mut().filter(|_| bits & CHANGES_STOREY != 0) {
            *storey = file.number(MAX_STOREYS, "a neighbour's storey")? as u32;
        }
        let marks =
            (0..).zip(marks()).fold(Marks::default(), |marks, (bit, mark)| marks.with(mark, bits >> bit & 1 == 1));
        let moves = Headings::those(|heading| moves >> heading.index() & 1 == 1);
        Ok(Self { height, region, area, moves, marks, beyond })
    }
}
