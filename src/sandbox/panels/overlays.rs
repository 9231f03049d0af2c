//! The overlays' boxes, keys and legend.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::{NavOverlays, Overlay};

use super::{Landmarks, theme};
use crate::sandbox::Stage;
use crate::sandbox::overlays::KEYS;
use crate::sandbox::places::{CROUCH, HIDING, JUMP, ShowPlaces};

#[derive(SystemParam)]
pub struct Section<'w> {
    overlays: ResMut<'w, NavOverlays>,
    places: ResMut<'w, ShowPlaces>,
    stage: Res<'w, Stage>,
}

fn title_and_tip(overlay: Overlay) -> (&'static str, &'static str) {
    match overlay {
        Overlay::Grid => {
            ("Grid nodes", "Every node near the middle of the view, and fewer farther off. Zoom in for more.")
        }
        Overlay::Edges => ("Grid edges", "The moves between nodes. Zoom in to see the diagonals."),
        Overlay::Mesh => ("Navmesh", "Convex polygons. A path may cross a portal, but never a border."),
        Overlay::Centres => ("Centre graph", "Each polygon's centre, joined to its neighbours' through the portals."),
        Overlay::Islands => ("Islands", "There is a path between two points only if they are on the same island."),
        Overlay::Paths => ("Paths", "What is left of each NPC's path."),
        Overlay::Links => ("Links", "Drops, jumps, ladders and teleports: ways that are not over the floor."),
        Overlay::Areas => ("Areas", "The outlines of roads, mud and water."),
        Overlay::Velocities => {
            ("Velocities", "Each NPC's body and velocity, the neighbours that it heeds, and who waits for a turn.")
        }
        other => (other.name(), ""),
    }
}

impl Section<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui, landmarks: &mut Landmarks) {
        egui::Grid::new("overlays").min_col_width(8.0).show(ui, |ui| {
            for ((_, key), &overlay) in KEYS.into_iter().zip(Overlay::ALL) {
                if key == '9' {
                    self.places(ui);
                }
                let (title, tip) = title_and_tip(overlay);
                let mut shown = self.overlays.shows(overlay);
                ui.weak(key.to_string()).on_hover_text("Its key");
                if landmarks.note(overlay.name(), ui.checkbox(&mut shown, title).on_hover_text(tip)).changed() {
                    self.overlays.set(overlay, shown);
                }
                theme::legend(
                    ui,
                    overlay
                        .legend()
                        .into_iter()
                        .map(|(colour, meaning)| (colour, if overlay == Overlay::Areas { "" } else { meaning })),
                );
                ui.end_row();
            }
        });
        if self.places.0 && !self.stage.level.areas.is_empty() {
            theme::legend(ui, [(CROUCH, "crouch area"), (JUMP, "jump area"), (HIDING, "hiding spot")]);
        }
    }

    fn places(&mut self, ui: &mut egui::Ui) {
        let mut shown = self.places.0;
        ui.weak("8").on_hover_text("Its key");
        let tip = "Names of places, and a .nav file's crouch areas, jump areas and hiding spots.";
        if ui.checkbox(&mut shown, "Places").on_hover_text(tip).changed() {
            self.places.0 = shown;
        }
        ui.end_row();
    }
}
