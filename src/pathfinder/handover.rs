//! Chooses the algorithm that answers a request, and says why if that is not the one requested.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::search::{Algorithm, PreparedWorld};
use crate::world::Costs;

/// Why another algorithm ran in place of the requested one. Each variant holds the algorithm that was requested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[non_exhaustive]
pub enum Handover {
    /// The algorithm has not been [prepared](crate::Pathfinder::prepare) for this world, or not yet.
    #[display("{_0} is not prepared yet")]
    Preparing(Algorithm),
    /// The algorithm does not support the costs of areas, and they affected this path.
    #[display("{_0} cannot weigh the costs of areas")]
    Costs(Algorithm),
    /// A crowd blocked the agent's way, and the algorithm cannot plan around a crowd.
    #[display("{_0} cannot plan round a crowd")]
    Congestion(Algorithm),
    /// The algorithm searches the grid, and the world is [mesh-only](crate::BakeSettings::mesh_only).
    #[display("{_0} needs a grid, and this world is mesh-only")]
    NoGrid(Algorithm),
    /// The algorithm's data did not fit in its [budget](crate::SearchOptions::label_budget).
    #[display("{_0} needs more memory than its budget allows")]
    OverBudget(Algorithm),
    /// The algorithm was prepared with kinds of link that the request's filter forbids.
    #[display("{_0} was not prepared for this filter")]
    Filter(Algorithm),
    /// The algorithm takes one goal, and there were several.
    #[display("{_0} takes only one goal")]
    ManyGoals(Algorithm),
    /// The path was read from a [flow field](super::FlowField), which many starts share.
    #[display("{_0} was not needed, since a flow field leads to this goal")]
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

/// The algorithm that runs, and the first reason that was found for it not being the requested one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub(super) algorithm: Algorithm,
    pub(super) handover: Option<Handover>,
}

impl Choice {
    #[inline]
    pub(super) fn new(prepared: &PreparedWorld, asked: Algorithm, costs: &Costs, goals: usize, has_jam: bool) -> Self {
        use Algorithm::*;
        let mut choice = Self { algorithm: asked, handover: None };
        if has_jam {
            choice.hand_over(MeshAStar, Handover::Congestion);
        }
        if !prepared.world.has_grid() && !choice.algorithm.is_on_mesh() {
            choice.hand_over(MeshPolyanya, Handover::NoGrid);
        }
        // An algorithm that ignores area costs still runs first if no area is cheaper than plain ground. If its
        // shortest path stays on plain ground, that path is also the cheapest.
        if costs.cheapest != 1.0 {
            choice.hand_over(choice.algorithm.for_costs(), Handover::Costs);
        }
        let (jump_table, labels) = (prepared.data.jump_table.get(), prepared.data.labels.get());
        match (choice.algorithm, labels) {
            (GridJpsPlus | GridHpa, _) if goals > 1 => choice.hand_over(GridJps, Handover::ManyGoals),
            (MeshJps, _) if goals > 1 => choice.hand_over(MeshPolyanya, Handover::ManyGoals),
            (GridJpsPlus, _) if jump_table.is_none() => choice.hand_over(GridJps, Handover::Preparing),
            (MeshLabels, None) => choice.hand_over(MeshPolyanya, Handover::Preparing),
            (MeshLabels, Some(None)) => choice.hand_over(MeshPolyanya, Handover::OverBudget),
            (MeshLabels, Some(Some(labels))) if labels.forbidden_links != costs.links => {
                choice.hand_over(MeshPolyanya, Handover::Filter)
            }
            _ => {}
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
    fn hand_over(&mut self, algorithm: Algorithm, reason: impl Fn(Algorithm) -> Handover) {
        if algorithm != self.algorithm {
            *self = Self { algorithm, handover: self.handover.or(Some(reason(self.algorithm))) };
        }
    }
}
