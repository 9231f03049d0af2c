//! Straight lines over the grid.

use std::cmp::Ordering;

use super::{GridLocation, Heading, NavGrid, NodeId};
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_corner};

impl NavGrid {
    /// Whether there is a straight line between two locations. `passed` counts the cells that it took to find out.
    ///
    /// A cautious line that is slanted also needs the whole 2×2 block ahead of it to be free at every step.
    #[inline]
    pub(crate) fn has_line_of_sight(
        &self,
        from: GridLocation,
        to: GridLocation,
        cautious: bool,
        passed: &mut u64,
    ) -> bool {
        let slant = Heading::of(self.nodes[to.node].cell - self.nodes[from.node].cell);
        let (mut behind, mut has_room) = (from.node, true);
        let is_clear = self.walk_line(from, to, |node| {
            *passed += 1;
            has_room &= !cautious || !slant.is_diagonal() || self.moves(behind).has(slant);
            behind = node;
        });
        is_clear && has_room
    }
    /// Follows the links under a straight line, shows `visit` each node that it enters, and says whether it ended on
    /// the right node. A line that ends at the right place on another storey has not.
    ///
    /// Exactly through a cell corner the line takes the diagonal, which needs all four cells there to be linked.
    #[inline]
    pub(crate) fn walk_line(&self, from: GridLocation, to: GridLocation, mut visit: impl FnMut(NodeId)) -> bool {
        let first = self.nodes[from.node].cell;
        let cells = self.nodes[to.node].cell - first;
        let sign = cells.signum();
        let [along_x, along_z, diagonal] = [sign * Cell::X, sign * Cell::Y, sign].map(Heading::of);

        let span = (to.point - from.point).abs();
        let to_border = (cell_corner(first + sign.max(Cell::ZERO)) - from.point).abs();
        // Negative while the line meets the next border in X before the next in Z.
        let mut lead = to_border.x * span.y - to_border.y * span.x;
        let mut left = cells.abs();
        let mut node = from.node;
        while left != Cell::ZERO {
            let order = match (left.x, left.y) {
                (_, 0) => Ordering::Less,
                (0, _) => Ordering::Greater,
                _ => lead.cmp(&0),
            };
            let (heading, crossed) = match order {
                Ordering::Less => (along_x, Cell::X),
                Ordering::Greater => (along_z, Cell::Y),
                Ordering::Equal => (diagonal, Cell::ONE),
            };
            let Some(next) = self.try_step(node, heading) else { return false };
            node = next;
            visit(node);
            left -= crossed;
            lead += UNITS_PER_CELL * (i64::from(crossed.x) * span.y - i64::from(crossed.y) * span.x);
        }
        node == to.node
    }
}
