//! Which algorithms the lab uses, and the table of how they did between the start and the goal.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::study::{Figures, Report};
use wayglass::{Algorithm, Pathfinder};

use super::options::caveats;
use super::{Landmark, theme};
use crate::cli::table;
use crate::sandbox::lab::{Chosen, Comparison, colour};

/// What a column of figures may need, and the gap between two.
const WIDEST_TITLE: f32 = 58.0;
const GAP: f32 = 6.0;

#[derive(SystemParam)]
pub struct Section<'w> {
    chosen: ResMut<'w, Chosen>,
    comparison: ResMut<'w, Comparison>,
    pathfinder: Res<'w, Pathfinder>,
}

impl Section<'_> {
    pub fn choose(&mut self, ui: &mut egui::Ui) {
        let mut chosen = Vec::new();
        egui::Grid::new("chosen").min_col_width(8.0).show(ui, |ui| {
            for (place, &algorithm) in Algorithm::ALL.iter().enumerate() {
                let mut is_chosen = self.chosen.0.contains(&algorithm);
                theme::swatch(ui, colour(algorithm));
                ui.checkbox(&mut is_chosen, algorithm.name())
                    .on_hover_text(algorithm.summary())
                    .landmark(algorithm.name());
                chosen.extend(is_chosen.then_some(algorithm));
                if place % 2 == 1 {
                    ui.end_row();
                }
            }
            ui.label("");
            if ui.small_button("All").on_hover_text("Choose every algorithm").clicked() {
                chosen = Algorithm::ALL.to_vec();
            }
        });
        caveats(ui, self.pathfinder.options(), &chosen);
        self.chosen.set_if_neq(Chosen(chosen));
    }

    pub fn results(&mut self, ui: &mut egui::Ui) {
        let report = self.comparison.report.as_ref().filter(|report| !report.algorithms.is_empty());
        if report.is_none() {
            ui.weak(if self.chosen.0.is_empty() { "Choose some algorithms on the left." } else { "Searching…" });
        }
        self.comparison.singled_out = report.and_then(|report| figures(ui, report));
        if let Some(failed) = self.comparison.paths.iter().find(|path| !path.is_complete()) {
            ui.colored_label(
                theme::TROUBLE,
                format!("No path for {}: {}.", failed.algorithm, failed.status.explanation()),
            );
        }
    }
}

/// Shows a report's table, and returns the algorithm whose row the pointer is on.
pub fn figures(ui: &mut egui::Ui, report: &Report) -> Option<Algorithm> {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let width_of = |text| ui.painter().layout_no_wrap(text, font.clone(), egui::Color32::WHITE).size().x;
    let names_width = report.algorithms.iter().map(name).map(width_of).fold(0.0, f32::max);
    let room = ui.available_width() - names_width - 24.0;
    let columns = columns_that_fit(report, (room / (WIDEST_TITLE + GAP)) as usize);
    let width = (room / columns.len() as f32 - GAP).clamp(44.0, 90.0);
    let cell = |ui: &mut egui::Ui, text: egui::RichText| {
        ui.allocate_ui_with_layout(egui::vec2(width, 15.0), egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.set_min_width(width);
            ui.label(text)
        })
    };
    let mut pointed_at = None;
    ui.spacing_mut().interact_size.y = 15.0;
    let grid = egui::Grid::new("figures").striped(true).min_col_width(8.0).spacing([GAP, 2.0]);
    egui::ScrollArea::horizontal().show(ui, |ui| {
        grid.show(ui, |ui| {
            ui.label("");
            ui.weak("algorithm").on_hover_text("A narrow window leaves some columns out");
            for column in &columns {
                cell(ui, egui::RichText::new(column.title).weak()).inner.on_hover_text(column.meaning);
            }
            ui.end_row();
            for row in &report.algorithms {
                theme::swatch(ui, colour(row.algorithm));
                let tip = table::handover(row).unwrap_or_else(|| row.algorithm.summary().to_owned());
                let name = ui.label(name(row)).on_hover_text(tip).rect;
                let whole_row = columns
                    .iter()
                    .fold(name, |rect, column| rect.union(cell(ui, (column.cell)(row).into()).response.rect));
                pointed_at = ui.rect_contains_pointer(whole_row.expand(1.0)).then_some(row.algorithm).or(pointed_at);
                ui.end_row();
            }
        });
        // The scroll bar floats, and would cover the last row.
        ui.add_space(4.0);
    });
    pointed_at
}

/// Time and excess always stay, since they are what algorithms are chosen by.
fn columns_that_fit(report: &Report, most: usize) -> Vec<table::Column> {
    let mut columns = table::columns(report);
    for spare in ["closed", "open", "smooth", "p99 µs", "prep ms", "cached", "expanded", "found", "length"] {
        if columns.len() > most {
            columns.retain(|column| column.title != spare);
        }
    }
    columns
}

pub fn name(row: &Figures) -> String {
    match row.ran_as {
        None => row.algorithm.to_string(),
        Some(other) if row.handed_over == row.queries => format!("{} (as {other})", row.algorithm),
        Some(other) => format!("{} ({} as {other})", row.algorithm, row.handed_over),
    }
}
