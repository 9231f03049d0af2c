//! The resource and the messages through which a game follows the bake.

use std::time::Duration;

use bevy::prelude::*;

use crate::bake::BakeError;

/// The state of the latest bake. The [`Pathfinder`](crate::Pathfinder) keeps its old world until a new bake succeeds.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BakeState {
    /// No geometry is marked yet, or an asset is still loading.
    #[default]
    Waiting,
    /// A bake is running, and has finished this fraction of its tiles.
    Baking(f32),
    /// The pathfinder has the result of the latest bake.
    Ready,
    /// The latest bake failed.
    Failed(BakeError),
}

/// Sent when the [`Pathfinder`](crate::Pathfinder) gets a new world.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// How many triangles the level has.
    pub triangles: usize,
    /// How long the bake took.
    pub elapsed: Duration,
}

/// Send this message to bake every tile again, even if nothing has changed.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Rebake;
