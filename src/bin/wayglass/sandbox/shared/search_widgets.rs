//! The controls for searches that several tabs show: the search options, their caveats, and a menu of algorithms.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use wayglass::{Algorithm, Caveat, Heuristic, Neighbours, Pathfinder, SearchOptions};

use super::test_ids::TestId;
use super::theme;

/// The options apply to the NPCs, the comparison, the replay and the study alike.
pub fn options_section(InMut(ui): InMut<Ui>, mut pathfinder: ResMut<Pathfinder>) {
    let mut options = pathfinder.options().clone();
    ui.spacing_mut().slider_width = 124.0;
    egui::Grid::new("options").show(ui, |ui| {
        neighbours_row(ui, &mut options.neighbours);
        heuristic_row(ui, &mut options.heuristic);
        let slider =
            |value, range| egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits).max_decimals(2);
        let tip = "A factor on the heuristic. Above 1, searches are quicker and paths longer.";
        theme::slider_row(ui, "Weight", slider(&mut options.weight, 0.0..=5.0), tip);
        let tip = "The extra cost of each metre up or down, so that paths prefer flat ground.";
        theme::slider_row(ui, "Climb cost", slider(&mut options.climb_cost, 0.0..=10.0), tip);
        let tip = "Positive to avoid walls, negative to hug them.";
        theme::slider_row(ui, "Wall cost", slider(&mut options.wall_cost, -5.0..=5.0), tip);
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut options.smooth, "Smooth")
            .on_hover_text("Skip every waypoint whose neighbours can see each other.");
        ui.checkbox(&mut options.funnel, "Funnel")
            .on_hover_text("Without it, mesh-astar runs from polygon centre to polygon centre.");
        ui.checkbox(&mut options.cautious, "Cautious")
            .on_hover_text("Slanted sight lines on the grid need each 2×2 block along them to be free.");
    });
    if options != *pathfinder.options()
        && let Err(error) = pathfinder.set_options(options)
    {
        theme::error(ui, error.to_string());
    }
}

fn neighbours_row(ui: &mut Ui, neighbours: &mut Neighbours) {
    ui.label("Neighbours").on_hover_text("The moves on the grid. The cell size is on the Bake tab.");
    ui.horizontal(|ui| {
        ui.selectable_value(neighbours, Neighbours::Four, "four").on_hover_text("Along the grid's axes only");
        ui.selectable_value(neighbours, Neighbours::Eight, "eight").on_hover_text("Diagonals too");
    });
    ui.end_row();
}

fn heuristic_row(ui: &mut Ui, chosen: &mut Heuristic) {
    let tip = "The estimate of the cost to the goal. Auto is the closest that never overestimates.";
    ui.label("Heuristic").on_hover_text(tip);
    let menu = egui::ComboBox::from_id_salt("heuristic").selected_text(chosen.name()).show_ui(ui, |ui| {
        for heuristic in Heuristic::built_in() {
            ui.selectable_value(chosen, heuristic.clone(), heuristic.name()).on_hover_text(match heuristic {
                Heuristic::Automatic => "The closest of these that never overestimates",
                Heuristic::Octile => "The distance in eight directions",
                Heuristic::Euclidean => "The distance in a straight line",
                Heuristic::Manhattan => "The distance in four directions",
                _ => "No estimate, so the search spreads evenly",
            });
        }
    });
    menu.response.on_hover_text(tip);
    ui.end_row();
}

/// Warns of how the options affect some algorithms. Algorithms with the same caveat share a line.
pub fn caveats(ui: &mut Ui, options: &SearchOptions, algorithms: &[Algorithm]) {
    let mut lines: Vec<(Caveat, Vec<&str>)> = Vec::new();
    for &algorithm in algorithms {
        for caveat in options.caveats(algorithm) {
            match lines.iter_mut().find(|(other, _)| *other == caveat) {
                Some((_, names)) => names.push(algorithm.name()),
                None => lines.push((caveat, vec![algorithm.name()])),
            }
        }
    }
    for (caveat, names) in lines {
        ui.colored_label(theme::ACCENT, format!("{}: {caveat}.", names.join(", ")));
    }
}

/// A menu of every algorithm. With a `none_label`, it also has an entry that chooses none.
pub fn algorithm_menu(ui: &mut Ui, id: &'static str, none_label: Option<&str>, chosen: &mut Option<Algorithm>) {
    let text = chosen.map_or(none_label.unwrap_or_default(), |algorithm| algorithm.name());
    let menu = egui::ComboBox::from_id_salt(id).width(ui.available_width()).height(400.0).selected_text(text);
    let menu = menu.show_ui(ui, |ui| {
        if let Some(label) = none_label {
            ui.selectable_value(chosen, None, label).on_hover_text("None of those below");
        }
        for &algorithm in Algorithm::ALL {
            let entry = ui.selectable_value(chosen, Some(algorithm), algorithm.name());
            entry.on_hover_text(algorithm.summary()).test_id(algorithm.name());
        }
    });
    menu.response.on_hover_text("Choose an algorithm").test_id(id);
}
