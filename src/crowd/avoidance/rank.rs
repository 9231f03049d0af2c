//! Who gives way to whom.

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// What an agent is about. Each role makes room for those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::crowd) enum Role {
    #[default]
    Resting,
    /// In the queue at a chokepoint or a dock, or giving way after pushing in vain.
    Waiting,
    /// Going back to a place that it was pushed from.
    Returning,
    Walking,
    /// It has the right of way through a chokepoint.
    Passing,
    /// It follows a plan that undoes a deadlock.
    Manoeuvring,
    /// The game drives it, or it is stepping out of an obstacle.
    Urgent,
    /// Nothing in the crowd can move it.
    Fixed,
}

impl Role {
    pub(in crate::crowd) fn stands(self) -> bool {
        self <= Self::Waiting
    }
}

/// An order of agents, in which the greater goes first. The fields are compared from the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::crowd) struct Rank {
    pub role: Role,
    pub priority: u8,
    seniority: i32,
    tie_breaker: [i16; 2],
    /// How many more times it can be inherited.
    inheritances: u8,
}

/// How many bodies deep a push reaches. The limit also ends a rank that is passed round in a ring.
const INHERITANCES: u8 = 16;

impl Rank {
    /// The high bits of `random` break ties.
    pub(in crate::crowd) fn new(role: Role, priority: u8, seniority: i32, random: u64) -> Self {
        let tie_breaker = [(random >> 48) as i16, (random >> 32) as i16];
        Self { role, priority, seniority, tie_breaker, inheritances: INHERITANCES }
    }

    /// The rank of a body that makes way for this one. It is just below this, so the push cannot come back.
    pub(super) fn inherited(self) -> Option<Self> {
        Some(Self { inheritances: self.inheritances.checked_sub(1)?, ..self })
    }

    #[inline]
    pub(super) fn is_inherited(self) -> bool {
        self.inheritances < INHERITANCES
    }

    /// A seeded direction.
    pub(super) fn direction(self) -> DVec2 {
        DVec2::from(self.tie_breaker.map(f64::from)).normalize_or_zero()
    }
}
