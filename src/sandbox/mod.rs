//! The window. It navigates only through the library's public plugin.

mod camera;
mod clock;
mod cutaway;
mod figures;
mod launch;
mod low_poly;
mod npcs;
mod orders;
mod overlays;
mod panels;
mod picking;
mod pointer;
mod quality;
mod scenery;
mod screenshot;
mod sky;
mod state_file;
mod visitors;

use std::process::ExitCode;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use wayglass::plugin::{NavGizmosPlugin, WayglassPlugin};
use wayglass::{Level, Pathfinder};

pub use launch::Launch;

use crate::cli::{Failure, Options};

/// The level that is open.
#[derive(Resource)]
struct Stage {
    level: Level,
    min: Vec3,
    max: Vec3,
    seed: u64,
}

impl Stage {
    fn new(level: Level, seed: u64) -> Self {
        let corners = || level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
        let min = corners().reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE);
        let max = corners().reduce(Vec3::max).unwrap_or(Vec3::ONE);
        Self { level, min, max, seed }
    }

    /// Every triangle's corners, or if there are none, those of the bounds.
    fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        let bounds = [self.min, self.max].into_iter().filter(|_| self.level.parts.is_empty());
        self.level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied().chain(bounds)
    }

    fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    fn radius(&self) -> f32 {
        (self.min.distance(self.max) / 2.0).max(1.0)
    }
}

/// The order of the work in `Update`. Input records an intent, and a later system acts on it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Decides whether the panels or the world get the pointer and the keys.
    Share,
    Input,
    Act,
    Show,
}

pub fn run(launch: Launch, options: &Options) -> Result<ExitCode, Failure> {
    let level = launch.load(options)?;
    let mut pathfinder = Pathfinder::default();
    pathfinder.set_algorithm(launch.algorithm);

    let window = Window { title: format!("{} – wayglass", level.name), ..default() };
    let bevy = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            level: bevy::log::Level::WARN,
            filter: "wgpu=error,bevy_render=error,bevy_egui=error,winit=error".into(),
            ..default()
        })
        // Otherwise a screenshot might be taken before the shaders are ready.
        .set(RenderPlugin { synchronous_pipeline_compilation: launch.screenshot.is_some(), ..default() });

    let mut app = App::new();
    launch::explain_failure_to_start(&mut app);
    app.add_plugins((bevy, WayglassPlugin, NavGizmosPlugin))
        .insert_resource(level.settings)
        .insert_resource(pathfinder)
        .insert_resource(launch.overlays())
        .insert_resource(Stage::new(level, options.seed))
        .insert_resource(launch)
        .configure_sets(Update, (Phase::Share, Phase::Input, Phase::Act, Phase::Show).chain())
        .add_plugins((camera::plugin, sky::plugin, quality::plugin, scenery::plugin, overlays::plugin, clock::plugin))
        .add_plugins((
            npcs::plugin,
            visitors::plugin,
            figures::plugin,
            pointer::plugin,
            picking::plugin,
            orders::plugin,
        ))
        .add_plugins((panels::plugin, screenshot::plugin, state_file::plugin));
    Ok(match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    })
}
