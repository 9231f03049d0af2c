//! `--time-frames`: runs the sandbox with no window, and prints what its frames cost.
//!
//! Nothing is rendered unless a screenshot is wanted, so that a software renderer does not compete for the processor.

use std::io::Write;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::Screenshot;

use super::frame_times::FrameTimes;
use super::screenshot::save_and_exit;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::npcs::{Npc, Scatter, Scattered};
use crate::sandbox::prelude::*;

/// The game time of each frame, however long it really takes, so that each does the work that it would at 60 Hz.
pub const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// How many frames after the bake are not counted, while buffers grow to their size.
const WARM_UP_FRAMES: usize = 120;

/// Every NPC gets a new goal this many frames apart, so that the times include the cost of replanning.
const SCATTER_INTERVAL: usize = 300;

pub fn render_off_screen(
    launch: Res<Launch>,
    mut target: Single<&mut RenderTarget>,
    mut images: ResMut<Assets<Image>>,
) {
    let image = Image::new_target_texture(launch.size.x, launch.size.y, TextureFormat::Rgba8UnormSrgb, None);
    **target = RenderTarget::Image(images.add(image).into());
}

/// With no screen to wait for, frames would be counted before they were rendered.
pub fn wait_for_gpu(device: Res<RenderDevice>) -> Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}

/// Returns the table of times after the last frame.
pub fn advance(
    (bake, current, times): (Res<BakeState>, Res<CurrentLevel>, Res<FrameTimes>),
    npcs: Query<(), With<Npc>>,
    mut frames_run: Local<usize>,
    mut frames_with_new_goals: Local<Vec<usize>>,
    mut scattered: MessageReader<Scattered>,
    mut scatter: MessageWriter<Scatter>,
) -> Option<String> {
    if *frames_run == 0 && *bake != BakeState::Ready {
        return None;
    }
    *frames_run += 1;
    let frame = frames_run.checked_sub(WARM_UP_FRAMES)?;
    if scattered.read().count() > 0 {
        // The goals were given in the last frame, and the plugin plans for them in this one.
        frames_with_new_goals.extend([frame - 1, frame]);
    }
    if frame < times.frames_kept && frame % SCATTER_INTERVAL == 0 {
        scatter.write(Scatter);
    }
    (frame == times.frames_kept).then(|| {
        let heading = format!("{}: {} NPCs, {frame} frames of 1/60 s", current.level.name.escape_debug(), npcs.count());
        table(heading, &times, &frames_with_new_goals)
    })
}

/// Prints the table and exits, after saving a screenshot if frames are rendered.
pub fn finish(
    In(table): In<Option<String>>,
    targets: Query<&RenderTarget>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut commands: Commands,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(mut table) = table else { return };
    match targets.iter().find_map(RenderTarget::as_image).zip(adapter) {
        Some((image, adapter)) => {
            table += &format!("\ndrawn by {}", adapter.name);
            commands.spawn(Screenshot::image(image.clone())).observe(save_and_exit);
        }
        None => _ = exit.write(AppExit::Success),
    }
    // A closed pipe, as after `head`, is no failure.
    let _ = writeln!(std::io::stdout(), "{table}");
}

fn table(heading: String, times: &FrameTimes, frames_with_new_goals: &[usize]) -> String {
    let mut table =
        format!("{heading}\n{:<16}{:>8}{:>8}{:>8}{:>12}", "ms a frame", "mean", "p99", "worst", "new goals");
    for row in &times.rows {
        let [mean, p99, worst] = row.summary();
        let with_new_goals = frames_with_new_goals.iter().filter_map(|&frame| row.frames.get(frame));
        let new_goals = with_new_goals.copied().fold(0.0, f64::max);
        table += &format!("\n{:<16}{mean:8.2}{p99:8.2}{worst:8.2}{new_goals:12.2}", row.name);
    }
    table
}
