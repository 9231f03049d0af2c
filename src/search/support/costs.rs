//! The costs of moves and off-mesh connections. They are in cells on the grid, and in lattice units on the mesh.

use glam::DVec2;

use crate::common::geometry::{Cell, length};
use crate::grid::Heading;
use crate::world::{ConnectionId, NavWorld};

/// Two sums of costs that differ by less than this differ only by rounding. It is negligible in any unit.
pub(crate) const COST_TOLERANCE: f64 = 1e-6;

/// The cost of a diagonal move: √2 rounded to 28 binary places. Sums of it are exact, so equal paths really tie.
pub(crate) const DIAGONAL_COST: f64 = 379_625_062.0 / (1 << 28) as f64;

#[inline]
pub(crate) fn move_cost(heading: Heading) -> f64 {
    // A table lookup, because a branch here would be hard to predict.
    [1.0, DIAGONAL_COST][heading.index() % 2]
}

/// The cost of the cheapest moves that cover an offset on open floor.
#[inline]
pub(crate) fn octile(offset: Cell) -> f64 {
    let offset = offset.abs();
    f64::from(offset.max_element()) + (DIAGONAL_COST - 1.0) * f64::from(offset.min_element())
}

#[inline]
pub(crate) fn euclidean(offset: Cell) -> f64 {
    offset.as_dvec2().length()
}

/// How a heuristic measures distance.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Metric {
    #[default]
    None,
    Octile,
    Euclidean,
    Manhattan,
    /// The user's own function to the first goal, and the straight line to any other target.
    Custom,
}

impl Metric {
    #[inline(always)]
    pub(crate) fn distance(self, offset: DVec2) -> f64 {
        let DVec2 { x, y } = offset.abs();
        match self {
            Self::None => 0.0,
            Self::Octile => (if x > y { x } else { y }) + (DIAGONAL_COST - 1.0) * if x > y { y } else { x },
            Self::Euclidean | Self::Custom => offset.length(),
            Self::Manhattan => x + y,
        }
    }
}

/// A connection's own cost, or else its length, in cells. Both its ends must have a grid node.
pub(crate) fn grid_connection_cost(world: &NavWorld, id: ConnectionId) -> f64 {
    let (grid, connection) = (&world.grid, &world.links.connections[id]);
    match connection.link.cost {
        Some(metres) => f64::from(metres) / grid.lattice.cell_size(),
        None => connection.nodes.map_or(0.0, |[from, to]| euclidean(grid.nodes[to].cell - grid.nodes[from].cell)),
    }
}

/// A connection's own cost, or else its length, in lattice units.
pub(crate) fn mesh_connection_cost(world: &NavWorld, id: ConnectionId) -> f64 {
    let connection = &world.links.connections[id];
    match connection.link.cost {
        Some(metres) => world.grid.lattice.in_units(metres),
        None => length(connection.locations[1].point - connection.locations[0].point),
    }
}
