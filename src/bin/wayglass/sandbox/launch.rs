//! The sandbox's own options, and the checks that come before a window opens.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use clap::builder::PossibleValuesParser;
use wayglass::{Algorithm, BakeError, Level, Progress};

use super::lab::Tab;
use super::layers::Layer;
use super::quality::Quality;
use super::stage::Stage;
use super::window::SMALLEST;
use crate::cli::{Failure, Options, algorithm_parser, has_extension, on_refusal};

#[derive(clap::Args, Resource)]
pub struct Launch {
    /// A built-in scene's name, or a .ron, .obj, .gltf, .glb, .map, .mesh, .nav or .wgnav file
    #[arg(default_value = "village")]
    level: PathBuf,
    /// Turn on exactly these overlays [default: the scene's suggestion, and those that you chose last time]
    #[arg(long, value_name = "OVERLAY,...", value_delimiter = ',', value_parser = PossibleValuesParser::new(Layer::names()))]
    show: Option<Vec<String>>,
    /// How the NPCs search [default: mesh-polyanya]
    #[arg(long, value_name = "NAME", value_parser = algorithm_parser())]
    algorithm: Option<Algorithm>,
    /// Open on this tab [default: the one that was open last time]
    #[arg(long)]
    pub(super) tab: Option<Tab>,
    /// The size of the window
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub(super) size: UVec2,
    /// Cut away everything above this height
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = finite)]
    cut: Option<f32>,
    /// Shadows and smooth edges [default: high, but low on a software renderer]
    #[arg(long)]
    pub(super) quality: Option<Quality>,
    /// Save the window once the level is baked and drawn, then exit
    #[arg(long, value_name = "FILE.png", group = "picture")]
    pub(super) screenshot: Option<PathBuf>,
    /// Save an animation of the window instead, then exit
    #[arg(long, value_name = "FILE.gif", group = "picture")]
    pub(super) record: Option<PathBuf>,
    /// Let the NPCs walk this long before the screenshot or the animation
    #[arg(long, value_name = "SECONDS", requires = "picture", allow_hyphen_values = true, value_parser = duration)]
    pub(super) after: Option<f32>,
    /// How long the animation is
    #[arg(long, value_name = "SECONDS", requires = "record", default_value = "5", allow_hyphen_values = true, value_parser = length)]
    pub(super) length: f32,
    /// Run this many frames of 1/60 s with no window, print what each group of systems cost, then exit. With
    /// --screenshot, every frame is drawn too, and the last is saved
    #[arg(long, value_name = "FRAMES", conflicts_with_all = ["record", "after"], value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(super) time_frames: Option<u32>,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a finite number")
}

fn duration(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|&seconds| seconds >= 0.0).ok_or("it must be a number of seconds, 0 or more")
}

fn length(text: &str) -> Result<f32, &'static str> {
    finite(text)
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= 60.0)
        .ok_or("it must be more than 0, and at most 60")
}

fn size(text: &str) -> Result<UVec2, String> {
    const LARGEST: UVec2 = UVec2::splat(4096);
    let size =
        text.split_once('x').and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    size.filter(|size| size.clamp(SMALLEST, LARGEST) == *size)
        .ok_or(format!("it must be from {}x{} to {}x{}", SMALLEST.x, SMALLEST.y, LARGEST.x, LARGEST.y))
}

/// Only X11 can be known to be missing before a window is tried.
fn may_have_display() -> bool {
    !cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some()
}

impl Launch {
    /// The file that the window is to be saved in.
    pub(super) fn picture(&self) -> Option<&Path> {
        self.screenshot.as_deref().or(self.record.as_deref())
    }

    /// Whether frames are drawn, in a window or off screen.
    pub(super) fn draws(&self) -> bool {
        self.time_frames.is_none() || self.screenshot.is_some()
    }

    /// Whether somebody will use the window, as opposed to a script.
    pub(super) fn is_attended(&self) -> bool {
        self.picture().is_none() && self.time_frames.is_none()
    }

    /// Reads the level, and refuses whatever would only fail once the window was open.
    pub(super) fn stage(&self, options: &Options) -> Result<Stage, Failure> {
        self.screenshot.iter().try_for_each(|path| check_output(path, "a screenshot", "png"))?;
        self.record.iter().try_for_each(|path| check_output(path, "an animation", "gif"))?;
        // The window offers a fix for a level that is too large to bake.
        let offers_fixes = self.is_attended() && may_have_display();
        let level = Level::load_with(&self.level, &options.load_options())?;
        let mut stage = Stage::new(level, &self.level, options.load_options(), options.seed)?;
        options.apply_to(&mut stage.level, &self.level)?;
        // A bake that is cancelled from the start makes all its checks and nothing else.
        let cancelled = Progress::default();
        cancelled.cancel();
        match stage.level.bake_with_progress(&cancelled) {
            Ok(_) | Err(BakeError::Cancelled) => {}
            Err(BakeError::TooLarge { .. }) if offers_fixes => {}
            Err(error) => return Err(on_refusal(&error, &stage.level, options)),
        }
        Ok(Stage {
            options: options.search.for_level(&stage.level)?,
            algorithm: self.algorithm.unwrap_or(stage.algorithm),
            exact_layers: self.show.as_deref().map(Layer::named),
            cut: self.cut,
            ..stage
        })
    }
}

fn check_output(path: &Path, what: &str, extension: &str) -> Result<(), Failure> {
    if !has_extension(path, extension) {
        return Err(format!("{}: {what}'s name must end in .{extension}", path.display()).into());
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(format!("{}: cannot be written, because its folder does not exist", path.display()).into());
    }
    Ok(())
}
