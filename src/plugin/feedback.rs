//! The components and messages by which the plugin tells a game about its agents.

use bevy::prelude::*;

use crate::crowd::{AgentId, AgentState, Crossing, Follower};
use crate::{Path, PathStatus};

/// The plugin puts this on an agent for as long as it is on a link, with the state of the crossing.
///
/// If the agent [hands links over](super::NavAgent::hands_over_links), move its `Transform` yourself, and remove this when it
/// has landed.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct OnLink(pub Crossing);

/// The horizontal velocity that a [`SteerOnly`](super::SteerOnly) agent's controller should aim for, in world space.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct DesiredVelocity(pub Vec3);

/// How an agent is getting on, for animation and for game logic. The plugin keeps it up to date.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
pub struct AgentProgress {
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
    /// Whether it has been given an [`OnLink`] for the link that it is on.
    pub(super) is_on_link: bool,
    /// Whether a goal or a drive has suspended its behaviour.
    pub(super) had_orders: bool,
    /// Where its feet were after the last but one fixed step, and after the last.
    pub(super) steps: [Vec3; 2],
    /// Where its feet were when the plugin last placed it, or first saw it.
    pub(super) last_seen: Option<Vec3>,
}

impl AgentProgress {
    /// What it is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// How it really moved in the last fixed step, in metres a second. It is level.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// How much of its path is left, in metres in plan view.
    pub fn remaining_distance(&self) -> f32 {
        self.remaining_distance
    }

    /// The path that it is following or has just finished.
    pub fn path(&self) -> Option<&Path> {
        self.follower.as_ref().map(Follower::path)
    }

    /// The waypoints that it has yet to pass.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.follower.as_ref().map_or(&[], Follower::waypoints_ahead)
    }

    /// Whether it is waiting for its turn at a narrow place or a link.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// How many paths it has searched for, in all.
    pub fn searches(&self) -> u32 {
        self.searches
    }
}

/// Sent when an agent reaches its goal, or a gathering round it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
}

/// Sent when an agent cannot reach its goal. If it takes partial paths, that is once it has come as near as it can.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFailed {
    /// The agent.
    pub entity: Entity,
    /// Why it failed.
    pub status: PathStatus,
}
