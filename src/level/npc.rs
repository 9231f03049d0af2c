//! A level's NPCs, their behaviours, and the clock that their schedules follow.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::common::filter::Filter;
use crate::common::settings::AgentSize;

/// A character in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Npc {
    /// The NPC's name.
    pub name: String,
    /// The colour in sRGB, if the scene gives one.
    pub colour: Option<[u8; 3]>,
    /// The top speed, in metres a second.
    pub speed: f32,
    /// The starting position.
    pub start: Vec3,
    /// What the NPC does while it has no orders.
    pub route: Route,
    /// The NPC's size, if it differs from the level's agent size.
    pub size: Option<AgentSize>,
    /// The NPC's own costs, and the areas and links that it may not use.
    pub filter: Filter,
    /// Whether the user steers this character.
    pub is_player: bool,
    /// Those with a lower priority make way for it.
    pub priority: u8,
    /// Whether it stays put while it is at rest.
    pub holds_ground: bool,
    /// How far short of each goal it stops, in metres.
    pub stop_distance: f32,
}

/// The behaviour of a level's NPC. Other NPCs are named by their index in [`Level::npcs`](super::Level::npcs).
pub type Route = Behaviour<usize>;

/// What an agent does while it has no orders. `Other` is the type that identifies another agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::npc")]
#[non_exhaustive]
pub enum Behaviour<Other> {
    /// Stands still.
    #[default]
    Stand,
    /// Walks through the points, and then back the same way.
    Patrol(Vec<Vec3>),
    /// Walks through the points, and from the last to the first again.
    Loop(Vec<Vec3>),
    /// Walks to one random point after another.
    Wander {
        /// The centre of the area to wander in.
        around: Vec3,
        /// The radius of that area, in metres.
        radius: f32,
    },
    /// Each entry is an hour of the day and a place. The agent stays near that place until the next entry begins.
    Schedule(Vec<(f32, Vec3)>),
    /// Runs towards where another agent is heading, until it is within arm's length.
    Chase(Other),
    /// Walks beside another agent, on the nearer side.
    Escort(Other),
    /// Keeps a slot behind a leader, who slows down to wait for it. Followers fall into single file where there is no
    /// room.
    Formation {
        /// The agent to follow.
        leader: Other,
        /// The slot's distance to the right of the leader and behind the leader, in metres.
        slot: Vec2,
    },
    /// Hides from another agent whenever that agent comes near.
    Cover {
        /// The agent to hide from.
        threat: Other,
        /// How near the threat may come before the agent hides, in metres.
        radius: f32,
    },
}

impl<Other> Behaviour<Other> {
    /// A formation slot in a rectangular block that is `abreast` agents wide. Followers are numbered from 0, and
    /// `spacing` is in metres.
    pub fn in_ranks(leader: Other, follower: usize, abreast: usize, spacing: f32) -> Self {
        let (rank, file) = (follower / abreast.max(1), follower % abreast.max(1));
        let slot = Vec2::new(file as f32 - (abreast.max(1) - 1) as f32 / 2.0, rank as f32 + 1.0) * spacing;
        Self::Formation { leader, slot }
    }

    /// Converts the other agent's identifier with `rename`. If that gives `None`, the behaviour becomes
    /// [`Stand`](Self::Stand).
    pub fn renamed<New>(self, rename: impl FnOnce(Other) -> Option<New>) -> Behaviour<New> {
        let renamed = match self {
            Self::Stand => None,
            Self::Patrol(stops) => Some(Behaviour::Patrol(stops)),
            Self::Loop(stops) => Some(Behaviour::Loop(stops)),
            Self::Wander { around, radius } => Some(Behaviour::Wander { around, radius }),
            Self::Schedule(times) => Some(Behaviour::Schedule(times)),
            Self::Chase(other) => rename(other).map(Behaviour::Chase),
            Self::Escort(other) => rename(other).map(Behaviour::Escort),
            Self::Formation { leader, slot } => rename(leader).map(|leader| Behaviour::Formation { leader, slot }),
            Self::Cover { threat, radius } => rename(threat).map(|threat| Behaviour::Cover { threat, radius }),
        };
        renamed.unwrap_or(Behaviour::Stand)
    }

    /// The other agent that the behaviour depends on.
    #[cfg(feature = "bevy")]
    pub(crate) fn other(&self) -> Option<&Other> {
        match self {
            Self::Chase(other) | Self::Escort(other) => Some(other),
            Self::Formation { leader: other, .. } | Self::Cover { threat: other, .. } => Some(other),
            _ => None,
        }
    }

    /// The points that the behaviour refers to.
    pub fn points(&self) -> Vec<Vec3> {
        match self {
            Self::Patrol(stops) | Self::Loop(stops) => stops.clone(),
            Self::Wander { around, .. } => vec![*around],
            Self::Schedule(times) => times.iter().map(|&(_, place)| place).collect(),
            _ => Vec::new(),
        }
    }

    /// Mutable references to the same points as [`points`](Self::points).
    pub fn points_mut(&mut self) -> Vec<&mut Vec3> {
        match self {
            Self::Patrol(stops) | Self::Loop(stops) => stops.iter_mut().collect(),
            Self::Wander { around, .. } => vec![around],
            Self::Schedule(times) => times.iter_mut().map(|(_, place)| place).collect(),
            _ => Vec::new(),
        }
    }
}

/// The time of day, which schedules go by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource, bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::npc")]
#[non_exhaustive]
pub struct Clock {
    /// The hour, from 0 to 24.
    pub hour: f32,
    /// How many seconds a whole day takes.
    pub day_length: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { hour: 8.0, day_length: 720.0 }
    }
}

impl Clock {
    /// Moves the clock on by this many real seconds.
    pub fn advance(&mut self, seconds: f32) {
        let hour = (self.hour + 24.0 * seconds / self.day_length).rem_euclid(24.0);
        self.hour = if hour.is_finite() { hour } else { self.hour };
    }
}
