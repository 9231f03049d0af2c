//! The window. It navigates only through the library's public plugin.

mod camera;
mod clock;
mod cutaway;
mod editor;
mod errands;
mod figures;
mod fixtures;
mod flashes;
mod lab;
mod launch;
mod low_poly;
mod npcs;
mod orders;
mod overlays;
mod panels;
mod picking;
mod places;
mod pointer;
mod quality;
mod scenery;
mod screenshot;
mod sky;
mod stage;
mod state_file;
mod steering;
mod timing;
mod visitors;

use std::process::ExitCode;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use wayglass::plugin::{NavGizmosPlugin, WayglassPlugin};

pub use launch::Launch;
use stage::Stage;

use crate::cli::{Failure, Options};

/// The order of the work in `Update`. Input records an intent, and a later system acts on it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Replaces the stage, if another scene has been chosen.
    Open,
    /// Runs only for a new stage, and sets everything up for it.
    Populate,
    /// Decides whether the panels or the world get the pointer and the keys.
    Share,
    Input,
    Act,
    /// Runs only for a level that is new or has been edited, and brings the entities into line with it.
    Sync,
    Show,
}

pub fn run(launch: Launch, options: &Options) -> Result<ExitCode, Failure> {
    let stage = launch.stage(options)?;
    let window = Window { title: format!("{} – wayglass", stage.level.name), ..default() };
    let bevy = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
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
        .insert_resource(stage)
        .insert_resource(launch)
        .configure_sets(
            Update,
            (Phase::Open, Phase::Populate, Phase::Share, Phase::Input, Phase::Act, Phase::Sync, Phase::Show).chain(),
        )
        .configure_sets(Update, Phase::Sync.run_if(resource_changed::<stage::Revision>))
        .configure_sets(Update, Phase::Populate.run_if(resource_changed::<Stage>))
        .add_plugins((stage::plugin, camera::plugin, sky::plugin, quality::plugin, scenery::plugin, overlays::plugin))
        .add_plugins((
            npcs::plugin,
            errands::plugin,
            steering::plugin,
            fixtures::plugin,
            flashes::plugin,
            editor::plugin,
            visitors::plugin,
            figures::plugin,
            pointer::plugin,
            orders::plugin,
        ))
        .add_plugins((
            clock::plugin,
            places::plugin,
            lab::plugin,
            panels::plugin,
            screenshot::plugin,
            state_file::plugin,
            timing::plugin,
        ));
    Ok(match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    })
}
