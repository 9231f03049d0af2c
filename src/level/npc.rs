//! Who lives in a level, and what they do there.

use glam::{Vec2, Vec3};

use crate::common::filter::Filter;
use crate::common::settings::AgentSize;

/// A character in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Npc {
    /// What it is called.
    pub name: String,
    /// In sRGB, if the scene gives one.
    pub colour: Option<[u8; 3]>,
    /// In metres a second.
    pub speed: f32,
    /// Where it is at first.
    pub start: Vec3,
    /// What it does when left alone.
    pub route: Route,
    /// Its size, if not the level's own.
    pub size: Option<AgentSize>,
    /// What areas and links are worth to it.
    pub filter: Filter,
    /// Whether it is the one that the user steers.
    pub is_player: bool,
}

/// The behaviour of a level's NPC. It names others by their place in [`Level::npcs`](super::Level::npcs).
pub type Route = Behaviour<usize>;

/// What an agent does when left alone. `Other` is how it names another agent.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Behaviour<Other> {
    /// Nothing.
    #[default]
    Stand,
    /// Through the points to the last, and back the same way.
    Patrol(Vec<Vec3>),
    /// Through the points, and from the last on to the first.
    Loop(Vec<Vec3>),
    /// To one random point after another.
    Wander {
        /// The middle of the ground that it covers.
        around: Vec3,
        /// How far from there it goes, in metres.
        radius: f32,
    },
    /// From each hour of the day until the next that is listed, it keeps about a place.
    Schedule(Vec<(f32, Vec3)>),
    /// After another, to where that is heading, until it is within arm's length.
    Chase(Other),
    /// At another's side, on whichever is nearer.
    Escort(Other),
    /// In a place of its own behind a leader, who slows down for it. Where there is no room, it falls into line.
    Formation {
        /// Whom it follows.
        leader: Other,
        /// How far to the leader's right its place is, and how far behind, in metres.
        slot: Vec2,
    },
    /// Out of another's sight, whenever that comes near.
    Cover {
        /// Whom it hides from.
        threat: Other,
        /// How near that may come, in metres.
        radius: f32,
    },
}

impl<Other> Behaviour<Other> {
    /// The place of one of a leader's followers, numbered from 0, in a block that is this many abreast.
    pub fn in_ranks(leader: Other, follower: usize, abreast: usize, spacing: f32) -> Self {
        let (rank, file) = (follower / abreast.max(1), follower % abreast.max(1));
        let slot = Vec2::new(file as f32 - (abreast.max(1) - 1) as f32 / 2.0, rank as f32 + 1.0) * spacing;
        Self::Formation { leader, slot }
    }

    /// The same, naming the other agent another way. If there is no such agent, it stands.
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

    /// The points that it names.
    pub fn points(&self) -> Vec<Vec3> {
        match self {
            Self::Patrol(stops) | Self::Loop(stops) => stops.clone(),
            Self::Wander { around, .. } => vec![*around],
            Self::Schedule(times) => times.iter().map(|&(_, place)| place).collect(),
            _ => Vec::new(),
        }
    }

    /// The same points, to be moved.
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
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource, bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct Clock {
    /// From 0 to 24.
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
    /// Lets some seconds pass.
    pub fn advance(&mut self, seconds: f32) {
        let hour = (self.hour + 24.0 * seconds / self.day_length).rem_euclid(24.0);
        self.hour = if hour.is_finite() { hour } else { self.hour };
    }
}
