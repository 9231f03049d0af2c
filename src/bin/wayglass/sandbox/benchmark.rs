//! `--time-frames`: runs the sandbox with no window, and prints what its frames cost.
//!
//! Every frame is a sixtieth of a second of the game's time, however long it really takes. So each holds the work that
//! it would on a fast screen. Nothing is drawn unless a screenshot is wanted, so that a software renderer does not compete
//! for the processor.

use std::io::Write;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::Screenshot;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::time::TimeUpdateStrategy;
use wayglass::plugin::BakeState;

use super::npcs::Npc;
use super::scattering::{Scatter, Scattered};
use super::timing::Timings;
use super::{Launch, Stage, capture};

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    let (Some(frames), draws) = (launch.time_frames, launch.draws()) else { return };
    app.world_mut().resource_mut::<Timings>().frames_kept = frames as usize;
    app.add_plugins(ScheduleRunnerPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(First, advance.pipe(finish));
    if draws {
        app.add_systems(PostStartup, draw_off_screen);
        app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
    }
}

fn draw_off_screen(launch: Res<Launch>, mut target: Single<&mut RenderTarget>, mut images: ResMut<Assets<Image>>) {
    let image = Image::new_target_texture(launch.size.x, launch.size.y, TextureFormat::Rgba8UnormSrgb, None);
    **target = RenderTarget::Image(images.add(image).into());
}

/// With no screen to hold them back, frames would be counted before they were drawn.
fn wait_for_gpu(device: Res<RenderDevice>) -> Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}

/// The frames after the bake that are not counted, in which buffers grow to their size.
const WARM_UP: usize = 120;

/// Everyone gets a new goal this many frames apart.
const SCATTERING_INTERVAL: usize = 300;

/// Gives the table after the last frame.
fn advance(
    (bake, stage, timings): (Res<BakeState>, Res<Stage>, Res<Timings>),
    npcs: Query<(), With<Npc>>,
    (mut frames_run, mut with_new_goals): (Local<usize>, Local<Vec<usize>>),
    mut scattered: MessageReader<Scattered>,
    mut scatterings: MessageWriter<Scatter>,
) -> Option<String> {
    if *frames_run == 0 && *bake != BakeState::Ready {
        return None;
    }
    *frames_run += 1;
    let counted = frames_run.checked_sub(WARM_UP)?;
    if scattered.read().count() > 0 {
        // The goals were given in the last frame, and the plugin takes them up in this one.
        with_new_goals.extend([counted - 1, counted]);
    }
    if counted < timings.frames_kept && counted % SCATTERING_INTERVAL == 0 {
        scatterings.write(Scatter);
    }
    (counted == timings.frames_kept).then(|| {
        let heading = format!("{}: {} NPCs, {counted} frames of 1/60 s", stage.level.name.escape_debug(), npcs.count());
        table(heading, &timings, &with_new_goals)
    })
}

fn finish(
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
            capture::save(Screenshot::image(image.clone()), &mut commands);
        }
        None => _ = exit.write(AppExit::Success),
    }
    // A reader that has stopped listening is no failure.
    let _ = writeln!(std::io::stdout(), "{table}");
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
