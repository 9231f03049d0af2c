//! Detects an agent that is stuck, and lets it push its way out.
//!
//! If pushing does not help either, the agent may be the one that wedges the others in, so it backs off.

use glam::DVec2;

use super::Agent;
use super::bodies::{Body, Standing};

/// An agent is held up while it makes less than this share of the progress that it would like to.
const HELD_UP: f64 = 0.5;

/// The impatience gained per second of being held up. An agent starts to push after a quarter of a second.
const IMPATIENCE_GAIN: f64 = 2.0;

/// The impatience lost per second of moving freely. It fades slowly, so that one free step does not end the pushing.
const IMPATIENCE_DECAY: f64 = 0.6;

/// The seconds without progress before an agent backs off. Each picks a time in this range, so that two that block each
/// other do not back off together.
const BACK_OFF_DELAY: std::ops::Range<f64> = 2.5..5.0;

/// How long an agent backs off, in seconds.
const BACK_OFF_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    /// From 0 to 1. Past a half, it pushes those who rank below it.
    pub(super) impatience: f64,
    /// For how many seconds it has been held up without a break.
    pub(super) stalled_for: f64,
    /// How many seconds it has lost on its way to this goal.
    pub(super) delay: f64,
    /// Where it was when it last got anywhere, and how many seconds ago that was.
    headway: (DVec2, f64),
    /// The seconds for which it will still back off, and the angle from straight back at which it does.
    relenting: (f64, f64),
}

impl Patience {
    /// The velocity at which it backs off from what it would prefer, if it does.
    pub(super) fn retreat(&self, preferred: DVec2) -> Option<DVec2> {
        (self.relenting.0 > 0.0).then(|| DVec2::from_angle(self.relenting.1).rotate(-preferred / 2.0))
    }
}

impl Agent {
    /// `chance` gives a number from 0 to 1.
    pub(super) fn note_progress(&mut self, body: &Body, was_hindered: bool, seconds: f64, chance: f64) {
        let (patience, wanted) = (&mut self.patience, body.preferred.length_squared());
        let is_trying = (Standing::Returning..=Standing::Passing).contains(&body.standing) && wanted > 0.0;
        let is_starting = !was_hindered && self.velocity.length_squared() > body.velocity.length_squared();
        let is_held_up =
            is_trying && !is_starting && (body.is_making_way || self.velocity.dot(body.preferred) < HELD_UP * wanted);
        patience.impatience = (patience.impatience
            + seconds * if is_held_up { IMPATIENCE_GAIN } else { -IMPATIENCE_DECAY })
        .clamp(0.0, 1.0);
        patience.stalled_for = if is_held_up { patience.stalled_for + seconds } else { 0.0 };
        patience.delay += if is_held_up { seconds } else { 0.0 };

        patience.relenting.0 -= seconds;
        let has_got_on = !is_trying
            || patience.impatience == 0.0
            || self.at.distance_squared(patience.headway.0) > self.radius * self.radius;
        patience.headway = if has_got_on { (self.at, 0.0) } else { (patience.headway.0, patience.headway.1 + seconds) };
        if patience.headway.1 > BACK_OFF_DELAY.start + (BACK_OFF_DELAY.end - BACK_OFF_DELAY.start) * chance {
            (patience.headway.1, patience.relenting) = (0.0, (BACK_OFF_SECONDS, (chance * 1e3).fract() * 2.0 - 1.0));
        }
        if was_hindered {
            self.go_astray();
        }
    }
}
