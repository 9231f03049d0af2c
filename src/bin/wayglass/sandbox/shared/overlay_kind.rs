//! The names and keys of the overlays. Flags, scenes and preferences all refer to an overlay by its name.

use bevy::prelude::*;
use wayglass::plugin::Overlay;

/// One of the library's overlays, or one that the sandbox draws itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlayKind {
    Library(Overlay),
    Places,
    RejectedFloor,
}

/// Each overlay, the key that toggles it, and that key's label.
pub const OVERLAY_KEYS: [(OverlayKind, KeyCode, &str); 13] = [
    (OverlayKind::Library(Overlay::Grid), KeyCode::Digit1, "1"),
    (OverlayKind::Library(Overlay::Edges), KeyCode::Digit2, "2"),
    (OverlayKind::Library(Overlay::Mesh), KeyCode::Digit3, "3"),
    (OverlayKind::Library(Overlay::Centres), KeyCode::Digit4, "4"),
    (OverlayKind::Library(Overlay::Islands), KeyCode::Digit5, "5"),
    (OverlayKind::Library(Overlay::Paths), KeyCode::Digit6, "6"),
    (OverlayKind::Library(Overlay::Links), KeyCode::Digit7, "7"),
    (OverlayKind::Places, KeyCode::Digit8, "8"),
    (OverlayKind::Library(Overlay::Areas), KeyCode::Digit9, "9"),
    (OverlayKind::Library(Overlay::Velocities), KeyCode::Digit0, "0"),
    (OverlayKind::Library(Overlay::Flow), KeyCode::KeyV, "V"),
    (OverlayKind::Library(Overlay::Tiles), KeyCode::KeyG, "G"),
    (OverlayKind::RejectedFloor, KeyCode::KeyX, "X"),
];

impl OverlayKind {
    pub fn all() -> impl Iterator<Item = Self> {
        OVERLAY_KEYS.into_iter().map(|(kind, ..)| kind)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Library(overlay) => overlay.name(),
            Self::Places => "places",
            Self::RejectedFloor => "rejected",
        }
    }

    /// The names that `--show` and a scene's suggestions accept.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::all().map(Self::name).chain(["none"])
    }

    pub fn from_names(names: &[String]) -> Vec<Self> {
        Self::all().filter(|kind| names.iter().any(|name| name == kind.name())).collect()
    }
}
