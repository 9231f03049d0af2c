//! The resource and the messages through which a game follows the bake.

use std::time::Duration;

use bevy::prelude::*;

use crate::bake::BakeError;

/// The state of the main map's latest bake. The [`Pathfinder`](crate::Pathfinder) keeps its old world until a new bake
/// succeeds, unless the whole level has gone.
///
/// Every moving obstacle causes short bakes. To ask whether the level has loaded, use [`nav_is_ready`](super::nav_is_ready).
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BakeState {
    /// There is no level, an asset is still loading, or new geometry is about to be baked.
    #[default]
    Waiting,
    /// A bake is running, and has finished this fraction of its tiles.
    Baking(f32),
    /// The pathfinder has the result of the latest bake.
    Ready,
    /// The latest bake failed.
    Failed(BakeError),
}

/// When a finished bake takes effect.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::bake_state"]
#[non_exhaustive]
pub enum BakeTiming {
    /// In the first frame after it has finished. No frame waits, but which frame that is depends on the machine.
    #[default]
    Background,
    /// In the frame after the change, which waits for it if need be. Runs then repeat exactly.
    NextFrame,
}

/// Sent when a map gets a new world.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// How many triangles the level has.
    pub triangles: usize,
    /// How long the bake took.
    pub elapsed: Duration,
    /// The [`NavMap`](super::NavMap)'s entity, or `None` for the main map.
    pub map: Option<Entity>,
}

/// Send this message to bake every tile of every map again, even if nothing has changed.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Rebake;
