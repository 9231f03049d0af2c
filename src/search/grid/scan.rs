//! The straight jumps of JPS. They stop at turnings, and at targets: the goal, the ends of links, and borders of areas.

use crate::common::geometry::Cell;
use crate::grid::{NavGrid, NodeFlags, NodeId, ScanStop, Scanner, Side};
use crate::search::Context;

#[inline]
pub(super) fn is_border(context: &Context, node: NodeId) -> bool {
    !context.costs.is_uniform && context.world.grid.nodes[node].flags.has(NodeFlags::BORDERS_AREA)
}

pub(super) struct Scan<'a> {
    context: &'a Context,
    grid: &'a NavGrid,
    goal: NodeId,
    pub(super) goal_cell: Cell,
    pub(super) has_other_targets: bool,
    pub(super) looks: u64,
}

impl<'a> Scan<'a> {
    #[inline]
    pub(super) fn new(context: &'a Context, goal: NodeId) -> Self {
        let grid = &context.world.grid;
        let has_other_targets = !context.costs.is_uniform || !context.world.links.connections.is_empty();
        Self { context, grid, goal, goal_cell: grid.nodes[goal].cell, has_other_targets, looks: 0 }
    }

    #[inline]
    pub(super) fn is_target(&self, node: NodeId) -> bool {
        node == self.goal || is_border(self.context, node) || self.context.world.links.is_end(node)
    }

    /// Whether any may lie ahead of a scanner, within its tile.
    pub(super) fn may_hold_targets(&self, scanner: Scanner) -> bool {
        let (Context { world, costs, .. }, cell, side) = (self.context, scanner.cell(), scanner.side());
        let to_goal = self.goal_cell - cell;
        (to_goal.perp_dot(side.offset()) == 0
            && to_goal.dot(side.offset()) >= 0
            && scanner.tile.nodes.contains(&self.goal.0))
            || (scanner.tile.contents.borders_areas && !costs.is_uniform)
            || world.links.has_end_in_line(self.grid.nodes.owner(scanner.tile.nodes.start), cell, side)
    }

    #[inline(always)]
    pub(super) fn straight(&mut self, mut scanner: Scanner<'a>, is_on_goals_line: bool) -> Option<Scanner<'a>> {
        if is_on_goals_line | self.has_other_targets {
            return self.warily(scanner);
        }
        self.looks += 1;
        let mut stop = scanner.run(self.grid, false);
        while stop == ScanStop::NextTile {
            (self.looks, stop) = (self.looks + 1, scanner.run(self.grid, true));
        }
        match stop {
            ScanStop::Wall => None,
            ScanStop::ForcedNeighbour => Some(scanner),
            _ => self.warily(scanner),
        }
    }

    /// The same, where there may be targets or links to other storeys on the way.
    #[inline(never)]
    fn warily(&mut self, mut scanner: Scanner<'a>) -> Option<Scanner<'a>> {
        let mut has_just_come = false;
        loop {
            self.looks += 1;
            let is_careful = self.may_hold_targets(scanner);
            match if is_careful { ScanStop::Irregular } else { scanner.run(self.grid, has_just_come) } {
                ScanStop::Wall => return None,
                ScanStop::ForcedNeighbour => return Some(scanner),
                ScanStop::NextTile => {}
                ScanStop::Irregular => {
                    let (node, has_landed) =
                        self.walk(scanner.node(), scanner.side(), is_careful, has_just_come && is_careful)?;
                    scanner = Scanner::new(self.grid, node, scanner.side());
                    if has_landed {
                        return Some(scanner);
                    }
                }
            }
            has_just_come = true;
        }
    }

    /// Follows the links for one move, or else to the end of the tile. It gives where it stopped, and whether the jump
    /// lands there.
    #[cold]
    fn walk(
        &mut self,
        mut node: NodeId,
        side: Side,
        whole_tile: bool,
        mut has_just_come: bool,
    ) -> Option<(NodeId, bool)> {
        let tile = self.grid.nodes.owner(node.0);
        loop {
            if has_just_come && (self.is_target(node) || self.grid.moves(node).forces_turn(side.into())) {
                return Some((node, true));
            }
            (node, has_just_come, self.looks) = (self.grid.link(node, side)?, true, self.looks + 1);
            if !whole_tile || self.grid.nodes.owner(node.0) != tile {
                return Some((node, false));
            }
        }
    }
}
