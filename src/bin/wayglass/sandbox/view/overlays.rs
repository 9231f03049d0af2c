//! Keeps track of which overlays are on, and tells the library's gizmo plugin.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::plugin::{NavOverlays, Overlay};

use super::cutaway::Cutaway;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::shared::{OVERLAY_KEYS, OverlayKind, Preferences, Selection, Tab, is_control_down};

#[derive(Resource, Default)]
pub struct ShownOverlays(Vec<OverlayKind>);

impl ShownOverlays {
    pub fn has(&self, kind: OverlayKind) -> bool {
        self.0.contains(&kind)
    }
}

#[derive(Message)]
pub struct ToggleOverlay(pub OverlayKind);

pub fn set_up(current: Res<CurrentLevel>, preferences: Res<Preferences>, mut shown: ResMut<ShownOverlays>) {
    let is_wanted = |kind: &OverlayKind| {
        preferences.overlays.get(kind.name()).copied().unwrap_or(current.suggested_overlays.contains(kind))
    };
    shown.0 = current.forced_overlays.clone().unwrap_or_else(|| OverlayKind::all().filter(is_wanted).collect());
}

/// Turns the links overlay on when an edit adds a link, which would otherwise be invisible.
pub fn reveal_new_links(current: Res<CurrentLevel>, mut shown: ResMut<ShownOverlays>, mut last_count: Local<usize>) {
    let (links, count) = (OverlayKind::Library(Overlay::Links), current.level.links.len());
    if count > *last_count && !current.is_changed() && !shown.has(links) {
        shown.0.push(links);
    }
    *last_count = count;
}

pub fn handle_keys(keys: Res<ButtonInput<KeyCode>>, mut toggles: MessageWriter<ToggleOverlay>) {
    let pressed = OVERLAY_KEYS.into_iter().filter(|&(_, key, _)| keys.just_pressed(key) && !is_control_down(&keys));
    toggles.write_batch(pressed.map(|(kind, ..)| ToggleOverlay(kind)));
}

pub fn toggle(
    mut toggles: MessageReader<ToggleOverlay>,
    current: Res<CurrentLevel>,
    mut shown: ResMut<ShownOverlays>,
    mut preferences: ResMut<Preferences>,
) {
    for &ToggleOverlay(kind) in toggles.read() {
        let is_on = !shown.has(kind);
        shown.0.retain(|&other| other != kind);
        shown.0.extend(is_on.then_some(kind));
        // Switching an overlay on and off again must leave no preference that overrules other scenes.
        match is_on == current.suggested_overlays.contains(&kind) {
            true => preferences.overlays.remove(kind.name()),
            false => preferences.overlays.insert(kind.name().to_owned(), is_on),
        };
    }
}

pub fn configure_gizmos(
    camera: Single<(&PanOrbitCamera, &Transform)>,
    cutaway: Res<Cutaway>,
    selection: Res<Selection>,
    shown: Res<ShownOverlays>,
    tab: Res<Tab>,
    mut overlays: ResMut<NavOverlays>,
) {
    for &overlay in Overlay::ALL {
        // A tab that hides the NPCs hides their lines too.
        let is_hidden = !tab.is_simulating() && matches!(overlay, Overlay::Paths | Overlay::Velocities | Overlay::Flow);
        overlays.set(overlay, shown.has(OverlayKind::Library(overlay)) && !is_hidden);
    }
    let (orbit, transform) = *camera;
    (overlays.focus, overlays.view_distance) = (orbit.focus, transform.translation.distance(orbit.focus));
    (overlays.max_height, overlays.highlighted) = (cutaway.height(), selection.single());
}
