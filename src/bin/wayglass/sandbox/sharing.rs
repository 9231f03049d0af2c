//! Passes on what is on the screen: as a link or a command that opens the same view, or as a screenshot.

use bevy::ecs::system::SystemParam;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::capture::to_png;
use super::compare::{ChosenAlgorithms, Pins};
use super::levels::{CurrentLevel, EditStatus};
use super::prelude::*;
use super::replay::Replay;
use super::shared::platform::{self, IS_WEB, SystemClipboard};
use super::view::{Cutaway, ShownOverlays};
use crate::cli::coordinates;

#[derive(SystemParam)]
pub struct View<'w, 's> {
    current: Res<'w, CurrentLevel>,
    pathfinder: Res<'w, Pathfinder>,
    overlays: Res<'w, ShownOverlays>,
    tab: Res<'w, Tab>,
    camera: Single<'w, 's, &'static PanOrbitCamera>,
    cutaway: Res<'w, Cutaway>,
    pins: Res<'w, Pins>,
    compared: Res<'w, ChosenAlgorithms>,
    replay: Res<'w, Replay>,
}

impl View<'_, '_> {
    /// The scene, and then each flag with its value.
    pub fn pairs(&self) -> Vec<(&'static str, String)> {
        let list = |names: Vec<&str>| Some(names.join(",")).filter(|list| !list.is_empty());
        let compared = list(self.compared.0.iter().map(|algorithm| algorithm.name()).collect());
        let replayed = list(self.replay.algorithms.iter().flatten().map(|algorithm| algorithm.name()).collect());
        let overlays =
            list(OverlayKind::all().filter(|&kind| self.overlays.has(kind)).map(OverlayKind::name).collect());
        let PanOrbitCamera { target_focus, target_yaw, target_pitch, target_radius, .. } = **self.camera;
        let orbit = Vec3::new(target_yaw.to_degrees(), target_pitch.to_degrees(), target_radius);
        let pairs = [
            ("scene", Some(self.current.source.to_string_lossy().into_owned())),
            ("tab", Some(format!("{:?}", *self.tab).to_lowercase())),
            ("algorithm", Some(self.pathfinder.algorithm().to_string())),
            ("show", overlays.or(Some("none".to_owned()))),
            ("camera", Some([target_focus, orbit].map(coordinates).join(","))),
            ("cut", self.cutaway.0.map(|height| format!("{height:.2}"))),
            ("start", self.pins.0.map(|[start, _]| coordinates(start))),
            ("goal", self.pins.0.map(|[_, goal]| coordinates(goal))),
            ("compared", compared.filter(|_| matches!(*self.tab, Tab::Compare | Tab::Study))),
            ("replayed", replayed.filter(|_| *self.tab == Tab::Replay)),
        ];
        pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    #[cfg(target_family = "wasm")]
    fn to_text(&self) -> String {
        let address = platform::page::address();
        format!("{}#{}", address.split('#').next().unwrap_or_default(), super::shared::address::fragment(&self.pairs()))
    }

    #[cfg(not(target_family = "wasm"))]
    fn to_text(&self) -> String {
        let word = |(key, value): (&str, String)| match key {
            "scene" => format!("wayglass {}", super::bake::quoted(&value)),
            _ => format!(" --{key} {value}"),
        };
        self.pairs().into_iter().map(word).collect()
    }
}

pub fn sharing_row(
    InMut(ui): InMut<Ui>,
    (view, edits): (View, Res<EditStatus>),
    mut clipboard: ResMut<SystemClipboard>,
    mut preferences: ResMut<Preferences>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    ui.horizontal(|ui| {
        let what = if IS_WEB { "link" } else { "command" };
        let copy = ui.small_button(if IS_WEB { "Copy link" } else { "Copy view" });
        if copy.on_hover_text(format!("Copy a {what} that opens this view")).test_id("copy view").clicked() {
            let caveat = match edits.has_unsaved_edits || !view.current.is_built_in() {
                true => " It does not hold the level, so save that and send it too.",
                false => "",
            };
            match clipboard.copy(&view.to_text()) {
                Ok(()) => notice.info(format!("Copied the {what}.{caveat}")),
                Err(error) => notice.error(format!("Not copied ({error}): {}", view.to_text())),
            }
        }
        if ui.small_button("Screenshot").on_hover_text("Save a picture of the window").test_id("screenshot").clicked() {
            commands.spawn(Screenshot::primary_window()).observe(save_screenshot);
        }
        if ui.small_button("Tour").on_hover_text("Take the short tour again").test_id("tour").clicked() {
            preferences.has_seen_tour = false;
        }
    });
}

fn save_screenshot(captured: On<ScreenshotCaptured>, mut notice: ResMut<Notice>) {
    match to_png(&captured.image).and_then(|png| platform::save_new("wayglass-screenshot", "png", &png)) {
        Ok(path) => notice.info(format!("Saved {}.", path.display())),
        Err(error) => notice.error(format!("Not saved: {error}.")),
    }
}
