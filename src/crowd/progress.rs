//! Notices that an agent is held up for a moment, or is stuck for good.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Agent;
use super::scales::{GIVING_UP, LOOKAHEAD, REACTION_TIME, SLOW, STANDOFF, STUCK};

/// The tangent of the angle by which it veers from one that is in its way, while it is calm. Frustration triples it.
const VEER: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// It insists from 1 up, and this goes no higher than 2.
    frustration: f32,
    /// For how many seconds it has been held up since it last got on by its own radius.
    pub(super) stalled_for: f32,
    /// The metres that it has got on since then.
    gained: f32,
    /// How long it had been stalled when it last looked for a way round.
    #[serde(default)]
    last_try: f32,
    /// Whether it found none.
    #[serde(default)]
    pub(super) is_barred: bool,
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

    /// One that it has pushed into a corner cannot make way. So after pushing in vain, it gives way itself for as long.
    pub(super) fn relents(&self) -> bool {
        (self.stalled_for / GIVING_UP) as u32 % 2 == 1
    }

    pub(super) fn is_calm(&self) -> bool {
        self.frustration == 0.0
    }

    /// It looks for a way round those who cannot be moved once it is stuck, and again each time that its wait has doubled.
    pub(super) fn wants_way_round(&self) -> bool {
        self.stalled_for > STUCK.max(2.0 * self.last_try)
    }

    pub(super) fn note_try(&mut self) {
        self.last_try = self.stalled_for;
    }

    /// How far it turns to the right of those in its way, as a tangent.
    pub(super) fn veer(&self) -> f32 {
        VEER * (1.0 + self.frustration)
    }

    /// `is_starting` is for one that is slow only because it has yet to pick up speed.
    pub(super) fn note(&mut self, preferred: DVec2, velocity: DVec2, is_starting: bool, radius: f64, seconds: f32) {
        let (direction, speed) = preferred.normalize_and_length();
        let progress = velocity.dot(direction);
        let is_held_up = speed > 0.0 && !is_starting && progress < SLOW * speed;
        // It calms down slowly, since one free step must not end the pushing.
        self.frustration =
            (self.frustration + seconds / if is_held_up { REACTION_TIME as f32 } else { -STUCK }).clamp(0.0, 2.0);
        self.stalled_for += if is_held_up { seconds } else { 0.0 };
        // One that is pushed back and comes on again has got nowhere.
        self.gained = (self.gained + progress as f32 * seconds).max(-2.0 * radius as f32);
        if speed == 0.0 || f64::from(self.gained) > radius {
            (self.stalled_for, self.gained, self.last_try, self.is_barred) = Default::default();
        }
        self.age = self.age.saturating_add(1);
    }
}

/// The seconds in one place after which an agent is reported as stuck. By then it has tried a detour.
const REPORTING: f32 = GIVING_UP + STUCK;

/// The same for one that is waiting for its turn, which can take this long at a busy door.
const REPORTING_IN_QUEUE: f32 = 30.0;

/// How long an agent that is under way has stayed in one place.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Headway {
    place: DVec2,
    /// The length of its way from there.
    remaining: f32,
    /// The share of the time until it is stuck that has passed.
    delay: f32,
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
        let enough = (STANDOFF * self.radius).min(SLOW * self.top_speed() * self.pace * f64::from(REPORTING));
        let (moved, remaining) = (self.at.distance(self.headway.place), self.remaining_distance());
        // A stuck agent is jostled about, so it is free again only once its way is shorter or it is far off on a detour.
        let has_got_on = match self.is_stuck() {
            true => f64::from(self.headway.remaining - remaining) >= enough || moved >= LOOKAHEAD * self.scale(),
            false => moved >= enough,
        };
        if is_excused || !self.is_under_way() || has_got_on {
            self.headway = Headway { place: self.at, remaining, delay: 0.0 };
        } else {
            self.headway.delay += seconds / if self.is_waiting() { REPORTING_IN_QUEUE } else { REPORTING };
        }
    }
}
