//! The components by which the plugin tells a game about its agents.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::events::Trip;
use super::journeys::Journey;
use crate::common::link::LinkId;
use crate::crowd::{AgentId, AgentState, Crossing, Follower};
use crate::pathfinder::Path;
use crate::plugin::maps::{MapKey, NavSpace};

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
    pub(super) state: AgentState,
    pub(super) velocity: Vec3,
    pub(super) facing: Vec3,
    pub(super) remaining_distance: f32,
    pub(super) is_waiting: bool,
    pub(super) searches: u32,
    /// Whether the agent has been given an [`OnLink`] for the link that it is on.
    pub(super) is_on_link: bool,
    /// Whether a goal or a drive has suspended the agent's behaviour.
    pub(super) had_orders: bool,
    /// The position of the agent's feet on its map, before and after the latest fixed step.
    pub(crate) steps: [Vec3; 2],
    /// The transform's translation when the plugin last wrote or read it. Any other value is the game's doing.
    pub(super) last_seen: Option<Vec3>,

    /// Its map, and its id in that map's crowd.
    #[reflect(ignore)]
    pub(super) member: Option<(MapKey, AgentId)>,
    #[reflect(ignore)]
    pub(crate) space: NavSpace,
    #[reflect(ignore)]
    pub(super) parent: Option<Entity>,
    /// While the agent is held, the version of the level that its map's world must reach.
    #[reflect(ignore)]
    pub(super) awaits: Option<u64>,
    /// The entity that the crowd has been told to follow or chase.
    #[reflect(ignore)]
    pub(super) target: Option<Entity>,
    #[reflect(ignore)]
    pub(super) known: Known,
    #[reflect(ignore)]
    pub(crate) trip: Trip,
    #[reflect(ignore)]
    pub(super) is_new_door: bool,
    #[reflect(ignore)]
    pub(crate) follower: Option<Follower>,
    #[reflect(ignore)]
    pub(crate) journey: Option<Box<Journey>>,
    /// In a 2D map, the path and the waypoints ahead in pixels.
    #[reflect(ignore)]
    pub(super) in_pixels: Option<Box<(Path, Vec<Vec3>)>>,
}

/// What the crowd has been told and the game has been told, so that neither is told twice.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Known {
    /// The bits of the agent's `Goal`, so that even NaN equals itself.
    pub(super) goal: Option<[u32; 3]>,
    pub(super) has_behaviour: bool,
    pub(super) is_stuck: bool,
    pub(super) has_caught: bool,
    pub(super) crossing: Option<Crossing>,
    pub(super) door: Option<LinkId>,
}

impl AgentProgress {
    /// What the agent is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// Which order the agent is carrying out, or has just finished.
    pub fn trip(&self) -> Option<Trip> {
        (self.state != AgentState::Idle).then_some(self.trip)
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
        self.in_pixels.as_ref().map(|own| &own.0).or(self.follower.as_ref().map(Follower::path))
    }

    /// The waypoints that the agent has not passed yet.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.in_pixels.as_ref().map_or(self.follower.as_ref().map_or(&[], Follower::waypoints_ahead), |own| &own.1)
    }

    /// Whether the agent is waiting for its turn at a narrow place or a link.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// How many path searches the agent has made in total.
    pub fn searches(&self) -> u32 {
        self.searches
    }

    /// The map and the link of the shut door that the agent has come to, and whether it has only just come.
    pub(crate) fn door_ahead(&self) -> Option<(MapKey, LinkId, bool)> {
        Some((self.member?.0, self.known.door?, self.is_new_door))
    }

    pub(crate) fn map(&self) -> Option<MapKey> {
        Some(self.member?.0)
    }
}
