//! The Bevy plugin, in apps with no window and no renderer.

mod game;
mod gathering;
mod overlays;
mod steering;
mod walking;
