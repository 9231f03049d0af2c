//! Dijkstra's algorithm and A* on the grid.
//!
//! Dijkstra closes nodes in order of g, their cost from the start, so it spreads in every direction. A* orders them by
//! f = g + h, where h is the cost that would remain on open floor, so it leans towards the goal. As h never
//! overestimates, both find a shortest path in eight directions.
//!
//! Such a path is up to 8% longer than a straight one. And h knows nothing of storeys: with the goal overhead, A*
//! searches the whole floor beneath it before it tries the stairs.
//!
//! A move costs its length times the mean cost of both areas, and h is scaled to the cheapest area. These two also
//! take costs for climbing and for walls, which only ever add, so h stays sound.
//!
//! Dijkstra, 1959; Hart, Nilsson and Raphael, 1968.

use std::collections::VecDeque;

use super::estimate::{Estimate, Metric, euclidean};
use super::{GridQuery, GridRule, allowed_moves, move_cost};
use crate::grid::{Headings, NavGrid, Node, NodeId};
use crate::search::frontier::Record;
use crate::search::trace::Observer;
use crate::search::{Context, Neighbours};

/// A* if it is guided by the heuristic, and Dijkstra if not.
#[derive(Default)]
pub(in crate::search) struct AStar<const GUIDED: bool>;

impl<const GUIDED: bool> GridRule for AStar<GUIDED> {
    fn begin(&mut self, context: &Context, [_, goal]: [NodeId; 2]) -> Estimate {
        match context.options.neighbours {
            _ if !GUIDED => Estimate::fixed(context, Metric::None, goal),
            Neighbours::Four => Estimate::chosen(context, Metric::Manhattan, goal),
            Neighbours::Eight => Estimate::chosen(context, Metric::Octile, goal),
        }
    }

    #[inline]
    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let grid = &context.world.grid;
        let (around, cheapest) = (grid.around(node), context.costs.cheapest);
        let hopeful = Headings::from_fn(|heading| {
            query.frontier.would_open(around[heading.index()].0, record.g + move_cost(heading) * cheapest)
        });
        let (&Node { cell, moves, .. }, is_uniform) =
            (&grid.nodes[node], context.costs.is_uniform && !context.options.has_costs());
        for heading in hopeful.among(moves).among(allowed_moves(context)) {
            let next = around[heading.index()];
            let g = match is_uniform {
                true => record.g + move_cost(heading),
                false => {
                    record.g
                        + move_cost(heading) * context.costs.of_move(grid, node, heading)
                        + self.surcharge(context, node, next)
                }
            };
            query.offer_in(context, next, cell + heading.offset(), node, g);
        }
    }

    #[inline]
    fn surcharge(&self, context: &Context, from: NodeId, to: NodeId) -> f64 {
        let (grid, options) = (&context.world.grid, &context.options);
        if !options.has_costs() {
            return 0.0;
        }
        let climb = options.climb_cost * (grid.nodes[to].height - grid.nodes[from].height).abs();
        let nearness = || context.wall_nearness()[from.0 as usize].midpoint(context.wall_nearness()[to.0 as usize]);
        let for_each_cell = match options.wall_cost {
            0.0 => 0.0,
            avoid if avoid > 0.0 => avoid * nearness(),
            hug => -hug * (1.0 - nearness()),
        };
        f64::from(climb) / grid.lattice.cell_size()
            + f64::from(for_each_cell) * euclidean(grid.nodes[to].cell - grid.nodes[from].cell)
    }
}

/// For each node, from 1 at the edge of the grid down to 0 in the open.
pub(in crate::search) fn wall_nearness(grid: &NavGrid) -> Vec<f32> {
    /// How far from a wall the open begins, in metres.
    const REACH: f64 = 2.0;

    let mut pending: VecDeque<NodeId> = grid.node_ids().filter(|&node| grid.moves(node) != Headings::ALL).collect();
    let mut nearness = vec![0.0; grid.nodes.limit()];
    pending.iter().for_each(|node| nearness[node.0 as usize] = 1.0);
    while let Some(node) = pending.pop_front() {
        for heading in grid.moves(node) {
            let next = grid.step(node, heading);
            let faded = nearness[node.0 as usize] - (move_cost(heading) * grid.lattice.cell_size() / REACH) as f32;
            if faded > nearness[next.0 as usize] + 1e-4 {
                nearness[next.0 as usize] = faded;
                pending.push_back(next);
            }
        }
    }
    nearness
}
