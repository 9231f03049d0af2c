//! Rows of bits that say where straight runs of moves end, so that a scan passes 64 cells in one look.
//!
//! A flat grid needs one bit for each cell. Here each tile has a sheet of bits for the lowest node of every column,
//! another for the next above, and so on. A move that leads into another sheet is marked, and is made by its link.
//!
//! A tile's bits are made when it is first scanned. They depend on that tile alone, so they last until it is baked
//! again.

use super::{GridTile, Heading, NavGrid, NodeId, Side};
use crate::common::geometry::Cell;

/// 64 cells of one row, in the order in which a run towards one side meets them.
#[derive(Clone, Copy, Debug, Default)]

struct Word {
    turnings: u64,
    /// Where the run meets a wall, or is irregular.
    halts: u64,
    /// Where there is a diagonal move, ahead and to the left.
    diagonals: u64,
    /// Where the move ahead, or that diagonal, leads into another sheet.
    irregular: u64,
    /// Where the run, and the one to its left, each meet a wall within the tile before they meet anything else.
    blind: u64,
}

impl Word {
    /// Where the run meets a wall within this word before it meets anything else.
    fn walled_in(&self) -> u64 {
        // Reversed, a carry runs back from each wall for as long as there is nothing in the way.
        let walls = (self.halts & !self.irregular).reverse_bits();
        let open = (!self.halts & !(self.turnings >> 1)).reverse_bits();
        (walls | (open.wrapping_add(walls << 1) ^ open) & open).reverse_bits()
    }
}

/// Ordered by sheet, by side, by row from right to left, and along the row.
#[derive(Debug)]
pub(super) struct ScanBits {
    words: Box<[Word]>,
    has_storeys: bool,
}

/// A tile's cells as a run towards one side sees them.
#[derive(Clone, Copy)]
struct Frame {
    side: Side,
    /// The tile's last row and column.
    last: i32,
}

impl Frame {
    /// From a cell within the tile to how far ahead and how far to the left it is.
    #[inline]
    fn turn(self, Cell { x, y }: Cell) -> Cell {
        let (x, y) = if self.side as u8 & 1 == 1 { (y, self.last - x) } else { (x, y) };
        if self.side as u8 & 2 == 2 { self.last - Cell::new(x, y) } else { Cell::new(x, y) }
    }

    #[inline]
    fn turn_back(self, Cell { x, y }: Cell) -> Cell {
        let (x, y) = if self.side as u8 & 1 == 1 { (self.last - y, x) } else { (x, y) };
        if self.side as u8 & 2 == 2 { self.last - Cell::new(x, y) } else { Cell::new(x, y) }
    }

    #[inline]
    fn word(self, storey: u32, place: Cell) -> usize {
        let [last, x, y] = [self.last, place.x, place.y].map(|number| number as u32);
        (((storey * 4 + self.side as u32) * (last + 1) + y) * (last / 64 + 1) + x / 64) as usize
    }
}

impl ScanBits {
    fn new(grid: &NavGrid, tile: &GridTile) -> Self {
        let (nodes, last) = (grid.nodes.slice(tile.nodes.clone()), grid.tile_cells - 1);
        let storeys = nodes.chunk_by(|a, b| a.cell == b.cell).map(<[_]>::len).max().unwrap_or(0) as u32;
        let mut words = vec![Word::default(); Frame { side: Side::East, last }.word(storeys, Cell::ZERO)];
        let storey_of = |node: NodeId| if storeys == 1 && tile.nodes.contains(&node.0) { 0 } else { grid.storey(node) };
        for (id, node) in tile.nodes.clone().map(NodeId).zip(nodes) {
            let (storey, around) = (storey_of(id), grid.around(id));
            for side in Side::ALL {
                let (frame, ahead) = (Frame { side, last }, Heading::from(side));
                let place = frame.turn(node.cell - tile.origin);
                let changes_sheet = |to: Heading| node.moves.has(to) && storey_of(around[to.index()]) != storey;
                // Only a tile's own nodes and its exits are sure to stay as they are when its neighbours change.
                let is_irregular =
                    changes_sheet(ahead) || (place.max_element() < last && changes_sheet(ahead.turned(1)));
                let (word, bit) = (&mut words[frame.word(storey, place)], |is: bool| u64::from(is) << (place.x % 64));
                word.turnings |= bit(node.moves.forces_turn(ahead));
                word.halts |= bit(is_irregular || !node.moves.has(ahead));
                word.diagonals |= bit(node.moves.has(ahead.turned(1)));
                word.irregular |= bit(is_irregular);
            }
        }
        let walled_in: Vec<u64> = words.iter().map(Word::walled_in).collect();
        for (id, node) in tile.nodes.clone().map(NodeId).zip(nodes) {
            let storey = storey_of(id);
            let bits = Side::ALL.map(|side| {
                let frame = Frame { side, last };
                let place = frame.turn(node.cell - tile.origin);
                (frame.word(storey, place), place.x & 63)
            });
            let is_walled_in = bits.map(|(word, bit)| walled_in[word] >> bit & 1);
            for (side, (word, bit)) in bits.into_iter().enumerate() {
                words[word].blind |= (is_walled_in[side] & is_walled_in[(side + 1) % 4]) << bit;
            }
        }
        Self { words: words.into(), has_storeys: storeys > 1 }
    }
}

