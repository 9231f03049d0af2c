//! Our own RON format for levels.
//!
//! `parse` turns text into the types of `schema`, `size` checks how large they expand to, and `builder` makes a
//! [`Level`] of them. A [`Draft`] keeps the parsed scene, so that it can be edited and saved.

mod apply;
mod builder;
mod continent;
mod draft;
mod edit;
mod models;
mod npcs;
mod parse;
mod pose;
mod schema;
mod shapes;
mod size;
mod terrain;
mod values;

use std::path::Path;

pub use draft::Draft;
pub use edit::{Edit, Item, Obstacle};
pub use pose::Pose;

use crate::common::files::{Fault, disk};
use crate::formats::text;
use crate::level_types::Level;
use models::ModelCache;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../assets/", $name, ".ron")))),*] };
}

/// The name and the text of each built-in scene.
pub(crate) const BUILT_IN: &[(&str, &str)] = embedded!(
    "village",
    "dust",
    "tower",
    "classic",
    "open",
    "barnyard",
    "enclosure",
    "maze",
    "ferry",
    "field",
    "harbour",
    "doorway",
    "crowd",
    "horde"
);

/// The built-in scenes that are meant to be [streamed](crate::streaming), and take long to bake.
pub(crate) const OPEN_WORLDS: &[(&str, &str)] = embedded!("island", "continent");

/// The text of a built-in scene or of a `.ron` file, or `None` if `source` names neither.
pub(crate) fn text_of(source: &Path) -> Result<Option<String>, Fault> {
    match BUILT_IN.iter().chain(OPEN_WORLDS).find(|&&(name, _)| source == Path::new(name)) {
        Some(&(_, text)) => Ok(Some(text.to_owned())),
        None if disk::extension(source) == "ron" => text::read(source).map(Some),
        None => Ok(None),
    }
}

/// Makes a level from a scene's text. The paths of its models are relative to `folder`.
pub(crate) fn read(text: &str, folder: &Path) -> Result<Level, Fault> {
    let level = parse::parse(text).and_then(|scene| builder::build(&scene, folder, &mut ModelCache::default()));
    level.map_err(|fault| fault.locate_in(text))
}
