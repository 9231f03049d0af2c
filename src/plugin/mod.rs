#![doc = include_str!("../../docs/bevy.md")]

mod agent;
mod asset;
mod baking;
mod changes;
mod feedback;
mod gathering;
mod geometry;
mod gizmos;
mod movement;
mod orders;
mod planning;
mod reflection;
mod roster;
mod snapshot;
mod times;

use bevy::prelude::*;

pub use agent::NavAgent;
pub use baking::{BakeState, Baked, Rebake};
pub use feedback::{AgentProgress, Arrived, DesiredVelocity, OnLink, PathFailed};
pub use geometry::{AreaCosts, NavArea, NavBaked, NavDoor, NavGeometry, NavIgnore, NavLink, NavReadyMade, NavShape};
pub use gizmos::{NavGizmosPlugin, NavOverlays, Overlay};
pub use orders::{Avoided, Drive, Goal, NavBehaviour, SteerOnly};
pub use planning::PathBudget;
pub use roster::CrowdSeed;
pub use times::NavTimes;

pub use crate::crowd::AgentState;

use crate::{BakeSettings, Pathfinder};

/// Bakes the entities marked [`NavGeometry`], and takes each [`NavAgent`] to its [`Goal`].
///
/// It needs time, transforms and task pools, and neither a window nor a renderer. Insert your own [`BakeSettings`] or
/// [`PathBudget`], before or after it.
#[derive(Default)]
pub struct WayglassPlugin;

/// The plugin's systems, in the order that they run within a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// In `PreUpdate`: a finished bake goes into the [`Pathfinder`].
    Receive,
    /// Just before the fixed steps: agents ask for paths, within the [`PathBudget`].
    Plan,
    /// In `FixedUpdate`: agents walk, and steer-only agents get their [`DesiredVelocity`].
    Move,
    /// Just after the fixed steps: walking agents' transforms are placed between the last two steps.
    Interpolate,
    /// In `PostUpdate`, once transforms have propagated: changed geometry starts a bake.
    Gather,
    /// In `PostUpdate`: the [`NavGizmosPlugin`] draws its overlays.
    Draw,
}

impl Plugin for WayglassPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<BakeSettings>()
            .init_resource::<Pathfinder>()
            .configure_sets(
                RunFixedMainLoop,
                (
                    NavSystems::Plan.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    NavSystems::Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            )
            .configure_sets(PostUpdate, NavSystems::Gather.after(TransformSystems::Propagate))
            .add_plugins((baking::plugin, planning::plugin, movement::plugin, reflection::plugin));
        asset::register(app);
    }

    /// Bevy's own asset plugin may have been added after this one.
    fn finish(&self, app: &mut App) {
        asset::register(app);
    }
}
