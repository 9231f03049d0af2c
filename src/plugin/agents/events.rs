//! The events that the plugin triggers on an agent. Observe them on one agent, or with `App::add_observer` on all.

use bevy::prelude::*;

use crate::crowd::Crossing;
use crate::pathfinder::PathStatus;

/// Which order an event is about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// Where the agent is going: its [`Goal`](super::Goal), or the place that its behaviour chose.
    pub goal: Vec3,
    /// The index of that place in the agent's patrol, loop or schedule.
    pub stop: Option<usize>,
    /// The entity that the agent follows or chases.
    pub target: Option<Entity>,
}

/// An agent has reached its goal, or a group of agents that already occupies the goal. This is a message too.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// Where it was going.
    pub trip: Trip,
}

/// An agent cannot reach its goal. One that accepts partial paths first walks as near as it can. This is a message too.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFailed {
    /// The agent.
    pub entity: Entity,
    /// Why it failed.
    pub status: PathStatus,
    /// Where it was going.
    pub trip: Trip,
}

/// An agent [has got nowhere](crate::crowd::Agent::is_stuck) for 6 s, or for 30 s in a queue. It keeps trying unless
/// you give it other orders.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stuck {
    /// The agent.
    pub entity: Entity,
    /// Where it is going.
    pub trip: Trip,
}

/// An agent has caught up with the entity that it follows or chases. If that gets away, it can be caught again.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Caught {
    /// The agent.
    pub entity: Entity,
    /// What it has caught.
    pub target: Entity,
    /// Where it was going.
    pub trip: Trip,
}

/// An agent has begun to cross a link, or has stepped onto a platform.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStarted {
    /// The agent.
    pub entity: Entity,
    /// The link.
    pub crossing: Crossing,
    /// Where the agent is going.
    pub trip: Trip,
}

/// An agent has left a link, by landing or by being teleported.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkEnded {
    /// The agent.
    pub entity: Entity,
    /// The link.
    pub crossing: Crossing,
    /// Where the agent is going.
    pub trip: Trip,
}
