//! The heuristic for one query on the grid, in cells.

use super::connection_cost;
use crate::common::geometry::Cell;
use crate::grid::NodeId;
use crate::search::landmarks::Bearings;
use crate::search::shortcuts::Shortcuts;
use crate::search::{Context, Heuristic};

/// The cost of a diagonal move: √2 to 28 binary places. Sums of it are exact, so equal routes really tie.
pub(super) const DIAGONAL: f64 = 379_625_062.0 / (1 << 28) as f64;

/// The cost of the cheapest moves that cover an offset on open floor.
#[inline]
pub(super) fn octile(offset: Cell) -> f64 {
    let offset = offset.abs();
    f64::from(offset.max_element()) + (DIAGONAL - 1.0) * f64::from(offset.min_element())
}

#[inline]
pub(super) fn euclidean(offset: Cell) -> f64 {
    offset.as_dvec2().length()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::search) enum Metric {
    #[default]
    None,
    Octile,
    Euclidean,
    Manhattan,
    Custom,
    /// Octile, or what the landmarks say if that is more.
    Landmarks,
}

impl Metric {
    #[inline]
    fn of(self, offset: Cell) -> f64 {
        match self {
            Self::None | Self::Custom => 0.0,
            Self::Octile | Self::Landmarks => octile(offset),
            Self::Euclidean => euclidean(offset),
            Self::Manhattan => offset.abs().element_sum().into(),
        }
    }
}

#[derive(Clone, Default)]
pub(in crate::search) struct Estimate {
    metric: Metric,
    /// The least that a unit of the metric can cost.
    scale: f64,
    weight: f64,
    shortcuts: Shortcuts,
    goal: NodeId,
    goal_cell: Cell,
    bearings: Bearings,
}

impl Estimate {
    /// For an algorithm that takes no options.
    pub(super) fn fixed(context: &Context, metric: Metric, goal: NodeId) -> Self {
        let (grid, links) = (&context.world.grid, &context.world.links);
        let undercut = match metric {
            Metric::Octile | Metric::Landmarks => links.undercuts[0],
            Metric::Manhattan => links.undercuts[1],
            _ => 0.0,
        };
        let (scale, goal_cell) = (context.costs.cheapest * (1.0 - undercut), grid.nodes[goal].cell);
        let priced =
            links.priced.iter().filter(|&&connection| context.costs.allows(&links.connections[connection])).filter_map(
                |&connection| {
                    Some((
                        links.connections[connection].nodes?.map(|end| grid.nodes[end].cell.as_dvec2()),
                        connection_cost(&context.world, connection),
                    ))
                },
            );
        let shortcuts =
            Shortcuts::new(goal_cell.as_dvec2(), priced, |from, to| scale * metric.of((to - from).as_ivec2()));
        let bearings = (metric == Metric::Landmarks).then(|| context.jump_tables().1.bearings([(goal.0, 0.0)]));
        Self { metric, scale, weight: 1.0, shortcuts, goal, goal_cell, bearings: bearings.unwrap_or_default() }
    }

    /// With the heuristic and the weight that the options ask for.
    pub(super) fn chosen(context: &Context, automatic: Metric, goal: NodeId) -> Self {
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

    /// `cell` is the node's. A caller often knows it without having looked at the node.
    #[inline(always)]
    pub(super) fn from(&self, context: &Context, node: NodeId, cell: Cell) -> f64 {
        let plain = match self.metric {
            Metric::Octile | Metric::Landmarks if self.shortcuts.are_none() => {
                self.weight * self.scale * octile(self.goal_cell - cell)
            }
            _ => self.in_general(context, node, cell),
        };
        match self.metric {
            Metric::Landmarks => plain.max(context.jump_tables().1.least_cost(node.0, &self.bearings)),
            _ => plain,
        }
    }

    fn in_general(&self, context: &Context, node: NodeId, cell: Cell) -> f64 {
        let world = &context.world;
        let least_to = |to: Cell| self.scale * self.metric.of(to - cell);
        let plain =
            self.weight * self.shortcuts.bound(least_to(self.goal_cell), |takeoff| least_to(takeoff.as_ivec2()));
        match (self.metric, &context.options.heuristic) {
            (Metric::Custom, Heuristic::Custom(custom)) => {
                let metres = custom(world.node_position(node), world.node_position(self.goal));
                (self.weight * f64::from(metres) / world.grid.lattice.cell_size()).max(0.0)
            }
            _ => plain,
        }
    }
}
