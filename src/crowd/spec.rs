//! What kind of agent one is.

use serde::{Deserialize, Serialize};

use super::spec_fields::agent_type;
use crate::common::settings::AgentSize;

agent_type! {
    /// How an agent moves and plans. A number that is negative or NaN counts as 0.
    #[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
    pub struct AgentSpec {
        /// Who moves it.
        pub control: Control,
    }
}

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Control {
    /// The crowd does.
    #[default]
    Crowd,
    /// The game's own controller does, by the agent's [desired velocity](super::Agent::desired_velocity).
    Steered {
        /// How near the end of its path it must come to rest, in metres.
        arrival_tolerance: f32,
        /// How many seconds ahead it slows down. About twice the controller's lag is right.
        braking_time: f32,
    },
    /// The game does, as it pleases. This is for a player, whom the others avoid and expect nothing of.
    Free,
}

impl AgentSpec {
    /// Sets [`control`](Self::control).
    pub fn with_control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// The same spec with every number clamped to a safe range. NaN and negative numbers become 0.
    pub(super) fn clamped(self) -> Self {
        let clamp = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        let control = match self.control {
            Control::Steered { arrival_tolerance, braking_time } => Control::Steered {
                arrival_tolerance: clamp(arrival_tolerance, 1e4),
                braking_time: clamp(braking_time, 1e2),
            },
            other => other,
        };
        let size = self.size.map(|size| AgentSize {
            radius: clamp(size.radius, 1e4),
            height: clamp(size.height, 1e4),
            ..size
        });
        let (speed, acceleration, turn_speed) =
            (clamp(self.speed, 1e3), clamp(self.acceleration, 1e6), clamp(self.turn_speed, 1e6));
        Self { speed, acceleration, turn_speed, size, control, stop_distance: clamp(self.stop_distance, 1e6), ..self }
    }
}
