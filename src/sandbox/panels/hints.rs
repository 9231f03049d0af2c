//! The lines that teach the controls, and the answer to the last click. Clicks pass through both.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::plugin::BakeState;

use super::{PANEL_WIDTH, theme};
use crate::sandbox::lab::Tab;
use crate::sandbox::orders::{Notice, Selection};
use crate::sandbox::pointer::InputOwner;

const UNSELECTED: [(&str, &str); 3] =
    [("Click an NPC", "select"), ("Click the ground", "send the nearest"), ("Shift-click", "add a patrol point")];
const SELECTED: [(&str, &str); 4] =
    [("Click the ground", "send"), ("Shift-click", "add a patrol point"), ("F", "follow"), ("Esc", "deselect")];
const PINS: [(&str, &str); 3] =
    [("Drag a pin", "move it"), ("Click", "place the goal"), ("Shift-click", "place the start")];
const CAMERA: [(&str, &str); 5] = [
    ("Right drag", "orbit"),
    ("Middle drag or WASD", "pan"),
    ("Wheel", "zoom"),
    ("C", "cut roofs"),
    ("1–8", "overlays"),
];

pub fn show(
    mut contexts: EguiContexts,
    selection: Res<Selection>,
    notice: Res<Notice>,
    bake: Res<BakeState>,
    time: Res<Time<Real>>,
    tab: Res<Tab>,
    owner: Res<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let orders: &[_] = match *tab {
        Tab::Npcs if selection.0.is_some() => &SELECTED,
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

    let message = match *bake {
        BakeState::Baking(done) => Some(egui::RichText::new(format!("Baking… {:.0}%", done * 100.0))),
        _ if !notice.is_showing(&time) => None,
        _ if notice.refused_at.is_some() => Some(egui::RichText::new(&notice.text).color(theme::TROUBLE)),
        _ => Some(egui::RichText::new(&notice.text)),
    };
    if let Some(message) = message {
        float(context, "notice", covered + 66.0, message.size(15.0).into());
    }
}

/// Shows text near the bottom of the part of the window that the panel leaves free.
fn float(context: &egui::Context, id: &'static str, above_bottom: f32, text: egui::WidgetText) {
    let area = egui::Area::new(id.into()).anchor(egui::Align2::CENTER_BOTTOM, [PANEL_WIDTH / 2.0, -above_bottom]);
    area.interactable(false).fade_in(false).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - PANEL_WIDTH - 20.0).max(120.0));
        theme::card().show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
    });
}
