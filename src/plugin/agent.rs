//! The components and messages of an agent.

use bevy::prelude::*;

use crate::crowd::Follower;
use crate::{Algorithm, Path, PathStatus};

/// An entity that goes to its [`Goal`]. Its size is the one in the [`BakeSettings`](crate::BakeSettings).
///
/// The plugin moves and turns its `Transform`, with −Z forward, unless it is [`SteerOnly`]. Move the transform yourself
/// to teleport it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, AgentProgress)]
#[non_exhaustive]
pub struct NavAgent {
    /// In metres a second, in plan view.
    pub speed: f32,
    /// How fast it can turn to face where it is going, in radians a second. At 0 its rotation is left alone.
    pub turn_speed: f32,
    /// How far the entity's origin is above its feet, in metres: half the height for a centred capsule.
    pub origin_height: f32,
    /// Its own algorithm, if not the [`Pathfinder`](crate::Pathfinder)'s. A change takes effect at once.
    pub algorithm: Option<Algorithm>,
    /// Whether it walks as near as it can to a goal that it cannot reach, before it reports the failure.
    pub partial: bool,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self { speed: 2.0, turn_speed: 8.0, origin_height: 0.0, algorithm: None, partial: false }
    }
}

impl NavAgent {
    /// Sets [`speed`](Self::speed).
    pub fn with_speed(mut self, metres_per_second: f32) -> Self {
        self.speed = metres_per_second;
        self
    }

    /// Sets [`turn_speed`](Self::turn_speed).
    pub fn with_turn_speed(mut self, radians_per_second: f32) -> Self {
        self.turn_speed = radians_per_second;
        self
    }

    /// Sets [`origin_height`](Self::origin_height).
    pub fn with_origin_height(mut self, metres: f32) -> Self {
        self.origin_height = metres;
        self
    }

    /// Sets [`algorithm`](Self::algorithm).
    pub fn with_algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = Some(algorithm);
        self
    }

    /// Sets [`partial`](Self::partial).
    pub fn with_partial(mut self, partial: bool) -> Self {
        self.partial = partial;
        self
    }
}

/// Where an agent should be, in world space. Insert or change it to send the agent off, and remove it to stop the
/// agent.
///
/// The plugin never removes it. An agent that is moved away returns, and one that failed tries again after each bake.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Goal(pub Vec3);

/// An agent that your own controller moves. The plugin reads its `Transform` and writes only its [`DesiredVelocity`].
#[derive(Component, Clone, Copy, Debug, PartialEq)]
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

/// The horizontal velocity that a [`SteerOnly`] agent's controller should aim for, in world space.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct DesiredVelocity(pub Vec3);

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no goal.
    #[default]
    Idle,
    /// It is waiting for a bake, or for its turn to search. Meanwhile it keeps to its old path, if that is still safe.
    Planning,
    /// It is following its path.
    Moving,
    /// It is at its goal.
    Arrived,
    /// It cannot get to its goal, for this reason.
    Failed(PathStatus),
}

/// How an agent is getting on, for animation and for game logic. The plugin keeps it up to date.
#[derive(Component, Clone, Debug, Default)]
pub struct AgentProgress {
    pub(super) state: AgentState,
    pub(super) velocity: Vec3,
    pub(super) follower: Option<Follower>,
    /// Whether it is in the queue for a search.
    pub(super) is_queued: bool,
    /// For how many frames it may walk on before its next search begins.
    pub(super) head_start: u32,
    /// The algorithm and the wish for a partial path that it last asked with.
    pub(super) asked_with: (Algorithm, bool),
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

    /// How it really moved in the last fixed step, in metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// How much of its path is left, in metres in plan view.
    pub fn remaining_distance(&self) -> f32 {
        self.follower.as_ref().map_or(0.0, Follower::remaining)
    }

    /// The path that it is following or has just finished.
    pub fn path(&self) -> Option<&Path> {
        self.follower.as_ref().map(Follower::path)
    }

    /// The waypoints that it has yet to pass.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.follower.as_ref().map_or(&[], Follower::waypoints_ahead)
    }

    /// Forgets a path that no longer starts where the agent is, or no longer fits the world.
    pub(super) fn lose_path(&mut self) {
        self.follower = None;
        if self.state != AgentState::Idle {
            self.state = AgentState::Planning;
        }
    }
}

/// Sent when an agent reaches its goal.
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
