//! What kind of agent one is.

use crate::common::filter::Filter;
use crate::common::settings::AgentSize;
use crate::search::Algorithm;

/// How an agent moves and plans. A number that is negative or NaN counts as 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSpec {
    /// In metres a second, in plan view.
    pub speed: f32,
    /// How quickly its velocity can change, in metres a second each second. Only a bump changes it faster.
    pub acceleration: f32,
    /// How fast it turns to face where it is going, in radians a second. It is slow until it does. At 0 it has no
    /// front.
    pub turn_speed: f32,
    /// Its size, if not the world's own. See [`Pathfinder::for_agent`](crate::Pathfinder::for_agent).
    pub size: Option<AgentSize>,
    /// What areas and links are worth to it. It is never pushed into an area that this forbids.
    pub filter: Filter,
    /// Its algorithm, if not the pathfinder's.
    pub algorithm: Option<Algorithm>,
    /// Whether it walks as near as it can to a goal that it cannot reach, before it reports the failure.
    pub partial: bool,
    /// Whether it has a body. One that has none passes through the others, and they through it.
    pub is_solid: bool,
    /// Whether the game takes it across links: see [`Agent::crossing`](super::Agent::crossing).
    pub hands_over_links: bool,
    /// Who moves it.
    pub control: Control,
    /// Where two agents meet, the one with the lower priority does the avoiding. The higher also gets its turn at a door
    /// sooner.
    pub priority: u8,
    /// Whether it stays put while it is at rest. Others then go round it, or take another way.
    pub holds_ground: bool,
    /// How far short of its goal it stops, in metres along its path.
    pub stop_distance: f32,
}

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

impl Default for AgentSpec {
    fn default() -> Self {
        Self {
            speed: 2.0,
            acceleration: 10.0,
            turn_speed: 8.0,
            size: None,
            filter: Filter::default(),
            algorithm: None,
            partial: false,
            is_solid: true,
            hands_over_links: false,
            control: Control::Crowd,
            priority: 0,
            holds_ground: false,
            stop_distance: 0.0,
        }
    }
}

impl AgentSpec {
    /// Sets [`speed`](Self::speed).
    pub fn with_speed(mut self, metres_per_second: f32) -> Self {
        self.speed = metres_per_second;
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

    /// Sets [`control`](Self::control).
    pub fn with_control(mut self, control: Control) -> Self {
        self.control = control;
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
