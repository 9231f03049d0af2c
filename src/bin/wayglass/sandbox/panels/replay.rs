//! The replay's choice of searches, its transport, and the figures of the node under the pointer.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::Pathfinder;

use super::options::caveats;
use super::search::algorithm_menu;
use super::{Landmark, theme};
use crate::sandbox::lab::{BLOCKED, CLEAR, LANE_COLOURS, Replay};

#[derive(SystemParam)]
pub struct Section<'w> {
    replay: ResMut<'w, Replay>,
    pathfinder: Res<'w, Pathfinder>,
}

impl Section<'_> {
    pub fn choose(&mut self, ui: &mut egui::Ui) {
        let menus = [("replayed", None), ("rival", Some("Race it against…"))];
        for ((algorithm, (name, nothing)), [closed, open]) in
            self.replay.algorithms.iter_mut().zip(menus).zip(LANE_COLOURS)
        {
            algorithm_menu(ui, name, nothing, algorithm);
            if let Some(algorithm) = algorithm {
                ui.weak(algorithm.summary());
                theme::legend(ui, [(open, "open set"), (closed, "closed set and jumps")]);
                ui.add_space(4.0);
            }
        }
        theme::legend(ui, [(CLEAR, "clear sight line"), (BLOCKED, "blocked")]);
        ui.checkbox(&mut self.replay.shows_parents, "Parents")
            .on_hover_text("A line from each node to its parent, or from each interval to its root");
        caveats(ui, self.pathfinder.options(), &self.replay.algorithms.into_iter().flatten().collect::<Vec<_>>());
    }

    pub fn transport(&mut self, ui: &mut egui::Ui) {
        let replay = &mut *self.replay;
        let (mut step, last) = (replay.step(), replay.last_step());
        ui.horizontal(|ui| {
            let play =
                egui::Button::new(if replay.is_playing { "Pause" } else { "Play" }).min_size(egui::vec2(46.0, 0.0));
            if ui.add(play).on_hover_text("Play or pause the search (Space)").landmark("play").clicked() {
                replay.toggle();
            }
            for (name, tip, to) in [
                ("Back", "One step back (comma)", step.saturating_sub(1)),
                ("Step", "One step on (full stop)", step + 1),
            ] {
                if ui.button(name).on_hover_text(tip).landmark(name).clicked() {
                    replay.seek(to);
                }
            }
            let pace = replay.steps_per_second / 50.0;
            let speed = egui::DragValue::new(&mut replay.steps_per_second)
                .range(0.5..=1e6)
                .speed(pace)
                .max_decimals(1)
                .suffix(" steps/s");
            ui.add(speed).on_hover_text("Drag to change the speed. A step closes and expands one node.");
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
            if ui
                .add(egui::Slider::new(&mut step, 0..=last))
                .on_hover_text("Drag to any step")
                .landmark("scrub")
                .changed()
            {
                replay.seek(step);
            }
        });
        for (lane, [_, open]) in replay.lanes.iter().zip(LANE_COLOURS) {
            let path = &lane.path;
            let progress = match step < lane.steps() {
                true => format!("{} open, {step} closed", lane.open_at(step).count()),
                false if path.is_complete() => format!("found {:.2} m in {} steps", path.length, lane.steps()),
                false => path.status.explanation().to_owned(),
            };
            theme::legend(ui, [(open, &*format!("{}: {progress}", path.algorithm))]);
            if let Some(handover) = path.handover {
                ui.colored_label(theme::ACCENT, format!("{handover}."));
            }
        }
        if let Some((lane, node)) = replay.hovered {
            let tooltip =
                egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), "node".into(), egui::PopupAnchor::Pointer);
            tooltip.gap(14.0).show(|ui| {
                ui.weak(replay.lanes[lane].path.algorithm.name());
                ui.monospace(format!("g {:8.2} m\nh {:8.2} m\nf {:8.2} m", node.g, node.h, node.g + node.h));
            });
        }
    }
}
