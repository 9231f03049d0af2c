//! The component that makes an entity an agent.

use bevy::prelude::*;

use super::status::AgentProgress;
use crate::common::filter::Filter;
use crate::common::settings::AgentSize;
use crate::crowd::{AgentSpec, Control};
use crate::search::Algorithm;

/// An entity that walks to its [`Goal`](super::Goal). It stays on the navmesh and avoids other agents.
///
/// The plugin moves and turns the agent's `Transform`, with −Z forward, unless the agent is
/// [`SteerOnly`](super::SteerOnly). To teleport an agent, move its transform yourself.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::agent"]
#[require(Transform, AgentProgress)]
#[non_exhaustive]
pub struct NavAgent {
    /// The top horizontal speed, in metres a second.
    pub speed: f32,
    /// How quickly the velocity can change, in metres a second squared.
    pub acceleration: f32,
    /// How fast the agent turns to face where it is going, in radians a second. At 0 the plugin never rotates it.
    pub turn_speed: f32,
    /// How far the entity's origin is above its feet, in metres: half the height for a centred capsule.
    pub origin_height: f32,
    /// The agent's algorithm, or `None` for the [`Pathfinder`](crate::Pathfinder)'s. A change takes effect at once.
    pub algorithm: Option<Algorithm>,
    /// Whether the agent walks as near as it can to an unreachable goal before it reports the failure.
    pub partial: bool,
    /// The agent's size, or `None` for the main size in the [`BakeSettings`](crate::BakeSettings). The settings must
    /// include a size that is at least this large.
    pub size: Option<AgentSize>,
    /// The agent's own costs for areas, and the kinds of link that it may use.
    pub filter: Filter,
    /// Whether the agent avoids and collides with others. If not, they pass through each other.
    pub is_solid: bool,
    /// Whether your own systems move the agent across links. See [`OnLink`](super::OnLink).
    pub hands_over_links: bool,
    /// Where two agents meet, the one with the lower priority does the avoiding.
    #[reflect(default)]
    pub priority: u8,
    /// Whether the agent stays put while it is at rest, so that others have to go round it.
    #[reflect(default)]
    pub holds_ground: bool,
    /// How far short of its goal the agent stops, in metres along its path.
    #[reflect(default)]
    pub stop_distance: f32,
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
            priority,
            holds_ground,
            stop_distance,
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
            priority,
            holds_ground,
            stop_distance,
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

    /// Sets [`priority`](Self::priority).
    pub fn with_priority(mut self, priority: u8) -> Self {
        self.priority = priority;
        self
    }

    /// Sets [`holds_ground`](Self::holds_ground).
    pub fn holding_ground(mut self) -> Self {
        self.holds_ground = true;
        self
    }

    /// Sets [`stop_distance`](Self::stop_distance).
    pub fn with_stop_distance(mut self, metres: f32) -> Self {
        self.stop_distance = metres;
        self
    }

    pub(super) fn spec(&self, control: Control) -> AgentSpec {
        let Self {
            speed,
            acceleration,
            turn_speed,
            algorithm,
            partial,
            size,
            filter,
            is_solid,
            hands_over_links,
            priority,
            holds_ground,
            stop_distance,
            ..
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
            priority,
            holds_ground,
            stop_distance,
            control,
        }
    }
}
