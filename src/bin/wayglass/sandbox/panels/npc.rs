//! The selected NPC's card: what it is doing, its own algorithm, and its path's figures.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::Pathfinder;
use wayglass::plugin::{AgentProgress, AgentState, Drive, Goal, NavAgent};

use super::options::caveats;
use super::search::algorithm_menu;
use super::{Landmark, theme};
use crate::sandbox::camera::Following;
use crate::sandbox::npcs::Npc;
use crate::sandbox::selection::Selection;
use crate::sandbox::steering::ToggleSteering;

type Described<'a> = (&'a Npc, &'a AgentProgress, &'a mut NavAgent, Has<Goal>, Has<Drive>);

pub fn card(
    mut contexts: EguiContexts,
    mut agents: Query<Described>,
    npcs: Query<&Npc>,
    (selection, pathfinder): (Res<Selection>, Res<Pathfinder>),
    mut toggles: MessageWriter<ToggleSteering>,
    mut following: ResMut<Following>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let Some((npc, progress, mut agent, has_errand, mut is_steered)) =
        selection.only().and_then(|npc| agents.get_mut(npc).ok())
    else {
        return;
    };
    egui::Area::new("npc".into()).anchor(egui::Align2::RIGHT_TOP, [-10.0, 10.0]).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(210.0);
            ui.horizontal(|ui| {
                theme::swatch(ui, npc.colour);
                ui.add(egui::Label::new(egui::RichText::new(&npc.name).size(16.0).strong()).truncate());
            });
            let name_of = |other| npcs.get(other).map_or("nobody", |other| &other.name);
            ui.weak(if has_errand { "On your errand".to_owned() } else { npc.description(name_of) });
            if ui
                .checkbox(&mut is_steered, "Steer with WASD")
                .on_hover_text("Walk it yourself (T)")
                .landmark("steer")
                .changed()
            {
                toggles.write(ToggleSteering);
            }
            let mut is_followed = following.0;
            if ui
                .checkbox(&mut is_followed, "Follow with the camera")
                .on_hover_text("Keep it in the middle of the view (F)")
                .landmark("follow")
                .changed()
            {
                following.0 = is_followed;
            }
            algorithm_menu(ui, "own algorithm", Some("Everyone's algorithm"), &mut agent.algorithm);
            caveats(ui, pathfinder.options(), agent.algorithm.as_slice());
            ui.separator();
            // In a small window the figures would cover the level, so they start folded.
            let is_roomy = context.content_rect().size().min_elem() > 500.0;
            let header = egui::CollapsingHeader::new("Path").id_salt(is_roomy).default_open(is_roomy);
            let header = header.show_unindented(ui, |ui| {
                egui::Grid::new("figures").min_col_width(100.0).show(ui, |ui| figures(ui, progress));
            });
            header.header_response.on_hover_text("The figures of its latest search");
            if let Some(handover) = progress.path().and_then(|path| path.handover) {
                ui.colored_label(theme::ACCENT, format!("{handover}."));
            }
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
        _ if progress.is_waiting() => "waiting its turn",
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
    row("Cost", format!("{:.2}", path.cost), "Each metre at the cost of its area, and each link at its own");
    row(
        "Cheapest",
        if path.is_cheapest { "guaranteed" } else { "not guaranteed" }.to_owned(),
        "On the grid or the mesh that was searched",
    );
    row("Left to walk", format!("{:.2} m", progress.remaining_distance()), "In plan view");
    row("Waypoints", path.waypoints.len().to_string(), "One at each turn, and more where the floor rises or falls");
    if path.is_cached {
        return row("Search", "from the cache".to_owned(), "This way, or the way back, was found before");
    }
    row("Expanded", path.counters.expanded.to_string(), "Nodes whose successors were generated");
    row("Most open", path.counters.open_peak.to_string(), "The most nodes that waited at once");
    row("Search time", format!("{} µs", path.elapsed.as_micros()), "For the whole request");
}
