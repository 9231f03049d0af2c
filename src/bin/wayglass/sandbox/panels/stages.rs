//! The bake's stages, with their times.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;

use super::Landmark;
use crate::sandbox::Stage;
use crate::sandbox::lab::Stages;

#[derive(SystemParam)]
pub struct Section<'w> {
    stages: ResMut<'w, Stages>,
    stage: Res<'w, Stage>,
}

impl Section<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let Stages { all, chosen, .. } = &mut *self.stages;
        if all.is_empty() {
            let is_given = self.stage.level.ready_made.is_some();
            ui.weak(if is_given {
                "This file gives its walkable space ready-made, so there are no stages."
            } else {
                "Baking again, to keep each stage…"
            });
            return;
        }
        let total: f32 = all.iter().map(|stage| stage.elapsed.as_secs_f32()).sum();
        egui::Grid::new("stages").show(ui, |ui| {
            for (index, stage) in all.iter().enumerate() {
                let is_chosen = *chosen == Some(index);
                if ui
                    .selectable_label(is_chosen, stage.name)
                    .on_hover_text(stage.summary)
                    .landmark(stage.name)
                    .clicked()
                {
                    *chosen = (!is_chosen).then_some(index);
                }
                let seconds = stage.elapsed.as_secs_f32();
                ui.add(egui::ProgressBar::new(seconds / total).desired_width(110.0).desired_height(8.0));
                ui.label(format!("{:.1} ms", seconds * 1e3)).on_hover_text("Over all tiles, on one thread");
                ui.end_row();
            }
        });
        ui.weak(
            chosen
                .and_then(|chosen| all.get(chosen))
                .map_or("Click a stage to see what it made.", |stage| stage.summary),
        );
    }
}
