//! What agents see of one another in a step. Each reads the others' bodies and writes only its own move, so the moves
//! can be chosen in any order, on any number of threads.

use glam::DVec2;

use super::ALLOWED_OVERLAP;
use super::rank::{Rank, Role};
use crate::crowd::scales::ELBOW_ROOM;
use crate::crowd::terrain::Footing;
use crate::mesh::MeshLocation;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::crowd) enum Presence {
    /// There is no agent in the slot, or it is nowhere.
    #[default]
    Absent,
    /// An agent that is not solid.
    Phantom,
    Solid,
    /// Room that an agent needs on a link. Until it takes off, only those of lower rank keep out.
    Reservation,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::crowd) struct Body {
    pub at: DVec2,
    /// The velocity that it walked at in the last step, without the push of those that it overlapped.
    pub velocity: DVec2,
    /// The velocity that it chose in the last step.
    pub desired: DVec2,
    /// What it would do if it were alone. For a reservation, the direction of its link.
    pub preferred: DVec2,
    /// Where its trip ends, or ended.
    pub end: Option<glam::Vec2>,
    pub radius: f64,
    pub top_speed: f64,
    pub acceleration: f32,
    /// How far off it looks for neighbours.
    pub range: f32,
    /// Of its feet and of its head.
    pub heights: [f32; 2],
    pub own_rank: Rank,
    /// Its own rank, or one that it inherited in the last step.
    pub rank: Rank,
    /// How far it turns aside from those in its way, as a tangent. It is positive to the right.
    pub veer: f32,
    pub role: Role,
    pub presence: Presence,
    /// Whether it has lost patience, and expects those of lower rank to make way.
    pub insists: bool,
    /// Whether it keeps a distance from its goal. It then does not push into those who are gathered there.
    pub stops_short: bool,
    /// Whether it has got nowhere for so long that it even pushes one that it is following.
    pub is_stuck: bool,
    /// Whether it has found no way round one that cannot be moved, and so stands behind it.
    pub is_barred: bool,
    /// It is `None` for one that is stepping out of an obstacle, which no wall holds back.
    pub spot: Option<MeshLocation>,
    pub footing: Footing,
    pub slot: u32,
}

impl Body {
    /// Whether it is making way for another.
    #[inline]
    pub(super) fn yields(&self) -> bool {
        self.rank.is_inherited()
    }

    /// Whether another is close, or would come closer if either did what it is doing or what it wants to.
    #[inline]
    pub(super) fn heeds(&self, other: &Self, distance_squared: f64) -> bool {
        let offset = other.at - self.at;
        let is_closing = offset.dot(self.velocity).max(offset.dot(self.preferred))
            > offset.dot(other.velocity).min(offset.dot(other.desired));
        is_closing | (distance_squared < (ELBOW_ROOM * (self.radius + other.radius)).powi(2))
    }

    #[inline]
    pub(super) fn touches(&self, other: &Self) -> bool {
        self.at.distance_squared(other.at) < (ELBOW_ROOM * (self.radius + other.radius)).powi(2)
    }

    /// Whether there is no room for both at the ends of their trips.
    #[inline]
    pub(super) fn shares_end_with(&self, other: &Self) -> bool {
        let reach = (self.radius + other.radius) * (1.0 - ALLOWED_OVERLAP);
        self.end.zip(other.end).is_some_and(|(own, others)| f64::from(own.distance(others)) < reach)
    }

    /// Whether another rests at the end of this one's trip, or among those who have gathered there.
    #[inline]
    pub(super) fn is_bound_for(&self, other: &Self) -> bool {
        matches!(other.role, Role::Resting | Role::Fixed) && self.shares_end_with(other)
    }

    /// Whether another is in front of this one, and going the same way.
    #[inline]
    pub(super) fn is_behind(&self, other: &Self) -> bool {
        let offset = other.at - self.at;
        offset.dot(self.preferred) > 0.0 && offset.dot(other.preferred) > 0.0
    }
}

/// What a body does in a step, and what it saw.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::crowd) struct Move {
    pub to: DVec2,
    pub spot: Option<MeshLocation>,
    /// The next step's [`Body::velocity`].
    pub velocity: DVec2,
    pub desired: DVec2,
    /// The rank of the one that it makes way for.
    pub inherited: Option<Rank>,
    /// The next step's [`Body::range`].
    pub range: f32,
    /// Whether others kept it from doing what it preferred.
    pub was_hindered: bool,
    pub surroundings: Surroundings,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::crowd) struct Surroundings {
    /// The slot of the nearest one that is in its way, and is not going on.
    pub blocker: Option<u32>,
    /// Whether it touches one that rests at the end of its own trip, or round that.
    pub meets_gathering: bool,
    /// Whether that is in a place too narrow to go round it.
    pub is_in_single_file: bool,
    /// Whether someone is walking close by.
    pub has_traffic: bool,
}
