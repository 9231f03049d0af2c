//! Who gives way to whom.

use glam::DVec2;

/// What an agent is about. Each role makes room for those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::crowd) enum Role {
    #[default]
    Resting,
    /// In the queue at a chokepoint or a dock.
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

/// A total order of agents, in which the greater goes first. From the top, its bits are the role, the game's priority,
/// the seniority, a tie-breaker, and how many more times the rank can be inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::crowd) struct Rank(u64);

const ROLE_SHIFT: u32 = 61;
const PRIORITY_SHIFT: u32 = 53;
const SENIORITY_SHIFT: u32 = 29;
const TIE_SHIFT: u32 = 5;

/// How many bodies deep a push reaches. The limit also ends a rank that is passed round in a ring.
const INHERITANCES: u64 = 16;

impl Rank {
    pub(in crate::crowd) const MAX_SENIORITY: u32 = (1 << (PRIORITY_SHIFT - SENIORITY_SHIFT)) - 1;

    pub(in crate::crowd) fn new(role: Role, priority: u8, seniority: u32, tie_breaker: u64) -> Self {
        let tie = tie_breaker >> (u64::BITS - (SENIORITY_SHIFT - TIE_SHIFT));
        Self(
            (role as u64) << ROLE_SHIFT
                | u64::from(priority) << PRIORITY_SHIFT
                | u64::from(seniority.min(Self::MAX_SENIORITY)) << SENIORITY_SHIFT
                | tie << TIE_SHIFT
                | INHERITANCES,
        )
    }

    /// The rank of a body that makes way for this one. It is just below this, so the push cannot come back.
    pub(super) fn inherited(self) -> Option<Self> {
        (!self.0.is_multiple_of(1 << TIE_SHIFT)).then(|| Self(self.0 - 1))
    }

    /// A seeded direction, from the two halves of the tie-breaker.
    pub(super) fn direction(self) -> DVec2 {
        let half = (SENIORITY_SHIFT - TIE_SHIFT) / 2;
        let signed = |shift: u32| (self.0 >> shift & ((1 << half) - 1)) as f64 - f64::from(1 << (half - 1));
        DVec2::new(signed(TIE_SHIFT), signed(TIE_SHIFT + half)).normalize_or_zero()
    }

    pub(super) fn priority(self) -> u8 {
        (self.0 >> PRIORITY_SHIFT) as u8
    }

    pub(in crate::crowd) fn is_above(self, role: Role) -> bool {
        self.0 >> ROLE_SHIFT > role as u64
    }
}
