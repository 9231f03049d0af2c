//! RON scenes: reading, editing and saving them.

mod builder;
mod cast;
mod census;
mod draft;
mod editing;
mod edits;
mod format;
mod models;
mod parse;
pub(super) mod shapes;
mod terrain;
mod values;

use std::path::Path;

pub use draft::Draft;
pub use edits::{Edit, Item, Obstacle};

use super::Level;
use super::error::Fault;
use builder::build;
use models::Models;
use parse::parse;

pub(super) fn read(text: &str, folder: &Path) -> Result<Level, Fault> {
    parse(text).and_then(|scene| build(&scene, folder, &mut Models::default())).map_err(|fault| fault.found_in(text))
}
