//! The study's controls in the side panel, and the page of its results.

use wayglass::study::{Figures, Report};

use super::plots::{spread_of_times, time_against_excess};
use super::runner::{FinishedStudy, StudyRunner};
use crate::sandbox::compare::{ChosenAlgorithms, Pins, row_name, statistics_table};
use crate::sandbox::prelude::*;
use crate::sandbox::replay::Replay;

/// On a page narrower than this many logical pixels, the plots are stacked.
const SIDE_BY_SIDE_WIDTH: f32 = 700.0;

/// In logical pixels. A lower plot would have no room for its labels.
const MIN_PLOT_HEIGHT: f32 = 220.0;

/// An excess length below this share is only rounding, so the paths count as the shortest.
const ROUNDING_EXCESS: f64 = 1e-5;

pub fn study_section(
    InMut(ui): InMut<Ui>,
    mut runner: ResMut<StudyRunner>,
    chosen: Res<ChosenAlgorithms>,
    pathfinder: Res<Pathfinder>,
) {
    ui.horizontal(|ui| {
        ui.add(egui::DragValue::new(&mut runner.pairs).range(1..=100_000).suffix(" pairs"))
            .on_hover_text("Random pairs that have a path");
        ui.add(egui::DragValue::new(&mut runner.seed).prefix("seed "))
            .on_hover_text("The same seed gives the same pairs, here and in `wayglass compare`");
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut runner.cold, "Cold").on_hover_text("Prepare nothing");
        ui.checkbox(&mut runner.return_trips, "Return trips")
            .on_hover_text("Follow each query with the way back, with the cache on");
    });
    ui.horizontal(|ui| {
        if let Some(done) = runner.job.fraction() {
            if ui.button("Cancel").on_hover_text("Stop measuring").test_id("cancel").clicked() {
                runner.job = default();
            }
            ui.add(egui::ProgressBar::new(done).show_percentage());
            return;
        }
        if ui.button("Run").on_hover_text("Measure the chosen algorithms, with the options below").clicked() {
            runner.start(&pathfinder, &chosen.0);
        }
        export_buttons(ui, &mut runner);
    });
    if !runner.export_message.is_empty() {
        ui.weak(&runner.export_message);
    }
}

fn export_buttons(ui: &mut Ui, StudyRunner { finished, export_message, .. }: &mut StudyRunner) {
    ui.label("Export");
    let mut button = |name, id, tip| {
        let button = ui.add_enabled(finished.is_some(), egui::Button::new(name)).test_id(id);
        let button = button.on_hover_text(tip).on_disabled_hover_text("Run a study first");
        finished.as_ref().filter(|_| button.clicked())
    };
    let mut save = |stem, extension, text: String| {
        let saved = platform::save_new(stem, extension, text.as_bytes());
        *export_message = saved.map_or_else(|error| error.to_string(), |path| format!("Saved {}", path.display()));
    };
    if let Some(finished) = button("CSV", "Export CSV", "Save this table as a new file") {
        save("wayglass-study", "csv", finished.report.to_csv());
    }
    if let Some(finished) = button("JSON", "Export JSON", "Save this table and every length as a new file") {
        save("wayglass-study", "json", serde_json::to_string_pretty(&finished.report).unwrap_or_default());
    }
    let tip = "Save a CSV row for each query: its ends, its time and the settings";
    if let Some(FinishedStudy { study, report, pathfinder, .. }) = button("Queries", "Export queries", tip) {
        save("wayglass-queries", "csv", study.rows_to_csv(report, pathfinder));
    }
}

pub fn results_page(
    InMut(ui): InMut<Ui>,
    runner: Res<StudyRunner>,
    mut replay: ResMut<Replay>,
    mut pins: ResMut<Pins>,
    mut tab: ResMut<Tab>,
) {
    let Some(finished @ FinishedStudy { study, report, .. }) = &runner.finished else {
        let text = if runner.job.is_running() { "Measuring…" } else { "Press Run to measure the chosen algorithms." };
        ui.centered_and_justified(|ui| ui.weak(text));
        return;
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label(egui::RichText::new(finished.caption()).size(16.0));
        ui.weak(verdict(report).unwrap_or_default());
        if cfg!(debug_assertions) {
            ui.weak("These times are from a debug build. For figures to quote, use a release build.");
        }
        ui.add_space(6.0);
        let hovered = ui.scope(|ui| statistics_table(ui, report)).inner;
        let repeats = study.repeats;
        ui.weak(format!("Each query's time is the least of {repeats} runs. Click a row to replay its slowest query."));
        if let Some(algorithm) = hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            let is_clicked = ui.input(|input| input.pointer.primary_clicked());
            if let Some(pair) = study.slowest_pair(report, algorithm).filter(|_| is_clicked) {
                (replay.algorithms, pins.0, *tab) = ([Some(algorithm), None], Some(pair), Tab::Replay);
            }
        }
        ui.add_space(10.0);
        if ui.available_width() < SIDE_BY_SIDE_WIDTH {
            time_against_excess(ui, report, MIN_PLOT_HEIGHT);
            return spread_of_times(ui, report, MIN_PLOT_HEIGHT);
        }
        let height = (ui.clip_rect().bottom() - ui.cursor().top() - 26.0).max(MIN_PLOT_HEIGHT);
        ui.columns(2, |columns| {
            time_against_excess(&mut columns[0], report, height);
            spread_of_times(&mut columns[1], report, height);
        });
    });
}

/// Names the quickest algorithm by its mean time, which the table and the plots show too.
fn verdict(report: &Report) -> Option<String> {
    let quickest = |is_eligible: fn(&Figures) -> bool| {
        let eligible = report.algorithms.iter().filter(|row| is_eligible(row));
        let timed = eligible.filter_map(|row| Some((row.mean_us?, row)));
        timed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row_name(row))
    };
    let of_all = quickest(|_| true)?;
    let of_shortest = match quickest(|row| row.mean_excess.is_some_and(|excess| excess < ROUNDING_EXCESS)) {
        None => String::new(),
        Some(same) if same == of_all => " Its paths are the shortest too.".to_owned(),
        Some(other) => format!(" The quickest of those with the shortest paths is {other}."),
    };
    Some(format!("By mean time, the quickest here is {of_all}.{of_shortest}"))
}
