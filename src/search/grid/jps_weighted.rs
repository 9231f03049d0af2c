//! The jumps of JPS where areas differ in cost, or where teleports or goals are many.
//!
//! Every node on a border between two areas is then a jump point, from which the search goes on in every direction.
//! Elsewhere all eight neighbours cost the same, so the usual pruning holds, and jumps cross mud as they do plain floor.
//!
//! With so many jump points, jumps that ran on to the next wall would cover the same floor again and again. So these go
//! cell by cell, and leave their cost in each. A jump ends where another has been for less, and pauses where its f has
//! risen well above that of the node being expanded. It then touches about the cells that A* would, but puts few of
//! them on the open list.
//!
//! After Carlson, Moghadam, Harabor, Stuckey and Ebrahimi, "Optimal Pathfinding on Weighted Grid Maps", 2023, and
//! Sturtevant and Rabin, "Canonical Orderings on Grids", 2016.

use super::best_first::GridQuery;
use super::jump_points::{canonical_directions, record_jump};
use crate::common::geometry::Cell;
use crate::grid::{Heading, Headings, Node, NodeFlags, NodeId};
use crate::search::support::{Record, move_cost};
use crate::search::{Context, Observer};

/// How far f may rise along a jump before it pauses, in moves over the floor that it is on. With more, jumps run ahead
/// of the search, and their work is wasted or has to be done again.
const MAX_RISE: f64 = 4.0;
/// A jump also pauses after this many moves. Where f does not rise, it would fill all the floor up to the goal.
const MAX_MOVES: i32 = 16;

pub(super) fn expand<O: Observer>(query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
    let (grid, costs) = (&context.world.grid, context.costs);
    let (own, around) = (&grid.nodes[node], grid.around(node));
    let directions = if is_border(context, own) { own.moves } else { canonical_directions(context, node, record) };
    // Most neighbours of a border cannot be improved. Testing all eight first avoids a branch for each.
    let may_improve = Headings::from_fn(|heading| {
        query.nodes.would_improve(around[heading.index()].0, record.g + move_cost(heading) * costs.cheapest)
    });
    let max_f = record.g + query.heuristic(context, node, own.cell) + MAX_RISE * costs.of_node(grid, node);
    let mut jumper = Jumper { query, context, max_f, origin: own.cell };
    for heading in may_improve.among(directions) {
        let g = record.g + move_cost(heading) * costs.of_move(grid, node, heading);
        if heading.is_diagonal() {
            jumper.jump_diagonally(node, heading, g);
        } else {
            jumper.jump_straight(node, heading, g);
        }
    }
}

/// Whether the cost of the floor may change at a node.
#[inline(always)]
fn is_border(context: &Context, node: &Node) -> bool {
    !context.costs.is_uniform & node.flags.has(NodeFlags::BORDERS_AREA)
}

struct Jumper<'a, O> {
    query: &'a mut GridQuery<O>,
    context: &'a Context<'a>,
    max_f: f64,
    origin: Cell,
}

impl<O: Observer> Jumper<'_, O> {
    /// `g` is the cost after the first move.
    #[inline]
    fn jump_straight(&mut self, from: NodeId, heading: Heading, mut g: f64) {
        let mut node = from;
        while let Some((next, cost)) = self.pass([from, node], heading, g) {
            (node, g) = (next, g + cost);
        }
    }

    fn jump_diagonally(&mut self, from: NodeId, heading: Heading, mut g: f64) {
        let mut node = from;
        while let Some((next, cost)) = self.pass([from, node], heading, g) {
            self.jump_straight(next, heading.turned(1), g + cost);
            self.jump_straight(next, heading.turned(-1), g + cost);
            (node, g) = (next, g + cost * move_cost(heading));
        }
    }

    /// Makes one move of a jump that began at `from`. If it goes on, returns the next node and its floor's cost.
    #[inline(always)]
    fn pass(&mut self, [from, node]: [NodeId; 2], heading: Heading, g: f64) -> Option<(NodeId, f64)> {
        let (query, context) = (&mut *self.query, self.context);
        let next = context.world.grid.try_step(node, heading)?;
        if !query.nodes.would_improve(next.0, g) || g.is_infinite() {
            return None;
        }
        query.nodes.counters.scanned += 1;
        let own = &context.world.grid.nodes[next];
        let is_jump_point = is_border(context, own)
            | (!heading.is_diagonal() & own.moves.forces_turn(heading))
            | ((own.cell - self.origin).abs().max_element() >= MAX_MOVES)
            | query.goal_at(next).is_some()
            | context.world.links.is_end(next);
        if is_jump_point || g + query.heuristic(context, next, own.cell) > self.max_f {
            record_jump(query, context, || [from, next]);
            query.relax_at(context, next, own.cell, node, g);
            return None;
        }
        query.nodes.pass_over(next.0, node.0, g);
        Some((next, context.costs.of(own.area)))
    }
}
