//! Records what the sandbox does: screenshots, animations, frame times, and the state that the window tests read.

mod animation;
mod benchmark;
mod frame_times;
mod screenshot;
mod state;

use bevy::app::ScheduleRunnerPlugin;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::time::TimeUpdateStrategy;

pub use frame_times::frame_times_section;
pub use screenshot::to_png;

use super::prelude::*;
use frame_times::{FrameTimes, Stopwatch, start, stop};

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    let (timed_frames, has_capture_file) = (launch.time_frames, launch.capture_file().is_some());
    if launch.record.is_some() {
        // The animation then plays at the true speed, however slowly it was drawn.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(animation::FRAME_TIME));
    }

    app.insert_resource(FrameTimes::new(timed_frames)).add_systems(Last, frame_times::end_frame);
    app.add_systems(Update, start(Stopwatch::Update).before(Phase::LoadLevel));
    app.add_systems(Update, stop(Stopwatch::Update).after(Phase::Draw));
    app.add_systems(EguiPrimaryContextPass, start(Stopwatch::Ui).before(UiPhase::Style));
    app.add_systems(EguiPrimaryContextPass, stop(Stopwatch::Ui).after(UiPhase::Dialogs));

    app.init_resource::<screenshot::Capture>();
    if timed_frames.is_some() {
        app.add_plugins(ScheduleRunnerPlugin::default())
            .insert_resource(TimeUpdateStrategy::ManualDuration(benchmark::FRAME_TIME))
            .add_systems(First, benchmark::advance.pipe(benchmark::finish));
        if has_capture_file {
            app.add_systems(PostStartup, benchmark::render_off_screen);
            app.sub_app_mut(RenderApp).add_systems(Render, benchmark::wait_for_gpu.in_set(RenderSystems::Cleanup));
        }
    } else if has_capture_file {
        app.add_systems(Update, screenshot::is_any_job_running.pipe(screenshot::take_when_ready).in_set(Phase::Draw));
    }

    if let Some(reader) = platform::state_reader() {
        app.add_systems(Last, move |world: &mut World| {
            _ = state::describe(world).map(|state| reader(&state.to_string()))
        });
    }
}
