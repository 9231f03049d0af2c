#![doc = include_str!("../../docs/bevy.md")]

// Each module uses only those that come before it here.
mod bake_state;
mod sets;
pub(crate) mod task;
mod timing;

mod maps;

mod agents;

mod geometry;
mod gizmos;
mod queries;

#[cfg(any(feature = "avian3d", feature = "rapier3d"))]
mod physics;

use bevy::prelude::*;

pub use agents::{
    AgentProgress, Arrived, Avoided, Caught, CrowdPaused, CrowdSeed, DesiredVelocity, Drive, Follow, Goal, LinkEnded,
    LinkStarted, NavAgent, NavBehaviour, NavCommands, NavPaused, NavPlatform, NavStopped, OnLink, PathBudget,
    PathFailed, SavedAgents, SteerOnly, Stuck, Trip,
};
pub use bake_state::{BakeState, BakeTiming, Baked, Rebake};
pub use geometry::{
    NavAnchor, NavArea, NavBaked, NavCarve, NavDoor, NavGeometry, NavIgnore, NavLink, NavOpenWorld, NavReadyMade,
    NavShape, NavSource, NavSourcePlugin, NavWall, Openable, ReachedDoor, ShapeUse,
};
pub use gizmos::{NavOverlays, Overlay};
pub use maps::{AreaCosts, InNavMap, LinkCosts, NavMap, NavMapState, NavSpace};
#[cfg(feature = "avian3d")]
pub use physics::avian::AvianColliders;
#[cfg(feature = "rapier3d")]
pub use physics::rapier::RapierColliders;
pub use queries::{FindPath, MapQuery, NavQuery, PathFound, nav_is_ready};
pub use sets::NavSystems;
pub use timing::NavTimes;

pub use crate::common::obstacle::NavObstacle;
pub use crate::crowd::AgentState;

/// Bakes the entities marked [`NavGeometry`], and takes each [`NavAgent`] to its [`Goal`].
///
/// The plugin needs time, transforms and task pools, but no window or renderer. To change the defaults, insert your own
/// [`BakeSettings`](crate::BakeSettings) or [`PathBudget`], before or after adding it.
#[derive(Default)]
pub struct WayglassPlugin;

impl Plugin for WayglassPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((maps::plugin, agents::plugin, geometry::plugin, queries::plugin));
        #[cfg(feature = "avian3d")]
        app.add_observer(physics::avian::notice_constructor);
    }

    /// Bevy's asset plugin may have been added after this plugin.
    fn finish(&self, app: &mut App) {
        geometry::register_asset(app);
    }
}

/// Draws the overlays that [`NavOverlays`] asks for. Add it beside [`WayglassPlugin`].
#[derive(Default)]
pub struct NavGizmosPlugin;

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(gizmos::plugin);
    }
}
