//! The sandbox's own options, and the checks that come before a window opens.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::prelude::*;
use clap::builder::PossibleValuesParser;

use wayglass::{Algorithm, BakeError, Progress};

use super::lab::Tab;
use super::quality::Quality;
use super::stage::{Stage, overlay_names};
use crate::cli::{Failure, Options, algorithm_parser, report};

#[derive(clap::Args, Resource)]
pub struct Launch {
    /// A built-in scene's name, or a .ron, .obj, .gltf, .glb, .map, .mesh or .nav file
    #[arg(default_value = "village")]
    level: PathBuf,
    /// Turn on exactly these overlays [default: paths, and links and places if there are any]
    #[arg(long, value_name = "OVERLAY,...", value_delimiter = ',', value_parser = PossibleValuesParser::new(overlay_names()))]
    show: Option<Vec<String>>,
    /// How the NPCs search [default: mesh-polyanya]
    #[arg(long, value_name = "NAME", value_parser = algorithm_parser())]
    algorithm: Option<Algorithm>,
    /// Open on this tab
    #[arg(long, default_value = "npcs")]
    pub(super) tab: Tab,
    /// Cut away everything above this height
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = finite)]
    cut: Option<f32>,
    /// Shadows and smooth edges [default: high, but low on a software renderer]
    #[arg(long)]
    pub(super) quality: Option<Quality>,
    /// Save the window once the level is baked and drawn, then exit
    #[arg(long, value_name = "FILE.png")]
    pub(super) screenshot: Option<PathBuf>,
    /// Let the NPCs walk this long before the screenshot
    #[arg(long, value_name = "SECONDS", requires = "screenshot", allow_hyphen_values = true, value_parser = duration)]
    pub(super) after: Option<f32>,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a finite number")
}

fn duration(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|&seconds| seconds >= 0.0).ok_or("it must be a number of seconds, 0 or more")
}

impl Launch {
    /// Reads the level, and refuses whatever would only fail once the window was open.
    pub(super) fn stage(&self, options: &Options) -> Result<Stage, Failure> {
        if let Some(path) = &self.screenshot {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
                return Err(format!("{}: a screenshot's name must end in .png", path.display()).into());
            }
            if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
                return Err(format!("{}: cannot be written, because its folder does not exist", path.display()).into());
            }
        }
        let level = options.load(&self.level)?;
        // A bake that is cancelled from the start makes all its checks and nothing else.
        let cancelled = Progress::default();
        cancelled.cancel();
        if let Some(error) = level.bake_with_progress(&cancelled).err().filter(|error| *error != BakeError::Cancelled) {
            return Err(error.into());
        }
        let suggested = Stage::new(level, &self.level, options.seed)?;
        Ok(Stage {
            options: options.search.for_level(&suggested.level)?,
            algorithm: self.algorithm.unwrap_or(suggested.algorithm),
            overlays: self.show.clone().unwrap_or(suggested.overlays),
            cut: self.cut,
            load_options: options.load_options(),
            ..suggested
        })
    }
}

/// Bevy panics when there is no display or no graphics driver. Until the first frame, make that a plain message.
pub(super) fn explain_failure_to_start(app: &mut App) {
    let started = Arc::new(AtomicBool::new(false));
    let (seen_by_hook, usual_hook) = (started.clone(), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        if seen_by_hook.load(Relaxed) {
            return usual_hook(panic);
        }
        let cause = match panic.payload_as_str().unwrap_or_default() {
            cause if cause.contains("event loop") => "there is no display, or its libraries are not installed",
            cause if cause.contains("GPU") => "there is no graphics driver",
            cause => cause,
        };
        let code = report(format_args!("cannot open a window: {cause}; `wayglass bake` and `wayglass path` need none"));
        std::process::exit(code.into());
    }));
    app.add_systems(PreStartup, move || started.store(true, Relaxed));
}
