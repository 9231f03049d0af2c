//! The table of frame and system times.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;

use crate::sandbox::timing::{History, Timings};

#[derive(SystemParam)]
pub struct Section<'w> {
    timings: Res<'w, Timings>,
}

impl Section<'_> {
    pub fn show(&self, ui: &mut egui::Ui) {
        let row = |ui: &mut egui::Ui, name: &str, history: &History| {
            ui.label(name);
            history.milliseconds().into_iter().for_each(|value| _ = ui.monospace(format!("{value:7.2}")));
            ui.end_row();
        };
        let table = egui::Grid::new("timings").striped(true).show(ui, |ui| {
            ui.weak("ms in each frame");
            for title in ["mean", "p99"] {
                ui.weak(egui::RichText::new(format!("{title:>7}")).monospace());
            }
            ui.end_row();
            self.timings.systems.iter().for_each(|stopwatch| row(ui, stopwatch.name, &stopwatch.history));
            row(ui, "These together", &self.timings.ours);
            row(ui, "The whole frame", &self.timings.frames);
        });
        table.response.on_hover_text("Over the last 300 frames. A slow frame holds several steps of walking.");
    }
}
