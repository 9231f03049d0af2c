//! The sandbox's own command-line flags.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use clap::builder::PossibleValuesParser;
use wayglass::Algorithm;

use super::overlay_kind::OverlayKind;
use super::tab::Tab;
use crate::cli::{Failure, algorithm_parser, has_extension, numbers};

/// In logical pixels. In a smaller window, the side panel would leave no room for the level.
pub const MIN_WINDOW_SIZE: UVec2 = UVec2::new(640, 400);

/// In logical pixels. Every GPU can render to a texture of this size.
const MAX_WINDOW_SIZE: UVec2 = UVec2::splat(4096);

#[derive(clap::Args, Resource)]
pub struct Launch {
    /// A built-in scene's name, or a .ron, .obj, .gltf, .glb, .map, .mesh, .nav or .wgnav file
    #[arg(default_value = "village")]
    pub level: PathBuf,
    #[command(flatten)]
    pub view: InitialView,
    /// Open on this tab [default: the one that was open last time]
    #[arg(long)]
    pub tab: Option<Tab>,
    /// The size of the window
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// The algorithms of the Compare and Study tabs
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = algorithm_parser())]
    pub compared: Option<Vec<Algorithm>>,
    /// The search that the Replay tab plays, and one to race it [default: grid-astar]
    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',', value_parser = algorithm_parser())]
    pub replayed: Vec<Algorithm>,
    /// Shadows and smooth edges [default: high, but low on a software renderer]
    #[arg(long)]
    pub quality: Option<Quality>,
    /// Save the window once the level is baked and drawn, then exit
    #[arg(long, value_name = "FILE.png", group = "picture")]
    pub screenshot: Option<PathBuf>,
    /// Save an animation of the window instead, then exit
    #[arg(long, value_name = "FILE.gif", group = "picture")]
    pub record: Option<PathBuf>,
    /// Let the NPCs walk this long before the screenshot or the animation
    #[arg(long, value_name = "SECONDS", requires = "picture", allow_hyphen_values = true, value_parser = parse_delay)]
    pub after: Option<f32>,
    /// How long the animation is
    #[arg(long, value_name = "SECONDS", requires = "record", default_value = "5", allow_hyphen_values = true, value_parser = parse_length)]
    pub length: f32,
    /// Run this many frames of 1/60 s with no window, print what each group of systems cost, then exit. With
    /// --screenshot, every frame is drawn too, and the last is saved
    #[arg(long, value_name = "FRAMES", conflicts_with_all = ["record", "after"], value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub time_frames: Option<u32>,
}

/// How the first level is shown. These flags overrule both the scene and the preferences.
#[derive(clap::Args, Clone, Default)]
pub struct InitialView {
    /// Turn on exactly these overlays [default: the scene's suggestion, and those that you chose last time]
    #[arg(long, value_name = "OVERLAY,...", value_delimiter = ',', value_parser = PossibleValuesParser::new(OverlayKind::names()))]
    pub show: Option<Vec<String>>,
    /// How the NPCs search [default: mesh-polyanya]
    #[arg(long, value_name = "NAME", value_parser = algorithm_parser())]
    pub algorithm: Option<Algorithm>,
    /// Cut away everything above this height
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = parse_finite)]
    pub cut: Option<f32>,
    /// The point that the camera looks at, its yaw and pitch in degrees, and its distance
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH,METRES", allow_hyphen_values = true, value_parser = parse_viewpoint)]
    pub camera: Option<Viewpoint>,
    /// Where the start pin stands
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    pub start: Option<Vec3>,
    /// Where the goal pin stands
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    pub goal: Option<Vec3>,
}

/// Where the camera is. Its angles are in radians.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub focus: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
}

/// The quality of shadows and anti-aliasing.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize)]
pub enum Quality {
    Low,
    High,
}

impl Launch {
    /// The file that the screenshot or the animation is saved to.
    pub fn capture_file(&self) -> Option<&Path> {
        self.screenshot.as_deref().or(self.record.as_deref())
    }

    /// Whether frames are rendered, in a window or off screen.
    pub fn renders(&self) -> bool {
        self.time_frames.is_none() || self.screenshot.is_some()
    }

    /// Whether a person will use the window, as opposed to a script.
    pub fn is_interactive(&self) -> bool {
        self.capture_file().is_none() && self.time_frames.is_none()
    }

    /// Refuses a file name that would otherwise fail only after the level was baked and drawn.
    pub fn check_output_files(&self) -> Result<(), Failure> {
        let Some(path) = self.capture_file() else { return Ok(()) };
        let (what, extension) = if self.record.is_some() { ("an animation", "gif") } else { ("a screenshot", "png") };
        if !has_extension(path, extension) {
            return Err(format!("{}: {what}'s name must end in .{extension}", path.display()).into());
        }
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return Err(format!("{}: cannot be written, because its folder does not exist", path.display()).into());
        }
        Ok(())
    }
}

fn parse_finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a finite number")
}

/// Larger numbers than these would overflow the camera's matrices.
fn parse_numbers<const COUNT: usize>(text: &str) -> Option<[f32; COUNT]> {
    numbers(text).filter(|numbers| numbers.iter().all(|number| number.abs() <= 1e7))?.try_into().ok()
}

fn parse_point(text: &str) -> Result<Vec3, &'static str> {
    parse_numbers(text).map(Vec3::from_array).ok_or("it must be three numbers, with commas between")
}

fn parse_viewpoint(text: &str) -> Result<Viewpoint, &'static str> {
    let [x, y, z, yaw, pitch, distance] = parse_numbers(text).ok_or("it must be six numbers, with commas between")?;
    Ok(Viewpoint { focus: Vec3::new(x, y, z), yaw: yaw.to_radians(), pitch: pitch.to_radians(), distance })
}

fn parse_delay(text: &str) -> Result<f32, &'static str> {
    parse_finite(text).ok().filter(|&seconds| seconds >= 0.0).ok_or("it must be a number of seconds, 0 or more")
}

fn parse_length(text: &str) -> Result<f32, &'static str> {
    let seconds = parse_finite(text).ok();
    seconds.filter(|&seconds| seconds > 0.0 && seconds <= 60.0).ok_or("it must be more than 0, and at most 60")
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let (min, max) = (MIN_WINDOW_SIZE, MAX_WINDOW_SIZE);
    let size =
        text.split_once('x').and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    size.filter(|size| size.clamp(min, max) == *size)
        .ok_or(format!("it must be from {}x{} to {}x{}", min.x, min.y, max.x, max.y))
}
