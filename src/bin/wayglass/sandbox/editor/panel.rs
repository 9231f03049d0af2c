//! The side panel's "Tools" section: the tools' buttons, the active tool's settings, and undo.

use wayglass::level::{Edit, Route};

use super::history::History;
use super::rebaked_tiles::RebakedTiles;
use super::tools::{ROAM_RADIUS, TOOLS, Tool, Toolbox};
use crate::cli::counted;
use crate::sandbox::levels::{CurrentLevel, EditRequest};
use crate::sandbox::npcs::Npc;
use crate::sandbox::prelude::*;

const BUTTONS_PER_ROW: usize = 3;

pub fn tools_section(
    InMut(ui): InMut<Ui>,
    (history, current): (Res<History>, Res<CurrentLevel>),
    (selection, npcs): (Res<Selection>, Query<&Npc>),
    rebaked: Res<RebakedTiles>,
    mut toolbox: ResMut<Toolbox>,
    mut requests: MessageWriter<EditRequest>,
) {
    if let Err(reason) = &history.draft {
        theme::error(ui, reason);
        return;
    }
    tool_buttons(ui, &mut toolbox.tool);
    ui.add_space(4.0);
    let level = &current.level;
    match toolbox.tool {
        Tool::Crate | Tool::Pillar => {
            size_slider(ui, &mut toolbox.obstacle_width, "wide");
            size_slider(ui, &mut toolbox.obstacle_height, "high");
            let tip = "Cut it out of the baked world, which is quick. Otherwise it is baked, and its top can be floor.";
            ui.checkbox(&mut toolbox.carves, "Carve it").on_hover_text(tip).test_id("carve");
        }
        Tool::Wall => {
            size_slider(ui, &mut toolbox.wall_height, "high");
            size_slider(ui, &mut toolbox.wall_thickness, "thick");
        }
        Tool::Outline => size_slider(ui, &mut toolbox.obstacle_height, "high"),
        Tool::Platform => size_slider(ui, &mut toolbox.platform_side, "wide"),
        Tool::Door => door_settings(ui, level, &mut requests),
        Tool::Paint => brush_settings(ui, level, &mut toolbox),
        Tool::Link => link_settings(ui, &mut toolbox),
        Tool::Route => {
            let selected = selection.single().and_then(|npc| npcs.get(npc).ok()?.level_index);
            route_settings(ui, level, selected, &mut requests);
        }
        Tool::Move | Tool::Npc | Tool::Erase => {}
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let tip = "New and moved things land on a grid, so that they line up";
        ui.checkbox(&mut toolbox.snaps, "Snap to").on_hover_text(tip).test_id("snap");
        ui.add(egui::DragValue::new(&mut toolbox.snap_step).range(0.05..=10.0).speed(0.05).suffix(" m"))
            .on_hover_text(tip);
    });
    ui.horizontal(|ui| {
        for (name, keys, is_enabled, request) in [
            ("Undo", "Ctrl+Z", history.can_undo(), EditRequest::Undo),
            ("Redo", "Ctrl+Y", history.can_redo(), EditRequest::Redo),
        ] {
            let button = ui.add_enabled(is_enabled, egui::Button::new(name)).on_hover_text(keys).test_id(name);
            if button.on_disabled_hover_text(format!("There is nothing to {}", name.to_lowercase())).clicked() {
                requests.write(request);
            }
        }
        if rebaked.count > 0 {
            let milliseconds = rebaked.bake_time.as_secs_f32() * 1e3;
            ui.weak(format!("rebuilt {} in {milliseconds:.0} ms", counted(rebaked.count, "tile")));
        }
    });
}

fn tool_buttons(ui: &mut Ui, active: &mut Tool) {
    egui::Grid::new("tools").spacing([4.0, 4.0]).show(ui, |ui| {
        for row in TOOLS.chunks(BUTTONS_PER_ROW) {
            for &(tool, name) in row {
                let button = egui::Button::new(name).selected(*active == tool).min_size(egui::vec2(89.0, 24.0));
                let (control, effect) = tool.hints()[0];
                if ui.add(button).on_hover_text(format!("{control}: {effect}")).test_id(name).clicked() {
                    *active = tool;
                }
            }
            ui.end_row();
        }
    });
}

fn size_slider(ui: &mut Ui, metres: &mut f32, adjective: &str) {
    let slider = egui::Slider::new(metres, 0.2..=8.0).suffix(" m").max_decimals(1).text(adjective);
    ui.add(slider).on_hover_text(format!("How {adjective} the next one will be"));
}

