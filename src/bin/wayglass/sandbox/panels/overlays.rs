//! The overlays' boxes, keys and legend.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::Overlay;

use super::{Landmark, theme};
use crate::sandbox::Stage;
use crate::sandbox::layers::{LAYERS, Layer, Shown, Toggle};
use crate::sandbox::places::{CROUCH, HIDING, JUMP};
use crate::sandbox::rejected::REASONS;

#[derive(SystemParam)]
pub struct Section<'w> {
    shown: Res<'w, Shown>,
    toggles: MessageWriter<'w, Toggle>,
    stage: Res<'w, Stage>,
}

fn title_and_tip(layer: Layer) -> (&'static str, &'static str) {
    let overlay = match layer {
        Layer::Plugin(overlay) => overlay,
        Layer::Places => {
            return ("Places", "Names of places, and a .nav file's crouch areas, jump areas and hiding spots.");
        }
        Layer::Rejected => {
            return (
                "Rejected",
                "Floor that is too steep for the agent, has too little headroom, or is too near a wall.",
            );
        }
    };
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
    pub fn show(&mut self, ui: &mut egui::Ui) {
        egui::Grid::new("overlays").min_col_width(8.0).show(ui, |ui| {
            for (layer, _, key) in LAYERS {
                let (title, tip) = title_and_tip(layer);
                ui.weak(key).on_hover_text("Its key");
                if ui.checkbox(&mut self.shown.has(layer), title).on_hover_text(tip).landmark(layer.name()).changed() {
                    self.toggles.write(Toggle(layer));
                }
                match layer {
                    // Their names are too long for the row.
                    Layer::Plugin(Overlay::Areas) => theme::swatches(ui, Overlay::Areas.legend()),
                    Layer::Plugin(overlay) => theme::legend(ui, overlay.legend()),
                    Layer::Rejected => theme::swatches(ui, REASONS.map(|(_, colour, name)| (colour, name))),
                    Layer::Places => {}
                }
                ui.end_row();
            }
        });
        if self.shown.has(Layer::Places) && !self.stage.level.areas.is_empty() {
            theme::legend(ui, [(CROUCH, "crouch area"), (JUMP, "jump area"), (HIDING, "hiding spot")]);
        }
    }
}
