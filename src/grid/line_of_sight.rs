//! Tests and walks straight lines over the grid.

use std::cmp::Ordering;

use super::{GridLocation, Heading, NavGrid, NodeId};
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_corner};

impl NavGrid {
    /// Whether an agent can walk straight between two locations. The cells visited are added to `cells_visited`.
    ///
    /// With `cautious`, a slanted line also needs the whole 2×2 block ahead of it to be free at every step.
    #[inline]
    pub(crate) fn has_line_of_sight(
        &self,
        from: GridLocation,
        to: GridLocation,
        cautious: bool,
        cells_visited: &mut u64,
    ) -> bool {
        let slant = Heading::of(self.nodes[to.node].cell - self.nodes[from.node].cell);
        let mut previous = from.node;
        let mut has_room = true;
        let is_clear = self.walk_line(from, to, |node| {
            *cells_visited += 1;
            has_room &= !cautious || !slant.is_diagonal() || self.moves(previous).has(slant);
            previous = node;
        });
        is_clear && has_room
    }

    /// Follows the links under a straight line, and calls `visit` for each node entered. Returns whether the walk
    /// reached `to`. It fails at a wall, and also if it ends in the right cell on the wrong storey.
    ///
    /// A line that passes exactly through a cell's corner takes the diagonal, which needs all four cells to be linked.
    #[inline]
    pub(crate) fn walk_line(&self, from: GridLocation, to: GridLocation, mut visit: impl FnMut(NodeId)) -> bool {
        let first = self.nodes[from.node].cell;
        let cells = self.nodes[to.node].cell - first;
        let sign = cells.signum();
        let [along_x, along_z, diagonal] = [sign * Cell::X, sign * Cell::Y, sign].map(Heading::of);

        let span = (to.point - from.point).abs();
        let to_border = (cell_corner(first + sign.max(Cell::ZERO)) - from.point).abs();
        // As in Bresenham's algorithm, this is negative while the next X border comes before the next Z border.
        let mut error = to_border.x * span.y - to_border.y * span.x;
        let mut remaining = cells.abs();
        let mut node = from.node;
        while remaining != Cell::ZERO {
            let order = match (remaining.x, remaining.y) {
                (_, 0) => Ordering::Less,
                (0, _) => Ordering::Greater,
                _ => error.cmp(&0),
            };
            let (heading, crossed) = match order {
                Ordering::Less => (along_x, Cell::X),
                Ordering::Greater => (along_z, Cell::Y),
                Ordering::Equal => (diagonal, Cell::ONE),
            };
            let Some(next) = self.try_step(node, heading) else { return false };
            node = next;
            visit(node);
            remaining -= crossed;
            error += UNITS_PER_CELL * (i64::from(crossed.x) * span.y - i64::from(crossed.y) * span.x);
        }
        node == to.node
    }
}
