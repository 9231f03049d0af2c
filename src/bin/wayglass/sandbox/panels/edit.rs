//! The editing tools with their settings, undo and saving.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::level::{Edit, LinkKind, Route};
use wayglass::plugin::Overlay;

use super::{Landmark, theme};
use crate::cli::counted;
use crate::sandbox::Stage;
use crate::sandbox::editor::{Departure, Editor, Leaving, Request, Saving, Tool, Toolbox, WANDERING};
use crate::sandbox::flashes::Flashes;
use crate::sandbox::npcs::Npc;
use crate::sandbox::opening::OpenLevel;
use crate::sandbox::selection::Selection;

#[derive(SystemParam)]
pub struct Section<'w, 's> {
    editor: Res<'w, Editor>,
    toolbox: ResMut<'w, Toolbox>,
    saving: ResMut<'w, Saving>,
    leaving: ResMut<'w, Leaving>,
    requests: MessageWriter<'w, Request>,
    stage: Res<'w, Stage>,
    selection: Res<'w, Selection>,
    flashes: Res<'w, Flashes>,
    last_bake: Res<'w, super::bake::Memory>,
    npcs: Query<'w, 's, &'static Npc>,
}

/// Each control, with what it does.
type Uses = &'static [(&'static str, &'static str)];

pub const TOOLS: [(Tool, &str, Uses); 9] = [
    (
        Tool::Move,
        "Move",
        &[("Drag", "move"), ("Q and E", "turn"), ("Delete", "remove"), ("Shift", "take the ground too")],
    ),
    (Tool::Crate, "Crate", &[("Click", "drop a crate"), ("Q and E", "turn it"), ("Delete", "remove it")]),
    (Tool::Pillar, "Pillar", &[("Click", "put up a pillar"), ("Delete", "remove it")]),
    (Tool::Door, "Door", &[("Drag across a doorway", "hang a door"), ("Click a doorway", "open or shut it")]),
    (Tool::Paint, "Paint", &[("Drag", "paint an area"), ("Paint with ground", "rub it out")]),
    (Tool::Link, "Link", &[("Drag", "from the take-off to the landing")]),
    (Tool::Npc, "NPC", &[("Click", "add an NPC")]),
    (
        Tool::Route,
        "Route",
        &[
            ("Click an NPC", "select"),
            ("Click the ground", "add a stop"),
            ("Drag or click a flag's foot", "move or remove it"),
        ],
    ),
    (Tool::Erase, "Erase", &[("Click", "remove an object, door, area, link or NPC")]),
];

