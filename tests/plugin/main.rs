//! The Bevy plugin, in apps with no window and no renderer.

mod assets;
mod carving;
#[path = "../common/mod.rs"]
mod common;
mod crowds;
mod doors;
mod flat;
mod game;
mod gathering;
mod levels;
mod living;
mod maps;
mod meshes;
mod orders;
mod overlays;
mod parents;
mod pausing;
#[cfg(all(feature = "avian3d", feature = "rapier3d"))]
mod physics;
mod queries;
mod reflection;
mod saving;
mod steering;
mod streaming;
mod walking;
mod warnings;
