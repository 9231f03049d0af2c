//! The lines that teach the controls, a legend, and the answer to the last click. Clicks pass through them.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use wayglass::plugin::{BakeState, Drive};

use super::edit::TOOLS;
use super::{PANEL_WIDTH, theme};
use crate::sandbox::editor::Toolbox;
use crate::sandbox::lab::Tab;
use crate::sandbox::layers::{Layer, Shown};
use crate::sandbox::notice::Notice;
use crate::sandbox::pointer::InputOwner;
use crate::sandbox::rejected::REASONS;
use crate::sandbox::selection::Selection;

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
    (notice, shown): (Res<Notice>, Res<Shown>),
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
    let window = context.content_rect();
    let covered = owner.free_area.map_or(0.0, |area| window.bottom() - area.bottom());
    let has_room = covered == 0.0 && window.width() > 900.0;
    let lines: &[&[_]] = if has_room { &[orders, &CAMERA] } else { &[orders] };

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
    let message = message.map(|message| egui::WidgetText::from(message.size(15.0)));
    // Each floats above the last, however many lines that has taken.
    let mut height = covered + 8.0;
    // Over a strip of the level, the hints would hide what they are about.
    if window.height() - covered > 280.0 {
        height = float(context, "hints", height, |ui| _ = ui.add(egui::Label::new(lay_out(lines)).wrap()));
    }
    if shown.has(Layer::Rejected) {
        height =
            float(context, "legend", height, |ui| theme::legend(ui, REASONS.map(|(_, colour, name)| (colour, name))));
    }
    if let Some(message) = message {
        float(context, "notice", height, |ui| _ = ui.add(egui::Label::new(message).wrap()));
    }
}

/// A line may break between two hints, but not within one.
fn lay_out(lines: &[&[(&str, &str)]]) -> egui::text::LayoutJob {
    let mut text = egui::text::LayoutJob::default();
    let format = |colour| egui::TextFormat::simple(egui::FontId::proportional(12.5), colour);
    for line in lines {
        for (place, (control, effect)) in line.iter().enumerate() {
            let gap = if place > 0 {
                "     "
            } else if text.is_empty() {
                ""
            } else {
                "\n"
            };
            text.append(&(gap.to_owned() + &control.replace(' ', "\u{a0}")), 0.0, format(theme::ACCENT));
            text.append(&format!(" {effect}").replace(' ', "\u{a0}"), 1.0, format(egui::Color32::from_gray(225)));
        }
    }
    text
}

/// Shows a card near the bottom of the part of the window that the panel leaves free. Returns where the next can go.
fn float(context: &egui::Context, id: &'static str, above_bottom: f32, contents: impl FnOnce(&mut egui::Ui)) -> f32 {
    let area = egui::Area::new(id.into()).anchor(egui::Align2::CENTER_BOTTOM, [PANEL_WIDTH / 2.0, -above_bottom]);
    let card = area.interactable(false).fade_in(false).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - PANEL_WIDTH - 20.0).max(120.0));
        theme::card().show(ui, contents).response.rect
    });
    above_bottom + card.inner.height() + 6.0
}
