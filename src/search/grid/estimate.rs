//! The heuristic for one query on the grid, in cells.

use crate::grid::NodeId;
use crate::plan::Cell;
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

#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Estimate {
    metric: Metric,
    factor: f64,
    goal: NodeId,
    goal_cell: Cell,
}

impl Estimate {
    /// For an algorithm that takes no options.
    pub(super) fn fixed(context: &Context, metric: Metric, goal: NodeId) -> Self {
        let world = &context.world;
        // A link runs straight, at any angle, so it may be shorter than the metric thinks possible.
        let offsets = world
            .links
            .hops
            .iter()
            .filter_map(|hop| hop.nodes)
            .map(|[from, to]| world.grid.nodes[to].cell - world.grid.nodes[from].cell);
        let factor = offsets.map(|offset| euclidean(offset) / metric.of(offset)).fold(1.0, f64::min);
        Self { metric, factor, goal, goal_cell: world.grid.nodes[goal].cell }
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
        let fixed = Self::fixed(context, metric, goal);
        Self { factor: fixed.factor * f64::from(context.options.weight), ..fixed }
    }

    #[inline]
    pub(super) fn from(&self, context: &Context, node: NodeId) -> f64 {
        let world = &context.world;
        let plain = self.factor * self.metric.of(self.goal_cell - world.grid.nodes[node].cell);
        match (self.metric, &context.options.heuristic) {
            (Metric::Landmarks, _) => plain.max(context.jump_tables().1.least_cost(node, self.goal)),
            (Metric::Custom, Heuristic::Custom(custom)) => {
                let metres = custom(world.node_position(node), world.node_position(self.goal));
                (self.factor * f64::from(metres) / world.grid.lattice.cell_size()).max(0.0)
            }
            _ => plain,
        }
    }
}
