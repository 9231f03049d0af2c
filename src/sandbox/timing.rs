//! How long the last few hundred frames took, and how much of each went on navigation.

use std::collections::VecDeque;
use std::time::Instant;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use wayglass::plugin::NavSystems;

use super::Phase;

const FRAMES_KEPT: usize = 300;

/// For a stopwatch whose systems have no set place in their schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Anywhere;

pub fn plugin(app: &mut App) {
    app.init_resource::<Timings>().add_systems(Last, end_frame);
    time(app, "Planning", RunFixedMainLoop, [NavSystems::Plan; 2], RunFixedMainLoopSystems::BeforeFixedMainLoop);
    time(app, "Walking", FixedUpdate, [NavSystems::Move; 2], Anywhere);
    time(
        app,
        "Interpolating",
        RunFixedMainLoop,
        [NavSystems::Interpolate; 2],
        RunFixedMainLoopSystems::AfterFixedMainLoop,
    );
    time(app, "Overlays", PostUpdate, [NavSystems::Draw; 2], Anywhere);
    time(app, "Sandbox", Update, [Phase::Open, Phase::Show], Anywhere);
}

/// Seconds, for each of the last frames.
#[derive(Default)]
pub struct History(VecDeque<f32>);

impl History {
    fn push(&mut self, seconds: f32) {
        self.0.push_front(seconds);
        self.0.truncate(FRAMES_KEPT);
    }

    /// The mean and the 99th percentile, in milliseconds.
    pub fn milliseconds(&self) -> [f32; 2] {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f32::total_cmp);
        let p99 = sorted.get((sorted.len() * 99).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0);
        [sorted.iter().sum::<f32>() / sorted.len().max(1) as f32, p99].map(|seconds| seconds * 1e3)
    }
}

pub struct Stopwatch {
    pub name: &'static str,
    pub history: History,
    began: Instant,
    this_frame: f32,
}

#[derive(Resource, Default)]
pub struct Timings {
    pub frames: History,
    pub systems: Vec<Stopwatch>,
    /// All of `systems` together.
    pub ours: History,
}

/// Times everything from the start of one set to the end of another. That includes whatever Bevy runs in between.
fn time(
    app: &mut App,
    name: &'static str,
    schedule: impl ScheduleLabel,
    [first, last]: [impl SystemSet; 2],
    within: impl SystemSet,
) {
    let systems = &mut app.world_mut().resource_mut::<Timings>().into_inner().systems;
    let index = systems.len();
    systems.push(Stopwatch { name, history: History::default(), began: Instant::now(), this_frame: 0.0 });
    let start = move |mut timings: ResMut<Timings>| timings.systems[index].began = Instant::now();
    let stop = move |mut timings: ResMut<Timings>| {
        let stopwatch = &mut timings.systems[index];
        stopwatch.this_frame += stopwatch.began.elapsed().as_secs_f32();
    };
    app.add_systems(schedule, (start.before(first), stop.after(last)).in_set(within));
}

fn end_frame(mut timings: ResMut<Timings>, time: Res<Time<Real>>) {
    let total = timings.systems.iter().map(|stopwatch| stopwatch.this_frame).sum();
    timings.ours.push(total);
    timings.frames.push(time.delta_secs());
    timings.systems.iter_mut().for_each(|stopwatch| stopwatch.history.push(std::mem::take(&mut stopwatch.this_frame)));
}
