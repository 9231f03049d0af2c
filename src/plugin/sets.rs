//! The system sets that a game can order its own systems against.

use bevy::prelude::*;

/// The plugin's systems, in the order that they run within a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// In `PreUpdate`: a finished bake goes into the [`Pathfinder`](crate::Pathfinder).
    Receive,
    /// Just before the fixed steps: agents take their orders, and search within the [`PathBudget`](super::PathBudget).
    Plan,
    /// In `FixedUpdate`: agents walk, and steer-only agents get their [`DesiredVelocity`](super::DesiredVelocity).
    Move,
    /// Just after the fixed steps: walking agents' transforms are interpolated between the last two steps.
    Interpolate,
    /// In `PostUpdate`, once transforms have propagated: changed geometry starts a bake.
    Gather,
    /// In `PostUpdate`: the [`NavGizmosPlugin`](super::NavGizmosPlugin) draws its overlays.
    Draw,
}
