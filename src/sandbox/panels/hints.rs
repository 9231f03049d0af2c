//! The lines that teach the controls, and the answer to the last click. Clicks pass through both.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::behaviour::Clock;
use wayglass::plugin::{BakeState, Drive};

use super::edit::TOOLS;
use super::{PANEL_WIDTH, theme};
use crate::sandbox::Stage;
use crate::sandbox::editor::Toolbox;
use crate::sandbox::lab::Tab;
use crate::sandbox::orders::{Notice, Selection};
use crate::sandbox::pointer::InputOwner;

const UNSELECTED: [(&str, &str); 4] = [
    ("Click or drag a box", "select"),
    ("Click the ground", "send the nearest"),
    ("Shift-click", "add a patrol point"),
    ("T", "steer"),
];
const STEERING: [(&str, &str); 2] = [("WASD or arrows", "walk"), ("T or Esc", "let go")];
const SELECTED: [(&str, &str); 5] = [
    ("Click the ground", "send"),
    ("Shift-click", "add a patrol point"),
    ("F", "follow"),
    ("T", "steer"),
    ("Esc", "deselect"),
];
const PINS: [(&str, &str); 3] =
    [("Drag a pin", "move it"), ("Click", "place the goal"), ("Shift-click", "place the start")];
const CAMERA: [(&str, &str); 5] = [
    ("Right drag", "orbit"),
    ("Middle drag or WASD", "pan"),
    ("Wheel", "zoom"),
    ("C", "cut roofs"),
    ("0–9", "overlays"),
];

pub fn show(
    mut contexts: EguiContexts,
    (selection, toolbox, steered): (Res<Selection>, Res<Toolbox>, Query<(), With<Drive>>),
    notice: Res<Notice>,
    bake: Res<BakeState>,
    (time, mut baking_for): (Res<Time<Real>>, Local<f32>),
    tab: Res<Tab>,
    owner: Res<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let orders: &[_] = match *tab {
        Tab::Npcs | Tab::Edit if !steered.is_empty() => &STEERING,
        Tab::Edit => TOOLS.iter().find(|(tool, ..)| *tool == toolbox.tool).map_or(&[], |(.., uses)| uses),
        Tab::Npcs if !selection.npcs.is_empty() => &SELECTED,
        Tab::Npcs => &UNSELECTED,
        Tab::Compare => &[PINS[0], PINS[1], PINS[2], ("Point at a row", "see its path alone")],
        Tab::Replay => &[PINS[0], PINS[1], PINS[2], ("Point at a node", "g, h and f")],
        Tab::Bake => &[("Click a stage", "see what it made")],
        Tab::Study => return,
    };
    let covered = owner.free_area.map_or(0.0, |area| context.content_rect().bottom() - area.bottom());
    let mut hints = egui::text::LayoutJob::default();
    // Above a panel of results there is room for one line only.
    let lines: &[(&[_], _)] = if covered > 0.0 { &[(orders, "")] } else { &[(orders, "\n"), (&CAMERA, "")] };
    for &(line, ending) in lines {
        let font = egui::FontId::proportional(12.5);
        for (place, (control, effect)) in line.iter().enumerate() {
            hints.append(
                control,
                if place > 0 { 16.0 } else { 0.0 },
                egui::TextFormat::simple(font.clone(), theme::ACCENT),
            );
            hints.append(effect, 5.0, egui::TextFormat::simple(font.clone(), egui::Color32::from_gray(225)));
        }
        hints.append(ending, 0.0, egui::TextFormat::simple(font, theme::ACCENT));
    }
    float(context, "hints", covered + 8.0, hints.into());

    // An edit is baked before anyone could read of it.
    *baking_for = if matches!(*bake, BakeState::Baking(_)) { *baking_for + time.delta_secs().min(0.1) } else { 0.0 };
    let message = match *bake {
        BakeState::Baking(done) if *baking_for > 0.35 => {
            Some(egui::RichText::new(format!("Baking… {:.0}%", done * 100.0)))
        }
        _ if !notice.is_showing() => None,
        _ if notice.is_trouble => Some(egui::RichText::new(&notice.text).color(theme::TROUBLE)),
        _ => Some(egui::RichText::new(&notice.text)),
    };
    if let Some(message) = message {
        float(context, "notice", covered + 66.0, message.size(15.0).into());
    }
}

pub fn show_clock(mut contexts: EguiContexts, clock: Res<Clock>, stage: Res<Stage>, tab: Res<Tab>) {
    let Some(context) = contexts.ctx_mut().ok().filter(|_| tab.is_alive() && stage.level.clock.is_some()) else {
        return;
    };
    let minutes = (clock.hour * 60.0) as u32;
    let area = egui::Area::new("clock".into()).anchor(egui::Align2::LEFT_TOP, [PANEL_WIDTH + 10.0, 10.0]);
    area.interactable(false).fade_in(false).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.add(
                egui::Label::new(
                    egui::RichText::new(format!("{:02}:{:02}", minutes / 60, minutes % 60))
                        .font(theme::clock_font())
                        .color(theme::ACCENT),
                )
                .extend(),
            )
        });
    });
}

/// The box that is being dragged round NPCs.
pub fn show_box(mut contexts: EguiContexts, selection: Res<Selection>) {
    let (Ok(context), Some(Rect { min, max })) = (contexts.ctx_mut(), selection.dragged) else { return };
    let rect = egui::Rect::from_min_max(egui::pos2(min.x, min.y), egui::pos2(max.x, max.y));
    context.layer_painter(egui::LayerId::background()).rect(
        rect,
        2,
        theme::ACCENT.gamma_multiply(0.15),
        (1.5, theme::ACCENT),
        egui::StrokeKind::Middle,
    );
}

/// Shows text near the bottom of the part of the window that the panel leaves free.
fn float(context: &egui::Context, id: &'static str, above_bottom: f32, text: egui::WidgetText) {
    let area = egui::Area::new(id.into()).anchor(egui::Align2::CENTER_BOTTOM, [PANEL_WIDTH / 2.0, -above_bottom]);
    area.interactable(false).fade_in(false).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - PANEL_WIDTH - 20.0).max(120.0));
        theme::card().show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
    });
}
