//! The components and messages of an agent.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use crate::behaviour::Behaviour;
use crate::crowd::{AgentId, AgentSpec, AgentState, Control, Crossing, Follower};
use crate::{AgentSize, Algorithm, Filter, Path, PathStatus};

/// An entity that goes to its [`Goal`]. It keeps to the floor, and out of other agents' way.
///
/// The plugin moves and turns its `Transform`, with −Z forward, unless it is [`SteerOnly`]. Move the transform yourself
/// to teleport it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, AgentProgress)]
#[non_exhaustive]
pub struct NavAgent {
    /// In metres a second, in plan view.
    pub speed: f32,
    /// How quickly its velocity can change, in metres a second each second.
    pub acceleration: f32,
    /// How fast it can turn to face where it is going, in radians a second. At 0 its rotation is left alone.
    pub turn_speed: f32,
    /// How far the entity's origin is above its feet, in metres: half the height for a centred capsule.
    pub origin_height: f32,
    /// Its own algorithm, if not the [`Pathfinder`](crate::Pathfinder)'s. A change takes effect at once.
    pub algorithm: Option<Algorithm>,
    /// Whether it walks as near as it can to a goal that it cannot reach, before it reports the failure.
    pub partial: bool,
    /// Its size, if not the one in the [`BakeSettings`](crate::BakeSettings). They need a size that is at least as
    /// large.
    pub size: Option<AgentSize>,
    /// What areas and links are worth to it.
    pub filter: Filter,
    /// Whether it has a body. One that has none passes through the others, and they through it.
    pub is_solid: bool,
    /// Whether your own systems take it across links: see [`OnLink`].
    pub hands_over_links: bool,
}

impl Default for NavAgent {
    fn default() -> Self {
        let AgentSpec {
            speed,
            acceleration,
            turn_speed,
            algorithm,
            partial,
            size,
            filter,
            is_solid,
            hands_over_links,
            ..
        } = AgentSpec::default();
        Self {
            speed,
            acceleration,
            turn_speed,
            origin_height: 0.0,
            algorithm,
            partial,
            size,
            filter,
            is_solid,
            hands_over_links,
        }
    }
}

impl NavAgent {
    /// Sets [`speed`](Self::speed).
    pub fn with_speed(mut self, metres_per_second: f32) -> Self {
        self.speed = metres_per_second;
        self
    }

    /// Sets [`acceleration`](Self::acceleration).
    pub fn with_acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = acceleration;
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

    /// Sets [`size`](Self::size).
    pub fn with_size(mut self, size: AgentSize) -> Self {
        self.size = Some(size);
        self
    }

    /// Sets [`filter`](Self::filter).
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }

    /// Sets [`is_solid`](Self::is_solid).
    pub fn with_solid(mut self, is_solid: bool) -> Self {
        self.is_solid = is_solid;
        self
    }

    /// Sets [`hands_over_links`](Self::hands_over_links).
    pub fn handing_over_links(mut self) -> Self {
        self.hands_over_links = true;
        self
    }

    pub(super) fn spec(&self, control: Control) -> AgentSpec {
        let Self {
            speed, acceleration, turn_speed, algorithm, partial, size, filter, is_solid, hands_over_links, ..
        } = *self;
        AgentSpec {
            speed,
            acceleration,
            turn_speed,
            algorithm,
            partial,
            size,
            filter,
            is_solid,
            hands_over_links,
            control,
        }
    }
}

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

/// The plugin puts this on an agent for as long as it is on a link, with the state of the crossing.
///
/// If the agent [hands links over](NavAgent::hands_over_links), move its `Transform` yourself, and remove this when it
/// has landed.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct OnLink(pub Crossing);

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

/// The horizontal velocity that a [`SteerOnly`] agent's controller should aim for, in world space.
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
