//! How long the last few hundred frames took, and how much of each went on our own systems.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use wayglass::plugin::{NavSystems, NavTimes};

use super::Phase;
use crate::cli::times::mean_p99_and_worst;

pub fn plugin(app: &mut App) {
    app.init_resource::<Timings>().init_resource::<OwnTimes>().add_systems(Last, end_frame);
    time(app, Group::Sandbox, Update, [Phase::Open, Phase::Show]);
    time(app, Group::Panels, EguiPrimaryContextPass, [Panels; 2]);
}

/// Everything that the sandbox draws with egui.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Panels;

#[derive(Clone, Copy)]
enum Group {
    Sandbox,
    Panels,
}

#[derive(Clone, Copy)]
enum Source {
    Plugin(NavSystems),
    Own(Group),
    Sum,
    Frame,
}

const ROWS: [(&str, &str, Source); 10] = [
    ("Receiving", "Taking in a finished bake", Source::Plugin(NavSystems::Receive)),
    ("Planning", "Taking orders, and searching within the budget", Source::Plugin(NavSystems::Plan)),
    ("Walking", "The crowd's fixed steps. A slow frame holds several", Source::Plugin(NavSystems::Move)),
    ("Interpolating", "Placing the figures between two steps", Source::Plugin(NavSystems::Interpolate)),
    ("Gathering", "Noticing changes to the level, and starting a bake", Source::Plugin(NavSystems::Gather)),
    ("Overlays", "Making the overlays' lines", Source::Plugin(NavSystems::Draw)),
    ("Sandbox", "Input, tools, limbs and scenery", Source::Own(Group::Sandbox)),
    ("Panels", "Laying out these panels", Source::Own(Group::Panels)),
    ("These together", "All of wayglass's own systems", Source::Sum),
    ("The whole frame", "With Bevy's systems, and any wait for the screen", Source::Frame),
];

pub struct Row {
    pub name: &'static str,
    pub meaning: &'static str,
    source: Source,
    /// Since the app began, as of the last frame.
    total: Duration,
    /// In milliseconds, the oldest first.
    pub frames: VecDeque<f64>,
}

impl Row {
    /// The mean, the 99th percentile and the worst, in milliseconds.
    pub fn summary(&self) -> [f64; 3] {
        mean_p99_and_worst(self.frames.clone().into())
    }
}

#[derive(Resource)]
pub struct Timings {
    pub rows: [Row; ROWS.len()],
    pub frames_kept: usize,
    began: Instant,
}

impl Default for Timings {
    fn default() -> Self {
        let row = |(name, meaning, source)| Row { name, meaning, source, total: default(), frames: default() };
        Self { rows: ROWS.map(row), frames_kept: 300, began: Instant::now() }
    }
}

/// For each group, when it last began, and its time since the app began.
#[derive(Resource, Default)]
struct OwnTimes([(Option<Instant>, Duration); 2]);

/// Times everything from the start of one set to the end of another, in a schedule that holds little else.
fn time(app: &mut App, group: Group, schedule: impl ScheduleLabel + Clone, [first, last]: [impl SystemSet; 2]) {
    let start = move |mut times: ResMut<OwnTimes>| times.0[group as usize].0 = Some(Instant::now());
    let stop = move |mut times: ResMut<OwnTimes>| {
        let (began, total) = &mut times.0[group as usize];
        *total += began.take().map_or(Duration::ZERO, |began| began.elapsed());
    };
    app.add_systems(schedule.clone(), (start.before(first), stop.after(last)));
    // These systems are so short that handing them to other threads costs more than it saves.
    app.edit_schedule(schedule, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}

fn end_frame(mut timings: ResMut<Timings>, plugin: Res<NavTimes>, own: Res<OwnTimes>) {
    let Timings { rows, frames_kept, began } = &mut *timings;
    let mut sum = Duration::ZERO;
    for row in rows {
        let total = match row.source {
            Source::Plugin(set) => plugin.total(set),
            Source::Own(group) => own.0[group as usize].1,
            Source::Sum => sum,
            Source::Frame => began.elapsed(),
        };
        sum += total;
        row.frames.push_back((total - std::mem::replace(&mut row.total, total)).as_secs_f64() * 1e3);
        row.frames.drain(..row.frames.len().saturating_sub(*frames_kept));
    }
}
