//! The window. It navigates only through the library's public plugin.

mod advice;
mod benchmark;
mod camera;
mod capture;
mod clock;
#[cfg(test)]
mod colour_blindness;
mod cutaway;
mod editor;
mod errands;
mod figures;
mod fixtures;
mod flashes;
mod framing;
mod job;
mod lab;
mod launch;
mod layers;
mod low_poly;
mod marks;
mod models;
mod notice;
mod npcs;
mod opening;
mod orders;
mod outfits;
mod overlays;
mod panels;
mod picking;
mod places;
mod pointer;
mod preferences;
mod quality;
mod rejected;
mod scattering;
mod scenery;
mod selection;
mod sky;
mod stage;
mod state_file;
mod steering;
mod timing;
mod visitors;
mod watching;
mod window;

use std::process::ExitCode;

use bevy::prelude::*;
use wayglass::plugin::{NavGizmosPlugin, WayglassPlugin};

pub use launch::Launch;
use stage::Stage;

use crate::cli::{Failure, Options};

/// The order of the work in `Update`. Input records an intent, and a later system acts on it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Replaces the stage, once another level has been read.
    Open,
    /// Runs only for a new stage, and sets everything up for it.
    Populate,
    /// Decides whether the panels or the world get the pointer and the keys.
    Share,
    Input,
    Act,
    /// Runs only for a level that is new, edited or reloaded, and brings the entities into line with it.
    Sync,
    Show,
}

pub fn run(launch: Launch, options: &Options) -> Result<ExitCode, Failure> {
    let stage = launch.stage(options)?;
    let mut app = App::new();
    app.insert_resource(stage)
        .insert_resource(launch)
        .add_plugins((window::plugin, WayglassPlugin, NavGizmosPlugin, preferences::plugin))
        .configure_sets(
            Update,
            (Phase::Open, Phase::Populate, Phase::Share, Phase::Input, Phase::Act, Phase::Sync, Phase::Show).chain(),
        )
        .configure_sets(Update, Phase::Sync.run_if(resource_changed::<stage::Revision>))
        .configure_sets(Update, Phase::Populate.run_if(resource_changed::<Stage>))
        .add_plugins((
            stage::plugin,
            opening::plugin,
            watching::plugin,
            fixtures::plugin,
            editor::plugin,
            clock::plugin,
        ))
        .add_plugins((camera::plugin, sky::plugin, quality::plugin, scenery::plugin, cutaway::plugin, flashes::plugin))
        .add_plugins((npcs::plugin, visitors::plugin, figures::plugin, errands::plugin, steering::plugin))
        .add_plugins((pointer::plugin, selection::plugin, orders::plugin, marks::plugin, notice::plugin))
        .add_plugins((
            layers::plugin,
            overlays::plugin,
            places::plugin,
            rejected::plugin,
            advice::plugin,
            lab::plugin,
            panels::plugin,
        ))
        .add_plugins((capture::plugin, state_file::plugin, timing::plugin, scattering::plugin, benchmark::plugin));
    Ok(match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    })
}
