//! The table of frame and system times.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;

use super::Landmark;
use crate::sandbox::scattering::Scatter;
use crate::sandbox::timing::Timings;

#[derive(SystemParam)]
pub struct Section<'w> {
    timings: Res<'w, Timings>,
    scatterings: MessageWriter<'w, Scatter>,
}

impl Section<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        egui::Grid::new("timings").striped(true).spacing([3.0, 2.0]).show(ui, |ui| {
            ui.weak("ms a frame").on_hover_text(format!("Over the last {} frames", self.timings.frames_kept));
            for title in ["mean", "p99", "worst"] {
                ui.weak(egui::RichText::new(format!("{title:>6}")).monospace());
            }
            ui.end_row();
            for row in &self.timings.rows {
                ui.label(row.name).on_hover_text(row.meaning);
                for time in row.summary() {
                    ui.monospace(format!("{time:6.0$}", if time < 999.0 { 2 } else { 0 }));
                }
                ui.end_row();
            }
        });
        let tip = "Give every NPC a new goal in the same frame, and see what that costs";
        if ui.button("Scatter everyone").on_hover_text(tip).landmark("scatter").clicked() {
            self.scatterings.write(Scatter);
        }
    }
}
