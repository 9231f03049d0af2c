//! The lines around and within a region, which its polygons must not cross.

use crate::common::area::AreaType;
use crate::common::geometry::{Point, UNITS_PER_CELL};

/// The vertices of a baked mesh are multiples of this many lattice units. A tile is then at most 2¹⁵ steps across.
pub(crate) const VERTEX_STEP: i64 = UNITS_PER_CELL / 64;

/// What lies to the right of a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Beyond {
    Wall,
    /// Floor in another region or tile.
    Seam,
    /// Floor of another area type, in the same region.
    Area(AreaType),
}

/// A line that has the same things on its two sides all the way. Chains meet only at their ends.
pub(crate) struct Chain {
    /// In lattice units, from the tile's first corner.
    pub(crate) points: Vec<Point>,
    /// Whether the last point leads back to the first. A loop meets no other chain.
    pub(crate) is_loop: bool,
    /// The area type of the floor on the left.
    pub(crate) area: AreaType,
    pub(crate) beyond: Beyond,
}

impl Chain {
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let closing = self.points.last().zip(self.points.first()).filter(|_| self.is_loop);
        self.points.array_windows().copied().chain(closing.map(|(&last, &first)| [last, first]))
    }
}

/// All the chains of one region.
pub(crate) type RegionOutline = Vec<Chain>;
