//! The Bevy plugin, in apps with no window and no renderer.

mod assets;
mod crowds;
mod game;
mod gathering;
mod living;
mod overlays;
mod reflection;
mod steering;
mod walking;
