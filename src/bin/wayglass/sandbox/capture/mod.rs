//! `--screenshot` and `--record`: save the window once the level is baked and drawn, then exit.

mod animation;

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use image::{ImageFormat, RgbImage};
use wayglass::plugin::BakeState;

use super::advice::Advice;
use super::lab::LabJobs;
use super::rejected::Rejected;
use super::{Launch, Phase};
use crate::cli::{Failure, report, write_atomically};
use animation::{Animation, CENTISECONDS};

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    let (records, has_picture) = (launch.record.is_some(), launch.picture().is_some());
    // Timed frames end with a picture of their own.
    if has_picture && launch.time_frames.is_none() {
        app.add_systems(Update, take.in_set(Phase::Show));
    }
    app.init_resource::<Capture>();
    // The animation then plays at the true speed, however slowly it was drawn.
    if records {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10) * CENTISECONDS.into()));
    }
}

/// New meshes, overlays and panels each take a frame or two to reach the screen.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource, Default)]
struct Capture {
    frames_waited: u32,
    seconds_waited: f32,
    /// Counts of pictures.
    asked_for: u32,
    received: u32,
    animation: Option<Animation>,
}

fn pictures_wanted(launch: &Launch) -> u32 {
    if launch.record.is_some() { (launch.length * 100.0 / f32::from(CENTISECONDS)).ceil().max(1.0) as u32 } else { 1 }
}

fn take(
    (bake, launch, time): (Res<BakeState>, Res<Launch>, Res<Time>),
    (lab, advice, rejected): (LabJobs, Res<Advice>, Res<Rejected>),
    mut capture: ResMut<Capture>,
    mut commands: Commands,
) {
    let is_busy = lab.is_busy() || !advice.is_ready() || rejected.job.is_running();
    // A level with a cart in it is hardly ever at rest.
    if (capture.frames_waited == 0 && *bake != BakeState::Ready) || (is_busy && capture.asked_for == 0) {
        return;
    }
    capture.frames_waited += 1;
    capture.seconds_waited += time.delta_secs();
    let is_due = capture.frames_waited >= SETTLING_FRAMES && capture.seconds_waited >= launch.after.unwrap_or(0.0);
    if is_due && capture.asked_for < pictures_wanted(&launch) {
        capture.asked_for += 1;
        save(Screenshot::primary_window(), &mut commands);
    }
}

/// The app exits once the last one is saved.
pub fn save(screenshot: Screenshot, commands: &mut Commands) {
    commands.spawn(screenshot).observe(receive);
}

fn receive(
    captured: On<ScreenshotCaptured>,
    launch: Res<Launch>,
    mut capture: ResMut<Capture>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(path) = launch.picture() else { return };
    capture.received += 1;
    let is_last = capture.received == pictures_wanted(&launch);
    let kept =
        captured.image.clone().try_into_dynamic().map_err(Failure::from).and_then(|picture| match launch.record {
            Some(_) => add_frame(&mut capture.animation, picture.to_rgb8(), is_last.then_some(path)),
            None => save_png(&picture.to_rgb8(), path),
        });
    exit.write_batch(
        kept.map_or_else(|error| Some(AppExit::from_code(report(error))), |()| is_last.then_some(AppExit::Success)),
    );
}

fn save_png(picture: &RgbImage, path: &Path) -> Result<(), Failure> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    write_atomically(path, bytes.get_ref())
}

fn add_frame(so_far: &mut Option<Animation>, picture: RgbImage, save_as: Option<&Path>) -> Result<(), Failure> {
    let mut animation = so_far.take().map_or_else(|| Animation::new(picture.dimensions()), Ok)?;
    animation.add(picture)?;
    match save_as {
        Some(path) => write_atomically(path, &animation.finish()?)?,
        None => *so_far = Some(animation),
    }
    Ok(())
}
