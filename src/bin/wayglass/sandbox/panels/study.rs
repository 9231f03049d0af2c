//! The study's controls, and the page of its results.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::Pathfinder;
use wayglass::study::{Figures, Report};

use super::Landmark;
use super::compare::{figures, name};
use super::plots::{spread_of_times, time_against_excess};
use crate::sandbox::lab::{Chosen, StudyBench};

#[derive(SystemParam)]
pub struct Section<'w> {
    bench: ResMut<'w, StudyBench>,
    chosen: Res<'w, Chosen>,
    pathfinder: Res<'w, Pathfinder>,
}

impl Section<'_> {
    pub fn controls(&mut self, ui: &mut egui::Ui) {
        let bench = &mut *self.bench;
        ui.horizontal(|ui| {
            ui.add(egui::DragValue::new(&mut bench.pairs).range(1..=100_000).suffix(" pairs"))
                .on_hover_text("Random pairs that have a path");
            ui.add(egui::DragValue::new(&mut bench.seed).prefix("seed "))
                .on_hover_text("The same seed gives the same pairs, here and in `wayglass compare`");
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut bench.cold, "Cold").on_hover_text("Prepare nothing");
            ui.checkbox(&mut bench.return_trips, "Return trips")
                .on_hover_text("Follow each query with the way back, with the cache on");
        });
        ui.horizontal(|ui| match bench.fraction() {
            Some(done) => {
                if ui.button("Cancel").on_hover_text("Stop measuring").landmark("cancel").clicked() {
                    bench.cancel();
                }
                ui.add(egui::ProgressBar::new(done).show_percentage());
            }
            None => {
                if ui.button("Run").on_hover_text("Measure the chosen algorithms, with the options below").clicked() {
                    bench.start(&self.pathfinder, &self.chosen.0);
                }
                for (name, as_json) in [("Export CSV", false), ("Export JSON", true)] {
                    let button = ui
                        .add_enabled(bench.report.is_some(), egui::Button::new(name))
                        .on_hover_text("Save a new file in the working folder")
                        .on_disabled_hover_text("Run a study first");
                    if button.landmark(name).clicked() {
                        bench.export(as_json);
                    }
                }
            }
        });
        if !bench.news.is_empty() {
            ui.weak(&bench.news);
        }
    }

    pub fn results(&mut self, ui: &mut egui::Ui) {
        let Some(report) = &self.bench.report else {
            ui.centered_and_justified(|ui| {
                ui.weak(if self.bench.fraction().is_some() {
                    "Measuring…"
                } else {
                    "Press Run to measure the chosen algorithms."
                })
            });
            return;
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.label(egui::RichText::new(&self.bench.caption).size(16.0));
            ui.weak(verdict(report).unwrap_or_default());
            if cfg!(debug_assertions) {
                ui.weak("These times are from a debug build. For figures to quote, use a release build.");
            }
            ui.add_space(6.0);
            ui.scope(|ui| figures(ui, report));
            ui.add_space(10.0);
            if ui.available_width() < 700.0 {
                time_against_excess(ui, report, 220.0);
                return spread_of_times(ui, report, 220.0);
            }
            let height = (ui.clip_rect().bottom() - ui.cursor().top() - 26.0).max(220.0);
            ui.columns(2, |columns| {
                time_against_excess(&mut columns[0], report, height);
                spread_of_times(&mut columns[1], report, height);
            });
        });
    }
}

/// It goes by medians, since drawing the window interrupts a few queries for far longer than they take.
fn verdict(report: &Report) -> Option<String> {
    /// An excess below this is only rounding.
    const SHORTEST: f64 = 1e-5;

    let quickest = |is_eligible: fn(&Figures) -> bool| {
        let timed = report
            .algorithms
            .iter()
            .filter(|row| is_eligible(row))
            .filter_map(|row| Some((*row.sorted_us.get(row.sorted_us.len() / 2)?, row)));
        timed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| name(row))
    };
    let of_all = quickest(|_| true)?;
    let of_shortest = match quickest(|row| row.mean_excess.is_some_and(|excess| excess < SHORTEST)) {
        None => String::new(),
        Some(same) if same == of_all => " Its paths are the shortest too.".to_owned(),
        Some(other) => format!(" The quickest of those with the shortest paths is {other}."),
    };
    Some(format!("By median time, the quickest here is {of_all}.{of_shortest}"))
}
