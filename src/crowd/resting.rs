//! Arriving, gathering round a goal that is taken, and going back after being pushed away.

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::avoidance::{Move, Role, Surroundings};
use super::scales::{ELBOW_ROOM, GIVING_UP, NEARBY, ROUNDING};
use super::{Agent, AgentState, Control, plan_view};
use crate::pathfinder::PathStatus;

/// How often it tries to go back among others who are resting. They push each other, so the tries must run out.
const TRIES: u8 = 10;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rest {
    /// The end of the path that it has arrived by.
    pub(super) place: Option<Vec3>,
    /// How far from there it is content to be, in metres.
    leeway: f32,
    pub(super) tries: u8,
}

/// How many agents have arrived at each goal, by the bits of its coordinates.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Gatherings(FxHashMap<[u32; 3], u32>);

impl Gatherings {
    pub(super) fn count(&mut self, places: impl Iterator<Item = Vec3>) {
        self.0.clear();
        places.for_each(|place| *self.0.entry(place.to_array().map(f32::to_bits)).or_default() += 1);
    }

    fn size(&self, place: Vec3) -> u32 {
        self.0.get(&place.to_array().map(f32::to_bits)).copied().unwrap_or(1)
    }

    /// How far from a place an agent's centre is at the edge of those who have gathered there.
    fn rim(&self, place: Vec3, agent: &Agent) -> f64 {
        let count = f64::from(self.size(place));
        // Those who stop short leave a hole, and stand loosely round it.
        let hole = agent.stop_distance() + agent.stop_distance().min(agent.radius);
        (hole.powi(2) + count * (ELBOW_ROOM * agent.radius).powi(2)).sqrt().max(2.0 * ELBOW_ROOM * agent.radius)
    }
}

impl Agent {
    /// Whether it has nowhere more to go: it has no goal, or it rests at its goal or among those gathered round that.
    pub fn is_settled(&self) -> bool {
        let is_done = matches!(self.state, AgentState::Idle | AgentState::Arrived);
        is_done && !self.is_under_way() && !self.is_displaced() && self.manoeuvre.is_none()
    }

    fn is_displaced(&self) -> bool {
        self.rest
            .place
            .is_some_and(|place| self.at.distance_squared(plan_view(place)) > f64::from(self.rest.leeway).powi(2))
    }

    /// Ends its trip if it has come near enough. Returns how the trip turned out, if that is news.
    pub(super) fn arrive(&mut self, made: &Move, gatherings: &Gatherings) -> Option<PathStatus> {
        let follower = self.follower.as_ref().filter(|follower| follower.is_on_last_run())?;
        let (end, left) = (follower.end(), follower.remaining(self.at));
        let has_given_up = self.progress.stalled_for > GIVING_UP;
        let Surroundings { meets_gathering, is_in_single_file, .. } = made.surroundings;
        let leeway = if left <= self.stop_distance() + self.arrival_tolerance() {
            let tolerance = match self.spec.control {
                Control::Steered { arrival_tolerance, .. } => f64::from(arrival_tolerance) + self.radius,
                _ => 0.0,
            };
            (self.stop_distance() + tolerance).max(left) + self.leeway()
        } else if meets_gathering && (is_in_single_file || has_given_up || left <= gatherings.rim(end, self)) {
            // Those who come later will push it about a little.
            left.max(gatherings.rim(end, self)) + self.radius
        } else if has_given_up && self.state == AgentState::Arrived {
            self.rest.leeway.into()
        } else {
            return None;
        };
        let status = follower.path().status;
        self.follower.as_mut()?.finish();
        if self.spec.control == Control::Crowd && left < ROUNDING {
            (self.position, self.velocity, self.momentum) = (end, Default::default(), Default::default());
        }
        (self.progress, self.passage, self.blockers) = Default::default();
        self.rest.leeway = leeway as f32;
        // The end of a path that a newer goal is about to replace is no outcome.
        (self.state == AgentState::Moving).then(|| {
            let is_complete = status == PathStatus::Complete;
            self.state = if is_complete { AgentState::Arrived } else { AgentState::Failed(status) };
            self.rest.place = is_complete.then_some(end);
            status
        })
    }

    fn arrival_tolerance(&self) -> f64 {
        match self.spec.control {
            Control::Steered { arrival_tolerance, braking_time } => {
                f64::from(arrival_tolerance).max(ROUNDING) - self.velocity.length() * f64::from(braking_time) / 2.0
            }
            _ if self.progress.insists() => self.leeway(),
            _ => ROUNDING,
        }
    }

    /// Sends a resting agent back to its place, once nobody is walking towards it.
    pub(super) fn rest(&mut self, made: &Move, gatherings: &Gatherings) {
        let Some(place) = self.rest.place.filter(|_| !self.wants_path) else { return };
        let rest = &mut self.rest;
        if made.inherited.is_some_and(|rank| rank.role > Role::Returning) {
            rest.tries = 0;
        }
        if made.surroundings.has_traffic || made.inherited.is_some() || rest.tries == TRIES || !self.is_displaced() {
            return;
        }
        let distance = self.at.distance(plan_view(place));
        if gatherings.size(place) > 1 && distance <= gatherings.rim(place, self) + self.radius {
            self.rest.leeway = (gatherings.rim(place, self) + self.radius) as f32;
        } else if distance > NEARBY * self.radius && self.spec.control != Control::Crowd {
            // The game has moved it farther than a step aside, so it will arrive afresh.
            self.set_off_again();
        } else {
            (self.rest.tries, self.wants_path) = (self.rest.tries + 1, true);
        }
    }
}
