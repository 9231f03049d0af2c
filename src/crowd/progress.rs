//! Notices that an agent is held up for a moment, or is stuck for good.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Agent;

/// An agent is held up while it makes less than this share of the progress that it would like to.
const HELD_UP: f64 = 0.5;

/// The seconds of being held up after which an agent insists on its way.
const PATIENCE: f32 = 0.25;

/// The seconds of walking freely in which it calms down again. One free step must not end the pushing.
const CALMING: f32 = 0.8;

/// After this many seconds of getting nowhere it is stuck, and tries something else.
pub(super) const STUCK: f32 = 1.5;

/// After this many it gives up: it looks for a detour, or else stays short of a goal that others have taken.
pub(super) const GIVING_UP: f32 = 3.0 * STUCK;

/// The tangent of the angle by which it veers from one that is in its way: when it is calm, and when most frustrated.
const CALM_VEER: f32 = 0.35;
const FRUSTRATED_VEER: f32 = 1.4;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// It insists from 1 up, and this goes no higher than 2.
    frustration: f32,
    /// For how many seconds it has been held up since it last got on by its own radius.
    pub(super) stalled_for: f32,
    /// The metres that it has got on since then.
    gained: f32,
    /// The steps since it set off. Among walkers, the one that set off first goes first.
    pub(super) age: u32,
}

impl Progress {
    pub(super) fn insists(&self) -> bool {
        self.frustration >= 1.0
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.stalled_for > STUCK
    }

    pub(super) fn is_calm(&self) -> bool {
        self.frustration == 0.0
    }

    /// It is positive to the right. One that stays stuck tries the other side, each time for twice as long.
    pub(super) fn veer(&self) -> f32 {
        let tries = ((self.stalled_for / STUCK / 2.0) as u32).checked_ilog2().map_or(0, |doublings| doublings + 1);
        let tangent = CALM_VEER + (FRUSTRATED_VEER - CALM_VEER) * self.frustration / 2.0;
        if tries.is_multiple_of(2) { tangent } else { -tangent }
    }

    /// `is_starting` is for one that is slow only because it has yet to pick up speed.
    pub(super) fn note(&mut self, preferred: DVec2, velocity: DVec2, is_starting: bool, radius: f64, seconds: f32) {
        let (direction, speed) = preferred.normalize_and_length();
        let progress = velocity.dot(direction);
        let is_held_up = speed > 0.0 && !is_starting && progress < HELD_UP * speed;
        self.frustration = (self.frustration + seconds / if is_held_up { PATIENCE } else { -CALMING }).clamp(0.0, 2.0);
        self.stalled_for += if is_held_up { seconds } else { 0.0 };
        // One that is pushed back and comes on again has got nowhere.
        self.gained = (self.gained + progress as f32 * seconds).max(-2.0 * radius as f32);
        if speed == 0.0 || f64::from(self.gained) > radius {
            (self.stalled_for, self.gained) = (0.0, 0.0);
        }
        self.age = self.age.saturating_add(1);
    }
}

/// The seconds in one place after which an agent is reported as stuck. By then it has tried a detour.
const REPORTING: f32 = GIVING_UP + STUCK;

/// The same for one that is waiting for its turn, which can take this long at a busy door.
const REPORTING_IN_QUEUE: f32 = 30.0;

/// It is still in one place within this many radii, since a blocked agent tries both sides.
const ONE_PLACE: f64 = 4.0;

/// A stuck agent is free again once its way has become shorter, or it has gone this many times as far on a detour.
const LEAVING: f64 = 3.0;

/// How long an agent that is under way has stayed in one place.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Headway {
    place: DVec2,
    /// The length of its way from there.
    remaining: f32,
    /// The share of the time until it is stuck that has passed.
    delay: f32,
}

impl Headway {
    /// An agent that is stuck tries again after longer and longer waits, each time for as long as at first.
    pub(super) fn is_between_tries(&self) -> bool {
        let period = self.delay as u32;
        period > 0 && !(period > 2 && period.is_power_of_two())
    }
}

impl Agent {
    /// Whether it has a path, but has not got on for six seconds, or for half a minute in a queue. Waiting for a
    /// platform does not count. It keeps trying.
    pub fn is_stuck(&self) -> bool {
        self.headway.delay >= 1.0
    }

    /// `seconds` have passed since the last call.
    pub(super) fn note_headway(&mut self, seconds: f32) {
        let is_excused = self.is_paused || self.drive.is_some() || self.ride.is_in_queue() || self.traversal.is_some();
        // A slow agent needs less to show that it is getting on.
        let enough = (ONE_PLACE * self.radius).min(HELD_UP * self.top_speed() * self.pace * f64::from(REPORTING));
        let (moved, remaining) = (self.at.distance(self.headway.place), self.remaining_distance());
        let has_got_on = match self.is_stuck() {
            true => f64::from(self.headway.remaining - remaining) >= enough || moved >= LEAVING * enough,
            false => moved >= enough,
        };
        if is_excused || !self.is_under_way() || has_got_on {
            self.headway = Headway { place: self.at, remaining, delay: 0.0 };
        } else {
            self.headway.delay += seconds / if self.is_waiting() { REPORTING_IN_QUEUE } else { REPORTING };
        }
    }
}
