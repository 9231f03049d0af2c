//! The table of a report's statistics, with a row for each algorithm. The Study tab shows it too.

use wayglass::study::{Figures, Report};

use super::algorithms::algorithm_colour;
use crate::cli::table;
use crate::sandbox::prelude::*;

/// The width that a column needs for the longest title, in logical pixels.
const TITLE_WIDTH: f32 = 58.0;

/// The gap between two columns, in logical pixels.
const COLUMN_GAP: f32 = 6.0;

/// In logical pixels. It is less than egui's own, so that the table covers less of the level.
const ROW_HEIGHT: f32 = 15.0;

/// The order in which a narrow window drops columns. Time and excess length always stay, since they decide the choice.
const OPTIONAL_COLUMNS: [&str; 11] =
    ["closed", "open", "smooth", "p99 µs", "prep MB", "prep ms", "cached", "all MB", "expanded", "found", "length"];

/// Returns the algorithm whose row the pointer is on.
pub fn statistics_table(ui: &mut Ui, report: &Report) -> Option<Algorithm> {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let width_of = |text| ui.painter().layout_no_wrap(text, font.clone(), egui::Color32::WHITE).size().x;
    let names_width = report.algorithms.iter().map(row_name).map(width_of).fold(0.0, f32::max);
    let room = ui.available_width() - names_width - 24.0;
    let columns = columns_that_fit(report, (room / (TITLE_WIDTH + COLUMN_GAP)) as usize);
    let size = egui::vec2((room / columns.len() as f32 - COLUMN_GAP).clamp(44.0, 90.0), ROW_HEIGHT);
    let cell = |ui: &mut Ui, text: egui::RichText| {
        ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.set_min_width(size.x);
            ui.label(text)
        })
    };
    let mut hovered = None;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    let grid = egui::Grid::new("statistics").striped(true).min_col_width(8.0).spacing([COLUMN_GAP, 2.0]);
    egui::ScrollArea::horizontal().show(ui, |ui| {
        grid.show(ui, |ui| {
            ui.label("");
            ui.weak("algorithm").on_hover_text("A narrow window leaves some columns out");
            for column in &columns {
                cell(ui, egui::RichText::new(column.title).weak()).inner.on_hover_text(column.meaning);
            }
            ui.end_row();
            for row in &report.algorithms {
                theme::swatch(ui, algorithm_colour(row.algorithm));
                let tip = table::handover(row).unwrap_or_else(|| row.algorithm.summary().to_owned());
                let mut row_rect = ui.label(row_name(row)).on_hover_text(tip).test_id("last row").rect;
                for column in &columns {
                    row_rect |= cell(ui, (column.cell)(row).into()).response.rect;
                }
                if ui.rect_contains_pointer(row_rect.expand(1.0)) {
                    hovered = Some(row.algorithm);
                }
                ui.end_row();
            }
        });
        // The scroll bar floats, and would cover the last row.
        ui.add_space(4.0);
    });
    hovered
}

fn columns_that_fit(report: &Report, max_count: usize) -> Vec<table::Column> {
    let mut columns = table::columns(report);
    for title in OPTIONAL_COLUMNS {
        if columns.len() > max_count {
            columns.retain(|column| column.title != title);
        }
    }
    columns
}

/// The algorithm's name, and that of another algorithm if it answered queries in its place.
pub fn row_name(row: &Figures) -> String {
    match row.ran_as {
        None => row.algorithm.to_string(),
        Some(other) if row.handed_over == row.queries => format!("{} (as {other})", row.algorithm),
        Some(other) => format!("{} ({} as {other})", row.algorithm, row.handed_over),
    }
}
