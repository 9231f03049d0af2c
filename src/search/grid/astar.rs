//! Dijkstra's algorithm and A* on the grid.
//!
//! Dijkstra closes nodes in order of g, their cost from the start, so it spreads in every direction. A* orders them by
//! f = g + h, where h is the cost that would remain on open floor, so it heads towards the goal. Because h never
//! overestimates, both find a shortest path in eight directions.
//!
//! Such a path is up to 8% longer than a straight one. The heuristic also knows nothing of storeys: with the goal
//! overhead, A* searches the whole floor beneath it before it tries the stairs.
//!
//! A move costs its length times the mean cost of its two nodes' areas, and h is scaled to the cheapest area. These two
//! algorithms also support costs for climbing and for walls. Those are never negative, so h stays admissible.
//!
//! Dijkstra, 1959; Hart, Nilsson and Raphael, 1968.

use super::best_first::{GridAlgorithm, GridQuery, allowed_moves};
use crate::grid::{Headings, Node, NodeId};
use crate::search::support::{Metric, Record, euclidean, move_cost};
use crate::search::{Context, Guidance, Neighbours, Observer};

/// Dijkstra's algorithm is A* without a heuristic.
pub(crate) type Dijkstra = AStar<false>;

#[derive(Default)]
pub(crate) struct AStar<const HAS_HEURISTIC: bool = true>;

impl<const HAS_HEURISTIC: bool> GridAlgorithm for AStar<HAS_HEURISTIC> {
    fn guidance(&self, context: &Context) -> Guidance {
        match context.options.neighbours {
            _ if !HAS_HEURISTIC => Guidance::Fixed(Metric::None),
            Neighbours::Four => Guidance::FromOptions(Metric::Manhattan),
            Neighbours::Eight => Guidance::FromOptions(Metric::Octile),
        }
    }

    #[inline]
    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let (grid, costs) = (&context.world.grid, context.costs);
        let (around, &Node { cell, moves, .. }) = (grid.around(node), &grid.nodes[node]);
        // Most neighbours cannot be improved. Testing all eight first, at the least cost, avoids a branch for each.
        let may_improve = Headings::from_fn(|heading| {
            query.nodes.would_improve(around[heading.index()].0, record.g + move_cost(heading) * costs.cheapest)
        });
        let is_uniform = costs.is_uniform && !context.options.has_surcharges();
        for heading in may_improve.among(moves).among(allowed_moves(context)) {
            let next = around[heading.index()];
            let g = if is_uniform {
                record.g + move_cost(heading)
            } else {
                record.g + move_cost(heading) * costs.of_move(grid, node, heading) + self.surcharge(context, node, next)
            };
            query.relax_at(context, next, cell + heading.offset(), node, g);
        }
    }

    #[inline]
    fn surcharge(&self, context: &Context, from: NodeId, to: NodeId) -> f64 {
        let (grid, options) = (&context.world.grid, context.options);
        if !options.has_surcharges() {
            return 0.0;
        }
        let climb = options.climb_cost * (grid.nodes[to].height - grid.nodes[from].height).abs();
        let proximity = || context.wall_proximity()[from.0 as usize].midpoint(context.wall_proximity()[to.0 as usize]);
        let wall_cost_per_cell = match options.wall_cost {
            0.0 => 0.0,
            avoid if avoid > 0.0 => avoid * proximity(),
            hug => -hug * (1.0 - proximity()),
        };
        f64::from(climb) / grid.lattice.cell_size()
            + f64::from(wall_cost_per_cell) * euclidean(grid.nodes[to].cell - grid.nodes[from].cell)
    }
}
