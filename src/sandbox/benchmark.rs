//! `--time-frames`: runs the sandbox with no window and no renderer, and prints what its frames cost.
//!
//! Every frame is a sixtieth of a second of the game's time, however long it really takes. So each holds the work that
//! it would on a fast screen, and a software renderer does not compete for the processor.

use std::io::Write;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use wayglass::plugin::BakeState;

use super::npcs::Npc;
use super::scattering::{Scatter, Scattered};
use super::timing::Timings;
use super::{Launch, Stage};

pub fn plugin(app: &mut App) {
    let Some(frames) = app.world().resource::<Launch>().time_frames else { return };
    app.world_mut().resource_mut::<Timings>().frames_kept = frames as usize;
    app.add_plugins(ScheduleRunnerPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(First, advance);
}

/// The frames after the bake that are not counted, in which buffers grow to their size.
const WARM_UP: usize = 120;

/// Everyone gets a new goal this many frames apart.
const SCATTERING_INTERVAL: usize = 300;

fn advance(
    (bake, stage, timings): (Res<BakeState>, Res<Stage>, Res<Timings>),
    npcs: Query<(), With<Npc>>,
    (mut frames_run, mut with_new_goals): (Local<usize>, Local<Vec<usize>>),
    mut scattered: MessageReader<Scattered>,
    mut scatterings: MessageWriter<Scatter>,
    mut exit: MessageWriter<AppExit>,
) {
    if *frames_run == 0 && *bake != BakeState::Ready {
        return;
    }
    *frames_run += 1;
    let Some(counted) = frames_run.checked_sub(WARM_UP) else { return };
    if scattered.read().count() > 0 {
        // The goals were given in the last frame, and the plugin takes them up in this one.
        with_new_goals.extend([counted - 1, counted]);
    }
    if counted == timings.frames_kept {
        let heading = format!("{}: {} NPCs, {counted} frames of 1/60 s", stage.level.name.escape_debug(), npcs.count());
        // A reader that has stopped listening is no failure.
        let _ = writeln!(std::io::stdout(), "{}", table(heading, &timings, &with_new_goals));
        exit.write(AppExit::Success);
    } else if counted % SCATTERING_INTERVAL == 0 {
        scatterings.write(Scatter);
    }
}

fn table(heading: String, timings: &Timings, with_new_goals: &[usize]) -> String {
    let mut table =
        format!("{heading}\n{:<16}{:>8}{:>8}{:>8}{:>12}", "ms a frame", "mean", "p99", "worst", "new goals");
    for row in &timings.rows {
        let [mean, p99, worst] = row.summary();
        let new_goals = with_new_goals.iter().filter_map(|&frame| row.frames.get(frame)).copied().fold(0.0, f64::max);
        table += &format!("\n{:<16}{mean:8.2}{p99:8.2}{worst:8.2}{new_goals:12.2}", row.name);
    }
    table
}
