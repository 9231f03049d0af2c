//! The straight jumps of JPS. They stop at turnings, and at targets: the goal, the ends of links, and borders of areas.

use crate::common::geometry::Cell;
use crate::grid::{Marks, NavGrid, NodeId, Runner, Side, Stop};
use crate::search::Context;

#[inline]
pub(super) fn is_border(context: &Context, node: NodeId) -> bool {
    !context.costs.is_plain && context.world.grid.nodes[node].marks.has(Marks::BORDERS_AREA)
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
        let has_other_targets = !context.costs.is_plain || !context.world.links.hops.is_empty();
        Self { context, grid, goal, goal_cell: grid.nodes[goal].cell, has_other_targets, looks: 0 }
    }

    #[inline]
    pub(super) fn is_target(&self, node: NodeId) -> bool {
        node == self.goal || is_border(self.context, node) || self.context.world.links.is_end(node)
    }

    /// Whether any may lie ahead of a runner, within its tile.
    pub(super) fn may_hold_targets(&self, runner: Runner) -> bool {
        let (Context { world, costs, .. }, cell, side) = (self.context, runner.cell(), runner.side());
        let to_goal = self.goal_cell - cell;
        (to_goal.perp_dot(side.offset()) == 0
            && to_goal.dot(side.offset()) >= 0
            && runner.tile.nodes.contains(&self.goal.0))
            || (runner.tile.contents.borders_areas && !costs.is_plain)
            || world.links.has_end_in_line(self.grid.nodes.owner(runner.tile.nodes.start), cell, side)
    }

    #[inline(always)]
    pub(super) fn straight(&mut self, mut runner: Runner<'a>, is_on_goals_line: bool) -> Option<Runner<'a>> {
        if is_on_goals_line | self.has_other_targets {
            return self.warily(runner);
        }
        self.looks += 1;
        let mut stop = runner.run(self.grid, false);
        while stop == Stop::NextTile {
            (self.looks, stop) = (self.looks + 1, runner.run(self.grid, true));
        }
        match stop {
            Stop::Wall => None,
            Stop::Turning => Some(runner),
            _ => self.warily(runner),
        }
    }

    /// The same, where there may be targets or links to other storeys on the way.
    #[inline(never)]
    fn warily(&mut self, mut runner: Runner<'a>) -> Option<Runner<'a>> {
        let mut has_just_come = false;
        loop {
            self.looks += 1;
            let is_careful = self.may_hold_targets(runner);
            match if is_careful { Stop::Irregular } else { runner.run(self.grid, has_just_come) } {
                Stop::Wall => return None,
                Stop::Turning => return Some(runner),
                Stop::NextTile => {}
                Stop::Irregular => {
                    let (node, has_landed) =
                        self.walk(runner.node(), runner.side(), is_careful, has_just_come && is_careful)?;
                    runner = Runner::new(self.grid, node, runner.side());
                    if has_landed {
                        return Some(runner);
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
