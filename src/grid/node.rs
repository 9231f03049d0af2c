//! One cell of walkable floor on one storey.

use super::{Heading, Headings, Side};
use crate::common::area::AreaType;
use crate::common::geometry::Cell;
use crate::common::ids::index_type;

index_type!(pub(crate) NodeId in pages of Node);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) cell: Cell,
    /// The floor's height at the cell's centre, in metres.
    pub(crate) height: f32,
    /// Its region's number within the tile.
    pub(crate) region: u32,
    /// What to add to its id for each neighbour's. That way a tile's own links hold whatever ids it gets. It is 0
    /// where there is no neighbour.
    pub(crate) links: [u32; 4],
    pub(crate) moves: Headings,
    pub(crate) area: AreaType,
    pub(crate) flags: NodeFlags,
}

/// What else the bake found out about a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NodeFlags(u8);

impl NodeFlags {
    /// The floor rises nowhere in the cell above the node's height.
    pub(crate) const LEVEL: Self = Self(1 << 4);
    /// One of its eight neighbours has another area type.
    pub(crate) const BORDERS_AREA: Self = Self(1 << 5);

    /// A neighbour has another height. Only the bake asks, and a saved world leaves it out.
    pub(crate) const UNEVEN: Self = Self(1 << 6);
    pub(crate) const ANY_COVER: Self = Self(0b1111);

    /// Something tall enough to hide behind stands just beyond this side.
    pub(crate) fn cover(side: Side) -> Self {
        Self(1 << side as u8)
    }

    pub(crate) fn without(self, mark: Self) -> Self {
        Self(self.0 & !mark.0)
    }

    pub(crate) fn with(self, mark: Self, applies: bool) -> Self {
        Self(self.0 | if applies { mark.0 } else { 0 })
    }

    #[inline]
    pub(crate) fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }
}

/// A diagonal exists only where both L-shaped routes exist and end on the same node, so none cuts a corner.
#[inline]
pub(crate) fn legal_moves<Id: Copy + PartialEq>(node: Id, link: impl Fn(Id, Side) -> Option<Id>) -> Headings {
    let beside = Side::ALL.map(|side| link(node, side));
    let via = |first: Side, second: Side| link(beside[first as usize]?, second);
    Side::ALL.into_iter().filter(|&side| beside[side as usize].is_some()).fold(Headings::default(), |moves, side| {
        let straight = Heading::from(side);
        let corner = via(side, side.left());
        let moves = moves.with(straight);
        if corner.is_some() && corner == via(side.left(), side) { moves.with(straight.turned(1)) } else { moves }
    })
}
