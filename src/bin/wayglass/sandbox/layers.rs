//! Which overlays are on: the plugin's, and those that the sandbox draws by itself.

use bevy::prelude::*;
use wayglass::plugin::Overlay;

use super::pointer::{is_control_down, world_has_keys};
use super::preferences::Preferences;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Shown>().add_message::<Toggle>().add_systems(
        Update,
        (
            choose.in_set(Phase::Populate),
            toggle_by_keys.run_if(world_has_keys).in_set(Phase::Input),
            toggle.in_set(Phase::Act),
            reveal_new_links.in_set(Phase::Sync),
        ),
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Plugin(Overlay),
    Places,
    Rejected,
}

/// Each with its key, and the key's name.
pub const LAYERS: [(Layer, KeyCode, &str); 11] = [
    (Layer::Plugin(Overlay::Grid), KeyCode::Digit1, "1"),
    (Layer::Plugin(Overlay::Edges), KeyCode::Digit2, "2"),
    (Layer::Plugin(Overlay::Mesh), KeyCode::Digit3, "3"),
    (Layer::Plugin(Overlay::Centres), KeyCode::Digit4, "4"),
    (Layer::Plugin(Overlay::Islands), KeyCode::Digit5, "5"),
    (Layer::Plugin(Overlay::Paths), KeyCode::Digit6, "6"),
    (Layer::Plugin(Overlay::Links), KeyCode::Digit7, "7"),
    (Layer::Places, KeyCode::Digit8, "8"),
    (Layer::Plugin(Overlay::Areas), KeyCode::Digit9, "9"),
    (Layer::Plugin(Overlay::Velocities), KeyCode::Digit0, "0"),
    (Layer::Rejected, KeyCode::KeyX, "X"),
];

impl Layer {
    pub fn all() -> impl Iterator<Item = Self> {
        LAYERS.into_iter().map(|(layer, ..)| layer)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plugin(overlay) => overlay.name(),
            Self::Places => "places",
            Self::Rejected => "rejected",
        }
    }

    /// What `--show` and a scene's suggestions take.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::all().map(Self::name).chain(["none"])
    }

    pub fn named(names: &[String]) -> Vec<Self> {
        Self::all().filter(|layer| names.iter().any(|name| name == layer.name())).collect()
    }
}

#[derive(Resource, Default)]
pub struct Shown(Vec<Layer>);

impl Shown {
    pub fn has(&self, layer: Layer) -> bool {
        self.0.contains(&layer)
    }
}

#[derive(Message)]
pub struct Toggle(pub Layer);

fn choose(stage: Res<Stage>, preferences: Res<Preferences>, mut shown: ResMut<Shown>) {
    let is_wanted = |layer: &Layer| {
        preferences.overlays.get(layer.name()).copied().unwrap_or(stage.suggested_layers.contains(layer))
    };
    shown.0 = stage.exact_layers.clone().unwrap_or_else(|| Layer::all().filter(is_wanted).collect());
}

/// Without their overlay, a link that was just drawn would not show.
fn reveal_new_links(stage: Res<Stage>, mut shown: ResMut<Shown>, mut known: Local<usize>) {
    let (links, count) = (Layer::Plugin(Overlay::Links), stage.level.links.len());
    if count > *known && !stage.is_changed() && !shown.has(links) {
        shown.0.push(links);
    }
    *known = count;
}

fn toggle_by_keys(keys: Res<ButtonInput<KeyCode>>, mut toggles: MessageWriter<Toggle>) {
    let pressed = LAYERS.into_iter().filter(|&(_, key, _)| keys.just_pressed(key) && !is_control_down(&keys));
    toggles.write_batch(pressed.map(|(layer, ..)| Toggle(layer)));
}

fn toggle(
    mut toggles: MessageReader<Toggle>,
    stage: Res<Stage>,
    mut shown: ResMut<Shown>,
    mut preferences: ResMut<Preferences>,
) {
    for &Toggle(layer) in toggles.read() {
        let is_on = !shown.has(layer);
        shown.0.retain(|&other| other != layer);
        shown.0.extend(is_on.then_some(layer));
        // A glance at an overlay must not overrule every scene's suggestion for ever.
        match is_on == stage.suggested_layers.contains(&layer) {
            true => preferences.overlays.remove(layer.name()),
            false => preferences.overlays.insert(layer.name().to_owned(), is_on),
        };
    }
}
