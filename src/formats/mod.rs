//! Readers for other programs' file formats.

pub(crate) mod files;
pub(crate) mod gltf;
pub(crate) mod intake;
mod moving_ai;
mod obj;
pub(crate) mod points;
mod polyanya;
mod source_nav;
pub(crate) mod text;
mod words;
