//! Chooses the algorithm that answers a request, and says why if that is not the one requested.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::search::{Algorithm, PreparedWorld, Readiness};
use crate::world::Costs;

/// Why another algorithm ran in place of the requested one. Each variant holds the algorithm that was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Handover {
    /// The algorithm has not been [prepared](crate::Pathfinder::prepare) for this world, or not yet.
    Preparing(Algorithm),
    /// The algorithm does not support the costs of areas, and they affected this path.
    Costs(Algorithm),
    /// A crowd blocked the agent's way, and the algorithm cannot plan around a crowd.
    Congestion(Algorithm),
    /// The algorithm searches the grid, and the world is [mesh-only](crate::BakeSettings::mesh_only).
    NoGrid(Algorithm),
    /// The algorithm's data did not fit in its [budget](crate::SearchOptions::label_budget).
    OverBudget(Algorithm),
    /// The algorithm was prepared with kinds of link that the request's filter forbids.
    Filter(Algorithm),
    /// The algorithm takes one goal, and there were several.
    ManyGoals(Algorithm),
    /// The path was read from a [flow field](super::FlowField), which many starts share.
    FlowField(Algorithm),
}

impl Handover {
    pub(super) fn requested(self) -> Algorithm {
        use Handover::*;
        let (Preparing(asked) | Costs(asked) | Congestion(asked) | NoGrid(asked) | OverBudget(asked) | Filter(asked)
        | ManyGoals(asked) | FlowField(asked)) = self;
        asked
    }
}

impl fmt::Display for Handover {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self {
            Self::Preparing(_) => "is not prepared yet",
            Self::Costs(_) => "cannot weigh the costs of areas",
            Self::Congestion(_) => "cannot plan round a crowd",
            Self::NoGrid(_) => "needs a grid, and this world is mesh-only",
            Self::OverBudget(_) => "needs more memory than its budget allows",
            Self::Filter(_) => "was not prepared for this filter",
            Self::ManyGoals(_) => "takes only one goal",
            Self::FlowField(_) => "was not needed, since a flow field leads to this goal",
        };
        write!(formatter, "{} {reason}", self.requested())
    }
}

/// The algorithm that runs, and the first reason that was found for it not being the requested one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub(super) algorithm: Algorithm,
    pub(super) handover: Option<Handover>,
}

impl Choice {
    #[inline]
    pub(super) fn new(
        prepared: &PreparedWorld,
        requested: Algorithm,
        costs: &Costs,
        goal_count: usize,
        has_jam: bool,
    ) -> Self {
        let mut choice = Self { algorithm: requested, handover: None };
        if has_jam {
            choice.hand_over(|_| Algorithm::MeshAStar, Handover::Congestion);
        }
        if !prepared.world.has_grid() {
            choice.hand_over(Algorithm::without_grid, Handover::NoGrid);
        }
        // An algorithm that ignores area costs still runs first if no area is cheaper than plain ground. If its
        // shortest path stays on plain ground, that path is also the cheapest.
        if costs.cheapest != 1.0 {
            choice.hand_over(Algorithm::for_costs, Handover::Costs);
        }
        if goal_count > 1 {
            choice.hand_over(Algorithm::for_many_goals, Handover::ManyGoals);
        }
        match prepared.readiness(choice.algorithm, costs) {
            Readiness::Ready => {}
            Readiness::Unprepared => choice.hand_over(Algorithm::unprepared, Handover::Preparing),
            Readiness::OverBudget => choice.hand_over(Algorithm::unprepared, Handover::OverBudget),
            Readiness::OtherFilter => choice.hand_over(Algorithm::unprepared, Handover::Filter),
        }
        choice
    }

    /// The choice once the shortest path has turned out to cross costly floor.
    pub(super) fn for_costs(self) -> Self {
        let requested = self.handover.map_or(self.algorithm, Handover::requested);
        let no_grid = self.handover.filter(|handover| matches!(handover, Handover::NoGrid(_)));
        Self { algorithm: self.algorithm.for_costs(), handover: no_grid.or(Some(Handover::Costs(requested))) }
    }

    #[inline]
    fn hand_over(&mut self, substitute: impl Fn(Algorithm) -> Algorithm, reason: impl Fn(Algorithm) -> Handover) {
        let algorithm = substitute(self.algorithm);
        if algorithm != self.algorithm {
            *self = Self { algorithm, handover: self.handover.or(Some(reason(self.algorithm))) };
        }
    }
}
