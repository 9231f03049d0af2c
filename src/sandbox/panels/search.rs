//! The choice of algorithm for everyone.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::NavAgent;
use wayglass::{Algorithm, Pathfinder};

use super::Landmarks;

#[derive(SystemParam)]
pub struct Section<'w, 's> {
    pathfinder: ResMut<'w, Pathfinder>,
    agents: Query<'w, 's, &'static mut NavAgent>,
}

impl Section<'_, '_> {
    pub fn show(&mut self, ui: &mut egui::Ui, landmarks: &mut Landmarks) {
        let current = self.pathfinder.algorithm();
        for pair in Algorithm::ALL.chunks(2) {
            ui.columns(2, |columns| {
                for (ui, &algorithm) in columns.iter_mut().zip(pair) {
                    let choice = ui
                        .add(egui::Button::new(algorithm.name()).selected(algorithm == current))
                        .on_hover_text(algorithm.summary());
                    if landmarks.note(algorithm.name(), choice).clicked() {
                        self.pathfinder.set_algorithm(algorithm);
                        self.agents.iter_mut().for_each(|mut agent| agent.algorithm = None);
                    }
                }
            });
        }
        ui.weak(current.summary());
    }
}
