//! How far a straight run of moves goes within a tile before a turning opens beside it.
//!
//! It does for a grid with storeys what a row of bits does for a flat one: a scan passes a tile in one look. A tile's
//! table is made when it is first scanned. It depends on that tile alone, so it lasts until the tile is baked again.

use std::ops::Range;

use super::{Heading, Marks, NavGrid, Node, NodeId, Side};

/// How a run from a node ends.
pub(crate) enum Stretch {
    Wall,
    /// At this node, which has a turning that the one behind it could not take.
    Turning(NodeId),
    /// At this node, the last in the tile. It may be the one that the run began on.
    Border(NodeId),
}

/// The two low bits of an entry. The rest are the node's number in the tile.
const WALL: u32 = 0;
const TURNING: u32 = 1;
const BORDER: u32 = 2;

#[derive(Debug)]
pub(super) struct Table {
    entries: Box<[[u32; 4]]>,
    borders_areas: bool,
}

impl Table {
    fn new(nodes: &[Node]) -> Self {
        let mut entries = vec![[WALL; 4]; nodes.len()];
        for side in Side::ALL {
            let (heading, column) = (Heading::from(side), side as usize);
            let fill = |number: usize| {
                let (node, next) = (&nodes[number], (number as u32).wrapping_add(nodes[number].links[column]));
                entries[number][column] = match nodes.get(next as usize) {
                    _ if !node.moves.has(heading) => WALL,
                    None => (number as u32) << 2 | BORDER,
                    Some(ahead) if [1, -1].iter().any(|&hand| ahead.moves.open_beyond(node.moves, heading, hand)) => {
                        next << 2 | TURNING
                    }
                    Some(_) => entries[next as usize][column],
                }
            };
            // Nodes are ordered row by row, and each needs the one ahead of it.
            match side {
                Side::East | Side::North => (0..nodes.len()).rev().for_each(fill),
                Side::West | Side::South => (0..nodes.len()).for_each(fill),
            }
        }
        Self { entries: entries.into(), borders_areas: nodes.iter().any(|node| node.marks.has(Marks::BORDERS_AREA)) }
    }
}

/// One tile's stretches.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stretches<'a> {
    first: u32,
    entries: &'a [[u32; 4]],
    pub(crate) borders_areas: bool,
}

impl Stretches<'_> {
    pub(crate) fn nodes(&self) -> Range<u32> {
        self.first..self.first + self.entries.len() as u32
    }

    /// The node must be one of the tile's.
    #[inline]
    pub(crate) fn from(&self, node: NodeId, side: Side) -> Stretch {
        let entry = self.entries[(node.0 - self.first) as usize][side as usize];
        match entry & 3 {
            WALL => Stretch::Wall,
            TURNING => Stretch::Turning(NodeId(self.first + (entry >> 2))),
            _ => Stretch::Border(NodeId(self.first + (entry >> 2))),
        }
    }
}

impl NavGrid {
    /// Those of the tile that a node is in.
    #[inline]
    pub(crate) fn stretches(&self, node: NodeId) -> Stretches<'_> {
        let tile = &self.tiles[self.nodes.owner(node.0)];
        let table = tile.contents.stretches.get_or_init(|| Table::new(self.nodes.slice(tile.nodes.clone())));
        Stretches { first: tile.nodes.start, entries: &table.entries, borders_areas: table.borders_areas }
    }
}
