//! Arriving, gathering round a goal that is taken, and going back after stepping aside.

use glam::{DVec2, Vec3};

use super::{Agent, AgentState, Control, plan_view};
use crate::pathfinder::PathStatus;

/// How many seconds of peace an agent waits for before it goes back. Each attempt doubles them, up to the second.
const PEACE: [f64; 2] = [0.7, 10.0];

/// After this many seconds of getting nowhere, one that is going back or joining a gathering stays where it is.
const GIVING_UP: f64 = 1.5;

/// For how many seconds an agent goes round a gathering, and at what angle from its middle.
const CIRCLING: (f64, f64) = (12.0, 1.25);

/// An agent that the game has moved this many radii from its goal has not just stepped aside, and will arrive afresh.
const FAR_OFF: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rest {
    /// Where it arrived, unless it only got as near as a gathering let it.
    pub(super) home: Option<Vec3>,
    /// For how many seconds nothing has moved it.
    peace: f64,
    attempts: i32,
    /// For how many seconds it has been looking for a way into a gathering, and the angle by which it is turning aside
    /// to do so.
    circling: (f64, f64),
}

impl Rest {
    pub(super) fn skirt(&self, direction: DVec2) -> DVec2 {
        if self.circling.1 == 0.0 { direction } else { DVec2::from_angle(self.circling.1).rotate(direction) }
    }
}

/// Where an agent has come to rest, and where it was making for.
pub(super) struct Resident {
    pub(super) at: DVec2,
    pub(super) radius: f64,
    pub(super) end: Option<DVec2>,
    pub(super) is_immovable: bool,
}

impl Resident {
    /// Whether it has taken a place for good, so that there is no room there for another of this radius.
    pub(super) fn has_taken(&self, place: DVec2, radius: f64) -> bool {
        let claim = if self.is_immovable { Some(self.at) } else { self.end };
        claim.is_some_and(|claim| claim.distance(place) < 0.95 * (self.radius + radius))
    }
}

/// Those who have come to rest round one goal.
pub(super) struct Gathering {
    goal: DVec2,
    size: usize,
    /// Which way it bulges from the goal.
    bulge: DVec2,
}

impl Gathering {
    pub(super) fn round(goal: DVec2, residents: impl Iterator<Item = Resident>) -> Self {
        let (size, bulge) = residents.fold((0, DVec2::ZERO), |(size, sum), one| (size + 1, sum + one.at - goal));
        Self { goal, size, bulge }
    }
}

impl Agent {
    pub(super) fn as_resident(&self) -> Option<Resident> {
        let is_immovable = self.spec.control == Control::Free || self.spec.speed == 0.0;
        let end = self.follower.as_ref().map(|follower| plan_view(follower.end()));
        let is_resting = !self.is_under_way() && self.traversal.is_none() && self.spec.is_solid;
        is_resting.then_some(Resident { at: self.at, radius: self.radius, end, is_immovable })
    }

    /// The end of its path, if no link comes before that.
    pub(super) fn end_ahead(&self) -> Option<Vec3> {
        let follower = self.follower.as_ref().filter(|follower| !follower.is_finished() && self.traversal.is_none())?;
        let is_near = follower.legs_ahead()[0].0 < 100.0 * self.radius.max(0.1);
        (is_near && follower.legs_ahead().iter().all(|leg| leg.1.is_none())).then(|| follower.end())
    }

    pub(super) fn is_at_end(&self, was_hindered: bool) -> bool {
        let left = f64::from(self.remaining_distance());
        match self.spec.control {
            Control::Steered { arrival_tolerance, braking_time } => {
                left + self.velocity.length() * f64::from(braking_time) / 2.0 <= f64::from(arrival_tolerance).max(1e-3)
            }
            _ if self.patience.stalled_for > 0.3 => left < self.radius.max(0.05),
            _ => left < if was_hindered { self.radius / 4.0 } else { 0.0 } + 1e-3,
        }
    }

    /// Whether it has come as near to a gathering as it is worth coming.
    pub(super) fn joins(&self, gathering: &Gathering) -> bool {
        /// Discs that lie together by chance cover about this share of the ground.
        const PACKING: f64 = 0.6;
        let rim = self.radius * ((gathering.size as f64 / PACKING).sqrt() + 1.0);
        f64::from(self.remaining_distance()) <= rim
            || self.patience.stalled_for > GIVING_UP
            || self.rest.circling.0 > CIRCLING.0
    }

    /// Those who come from one side would all stop there, unless they went round by its thinner side.
    pub(super) fn go_round(&mut self, gathering: Option<&Gathering>, seconds: f64) {
        let (time, angle) = &mut self.rest.circling;
        let Some(&Gathering { goal, bulge, .. }) = gathering else {
            return *angle = angle.signum() * (angle.abs() - 3.0 * seconds).max(0.0);
        };
        let side = if *time == 0.0 { bulge.perp_dot(goal - self.at) } else { *angle };
        (*time, *angle) = (*time + seconds, CIRCLING.1.copysign(side));
        // Going round brings it no nearer, but is no reason to push or to give up.
        (self.patience.impatience, self.patience.stalled_for) = (0.0, 0.0);
    }

    /// Comes to rest. It returns how the trip turned out, if that is news.
    pub(super) fn end_trip(&mut self, has_home: bool) -> Option<PathStatus> {
        let follower = self.follower.as_mut()?;
        follower.finish();
        let (status, end) = (follower.path().status, follower.end());
        if self.spec.control == Control::Crowd && self.at.distance(plan_view(end)) < 1e-3 {
            (self.position, self.velocity) = (end, DVec2::ZERO);
        }
        (self.patience.impatience, self.patience.stalled_for, self.passage) = (0.0, 0.0, Default::default());
        // The end of a path that a newer goal is about to replace is no outcome.
        (self.state == AgentState::Moving).then(|| {
            self.rest = Rest { home: has_home.then_some(end), ..Rest::default() };
            self.state = if status == PathStatus::Complete { AgentState::Arrived } else { AgentState::Failed(status) };
            status
        })
    }

    /// Sends a displaced agent back to its resting place, or ends that trip if the agent is stuck.
    pub(super) fn update_return_home(&mut self, seconds: f64, home_is_taken: bool) {
        let Some(home) = self.rest.home.filter(|_| self.state == AgentState::Arrived && self.drive.is_none()) else {
            return;
        };
        if self.is_under_way() || self.wants_path {
            if self.patience.stalled_for > GIVING_UP {
                self.end_trip(true);
            }
            return;
        }
        let distance = self.at.distance(plan_view(home));
        let tolerance = match self.spec.control {
            Control::Steered { arrival_tolerance, .. } => f64::from(arrival_tolerance) + self.radius,
            _ => self.radius * 0.3 + 1e-3,
        };
        let rest = &mut self.rest;
        rest.peace = if self.velocity.length_squared() < 1e-4 { rest.peace + seconds } else { 0.0 };
        if distance <= tolerance {
            rest.attempts = if rest.peace > PEACE[1] { 0 } else { rest.attempts };
        } else if rest.peace > (PEACE[0] * 2f64.powi(rest.attempts)).min(PEACE[1]) && !home_is_taken {
            (rest.peace, rest.attempts, self.wants_path) = (0.0, (rest.attempts + 1).min(8), true);
            if distance > FAR_OFF * self.radius && self.spec.control != Control::Crowd {
                self.set_goal(self.goal);
            }
        }
    }
}
