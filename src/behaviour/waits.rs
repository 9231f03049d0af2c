//! How long an agent waits at the stops of its route.

use std::collections::BTreeMap;

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// How long an agent waits at each stop of a patrol or a loop, and between walks while it wanders.
///
/// The default is a random time from 0.3 to 1.5 seconds, so that agents do not move in step. A time that is negative or
/// NaN counts as 0. With the `bevy` feature this is a component, which goes beside a `NavBehaviour`.
///
/// ```
/// let sentry = wayglass::behaviour::Waits::between(1.0, 2.0).at_stop(0, 10.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::component::Component, bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::behaviour")]
pub struct Waits {
    /// The least and the most seconds.
    usual: [f32; 2],
    by_stop: BTreeMap<usize, f32>,
}

impl Default for Waits {
    fn default() -> Self {
        Self::between(0.3, 1.5)
    }
}

impl Waits {
    /// The same number of seconds at every stop.
    pub fn of(seconds: f32) -> Self {
        Self::between(seconds, seconds)
    }

    /// A random number of seconds at every stop.
    pub fn between(least: f32, most: f32) -> Self {
        Self { usual: [least, most], by_stop: BTreeMap::new() }
    }

    /// Sets the seconds for one stop, by its index in the route.
    pub fn at_stop(mut self, stop: usize, seconds: f32) -> Self {
        self.by_stop.insert(stop, seconds);
        self
    }

    pub(super) fn choose(&self, stop: Option<usize>, random: &mut impl Rng) -> f32 {
        let own = stop.and_then(|stop| self.by_stop.get(&stop));
        let bounds = own.map_or(self.usual, |&seconds| [seconds; 2]);
        let [least, most] = bounds.map(|seconds| if seconds > 0.0 { seconds.min(f32::MAX / 2.0) } else { 0.0 });
        if least < most { random.random_range(least..most) } else { least }
    }
}