/// Why a run has stopped.
#[derive(PartialEq)]
pub(crate) enum ScanStop {
    Wall,
    /// It has come to a node with a turning that the one behind could not take.
    ForcedNeighbour,
    /// It has come to the first node of the next tile, and has yet to look at it.
    NextTile,
    /// Its next move can only be made by the link.
    Irregular,
}

/// A node, and a side that it faces, held so that runs from it need not look at nodes.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    pub(crate) tile: &'a GridTile,
    words: &'a [Word],
    frame: Frame,
    storey: u32,
    place: Cell,
}

impl<'a> Scanner<'a> {
    #[inline]
    pub(crate) fn new(grid: &'a NavGrid, node: NodeId, side: Side) -> Self {
        let (tile, frame) = (&grid.tiles[grid.nodes.owner(node.0)], Frame { side, last: grid.tile_cells - 1 });
        let scan_bits = grid.scan_bits(tile);
        let storey = if scan_bits.has_storeys { grid.storey(node) } else { 0 };
        Self { tile, words: &scan_bits.words, frame, storey, place: frame.turn(grid.nodes[node].cell - tile.origin) }
    }

    #[inline]
    pub(crate) fn side(&self) -> Side {
        self.frame.side
    }

    #[inline]
    pub(crate) fn cell(&self) -> Cell {
        self.tile.origin + self.frame.turn_back(self.place)
    }

    #[inline]
    pub(crate) fn node(&self) -> NodeId {
        NodeId(self.tile.nodes.start + self.tile.contents.columns.at(self.cell()).start + self.storey)
    }

    /// How far ahead a cell is, and how far to the left.
    #[inline]
    pub(crate) fn offset_to(&self, cell: Cell) -> Cell {
        self.frame.turn(cell - self.tile.origin) - self.place
    }

    #[inline]
    pub(crate) fn facing(self, side: Side) -> Self {
        let frame = Frame { side, ..self.frame };
        Self { frame, place: frame.turn(self.frame.turn_back(self.place)), ..self }
    }

    #[inline]
    pub(crate) fn turned_left(self) -> Self {
        let place = Cell::new(self.place.y, self.frame.last - self.place.x);
        Self { frame: Frame { side: self.frame.side.left(), ..self.frame }, place, ..self }
    }

    /// Runs straight on. A turning where it stands counts only if it `has_just_come`.
    #[inline(always)]
    pub(crate) fn run(&mut self, grid: &'a NavGrid, mut has_just_come: bool) -> ScanStop {
        while self.place.x <= self.frame.last {
            let word = &self.words[self.frame.word(self.storey, self.place)];
            let turnings = word.turnings >> (self.place.x & 63) & !u64::from(!has_just_come);
            let stops = turnings | word.halts >> (self.place.x & 63);
            if stops != 0 {
                let moves = stops.trailing_zeros();
                self.place.x += moves as i32;
                return match (turnings >> moves & 1, word.irregular >> (self.place.x & 63) & 1) {
                    (1, _) => ScanStop::ForcedNeighbour,
                    (_, 1) => ScanStop::Irregular,
                    _ => ScanStop::Wall,
                };
            }
            (self.place.x, has_just_come) = ((self.place.x | 63) + 1, true);
        }
        self.tile = &grid.tiles[self.tile.beside[self.frame.side as usize]];
        (self.words, self.place.x) = (&grid.scan_bits(self.tile).words, 0);
        ScanStop::NextTile
    }

    /// Moves diagonally, ahead and to the left, past the nodes from which both straight runs only meet a wall. It gives
    /// how many moves it made, up to `most`, unless it met a wall itself.
    #[inline(always)]
    pub(crate) fn run_diagonally(&mut self, grid: &'a NavGrid, most: u32) -> Option<u32> {
        let mut word = &self.words[self.frame.word(self.storey, self.place)];
        for moves in 1..=most {
            let bit = 1 << (self.place.x & 63);
            if word.diagonals & bit == 0 {
                return None;
            }
            if word.irregular & bit != 0 || self.place.max_element() == self.frame.last {
                *self = Self::new(grid, grid.step(self.node(), Heading::from(self.side()).turned(1)), self.side());
                return Some(moves);
            }
            self.place += 1;
            word = &self.words[self.frame.word(self.storey, self.place)];
            if word.blind >> (self.place.x & 63) & 1 == 0 {
                return Some(moves);
            }
        }
        Some(most)
    }
}

impl NavGrid {
    #[inline]
    fn scan_bits<'a>(&'a self, tile: &'a GridTile) -> &'a ScanBits {
        tile.contents.scan_bits.get_or_init(|| ScanBits::new(self, tile))
    }

    /// Makes now the bits of every tile that has none yet.
    pub(crate) fn prepare_scan_bits(&self) {
        for (_, tile) in self.tiles.iter() {
            self.scan_bits(tile);
        }
    }
}
