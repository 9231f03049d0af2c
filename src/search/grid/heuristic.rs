//! The heuristic for one query on the grid, in cells.

use crate::common::geometry::Cell;
use crate::grid::NodeId;
use crate::search::context::Context;
use crate::search::options::Heuristic;
use crate::search::support::cheap_links::{CheapLinks, PricedLink};
use crate::search::support::costs::{euclidean, grid_connection_cost, octile};
use crate::search::support::landmarks::GoalDistances;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Metric {
    #[default]
    None,
    Octile,
    Euclidean,
    Manhattan,
    Custom,
    /// The greater of the octile distance and the landmarks' bound.
    Landmarks,
}

impl Metric {
    #[inline]
    fn distance(self, offset: Cell) -> f64 {
        match self {
            Self::None | Self::Custom => 0.0,
            Self::Octile | Self::Landmarks => octile(offset),
            Self::Euclidean => euclidean(offset),
            Self::Manhattan => offset.abs().element_sum().into(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct GridHeuristic {
    metric: Metric,
    /// The least that one unit of the metric can cost.
    scale: f64,
    weight: f64,
    cheap_links: CheapLinks,
    goal: NodeId,
    goal_cell: Cell,
    /// This is empty unless the metric is `Landmarks`.
    goal_distances: GoalDistances,
}

impl GridHeuristic {
    /// A heuristic that ignores the search options.
    pub(super) fn fixed(context: &Context, metric: Metric, goal: NodeId) -> Self {
        let (grid, links) = (&context.world.grid, &context.world.links);
        // A link at an angle is shorter than its octile or Manhattan distance, so those are scaled down to match.
        let undercut = match metric {
            Metric::Octile | Metric::Landmarks => links.undercuts[0],
            Metric::Manhattan => links.undercuts[1],
            _ => 0.0,
        };
        let (scale, goal_cell) = (context.costs.cheapest * (1.0 - undercut), grid.nodes[goal].cell);
        let priced =
            links.priced.iter().filter(|&&id| context.costs.allows(&links.connections[id])).filter_map(|&id| {
                let [takeoff, landing] = links.connections[id].nodes?.map(|end| grid.nodes[end].cell.as_dvec2());
                Some(PricedLink { takeoff, landing, cost: grid_connection_cost(&context.world, id) })
            });
        let cheap_links =
            CheapLinks::new(goal_cell.as_dvec2(), priced, |from, to| scale * metric.distance((to - from).as_ivec2()));
        let goal_distances = match metric {
            Metric::Landmarks => context.jump_table().landmarks.goal_distances([(goal.0, 0.0)]),
            _ => GoalDistances::default(),
        };
        Self { metric, scale, weight: 1.0, cheap_links, goal, goal_cell, goal_distances }
    }

    /// The heuristic and the weight that the search options ask for. `automatic` is the algorithm's own choice.
    pub(super) fn from_options(context: &Context, automatic: Metric, goal: NodeId) -> Self {
        let metric = match context.options.heuristic {
            Heuristic::Automatic => automatic,
            Heuristic::Octile => Metric::Octile,
            Heuristic::Euclidean => Metric::Euclidean,
            Heuristic::Manhattan => Metric::Manhattan,
            Heuristic::None => Metric::None,
            Heuristic::Custom(_) => Metric::Custom,
        };
        Self { weight: context.options.weight.into(), ..Self::fixed(context, metric, goal) }
    }

    /// The estimated cost from a node, which is in `cell`, to the goal. Only the common case is inlined.
    #[inline(always)]
    pub(super) fn estimate(&self, context: &Context, node: NodeId, cell: Cell) -> f64 {
        let by_distance = match self.metric {
            Metric::Octile | Metric::Landmarks if self.cheap_links.is_empty() => {
                self.weight * self.scale * octile(self.goal_cell - cell)
            }
            _ => self.general_estimate(context, node, cell),
        };
        match self.metric {
            Metric::Landmarks => {
                by_distance.max(context.jump_table().landmarks.lower_bound(node.0, &self.goal_distances))
            }
            _ => by_distance,
        }
    }

    fn general_estimate(&self, context: &Context, node: NodeId, cell: Cell) -> f64 {
        let world = &context.world;
        if let (Metric::Custom, Heuristic::Custom(custom)) = (self.metric, &context.options.heuristic) {
            let metres = custom(world.node_position(node), world.node_position(self.goal));
            return (self.weight * f64::from(metres) / world.grid.lattice.cell_size()).max(0.0);
        }
        let walk_to = |to: Cell| self.scale * self.metric.distance(to - cell);
        self.weight * self.cheap_links.lower_bound(walk_to(self.goal_cell), |takeoff| walk_to(takeoff.as_ivec2()))
    }
}
