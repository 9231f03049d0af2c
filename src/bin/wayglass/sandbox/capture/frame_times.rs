//! Measures how long the last few hundred frames took, and how much of each went on our own systems.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::platform::time::Instant;
use wayglass::plugin::NavTimes;

use crate::cli::times::mean_p99_and_worst;
use crate::sandbox::npcs::Scatter;
use crate::sandbox::prelude::*;

/// How many frames the panel sums up: five seconds at 60 Hz.
const PANEL_FRAMES: usize = 300;

/// The sandbox's systems in one schedule, which are timed together.
#[derive(Clone, Copy)]
pub enum Stopwatch {
    Update,
    Ui,
}

#[derive(Clone, Copy)]
enum Source {
    Plugin(NavSystems),
    Sandbox(Stopwatch),
    SumOfRowsAbove,
    WholeFrame,
}

/// Each row's name, its tooltip, and what it measures.
const ROWS: [(&str, &str, Source); 10] = [
    ("Receiving", "Taking in a finished bake", Source::Plugin(NavSystems::Receive)),
    ("Planning", "Taking orders, and searching within the budget", Source::Plugin(NavSystems::Plan)),
    ("Walking", "The crowd's fixed steps. A slow frame holds several", Source::Plugin(NavSystems::Move)),
    ("Interpolating", "Placing the figures between two steps", Source::Plugin(NavSystems::Interpolate)),
    ("Gathering", "Noticing changes to the level, and starting a bake", Source::Plugin(NavSystems::Gather)),
    ("Overlays", "Making the overlays' lines", Source::Plugin(NavSystems::Draw)),
    ("Sandbox", "Input, tools, limbs and scenery", Source::Sandbox(Stopwatch::Update)),
    ("Panels", "Laying out these panels", Source::Sandbox(Stopwatch::Ui)),
    ("These together", "All of wayglass's own systems", Source::SumOfRowsAbove),
    ("The whole frame", "With Bevy's systems, and any wait for the screen", Source::WholeFrame),
];

pub struct Row {
    pub name: &'static str,
    tip: &'static str,
    source: Source,
    /// The time since the app started, as of the last frame.
    total: Duration,
    /// The time in each frame, in milliseconds, the oldest first.
    pub frames: VecDeque<f64>,
}

impl Row {
    /// The mean, the 99th percentile and the worst, in milliseconds.
    pub fn summary(&self) -> [f64; 3] {
        mean_p99_and_worst(self.frames.clone().into())
    }
}

#[derive(Resource)]
pub struct FrameTimes {
    pub rows: [Row; ROWS.len()],
    pub frames_kept: usize,
    app_start: Instant,
    /// For each [`Stopwatch`], when it was last started, and its total since the app started.
    stopwatches: [(Instant, Duration); 2],
}

impl FrameTimes {
    /// `timed_frames` is the value of `--time-frames`.
    pub fn new(timed_frames: Option<u32>) -> Self {
        let rows = ROWS.map(|(name, tip, source)| Row { name, tip, source, total: default(), frames: default() });
        let (frames_kept, now) = (timed_frames.map_or(PANEL_FRAMES, |frames| frames as usize), Instant::now());
        Self { rows, frames_kept, app_start: now, stopwatches: [(now, Duration::ZERO); 2] }
    }
}

pub fn start(stopwatch: Stopwatch) -> impl Fn(ResMut<FrameTimes>) {
    move |mut times| times.stopwatches[stopwatch as usize].0 = Instant::now()
}

pub fn stop(stopwatch: Stopwatch) -> impl Fn(ResMut<FrameTimes>) {
    move |mut times| {
        let (started, total) = &mut times.stopwatches[stopwatch as usize];
        *total += started.elapsed();
    }
}

pub fn end_frame(mut times: ResMut<FrameTimes>, plugin: Res<NavTimes>) {
    let FrameTimes { rows, frames_kept, app_start, stopwatches } = &mut *times;
    let mut sum = Duration::ZERO;
    for row in rows {
        let total = match row.source {
            Source::Plugin(set) => plugin.total(set),
            Source::Sandbox(stopwatch) => stopwatches[stopwatch as usize].1,
            Source::SumOfRowsAbove => sum,
            Source::WholeFrame => app_start.elapsed(),
        };
        sum += total;
        row.frames.push_back((total - std::mem::replace(&mut row.total, total)).as_secs_f64() * 1e3);
        row.frames.drain(..row.frames.len().saturating_sub(*frames_kept));
    }
}

pub fn frame_times_section(InMut(ui): InMut<Ui>, times: Res<FrameTimes>, mut scatter: MessageWriter<Scatter>) {
    egui::Grid::new("timings").striped(true).spacing([3.0, 2.0]).show(ui, |ui| {
        ui.weak("ms a frame").on_hover_text(format!("Over the last {} frames", times.frames_kept));
        for title in ["mean", "p99", "worst"] {
            ui.weak(egui::RichText::new(format!("{title:>6}")).monospace());
        }
        ui.end_row();
        for row in &times.rows {
            ui.label(row.name).on_hover_text(row.tip);
            for time in row.summary() {
                ui.monospace(format!("{time:6.0$}", if time < 999.0 { 2 } else { 0 }));
            }
            ui.end_row();
        }
    });
    let tip = "Give every NPC a new goal in the same frame, and see what that costs";
    if ui.button("Scatter everyone").on_hover_text(tip).test_id("scatter").clicked() {
        scatter.write(Scatter);
    }
}
