//! The search options, which hold for the NPCs and the lab alike.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::{Algorithm, Caveat, Heuristic, Neighbours, Pathfinder, SearchOptions};

use super::theme;

#[derive(SystemParam)]
pub struct Section<'w> {
    pathfinder: ResMut<'w, Pathfinder>,
}

impl Section<'_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let mut options = self.pathfinder.options().clone();
        ui.spacing_mut().slider_width = 124.0;
        egui::Grid::new("options").show(ui, |ui| {
            ui.label("Neighbours").on_hover_text("The moves on the grid. The cell size is on the Bake tab.");
            ui.horizontal(|ui| {
                ui.selectable_value(&mut options.neighbours, Neighbours::Four, "four")
                    .on_hover_text("Along the grid's axes only");
                ui.selectable_value(&mut options.neighbours, Neighbours::Eight, "eight").on_hover_text("Diagonals too");
            });
            ui.end_row();
            let tip = "The estimate of the cost to the goal. Auto is the closest that never overestimates.";
            ui.label("Heuristic").on_hover_text(tip);
            egui::ComboBox::from_id_salt("heuristic")
                .selected_text(options.heuristic.name())
                .show_ui(ui, |ui| {
                    for heuristic in Heuristic::built_in() {
                        ui.selectable_value(&mut options.heuristic, heuristic.clone(), heuristic.name())
                            .on_hover_text(meaning(&heuristic));
                    }
                })
                .response
                .on_hover_text(tip);
            ui.end_row();
            let sliders = [
                (
                    "Weight",
                    &mut options.weight,
                    0.0..=5.0,
                    "A factor on the heuristic. Above 1, searches are quicker and paths longer.",
                ),
                (
                    "Climb cost",
                    &mut options.climb_cost,
                    0.0..=10.0,
                    "The extra cost of each metre up or down, so that paths prefer flat ground.",
                ),
                ("Wall cost", &mut options.wall_cost, -5.0..=5.0, "Positive to avoid walls, negative to hug them."),
            ];
            for (name, value, range, tip) in sliders {
                ui.label(name).on_hover_text(tip);
                ui.add(egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits).max_decimals(2))
                    .on_hover_text(tip);
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut options.smooth, "Smooth")
                .on_hover_text("Skip every waypoint whose neighbours can see each other.");
            ui.checkbox(&mut options.funnel, "Funnel")
                .on_hover_text("Without it, mesh-astar runs from polygon centre to polygon centre.");
            ui.checkbox(&mut options.cautious, "Cautious")
                .on_hover_text("Slanted sight lines on the grid need each 2×2 block along them to be free.");
        });
        if options != *self.pathfinder.options()
            && let Err(error) = self.pathfinder.set_options(options)
        {
            ui.colored_label(theme::TROUBLE, error.to_string());
        }
    }
}

fn meaning(heuristic: &Heuristic) -> &'static str {
    match heuristic {
        Heuristic::Automatic => "The closest of these that never overestimates",
        Heuristic::Octile => "The distance in eight directions",
        Heuristic::Euclidean => "The distance in a straight line",
        Heuristic::Manhattan => "The distance in four directions",
        _ => "No estimate, so the search spreads evenly",
    }
}

/// Says what the options do to some algorithms. Those that share a caveat share a line.
pub fn caveats(ui: &mut egui::Ui, options: &SearchOptions, algorithms: &[Algorithm]) {
    let mut lines: Vec<(Caveat, Vec<&str>)> = Vec::new();
    for (algorithm, caveat) in algorithms
        .iter()
        .flat_map(|&algorithm| options.caveats(algorithm).into_iter().map(move |caveat| (algorithm, caveat)))
    {
        match lines.iter_mut().find(|(known, _)| *known == caveat) {
            Some((_, names)) => names.push(algorithm.name()),
            None => lines.push((caveat, vec![algorithm.name()])),
        }
    }
    for (caveat, names) in lines {
        ui.colored_label(theme::ACCENT, format!("{}: {caveat}.", names.join(", ")));
    }
}
