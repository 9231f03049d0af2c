//! Times each of the plugin's systems separately, so that systems that Bevy runs between them are not counted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::{Adapt, BoxedSystem, IntoAdapterSystem, RunSystemError, ScheduleSystem};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::sets::NavSystems;

/// How long the plugin's systems have run. Bakes are not counted, because they run in the background.
#[derive(Resource, Clone, Debug, Default)]
pub struct NavTimes {
    nanoseconds: Arc<[AtomicU64; NavSystems::Draw as usize + 1]>,
}

impl NavTimes {
    /// The time spent in one set's systems since the app started. For a frame's time, subtract the previous frame's
    /// total.
    pub fn total(&self, set: NavSystems) -> Duration {
        Duration::from_nanos(self.nanoseconds[set as usize].load(Relaxed))
    }
}

/// Puts systems into one of the [`NavSystems`] sets, and adds their run times to that set's total.
#[derive(Clone)]
pub(super) struct SetTimer {
    times: NavTimes,
    set: NavSystems,
}

impl SetTimer {
    pub(super) fn new(app: &mut App, set: NavSystems) -> Self {
        Self { times: app.world_mut().get_resource_or_init::<NavTimes>().clone(), set }
    }

    pub(super) fn time<Marker>(&self, system: impl IntoSystem<(), (), Marker>) -> ScheduleConfigs<ScheduleSystem> {
        let system: BoxedSystem = Box::new(IntoSystem::into_system(IntoAdapterSystem::new(self.clone(), system)));
        system.in_set(self.set)
    }
}

impl<Timed: System<In = (), Out = ()>> Adapt<Timed> for SetTimer {
    type In = ();
    type Out = ();

    fn adapt(&mut self, (): (), run: impl FnOnce(()) -> Result<(), RunSystemError>) -> Result<(), RunSystemError> {
        let began = Instant::now();
        let result = run(());
        self.times.nanoseconds[self.set as usize].fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}
