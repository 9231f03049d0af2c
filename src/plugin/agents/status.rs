//! The components and messages by which the plugin tells a game about its agents.

use bevy::prelude::*;

use crate::crowd::{AgentId, AgentState, Crossing, Follower};
use crate::pathfinder::{Path, PathStatus};

/// The state of an agent's crossing of an off-mesh link. An agent has this component only while it is on a link.
///
/// If the agent [hands links over](super::NavAgent::hands_over_links), move its `Transform` yourself, and remove this
/// component when it has landed.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::feedback"]
pub struct OnLink(pub Crossing);

/// The horizontal velocity that a [`SteerOnly`](super::SteerOnly) agent's controller should aim for, in world space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::feedback"]
pub struct DesiredVelocity(pub Vec3);

/// An agent's state, velocity and path, for animation and game logic. The plugin keeps it up to date.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::feedback"]
pub struct AgentProgress {
    // Saved scenes hold these fields by name, so renaming one would break them.
    #[reflect(ignore)]
    pub(super) id: Option<AgentId>,
    pub(super) state: AgentState,
    pub(super) velocity: Vec3,
    pub(super) facing: Vec3,
    pub(super) remaining_distance: f32,
    pub(super) is_waiting: bool,
    pub(super) searches: u32,
    #[reflect(ignore)]
    pub(super) follower: Option<Follower>,
    /// Whether the agent has been given an [`OnLink`] for the link that it is on.
    pub(super) is_on_link: bool,
    /// Whether a goal or a drive has suspended the agent's behaviour.
    pub(super) had_orders: bool,
    /// The position of the agent's feet before and after the latest fixed step.
    pub(in crate::plugin) steps: [Vec3; 2],
    /// The position of the feet when the plugin last wrote or read the transform. Any other position is the game's
    /// doing.
    pub(super) last_seen: Option<Vec3>,
}

impl AgentProgress {
    /// What the agent is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// The agent's actual horizontal velocity in the last fixed step, in metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The horizontal length of the rest of the path, in metres.
    pub fn remaining_distance(&self) -> f32 {
        self.remaining_distance
    }

    /// The path that the agent is following or has just finished.
    pub fn path(&self) -> Option<&Path> {
        self.follower.as_ref().map(Follower::path)
    }

    /// The waypoints that the agent has not passed yet.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.follower.as_ref().map_or(&[], Follower::waypoints_ahead)
    }

    /// Whether the agent is waiting for its turn at a narrow place or a link.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// How many path searches the agent has made in total.
    pub fn searches(&self) -> u32 {
        self.searches
    }
}

/// Sent when an agent reaches its goal, or reaches a group of agents that already occupies the goal.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
}

/// Sent when an agent cannot reach its goal. An agent that accepts partial paths first walks as near as it can.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFailed {
    /// The agent.
    pub entity: Entity,
    /// Why the agent failed.
    pub status: PathStatus,
}