fn door_settings(ui: &mut Ui, level: &Level, requests: &mut MessageWriter<EditRequest>) {
    for (index, door) in level.doors.iter().enumerate() {
        let name = if door.name.is_empty() { format!("Door {}", index + 1) } else { door.name.clone() };
        let cycle = door.every.map(|every| format!(" at first, and changes every {every} s")).unwrap_or_default();
        let mut is_open = door.is_open;
        let checkbox = ui.checkbox(&mut is_open, format!("{name} is open{cycle}"));
        if checkbox.on_hover_text("Whether it is open when the level starts").changed() {
            requests.write(EditRequest::Apply(Edit::SetDoor(index, is_open)));
        }
        let mut is_openable = door.is_openable;
        let who = door.key.map_or("NPCs".to_owned(), |key| format!("NPCs with key {}", u32::from(key)));
        let checkbox = ui.indent(index, |ui| ui.checkbox(&mut is_openable, format!("{who} open it"))).inner;
        if checkbox.on_hover_text("They plan through it while it is shut").test_id("openable").changed() {
            requests.write(EditRequest::Apply(Edit::SetDoorOpenable(index, is_openable)));
        }
    }
}

fn brush_settings(ui: &mut Ui, level: &Level, toolbox: &mut Toolbox) {
    ui.horizontal_wrapped(|ui| {
        for (area, name) in level.area_types() {
            if area != AreaType::GROUND {
                theme::swatch(ui, Overlay::area_colour(area));
            }
            ui.selectable_value(&mut toolbox.brush_area, area, name).on_hover_text("The kind of floor to paint");
        }
    });
    size_slider(ui, &mut toolbox.brush_width, "wide");
}

fn link_settings(ui: &mut Ui, toolbox: &mut Toolbox) {
    ui.horizontal(|ui| {
        for kind in [LinkKind::Jump, LinkKind::Drop, LinkKind::Ladder, LinkKind::Teleport] {
            ui.selectable_value(&mut toolbox.link_kind, kind, format!("{kind:?}"))
                .on_hover_text("How it is crossed. A teleport costs nothing");
        }
    });
    ui.checkbox(&mut toolbox.is_link_two_way, "Both ways").on_hover_text("Whether it also leads back");
    let slider = egui::Slider::new(&mut toolbox.link_width, 0.0..=12.0).suffix(" m").max_decimals(1).text("wide");
    ui.add(slider).on_hover_text("A wide link can be crossed anywhere along its width");
}

fn route_settings(ui: &mut Ui, level: &Level, selected: Option<usize>, requests: &mut MessageWriter<EditRequest>) {
    let npcs = &level.npcs;
    let Some((index, npc)) = selected.and_then(|index| Some((index, npcs.get(index)?))) else {
        ui.weak("Click an NPC to change what it does.");
        return;
    };
    let stops = Some(npc.route.points()).filter(|stops| !stops.is_empty()).unwrap_or(vec![npc.start]);
    let wander = Route::Wander { around: stops[0], radius: ROAM_RADIUS };
    let mut choices = vec![
        ("Patrol", "To the last stop, and back".to_owned(), Route::Patrol(stops.clone())),
        ("Loop", "From the last stop on to the first".to_owned(), Route::Loop(stops)),
        ("Wander", "To random points round its first stop".to_owned(), wander),
        ("Stand", "Nowhere".to_owned(), Route::Stand),
    ];
    // These behaviours need a target, which is the player or else any other NPC.
    let others = || (0..npcs.len()).filter(|&other| other != index);
    if let Some(target) = others().find(|&other| npcs[other].is_player).or(others().next()) {
        let name = &npcs[target].name;
        choices.extend([
            ("Chase", format!("After {name}"), Route::Chase(target)),
            ("Escort", format!("Beside {name}"), Route::Escort(target)),
            ("Hide", format!("From {name}"), Route::Cover { threat: target, radius: ROAM_RADIUS }),
        ]);
    }
    ui.horizontal_wrapped(|ui| {
        for (name, tip, route) in choices {
            let is_current = std::mem::discriminant(&route) == std::mem::discriminant(&npc.route);
            let button = ui.add(egui::Button::new(name).selected(is_current));
            if button.on_hover_text(tip).test_id(name).clicked() && !is_current {
                requests.write(EditRequest::Apply(Edit::SetRoute(index, route)));
            }
        }
    });
}
