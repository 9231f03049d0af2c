//! The four sides of a cell and the eight headings of a move. East is +X and north is +Z.

use crate::common::geometry::Cell;
use crate::common::tile_map::SIDE_OFFSETS;

/// One of a cell's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    East,
    North,
    West,
    South,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    #[inline]
    pub(crate) fn offset(self) -> Cell {
        SIDE_OFFSETS[self as usize]
    }

    #[inline]
    pub(crate) fn left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The corner at which this side begins, for a walk round the cell that keeps the cell on the left.
    pub(crate) fn first_corner(self) -> Cell {
        [Cell::X, Cell::ONE, Cell::Y, Cell::ZERO][self as usize]
    }
}

/// One of the eight directions of movement. East is 0, and each next heading is 45 degrees to the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(u8);

impl Heading {
    /// The heading of a straight or diagonal offset of any length.
    pub(crate) fn of(offset: Cell) -> Self {
        let sign = offset.signum() + 1;
        Self([[5, 4, 3], [6, 0, 2], [7, 0, 1]][sign.x as usize][sign.y as usize])
    }

    /// The last heading of the path that covers an offset with its diagonal moves first.
    pub(crate) fn ending(offset: Cell) -> Self {
        Self::of(Cell::select(offset.abs().cmpeq(Cell::splat(offset.abs().max_element())), offset, Cell::ZERO))
    }

    #[inline]
    pub(crate) fn offset(self) -> Cell {
        const X_OFFSETS: [i32; 8] = [1, 1, 0, -1, -1, -1, 0, 1];
        // A heading's Z offset is the X offset of the heading a quarter turn to its right.
        Cell::new(X_OFFSETS[self.index() % 8], X_OFFSETS[self.turned(-2).index()])
    }

    /// The heading's number, from 0 to 7.
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn is_diagonal(self) -> bool {
        self.0 % 2 == 1
    }

    /// This heading turned by eighths of a circle: left if `eighths` is positive, and right if it is negative.
    pub(crate) fn turned(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) % 8)
    }

    /// The side that a straight move crosses. For a diagonal, it is the side to the right of the move.
    pub(crate) fn side(self) -> Side {
        Side::ALL[usize::from(self.0 / 2 % 4)]
    }
}

impl From<Side> for Heading {
    fn from(side: Side) -> Self {
        Self(side as u8 * 2)
    }
}

/// A set of headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Headings(u8);

impl Headings {
    pub(crate) const ALL: Self = Self(0xFF);
    /// East, north, west and south.
    pub(crate) const STRAIGHT: Self = Self(0x55);

    #[inline]
    pub(crate) fn from_fn(has: impl Fn(Heading) -> bool) -> Self {
        Self((0..8).fold(0, |set, number| set | u8::from(has(Heading(number))) << number))
    }

    pub(crate) fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub(crate) fn with(self, heading: Heading) -> Self {
        Self(self.0 | 1 << heading.0)
    }

    /// Whether a node with these moves has a forced neighbour on one side, when it is entered by a straight move. That
    /// is a side neighbour that the previous node could not reach diagonally. `hand` is 1 for left and -1 for right.
    #[inline]
    pub(crate) fn opens_to(self, heading: Heading, hand: i8) -> bool {
        // The previous node's diagonal crosses the same 2×2 block as this node's backward diagonal.
        self.has(heading.turned(2 * hand)) & !self.has(heading.turned(3 * hand))
    }

    /// Whether a straight move into a node with these moves finds a forced neighbour on either side.
    #[inline]
    pub(crate) fn forces_turn(self, heading: Heading) -> bool {
        self.opens_to(heading, 1) | self.opens_to(heading, -1)
    }

    pub(crate) fn has(self, heading: Heading) -> bool {
        self.0 >> heading.0 & 1 == 1
    }
}

impl Iterator for Headings {
    type Item = Heading;

    fn next(&mut self) -> Option<Heading> {
        (self.0 != 0).then(|| {
            let lowest = self.0.trailing_zeros() as u8;
            self.0 &= self.0 - 1;
            Heading(lowest)
        })
    }
}
