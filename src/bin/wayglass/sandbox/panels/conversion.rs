//! How the open file is scaled, turned and flipped as it is read.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::BakeSettings;
use wayglass::level::{LoadOptions, UpAxis};

use super::Landmark;
use crate::sandbox::Stage;
use crate::sandbox::editor::{Departure, Leaving};
use crate::sandbox::opening::OpenLevel;

#[derive(SystemParam)]
pub struct Section<'w, 's> {
    stage: Res<'w, Stage>,
    settings: Res<'w, BakeSettings>,
    leaving: ResMut<'w, Leaving>,
    /// The stage's options, and what the controls have made of them.
    draft: Local<'s, [LoadOptions; 2]>,
}

impl Section<'_, '_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        if self.draft[0] != self.stage.load_options {
            *self.draft = [self.stage.load_options; 2];
        }
        let [current, draft] = &mut *self.draft;
        ui.horizontal(|ui| {
            let pace = draft.scale / 100.0;
            let scale = egui::DragValue::new(&mut draft.scale).range(1e-6..=1e6).speed(pace).prefix("scale ");
            ui.add(scale).on_hover_text("Metres for each of the file's units: 0.01 for centimetres. Click to type");
            let mut has_z_up = draft.up == UpAxis::Z;
            ui.checkbox(&mut has_z_up, "Z up").on_hover_text("For a level that lies on its side");
            draft.up = if has_z_up { UpAxis::Z } else { UpAxis::Y };
            ui.checkbox(&mut draft.flip, "Flip").on_hover_text("Turn every face inside out, if the floors face down");
        });
        let button = egui::Button::new("Open again").selected(draft != current);
        if ui.add(button).on_hover_text("Read the file again in this way").landmark("convert").clicked() {
            self.leaving.to = Some(Departure::Open(OpenLevel::converted(&self.stage, *draft, *self.settings)));
        }
    }
}
