//! The choice of searches in the side panel, and the playback controls in the bottom panel.

use super::lines::{SIGHT_BLOCKED, SIGHT_CLEAR};
use super::node_sets::SET_COLOURS;
use super::playback::Replay;
use crate::sandbox::compare::PIN_HINTS;
use crate::sandbox::prelude::*;
use crate::sandbox::shared::search_widgets::{algorithm_menu, caveats};

pub const REPLAY_HINTS: &[Hint] = &[PIN_HINTS[0], PIN_HINTS[1], PIN_HINTS[2], ("Point at a node", "g, h and f")];

pub fn searches_section(InMut(ui): InMut<Ui>, mut replay: ResMut<Replay>, pathfinder: Res<Pathfinder>) {
    let menus = [("replayed", None), ("rival", Some("Race it against…"))];
    for ((algorithm, (id, none_label)), colours) in replay.algorithms.iter_mut().zip(menus).zip(SET_COLOURS) {
        algorithm_menu(ui, id, none_label, algorithm);
        if let Some(algorithm) = algorithm {
            ui.weak(algorithm.summary());
            theme::legend(ui, [(colours.open, "open set"), (colours.closed, "closed set and jumps")]);
            ui.add_space(4.0);
        }
    }
    theme::legend(ui, [(SIGHT_CLEAR, "clear sight line"), (SIGHT_BLOCKED, "blocked")]);
    ui.checkbox(&mut replay.shows_parents, "Parents")
        .on_hover_text("A line from each node to its parent, or from each interval to its root");
    caveats(ui, pathfinder.options(), &replay.algorithms.into_iter().flatten().collect::<Vec<_>>());
}

pub fn transport_panel(InMut(ui): InMut<Ui>, mut replay: ResMut<Replay>) {
    ui.horizontal(|ui| playback_controls(ui, &mut replay));
    let step = replay.step();
    for (trace, colours) in replay.traces.iter().zip(SET_COLOURS) {
        let path = &trace.path;
        let progress = match step < trace.steps() {
            true => format!("{} open, {step} closed", trace.open_at(step).count()),
            false if path.is_complete() => format!("found {:.2} m in {} steps", path.length, trace.steps()),
            false => path.status.explanation().to_owned(),
        };
        theme::legend(ui, [(colours.open, &*format!("{}: {progress}", path.algorithm))]);
        if let Some(handover) = path.handover {
            ui.colored_label(theme::ACCENT, format!("{handover}."));
        }
    }
    if let Some((index, node)) = replay.hovered {
        theme::beside_pointer(ui.ctx(), |ui| {
            ui.weak(replay.traces[index].path.algorithm.name());
            ui.monospace(format!("g {:8.2} m\nh {:8.2} m\nf {:8.2} m", node.g, node.h, node.g + node.h));
        });
    }
}

fn playback_controls(ui: &mut Ui, replay: &mut Replay) {
    let mut step = replay.step();
    let play = ui.add(theme::play_button(replay.is_playing));
    if play.on_hover_text("Play or pause the search (Space)").test_id("play").clicked() {
        replay.toggle();
    }
    if ui.button("Back").on_hover_text("One step back (comma)").test_id("Back").clicked() {
        replay.seek(step.saturating_sub(1));
    }
    if ui.button("Step").on_hover_text("One step on (full stop)").test_id("Step").clicked() {
        replay.seek(step + 1);
    }
    let drag_speed = replay.steps_per_second / 50.0;
    let speed = egui::DragValue::new(&mut replay.steps_per_second).range(0.5..=1e6).speed(drag_speed);
    ui.add(speed.max_decimals(1).suffix(" steps/s"))
        .on_hover_text("Drag to change the speed. A step closes and expands one node.");
    ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
    let slider = ui.add(egui::Slider::new(&mut step, 0..=replay.last_step()));
    if slider.on_hover_text("Drag to any step").test_id("scrub").changed() {
        replay.seek(step);
    }
}
