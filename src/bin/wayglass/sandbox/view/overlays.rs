//! Keeps track of which overlays are on, and tells the library's gizmo plugin.

use bevy::ecs::system::SystemParam;

use super::cutaway::Cutaway;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

#[derive(Resource, Default)]
pub struct ShownOverlays(Vec<OverlayKind>);

impl ShownOverlays {
    pub fn has(&self, kind: OverlayKind) -> bool {
        self.0.contains(&kind)
    }
}

/// Switches overlays on and off for the user, and remembers the choice.
#[derive(SystemParam)]
pub struct OverlaySwitches<'w> {
    pub shown: ResMut<'w, ShownOverlays>,
    preferences: ResMut<'w, Preferences>,
    current: Res<'w, CurrentLevel>,
}

impl OverlaySwitches<'_> {
    pub fn toggle(&mut self, kind: OverlayKind) {
        let is_on = !self.shown.has(kind);
        self.shown.0.retain(|&other| other != kind);
        self.shown.0.extend(is_on.then_some(kind));
        // Switching an overlay on and off again must leave no preference that overrules other scenes.
        match is_on == self.current.suggested_overlays.contains(&kind) {
            true => self.preferences.overlays.remove(kind.name()),
            false => self.preferences.overlays.insert(kind.name().to_owned(), is_on),
        };
    }
}

pub fn set_up(current: Res<CurrentLevel>, preferences: Res<Preferences>, mut shown: ResMut<ShownOverlays>) {
    let is_wanted = |kind: &OverlayKind| {
        preferences.overlays.get(kind.name()).copied().unwrap_or(current.suggested_overlays.contains(kind))
    };
    let forced = current.initial_view.show.as_deref().map(OverlayKind::from_names);
    shown.0 = forced.unwrap_or_else(|| OverlayKind::all().filter(is_wanted).collect());
}

/// Turns the links overlay on when an edit adds a link, which would otherwise be invisible.
pub fn reveal_new_links(current: Res<CurrentLevel>, mut shown: ResMut<ShownOverlays>, mut last_count: Local<usize>) {
    let (links, count) = (OverlayKind::Library(Overlay::Links), current.level.links.len());
    if count > *last_count && !current.is_changed() && !shown.has(links) {
        shown.0.push(links);
    }
    *last_count = count;
}

pub fn handle_keys(keys: Keys, mut switches: OverlaySwitches) {
    let pressed = OVERLAY_KEYS.into_iter().filter(|&(_, key, _)| keys.just_pressed(key) && !is_control_down(&keys));
    pressed.for_each(|(kind, ..)| switches.toggle(kind));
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
