//! The component that makes an entity an agent.

use bevy::prelude::*;

use super::status::AgentProgress;
use crate::crowd::spec_fields::agent_type;

agent_type! {
    /// An entity that walks to its [`Goal`](super::Goal). It stays on the navmesh and avoids other agents.
    ///
    /// The plugin moves and turns the agent's `Transform`, unless the agent is [`SteerOnly`](super::SteerOnly). It has
    /// the settings of an [`AgentSpec`](crate::crowd::AgentSpec), and converts to and from one. Changes apply at once.
    #[derive(Component, Reflect)]
    #[reflect(Component, Default)]
    #[type_path = "wayglass::plugin::agent"]
    #[require(Transform, AgentProgress)]
    pub struct NavAgent {
        /// How far the entity's origin is above its feet, in metres: half the height for a centred capsule.
        pub origin_height: f32,
    }
}

impl NavAgent {
    /// Sets [`origin_height`](Self::origin_height).
    pub fn with_origin_height(mut self, metres: f32) -> Self {
        self.origin_height = metres;
        self
    }
}
