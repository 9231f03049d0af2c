//! The box that a bake is confined to: its controls, and its outline in the world.

use super::pending::PendingSettings;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

pub fn controls(ui: &mut Ui, bounds: &mut Option<[Vec3; 2]>, current: &CurrentLevel, view: &NavOverlays) {
    ui.horizontal(|ui| {
        let tip = "Bake only the floor in a box. That allows fine cells on a huge ground plane.";
        let mut is_bounded = bounds.is_some();
        let is_toggled = ui.checkbox(&mut is_bounded, "Bounds").on_hover_text(tip).test_id("bounds").changed();
        let is_refitted = is_bounded
            && ui.button("Fit to the view").on_hover_text("Put the box round the middle of the view").clicked();
        if is_toggled || is_refitted {
            *bounds = is_bounded.then(|| fit_to_view(current, view));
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

/// A box round the camera's focus, in whole metres and as high as the level.
fn fit_to_view(current: &CurrentLevel, view: &NavOverlays) -> [Vec3; 2] {
    let centre = view.focus.clamp(current.min, current.max);
    let half = Vec3::splat(view.view_distance / 4.0).with_y(f32::MAX);
    [(centre - half).max(current.min).floor(), (centre + half).min(current.max + Vec3::Y).ceil()]
}

pub fn draw(pending: Res<PendingSettings>, current: Res<CurrentLevel>, mut markers: Markers) {
    let Some(bounds) = pending.bounds else { return };
    // Bounds from the command line may be of any height.
    let bounds = bounds.map(|corner| corner.with_y(corner.y.clamp(current.min.y - 1.0, current.max.y + 2.0)));
    let [red, green, blue, _] = theme::ACCENT.to_array();
    draw_box(&mut markers, bounds, Color::srgb_u8(red, green, blue));
}
