//! `--screenshot` and `--record`: save the window once the level is baked and drawn, then exit.

use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use image::ImageFormat;

use super::animation::{Animation, FRAME_CENTISECONDS};
use crate::cli::{Failure, report, write_atomically};
use crate::sandbox::bake::{BakeStages, LevelDiagnosis};
use crate::sandbox::compare::Comparison;
use crate::sandbox::levels::OpenWorldBake;
use crate::sandbox::prelude::*;
use crate::sandbox::replay::Replay;
use crate::sandbox::study::StudyRunner;
use crate::sandbox::view::RejectedFloor;
use crate::sandbox::why::{CheckResults, LevelSurvey, WayView};

/// How many frames pass before a screenshot. New meshes, overlays and panels each take a frame or two to be drawn.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource, Default)]
pub struct Capture {
    frames_waited: u32,
    seconds_waited: f32,
    screenshots_requested: u32,
    screenshots_received: u32,
    animation: Option<Animation>,
}

/// Checks every background job whose result a screenshot should show.
pub fn is_any_job_running(world: &World) -> bool {
    world.resource::<RejectedFloor>().job.is_running()
        || world.resource::<OpenWorldBake>().job.is_running()
        || world.resource::<Comparison>().results.job.is_running()
        || world.resource::<Replay>().recording.job.is_running()
        || world.resource::<StudyRunner>().job.is_running()
        || world.resource::<BakeStages>().recorded.job.is_running()
        || world.resource::<LevelSurvey>().job.is_running()
        || world.resource::<WayView>().job.is_running()
        || world.resource::<CheckResults>().job.is_running()
        || !world.resource::<LevelDiagnosis>().is_ready()
}

fn screenshots_wanted(launch: &Launch) -> u32 {
    match launch.record {
        Some(_) => (launch.length * 100.0 / f32::from(FRAME_CENTISECONDS)).ceil().max(1.0) as u32,
        None => 1,
    }
}

pub fn take_when_ready(
    In(is_any_job_running): In<bool>,
    bake: Res<BakeState>,
    launch: Res<Launch>,
    time: Res<Time>,
    mut capture: ResMut<Capture>,
    mut commands: Commands,
) {
    // Only the first bake is waited for, since a level with a mover is nearly always baking.
    let awaits_bake = capture.frames_waited == 0 && *bake != BakeState::Ready;
    if awaits_bake || (capture.screenshots_requested == 0 && is_any_job_running) {
        return;
    }
    capture.frames_waited += 1;
    capture.seconds_waited += time.delta_secs();
    let is_due = capture.frames_waited >= SETTLING_FRAMES && capture.seconds_waited >= launch.after.unwrap_or(0.0);
    if is_due && capture.screenshots_requested < screenshots_wanted(&launch) {
        capture.screenshots_requested += 1;
        commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
    }
}

/// Saves a screenshot, or adds it to the animation. The app exits once the file is written.
pub fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    launch: Res<Launch>,
    mut capture: ResMut<Capture>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(path) = launch.capture_file() else { return };
    let Some(contents) = capture.encode(&captured.image, &launch).transpose() else { return };
    exit.write(match contents.and_then(|contents| write_atomically(path, &contents)) {
        Ok(()) => AppExit::Success,
        Err(error) => AppExit::from_code(report(error)),
    });
}

pub fn to_png(screenshot: &Image) -> Result<Vec<u8>, Failure> {
    let mut png = std::io::Cursor::new(Vec::new());
    screenshot.clone().try_into_dynamic()?.to_rgb8().write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

impl Capture {
    /// Returns the file's contents, once this screenshot completes them.
    fn encode(&mut self, screenshot: &Image, launch: &Launch) -> Result<Option<Vec<u8>>, Failure> {
        if launch.record.is_none() {
            return to_png(screenshot).map(Some);
        }
        let image = screenshot.clone().try_into_dynamic()?.to_rgb8();
        let mut animation = self.animation.take().map_or_else(|| Animation::new(image.dimensions()), Ok)?;
        animation.add_frame(&image)?;
        self.screenshots_received += 1;
        if self.screenshots_received == screenshots_wanted(launch) {
            return animation.finish().map(Some);
        }
        self.animation = Some(animation);
        Ok(None)
    }
}
