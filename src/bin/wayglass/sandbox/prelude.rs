//! What every feature imports: Bevy's prelude and the library's, egui, and all of `shared`. Nothing here comes from a
//! feature, so a file's other imports show which features it depends on.

pub use bevy::prelude::*;
pub use bevy_egui::egui::{self, Ui};
pub use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
pub use bevy_panorbit_camera::PanOrbitCamera;
pub use wayglass::prelude::*;
pub use wayglass::{Algorithm, Level, NavWorld, Pathfinder};

// With some of its features, Bevy has a `Pointer` too.
pub use super::shared::Pointer;
pub use super::shared::*;
