//! `--screenshot`: saves the window once the level is baked and drawn, then exits.

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use wayglass::plugin::BakeState;

use super::lab::LabJobs;
use super::{Launch, Phase};
use crate::cli::report;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, take.in_set(Phase::Show).run_if(|launch: Res<Launch>| launch.screenshot.is_some()));
}

/// New meshes, overlays and panels each take a frame or two to reach the screen.
const SETTLING_FRAMES: u32 = 8;

#[derive(Default)]
struct Wait {
    frames: u32,
    seconds: f32,
    is_over: bool,
}

fn take(
    bake: Res<BakeState>,
    launch: Res<Launch>,
    lab: LabJobs,
    time: Res<Time>,
    mut wait: Local<Wait>,
    mut commands: Commands,
) {
    // A level with a cart in it is hardly ever at rest.
    if (wait.frames == 0 && *bake != BakeState::Ready) || lab.is_busy() || wait.is_over {
        return;
    }
    wait.frames += 1;
    wait.seconds += time.delta_secs();
    wait.is_over = wait.frames >= SETTLING_FRAMES && wait.seconds >= launch.after.unwrap_or(0.0);
    if wait.is_over {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(captured: On<ScreenshotCaptured>, launch: Res<Launch>, mut exit: MessageWriter<AppExit>) {
    let Some(path) = &launch.screenshot else { return };
    let picture = captured.image.clone().try_into_dynamic().map_err(|error| error.to_string());
    exit.write(match picture.and_then(|picture| picture.to_rgb8().save(path).map_err(|error| error.to_string())) {
        Ok(()) => AppExit::Success,
        Err(error) => AppExit::from_code(report(format_args!("{}: cannot be written: {error}", path.display()))),
    });
}
