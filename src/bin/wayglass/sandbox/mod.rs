//! The sandbox window. It navigates only through the library's public plugin.
//!
//! Each feature is a folder with one `plugin` function, which lists all its resources and systems. A feature uses
//! `shared` and the features that [`run`] adds before it, and never a later one. `shell` lays out their panels.

mod bake;
mod capture;
mod compare;
mod editor;
mod levels;
mod npcs;
mod replay;
mod shared;
mod shell;
mod study;
mod view;
mod window;

use std::process::ExitCode;

use bevy::prelude::*;
use wayglass::plugin::{NavGizmosPlugin, WayglassPlugin};

pub use shared::Launch;

use crate::cli::{Failure, Options};

pub fn run(launch: Launch, options: &Options) -> Result<ExitCode, Failure> {
    launch.check_output_files()?;
    let level = levels::load_first_level(&launch, options)?;
    let mut app = App::new();
    app.insert_resource(level).insert_resource(launch);
    app.add_plugins((window::plugin, WayglassPlugin, NavGizmosPlugin, shared::plugin));
    app.add_plugins((
        levels::plugin,
        view::plugin,
        npcs::plugin,
        editor::plugin,
        compare::plugin,
        replay::plugin,
        study::plugin,
        bake::plugin,
        capture::plugin,
        shell::plugin,
    ));
    Ok(match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    })
}
