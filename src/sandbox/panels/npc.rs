//! The selected NPC's card: what it is doing, its own algorithm, and its path's figures.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::Pathfinder;
use wayglass::plugin::{AgentProgress, AgentState, NavAgent};

use super::options::caveats;
use super::search::algorithm_menu;
use super::{Landmarks, theme};
use crate::sandbox::camera::Following;
use crate::sandbox::npcs::{Npc, Routine};
use crate::sandbox::orders::Selection;

pub fn card(
    mut contexts: EguiContexts,
    mut npcs: Query<(&Npc, &Routine, &AgentProgress, &mut NavAgent)>,
    selection: Res<Selection>,
    pathfinder: Res<Pathfinder>,
    mut following: ResMut<Following>,
    mut landmarks: ResMut<Landmarks>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let Some((npc, routine, progress, mut agent)) = selection.0.and_then(|npc| npcs.get_mut(npc).ok()) else { return };
    egui::Area::new("npc".into()).anchor(egui::Align2::RIGHT_TOP, [-10.0, 10.0]).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(210.0);
            ui.horizontal(|ui| {
                theme::swatch(ui, npc.colour);
                ui.add(egui::Label::new(egui::RichText::new(&npc.name).size(16.0).strong()).truncate());
            });
            ui.weak(routine.description());
            let mut is_followed = following.0;
            if landmarks
                .note("follow", ui.checkbox(&mut is_followed, "Follow with the camera").on_hover_text("F"))
                .changed()
            {
                following.0 = is_followed;
            }
            algorithm_menu(ui, "own algorithm", Some("Everyone's algorithm"), &mut agent.algorithm, &mut landmarks);
            caveats(ui, pathfinder.options(), agent.algorithm.as_slice());
            ui.separator();
            egui::Grid::new("figures").min_col_width(100.0).show(ui, |ui| figures(ui, progress));
        });
    });
}

fn figures(ui: &mut egui::Ui, progress: &AgentProgress) {
    let mut row = |name: &str, value: String, tip: &str| {
        ui.weak(name).on_hover_text(tip);
        ui.label(value);
        ui.end_row();
    };
    let state = match progress.state() {
        AgentState::Planning => "planning",
        AgentState::Moving => "walking",
        AgentState::Arrived => "arrived",
        AgentState::Failed(status) => status.name(),
        _ => "idle",
    };
    row("State", state.to_owned(), "What it is doing");
    let Some(path) = progress.path() else { return };
    row("Found by", path.algorithm.to_string(), "The algorithm that found this path");
    row("Length", format!("{:.2} m", path.length), "Of the whole path, in plan view");
    row("Left to walk", format!("{:.2} m", progress.remaining_distance()), "In plan view");
    row("Waypoints", path.waypoints.len().to_string(), "One at each turn, and more where the floor rises or falls");
    if path.is_cached {
        return row("Search", "from the cache".to_owned(), "This way, or the way back, was found before");
    }
    row("Expanded", path.counters.expanded.to_string(), "Nodes whose successors were generated");
    row("Most open", path.counters.open_peak.to_string(), "The most nodes that waited at once");
    row("Search time", format!("{} µs", path.elapsed.as_micros()), "For the whole request");
}
