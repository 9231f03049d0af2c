//! RON scenes: reading, editing and saving them.

mod builder;
mod cast;
mod census;
mod draft;
mod editing;
mod edits;
mod format;
mod frame;
mod models;
mod parse;
pub(crate) mod shapes;
mod terrain;
mod values;

use std::path::Path;

pub use draft::Draft;
pub use edits::{Edit, Item, Obstacle};

use crate::common::files::Fault;
use crate::formats::intake::Intake;
use crate::level::Level;
use builder::build;
use models::Models;
use parse::parse;

pub(crate) fn read(text: &str, folder: &Path, intake: &mut Intake) -> Result<Level, Fault> {
    let level = parse(text).and_then(|scene| build(&scene, folder, &mut Models::default(), intake));
    level.map_err(|fault| fault.found_in(text))
}