impl Section<'_, '_> {
    pub fn tools(&mut self, ui: &mut egui::Ui) {
        if let Some(refusal) = self.editor.refusal() {
            ui.colored_label(theme::TROUBLE, refusal);
            return;
        }
        egui::Grid::new("tools").spacing([4.0, 4.0]).show(ui, |ui| {
            for (place, (tool, name, uses)) in TOOLS.into_iter().enumerate() {
                let button =
                    egui::Button::new(name).selected(self.toolbox.tool == tool).min_size(egui::vec2(82.0, 24.0));
                if ui.add(button).on_hover_text(format!("{}: {}", uses[0].0, uses[0].1)).landmark(name).clicked() {
                    self.toolbox.tool = tool;
                }
                if place % 3 == 2 {
                    ui.end_row();
                }
            }
        });
        ui.add_space(4.0);
        self.settings(ui);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let steps = [
                ("Undo", "Ctrl+Z", self.editor.can_undo(), Request::Undo),
                ("Redo", "Ctrl+Y", self.editor.can_redo(), Request::Redo),
            ];
            for (name, keys, is_possible, request) in steps {
                if ui
                    .add_enabled(is_possible, egui::Button::new(name))
                    .on_hover_text(keys)
                    .on_disabled_hover_text(format!("There is nothing to {}", name.to_lowercase()))
                    .landmark(name)
                    .clicked()
                {
                    self.requests.write(request);
                }
            }
            if let Some(baked) = self.last_bake.last_bake.as_ref().filter(|_| self.flashes.latest > 0) {
                let tiles = counted(self.flashes.latest, "tile");
                ui.weak(format!("baked {tiles} in {:.0} ms", baked.elapsed.as_secs_f32() * 1e3));
            }
        });
    }

    fn settings(&mut self, ui: &mut egui::Ui) {
        let (toolbox, level) = (&mut *self.toolbox, &self.stage.level);
        let metres = |ui: &mut egui::Ui, value: &mut f32, name: &str| {
            let tip = format!("How {name} the next one will be");
            _ = ui.add(egui::Slider::new(value, 0.2..=8.0).suffix(" m").max_decimals(1).text(name)).on_hover_text(tip)
        };
        match toolbox.tool {
            Tool::Crate | Tool::Pillar => {
                metres(ui, &mut toolbox.width, "wide");
                metres(ui, &mut toolbox.height, "high");
            }
            Tool::Door => {
                for (number, door) in level.doors.iter().enumerate() {
                    let (mut is_open, name) = (
                        door.is_open,
                        if door.name.is_empty() { format!("Door {}", number + 1) } else { door.name.clone() },
                    );
                    let cycle = door.every.map(|every| format!(" at first, and changes every {every} s"));
                    let label = format!("{name} is open{}", cycle.unwrap_or_default());
                    if ui
                        .checkbox(&mut is_open, label)
                        .on_hover_text("NPCs go through a door only while it is open")
                        .changed()
                    {
                        self.requests.write(Request::Do(Edit::SetDoor(number, is_open)));
                    }
                }
            }
            Tool::Paint => {
                ui.horizontal_wrapped(|ui| {
                    for (area, name) in level.area_types() {
                        if area != wayglass::AreaType::GROUND {
                            theme::swatch(ui, Overlay::area_colour(area));
                        }
                        ui.selectable_value(&mut toolbox.area, area, name).on_hover_text("The kind of floor to paint");
                    }
                });
                metres(ui, &mut toolbox.brush, "wide");
            }
            Tool::Link => {
                ui.horizontal(|ui| {
                    for kind in [LinkKind::Jump, LinkKind::Drop, LinkKind::Ladder, LinkKind::Teleport] {
                        ui.selectable_value(&mut toolbox.link, kind, format!("{kind:?}"))
                            .on_hover_text("How it is crossed. A teleport costs nothing");
                    }
                });
                ui.checkbox(&mut toolbox.is_two_way, "Both ways").on_hover_text("Whether it also leads back");
            }
            Tool::Route => self.behaviours(ui),
            Tool::Move | Tool::Npc | Tool::Erase => {}
        }
    }

    fn behaviours(&mut self, ui: &mut egui::Ui) {
        let npcs = &self.stage.level.npcs;
        let selected = self.selection.only().and_then(|npc| self.npcs.get(npc).ok()?.resident);
        let Some((number, npc)) = selected.and_then(|(number, _)| Some((number, npcs.get(number)?))) else {
            ui.weak("Click an NPC to change what it does.");
            return;
        };
        let stops = Some(npc.route.points()).filter(|stops| !stops.is_empty()).unwrap_or(vec![npc.start]);
        let others = || (0..npcs.len()).filter(|&other| other != number);
        let other = others().find(|&other| npcs[other].is_player).or(others().next());
        let of_other = |verb: &str| format!("{verb} {}", other.map_or("another", |other| &npcs[other].name));
        let choices = [
            ("Patrol", "To the last stop, and back".to_owned(), Some(Route::Patrol(stops.clone()))),
            ("Loop", "From the last stop on to the first".to_owned(), Some(Route::Loop(stops.clone()))),
            (
                "Wander",
                "To random points round its first stop".to_owned(),
                Some(Route::Wander { around: stops[0], radius: WANDERING }),
            ),
            ("Stand", "Nowhere".to_owned(), Some(Route::Stand)),
            ("Chase", of_other("After"), other.map(Route::Chase)),
            ("Escort", of_other("Beside"), other.map(Route::Escort)),
            ("Hide", of_other("From"), other.map(|threat| Route::Cover { threat, radius: WANDERING })),
        ];
        ui.horizontal_wrapped(|ui| {
            for (name, tip, route) in choices.into_iter().filter_map(|(name, tip, route)| Some((name, tip, route?))) {
                let is_current = std::mem::discriminant(&route) == std::mem::discriminant(&npc.route);
                if ui.add(egui::Button::new(name).selected(is_current)).on_hover_text(tip).landmark(name).clicked()
                    && !is_current
                {
                    self.requests.write(Request::Do(Edit::SetRoute(number, route)));
                }
            }
        });
    }

    pub fn file(&mut self, ui: &mut egui::Ui) {
        let name = egui::TextEdit::singleline(&mut self.saving.file).desired_width(f32::INFINITY);
        ui.add(name).on_hover_text("The scene's file, from the working folder").landmark("file");
        ui.horizontal(|ui| {
            let save = ui.add_enabled(
                self.editor.refusal().is_none(),
                egui::Button::new("Save").selected(self.editor.has_unsaved_edits()),
            );
            self.saving.is_asked_for |= save
                .on_hover_text("Write the scene to this file (Ctrl+S)")
                .on_disabled_hover_text("This level cannot be edited")
                .landmark("Save")
                .clicked();
            if ui.button("Open").on_hover_text("Open this file").landmark("Open").clicked() {
                self.leaving.to = Some(Departure::Open(OpenLevel::new(self.saving.file.trim())));
            }
            if self.editor.has_unsaved_edits() {
                ui.weak("There are unsaved edits.");
            }
        });
    }
}
