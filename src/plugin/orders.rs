//! The components that tell an agent what to do, or say who moves it.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use super::{DesiredVelocity, NavAgent};
use crate::behaviour::Behaviour;

/// Where an agent should be, in world space. Insert or change it to send the agent off, and remove it to stop the
/// agent.
///
/// The plugin never removes it. An agent that is moved away returns, and one that failed tries again when a bake adds
/// floor or links.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct Goal(pub Vec3);

/// What an agent does while it has no [`Goal`]. Schedules go by the [`Clock`](crate::behaviour::Clock) resource.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(NavAgent)]
pub struct NavBehaviour(#[entities] pub Behaviour<Entity>);

/// So that a chaser that is spawned from a saved scene chases that scene's quarry.
impl MapEntities for Behaviour<Entity> {
    fn map_entities<Mapper: EntityMapper>(&mut self, mapper: &mut Mapper) {
        *self = std::mem::take(self).renamed(|other| Some(mapper.get_mapped(other)));
    }
}

/// Walks an agent at this velocity, as a stick on a pad would, whatever its goal. The others make way.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(NavAgent)]
pub struct Drive(pub Vec3);

/// A player, or anything else that your game moves as it pleases. Agents avoid it, and expect nothing of it.
///
/// Its [`NavAgent`] gives its size and the height of its origin. The plugin only reads its `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(NavAgent)]
pub struct Avoided;

/// An agent that your own controller moves. The plugin reads its `Transform` and writes only its [`DesiredVelocity`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(NavAgent, DesiredVelocity)]
#[non_exhaustive]
pub struct SteerOnly {
    /// How near the end of its path it must come to rest, in metres. Corners have no tolerance of their own.
    pub arrival_tolerance: f32,
    /// How many seconds ahead it slows down for bends and for the end. About twice the controller's lag is right.
    pub braking_time: f32,
}

impl Default for SteerOnly {
    fn default() -> Self {
        Self { arrival_tolerance: 0.1, braking_time: 0.5 }
    }
}

impl SteerOnly {
    /// Sets [`arrival_tolerance`](Self::arrival_tolerance).
    pub fn with_arrival_tolerance(mut self, metres: f32) -> Self {
        self.arrival_tolerance = metres;
        self
    }

    /// Sets [`braking_time`](Self::braking_time).
    pub fn with_braking_time(mut self, seconds: f32) -> Self {
        self.braking_time = seconds;
        self
    }
}
