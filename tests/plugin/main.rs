//! The Bevy plugin, in apps with no window and no renderer.

mod crowds;
mod game;
mod gathering;
mod living;
mod overlays;
mod steering;
mod walking;
