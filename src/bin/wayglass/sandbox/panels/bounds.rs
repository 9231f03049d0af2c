//! The box that a bake is confined to: its controls, and its outline in the world.

use bevy::prelude::*;
use bevy_egui::egui;
use wayglass::plugin::NavOverlays;

use super::bake::Memory;
use super::{Landmark, theme};
use crate::sandbox::Stage;
use crate::sandbox::marks::Marks;

pub fn controls(ui: &mut egui::Ui, bounds: &mut Option<[Vec3; 2]>, stage: &Stage, view: &NavOverlays) {
    ui.horizontal(|ui| {
        let tip = "Bake only the floor in a box. That allows fine cells on a huge ground plane.";
        let mut is_bounded = bounds.is_some();
        let is_toggled = ui.checkbox(&mut is_bounded, "Bounds").on_hover_text(tip).landmark("bounds").changed();
        let fit = is_bounded
            && ui.button("Fit to the view").on_hover_text("Put the box round the middle of the view").clicked();
        if is_toggled || fit {
            *bounds = is_bounded.then(|| round_view(stage, view));
        }
    });
    let Some([min, max]) = bounds else { return };
    egui::Grid::new("bounds").show(ui, |ui| {
        for (name, corner, tip) in [("From", min, "The box's least corner"), ("To", max, "The box's greatest corner")] {
            ui.label(name).on_hover_text(tip);
            for (value, axis) in corner.as_mut().iter_mut().zip(["x ", "y ", "z "]) {
                let number = egui::DragValue::new(value).speed(view.view_distance / 400.0).max_decimals(1).prefix(axis);
                ui.add(number).on_hover_text(format!("{tip}, in metres. Drag it, or click to type"));
            }
            ui.end_row();
        }
    });
}

/// In whole metres, and as high as the level.
fn round_view(stage: &Stage, view: &NavOverlays) -> [Vec3; 2] {
    let (centre, reach) =
        (view.focus.clamp(stage.min, stage.max), Vec3::splat(view.view_distance / 4.0).with_y(f32::MAX));
    [(centre - reach).max(stage.min).floor(), (centre + reach).min(stage.max + Vec3::Y).ceil()]
}

pub fn outline(memory: Res<Memory>, stage: Res<Stage>, mut marks: Gizmos<Marks>) {
    let Some(corners) = memory.draft.bounds else { return };
    // Bounds from the command line may be of any height.
    let [min, max] = corners.map(|corner| corner.with_y(corner.y.clamp(stage.min.y - 1.0, stage.max.y + 2.0)));
    let [red, green, blue, _] = theme::ACCENT.to_array();
    marks.cube(Transform::from_translation(min.midpoint(max)).with_scale(max - min), Color::srgb_u8(red, green, blue));
}
