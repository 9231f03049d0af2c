//! The straight jumps of JPS.
//!
//! A jump stops at a node with a forced neighbour, or at a target: the goal or a link's end. The grid's scan bits show
//! walls and forced neighbours for 64 cells at once, but not targets. So wherever a target may lie ahead, the jump goes
//! node by node instead.

use crate::common::geometry::Cell;
use crate::grid::{NavGrid, NodeId, ScanStop, Scanner, Side};
use crate::search::Context;

pub(super) struct JumpScan<'a> {
    context: &'a Context<'a>,
    grid: &'a NavGrid,
    goal: NodeId,
    pub(super) goal_cell: Cell,
    /// Whether the world has any targets besides the goal.
    pub(super) has_links: bool,
    /// The work so far, for `Counters::scanned`.
    pub(super) scanned: u64,
}

impl<'a> JumpScan<'a> {
    #[inline]
    pub(super) fn new(context: &'a Context, goal: NodeId) -> Self {
        let grid = &context.world.grid;
        let has_links = !context.world.links.connections.is_empty();
        Self { context, grid, goal, goal_cell: grid.nodes[goal].cell, has_links, scanned: 0 }
    }

    #[inline]
    pub(super) fn is_target(&self, node: NodeId) -> bool {
        node == self.goal || self.context.world.links.is_end(node)
    }

    /// Whether a target may lie ahead of a scanner, within its tile.
    pub(super) fn may_have_target_ahead(&self, scanner: Scanner) -> bool {
        let (Context { world, .. }, cell, side) = (self.context, scanner.cell(), scanner.side());
        let to_goal = self.goal_cell - cell;
        let faces_goal = to_goal.perp_dot(side.offset()) == 0 && to_goal.dot(side.offset()) >= 0;
        (faces_goal && scanner.tile.nodes.contains(&self.goal.0))
            || world.links.has_end_in_line(self.grid.nodes.owner(scanner.tile.nodes.start), cell, side)
    }

    /// Jumps straight ahead. Returns the jump point, or `None` if the jump meets a wall.
    #[inline(always)]
    pub(super) fn jump_straight(&mut self, mut scanner: Scanner<'a>, is_on_goal_line: bool) -> Option<Scanner<'a>> {
        if is_on_goal_line | self.has_links {
            return self.jump_with_checks(scanner);
        }
        self.scanned += 1;
        let mut stop = scanner.run(self.grid, false);
        while stop == ScanStop::NextTile {
            self.scanned += 1;
            stop = scanner.run(self.grid, true);
        }
        match stop {
            ScanStop::Wall => None,
            ScanStop::ForcedNeighbour => Some(scanner),
            _ => self.jump_with_checks(scanner),
        }
    }

    /// The slow case of `jump_straight`, for a jump that may meet a target or change storey.
    #[inline(never)]
    fn jump_with_checks(&mut self, mut scanner: Scanner<'a>) -> Option<Scanner<'a>> {
        // A jump never stops at the node that it starts from.
        let mut has_moved = false;
        loop {
            self.scanned += 1;
            let may_meet_target = self.may_have_target_ahead(scanner);
            let stop = if may_meet_target { ScanStop::Irregular } else { scanner.run(self.grid, has_moved) };
            match stop {
                ScanStop::Wall => return None,
                ScanStop::ForcedNeighbour => return Some(scanner),
                ScanStop::NextTile => {}
                ScanStop::Irregular => {
                    let (node, is_jump_point) =
                        self.walk(scanner.node(), scanner.side(), may_meet_target, has_moved && may_meet_target)?;
                    scanner = Scanner::new(self.grid, node, scanner.side());
                    if is_jump_point {
                        return Some(scanner);
                    }
                }
            }
            has_moved = true;
        }
    }

    /// Goes node by node, for one move or through the `whole_tile`. Returns the node at which it stopped and whether
    /// that is a jump point, or `None` at a wall. The first node can be a jump point only if `checks_node` is set.
    #[cold]
    fn walk(
        &mut self,
        mut node: NodeId,
        side: Side,
        whole_tile: bool,
        mut checks_node: bool,
    ) -> Option<(NodeId, bool)> {
        let tile = self.grid.nodes.owner(node.0);
        loop {
            if checks_node && (self.is_target(node) || self.grid.moves(node).forces_turn(side.into())) {
                return Some((node, true));
            }
            node = self.grid.link(node, side)?;
            checks_node = true;
            self.scanned += 1;
            if !whole_tile || self.grid.nodes.owner(node.0) != tile {
                return Some((node, false));
            }
        }
    }
}
