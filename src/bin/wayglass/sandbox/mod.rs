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
#[cfg(target_family = "wasm")]
mod page;
mod prelude;
mod replay;
mod shared;
mod sharing;
mod shell;
mod study;
mod tour;
mod view;
mod why;
mod window;

use std::process::ExitCode;

use bevy::prelude::*;
use wayglass::plugin::{NavGizmosPlugin, WayglassPlugin};

pub use shared::Launch;
#[cfg(target_family = "wasm")]
pub use shared::address;

use crate::cli::{Failure, Options};
use levels::{CurrentLevel, LevelLoader};

pub fn run(launch: Launch, options: &Options) -> Result<ExitCode, Failure> {
    launch.check_output_files()?;
    let level = levels::load_first_level(&launch, options)?;
    Ok(open_window(level, launch, LevelLoader::default()))
}

/// Opens what the page's address describes. If that cannot be done, it opens the default scene and says why.
///
/// `parse` reads an address as a command line.
#[cfg(target_family = "wasm")]
pub fn run_in_page(parse: impl Fn(&str) -> Result<(Launch, Options), String>) -> Result<ExitCode, Failure> {
    let ((plain, _), mut loader) = (parse("")?, LevelLoader::default());
    let (launch, options) = parse(&shared::platform::page::address()).or_else(|error| {
        loader.failure = Some(format!("The address is not understood: {error}. This is the default scene."));
        parse("")
    })?;
    let level = levels::load_first_level(&launch, &options).or_else(|_| {
        loader.await_file(&launch.level);
        levels::load_first_level(&plain, &options)
    })?;
    Ok(open_window(level, launch, loader))
}

fn open_window(level: CurrentLevel, launch: Launch, loader: LevelLoader) -> ExitCode {
    let mut app = App::new();
    app.insert_resource(level).insert_resource(launch).insert_resource(loader);
    app.add_plugins((window::plugin, WayglassPlugin, NavGizmosPlugin, shared::plugin));
    app.add_plugins((
        levels::plugin,
        view::plugin,
        npcs::plugin,
        editor::plugin,
        compare::plugin,
        replay::plugin,
        study::plugin,
        why::plugin,
        bake::plugin,
        capture::plugin,
        tour::plugin,
        shell::plugin,
        #[cfg(target_family = "wasm")]
        page::plugin,
    ));
    match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    }
}
