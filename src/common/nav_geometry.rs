//! The marker of a level's geometry in Bevy. It is not among the plugin's components, because an obstacle requires it.

use bevy::prelude::*;

/// Bakes this entity and all its descendants: their meshes and [`NavShape`](crate::plugin::NavShape)s, wherever their
/// transforms put them.
///
/// An asset that nothing has loaded or inserted within five seconds is left out with a warning, and so is a default
/// handle.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(Transform)]
pub struct NavGeometry;
