//! The components that tell an agent what to do, or say who moves it.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::agent::NavAgent;
use super::status::DesiredVelocity;
use crate::behaviour::Behaviour;

/// Where an agent should be, in world space. Insert or change it to send the agent off, and remove it to stop the
/// agent.
///
/// Inserting the same goal again changes nothing. The plugin never removes a goal. An agent that is moved away from its
/// goal returns to it. An agent that failed to reach its goal tries again when a bake adds floor or links.
///
/// Inserting a goal makes the agent's state `Planning` at once. After a change in place, the state follows in the next
/// fixed step or frame.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::orders"]
pub struct Goal(pub Vec3);

/// Makes an agent follow any entity that has a `Transform`, and triggers [`Caught`](super::Caught) when it gets there.
///
/// This interrupts the agent's [`NavBehaviour`], which goes on where it left off once you remove this. A [`Goal`] comes
/// before both.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::orders"]
#[require(NavAgent)]
#[non_exhaustive]
pub struct Follow {
    /// The entity to follow. The agent stands still while that does not exist or is disabled.
    #[entities]
    pub target: Entity,
    /// How far from the target the agent stops, in metres. It always stops at arm's length.
    pub distance: f32,
}

impl Follow {
    /// Follows an entity to within arm's length.
    pub fn new(target: Entity) -> Self {
        Self { target, distance: 0.0 }
    }

    /// Sets [`distance`](Self::distance).
    pub fn within(self, metres: f32) -> Self {
        Self { distance: metres, ..self }
    }
}

/// Makes an agent brake and stand until you remove this. It keeps its orders, and finishes any link that it is on.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
pub struct NavStopped;

/// Freezes an agent until you remove this, even in the middle of a jump. On a [`NavMap`](crate::plugin::NavMap), it
/// freezes all the agents of that map.
///
/// Others go round a paused agent. Bevy's `Disabled` also freezes an agent, but hides it from them.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
pub struct NavPaused;

/// What an agent does while it has no [`Goal`]. Schedules follow the [`Clock`](crate::behaviour::Clock) resource.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
#[require(NavAgent)]
pub struct NavBehaviour(#[entities] pub Behaviour<Entity>);

/// Remaps a behaviour's target, so that a chaser spawned from a saved scene chases the new copy of its target.
impl MapEntities for Behaviour<Entity> {
    fn map_entities<Mapper: EntityMapper>(&mut self, mapper: &mut Mapper) {
        *self = std::mem::take(self).renamed(|other| Some(mapper.get_mapped(other)));
    }
}

/// Walks an agent at this velocity, as a gamepad's stick would, regardless of its goal. Other agents make way for it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
#[require(NavAgent)]
pub struct Drive(pub Vec3);

/// Marks a player, or anything else that your game moves freely. Agents avoid it, and do not expect it to avoid them.
///
/// Its [`NavAgent`] gives its size and the height of its origin. The plugin only reads its `Transform`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
#[require(NavAgent)]
pub struct Avoided;

/// An agent that your own controller moves. The plugin reads its `Transform` and writes only its [`DesiredVelocity`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::orders"]
#[require(NavAgent, DesiredVelocity)]
#[non_exhaustive]
pub struct SteerOnly {
    /// How near to the end of its path the agent must stop, in metres. This does not apply to the corners on the way.
    pub arrival_tolerance: f32,
    /// How early the agent slows down for bends and for the end, in seconds. Use about twice your controller's lag.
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
