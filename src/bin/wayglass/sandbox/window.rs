//! Sets up Bevy's own plugins, and reports plainly when no window can be opened.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::log::LogPlugin;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::winit::WinitPlugin;

use super::levels::CurrentLevel;
use super::prelude::*;
use super::shared::platform::IS_WEB;
use crate::cli::report;

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    // A page is as small as the phone that shows it.
    let least = if IS_WEB { Vec2::ONE } else { MIN_WINDOW_SIZE.as_vec2() };
    let window = Window {
        title: app.world().resource::<CurrentLevel>().window_title(),
        resolution: launch.size.into(),
        resize_constraints: WindowResizeConstraints { min_width: least.x, min_height: least.y, ..default() },
        canvas: Some("#sandbox".into()),
        fit_canvas_to_parent: true,
        ..default()
    };
    let bevy = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin {
            level: bevy::log::Level::WARN,
            filter: "wgpu=error,bevy_render=error,bevy_egui=error,winit=error".into(),
            ..default()
        });
    let bevy = if launch.time_frames.is_some() { bevy.disable::<WinitPlugin>() } else { bevy };
    if launch.renders() {
        // Without this, the level would be missing from the first frames, and perhaps from a screenshot.
        let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        if !IS_WEB {
            explain_failure_to_start(app);
        }
        app.add_plugins(bevy.set(renderer));
    } else {
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        // Several of Bevy's plugins would complain that there is no renderer.
        let log = LogPlugin { filter: "off,wayglass=warn".into(), ..default() };
        app.add_plugins(bevy.set(log).set(RenderPlugin { render_creation, ..default() }));
    }
}

/// Bevy panics when there is no display or no graphics driver. Until the first frame, a panic prints a plain message.
fn explain_failure_to_start(app: &mut App) {
    static HAS_STARTED: AtomicBool = AtomicBool::new(false);
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if HAS_STARTED.load(Relaxed) {
            return default_hook(panic);
        }
        let cause = match panic.payload_as_str().unwrap_or_default() {
            cause if cause.contains("event loop") => "there is no display, or its libraries are not installed",
            cause if cause.contains("GPU") => "there is no GPU, or no driver for it",
            cause => cause,
        };
        let advice =
            "the sub-commands need no window: `wayglass bake`, `path`, `check`, `compare` and `simulate` (see --help)";
        let code = report(format_args!("cannot open a window: {cause}; {advice}"));
        std::process::exit(code.into());
    }));
    app.add_systems(PreStartup, || HAS_STARTED.store(true, Relaxed));
}
