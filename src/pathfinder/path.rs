//! The result of a path query.

use std::time::Duration;

use derive_more::Display;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::handover::{Choice, Handover};
use crate::common::link::{LinkId, LinkKind};
use crate::search::{Algorithm, Counters};

/// How a request turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[display("{}", self.name())]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum PathStatus {
    /// The path reaches the goal.
    Complete,
    /// The goal cannot be reached, and the path ends as near to it as possible.
    Partial,
    /// Both ends are on walkable floor, but there is no way between them.
    Unreachable,
    /// There is no walkable floor near the start.
    #[default]
    StartOffMesh,
    /// There is no walkable floor near the goal.
    GoalOffMesh,
    /// The world was not baked for an agent of this size. Only agents report this status.
    SizeNotBaked,
}

impl PathStatus {
    /// The name that the command line and JSON use, such as `goal-off-mesh`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::Unreachable => "unreachable",
            Self::StartOffMesh => "start-off-mesh",
            Self::GoalOffMesh => "goal-off-mesh",
            Self::SizeNotBaked => "size-not-baked",
        }
    }

    /// What the status means, in words for a player or a log.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Complete => "the path reaches the goal",
            Self::Partial => "the goal cannot be reached, so the path ends at the nearest point that can",
            Self::Unreachable => "the goal is cut off: no floor or link that may be used leads to it",
            Self::StartOffMesh => "there is no walkable floor near the start",
            Self::GoalOffMesh => "there is no walkable floor near the goal",
            Self::SizeNotBaked => "no baked size suits the agent, and none can be widened to its radius",
        }
    }
}

/// The answer to a [`PathRequest`](super::PathRequest).
///
/// Two paths are equal if they go the same way: they have the same status, waypoints and links. How they were found, and
/// how long that took, do not count. The default is no path.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Path {
    /// Whether there is a path, and if not, why.
    pub status: PathStatus,
    /// The algorithm that ran.
    pub algorithm: Algorithm,
    /// If another algorithm ran than the one requested, this names the requested one and gives the reason.
    pub handover: Option<Handover>,
    /// Whether the path is guaranteed to be the cheapest on the algorithm's grid or mesh.
    pub is_cheapest: bool,
    /// The points from start to end. It is empty if there is no path. Except on links, the line through the points
    /// stays within a step's height of the floor, unless only [corners](super::PathRequest::corners) were asked for.
    pub waypoints: Vec<Vec3>,
    /// The off-mesh links that the path takes, in order.
    pub links: Vec<LinkCrossing>,
    /// Which of [several goals](super::Pathfinder::find_nearest) the path leads to, from 0.
    pub goal: usize,
    /// The length in plan view, in metres.
    pub length: f32,
    /// The total cost: each metre at its area's cost, each link at its own, and climbing and walls if the search
    /// counted them.
    pub cost: f32,
    /// Whether the start had to be moved sideways to put it on the floor. A change of height alone does not count.
    pub start_moved: bool,
    /// Whether the path ends to one side of the requested goal. A change of height alone does not count.
    pub goal_moved: bool,
    /// How much work the search did. All the counters are zero if the answer needed no search.
    pub counters: Counters,
    /// Whether the path came from the cache.
    pub is_cached: bool,
    /// The time spent on the whole request.
    #[serde(skip)]
    pub elapsed: Duration,
}

/// A place where a path takes an off-mesh link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// The index of the waypoint at which the link starts. The link ends at the next waypoint.
    pub takeoff: usize,
    /// What kind of link it is.
    pub kind: LinkKind,
    /// Which link it is.
    pub link: LinkId,
    /// The link's [tag](crate::level::Link::tag).
    pub tag: u32,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        (self.status, &self.waypoints, &self.links) == (other.status, &other.waypoints, &other.links)
    }
}

impl Path {
    /// Forgets the last answer, apart from its lists, which are kept to be filled again.
    pub(super) fn reset(&mut self, Choice { algorithm, handover }: Choice) {
        let (waypoints, links) = (std::mem::take(&mut self.waypoints), std::mem::take(&mut self.links));
        *self = Self { algorithm, handover, waypoints, links, ..Self::default() };
    }

    /// The same path, walked the other way.
    pub(super) fn reversed(mut self) -> Self {
        self.waypoints.reverse();
        self.links.reverse();
        self.links.iter_mut().for_each(|link| link.takeoff = self.waypoints.len() - 2 - link.takeoff);
        self
    }

    /// The algorithm that was requested, whether or not it ran.
    pub fn requested(&self) -> Algorithm {
        self.handover.map_or(self.algorithm, Handover::requested)
    }

    /// Whether the path reaches the goal.
    pub fn is_complete(&self) -> bool {
        self.status == PathStatus::Complete
    }
}
