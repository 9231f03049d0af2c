//! The choice of algorithm for every NPC: the simple ones first, and the rest one step away.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::NavAgent;
use wayglass::{Algorithm, Pathfinder};

use super::Landmark;
use super::options::caveats;
use crate::sandbox::stage::CACHE_PATHS;

#[derive(SystemParam)]
pub struct Section<'w, 's> {
    pathfinder: ResMut<'w, Pathfinder>,
    agents: Query<'w, 's, &'static mut NavAgent>,
}

const SIMPLE: [(&str, [Algorithm; 3]); 2] = [
    ("Grid", [Algorithm::GridAStar, Algorithm::GridTheta, Algorithm::GridJps]),
    ("Mesh", [Algorithm::MeshAStar, Algorithm::MeshTheta, Algorithm::MeshJps]),
];

impl Section<'_, '_> {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let current = self.pathfinder.algorithm();
        let mut chosen = None;
        let mut button = |ui: &mut egui::Ui, algorithm: Algorithm, title: &str, width: f32| {
            let button = egui::Button::new(title).selected(algorithm == current).min_size(egui::vec2(width, 0.0));
            if ui.add(button).on_hover_text(algorithm.summary()).landmark(algorithm.name()).clicked() {
                chosen = Some(algorithm);
            }
        };
        button(ui, Algorithm::default(), "The default: Polyanya", ui.available_width());
        egui::Grid::new("simple").show(ui, |ui| {
            for (surface, algorithms) in SIMPLE {
                ui.label(surface);
                for (algorithm, title) in algorithms.into_iter().zip(["A*", "Theta*", "JPS"]) {
                    button(ui, algorithm, title, 66.0);
                }
                ui.end_row();
            }
        });
        if self.pathfinder.options().neighbours == wayglass::Neighbours::Four {
            self.offer_cautious_theta(ui, &mut chosen);
        }
        ui.weak(format!("{current}: {}", current.summary()));
        caveats(ui, self.pathfinder.options(), &[current]);
        let mut chosen_more = None;
        ui.collapsing("More algorithms", |ui| {
            let is_simple = |algorithm: &Algorithm| {
                *algorithm == Algorithm::default() || SIMPLE.iter().any(|(_, row)| row.contains(algorithm))
            };
            for &algorithm in Algorithm::ALL.iter().filter(|algorithm| !is_simple(algorithm)) {
                if ui
                    .add(egui::Button::new(algorithm.name()).selected(algorithm == current))
                    .on_hover_text("Use it for every NPC")
                    .clicked()
                {
                    chosen_more = Some(algorithm);
                }
                ui.weak(algorithm.summary());
            }
        })
        .header_response
        .on_hover_text("The other four");
        if let Some(algorithm) = chosen.or(chosen_more) {
            self.pathfinder.set_algorithm(algorithm);
            self.agents.iter_mut().for_each(|mut agent| agent.algorithm = None);
        }
        self.cache(ui);
    }

    /// The textbook's next step after A* on four neighbours. A second click goes back.
    fn offer_cautious_theta(&mut self, ui: &mut egui::Ui, chosen: &mut Option<Algorithm>) {
        let mut options = self.pathfinder.options().clone();
        let is_on = options.cautious && self.pathfinder.algorithm() == Algorithm::GridTheta;
        let button =
            egui::Button::new("Cautious Theta*").selected(is_on).min_size(egui::vec2(ui.available_width(), 0.0));
        if ui
            .add(button)
            .on_hover_text("Any angle in the open, but square through doors")
            .landmark("cautious")
            .clicked()
        {
            options.cautious = !is_on;
            *chosen = self
                .pathfinder
                .set_options(options)
                .ok()
                .map(|()| if is_on { Algorithm::GridAStar } else { Algorithm::GridTheta });
        }
    }

    fn cache(&mut self, ui: &mut egui::Ui) {
        let stats = self.pathfinder.cache_stats();
        ui.horizontal(|ui| {
            let mut is_on = stats.capacity > 0;
            let tip = format!(
                "Remember the last {CACHE_PATHS} paths. If every link is two-way, each serves its return trip too."
            );
            if ui.checkbox(&mut is_on, "Cache paths").on_hover_text(tip).changed() {
                self.pathfinder.set_cache_capacity(if is_on { CACHE_PATHS } else { 0 });
            }
            if is_on {
                ui.weak(format!(
                    "{:.0}% hits, {} of {}",
                    100.0 * stats.hit_rate(),
                    stats.hits,
                    stats.hits + stats.misses
                ));
            }
        });
    }
}

/// A menu of every algorithm. With a text for `nothing`, none may be chosen too.
pub fn algorithm_menu(ui: &mut egui::Ui, name: &'static str, nothing: Option<&str>, chosen: &mut Option<Algorithm>) {
    let text = chosen.map_or(nothing.unwrap_or_default(), |algorithm| algorithm.name());
    let menu = egui::ComboBox::from_id_salt(name)
        .width(ui.available_width())
        .height(400.0)
        .selected_text(text)
        .show_ui(ui, |ui| {
            if let Some(nothing) = nothing {
                ui.selectable_value(chosen, None, nothing).on_hover_text("None of those below");
            }
            for &algorithm in Algorithm::ALL {
                ui.selectable_value(chosen, Some(algorithm), algorithm.name())
                    .on_hover_text(algorithm.summary())
                    .landmark(algorithm.name());
            }
        });
    menu.response.on_hover_text("Choose an algorithm").landmark(name);
}
