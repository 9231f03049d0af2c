//! Times the plugin's systems one by one, so that nothing that Bevy runs between them is counted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::{Adapt, BoxedSystem, IntoAdapterSystem, RunSystemError, ScheduleSystem};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::NavSystems;

/// How long the plugin's systems have run. Bakes are not counted, since they run off the frame.
#[derive(Resource, Clone, Debug, Default)]
pub struct NavTimes {
    nanoseconds: Arc<[AtomicU64; NavSystems::Draw as usize + 1]>,
}

impl NavTimes {
    /// The time in one set's systems since the app began. Take the difference between two frames.
    pub fn total(&self, set: NavSystems) -> Duration {
        Duration::from_nanos(self.nanoseconds[set as usize].load(Relaxed))
    }
}

/// Puts systems in one set, and adds their times to its total.
#[derive(Clone)]
pub(super) struct Stopwatch {
    times: NavTimes,
    set: NavSystems,
}

impl Stopwatch {
    pub(super) fn new(app: &mut App, set: NavSystems) -> Self {
        Self { times: app.world_mut().get_resource_or_init::<NavTimes>().clone(), set }
    }

    pub(super) fn time<Marker>(&self, system: impl IntoSystem<(), (), Marker>) -> ScheduleConfigs<ScheduleSystem> {
        let system: BoxedSystem = Box::new(IntoSystem::into_system(IntoAdapterSystem::new(self.clone(), system)));
        system.in_set(self.set)
    }
}

impl<Timed: System<In = (), Out = ()>> Adapt<Timed> for Stopwatch {
    type In = ();
    type Out = ();

    fn adapt(&mut self, (): (), run: impl FnOnce(()) -> Result<(), RunSystemError>) -> Result<(), RunSystemError> {
        let began = Instant::now();
        let result = run(());
        self.times.nanoseconds[self.set as usize].fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}
