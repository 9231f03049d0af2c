//! The `places` overlay: names of places, and a `.nav` file's crouch areas, jump areas and hiding spots.

use super::cutaway::Cutaway;
use super::overlays::ShownOverlays;
use super::picking::Picker;
use crate::sandbox::levels::{CurrentLevel, LevelEntities};
use crate::sandbox::prelude::*;

const CROUCH: Color = Color::srgb(0.15, 0.35, 1.0);
const JUMP: Color = Color::srgb(0.95, 0.15, 0.6);
const HIDING: Color = Color::srgb(0.1, 0.1, 0.12);

pub const PLACES_LEGEND: [(Color, &str); 3] = [(CROUCH, "crouch area"), (JUMP, "jump area"), (HIDING, "hiding spot")];

pub fn draw_annotations(
    shown: Res<ShownOverlays>,
    current: Res<CurrentLevel>,
    cutaway: Res<Cutaway>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut entities: LevelEntities,
) {
    entities.clear();
    let is_visible = |point: Vec3| shown.has(OverlayKind::Places) && point.y <= cutaway.height();
    let mut lines = GizmoAsset::new();
    for area in current.level.areas.iter().filter(|area| is_visible(area.corners[0])) {
        let [a, b, c, d] = area.corners.map(|corner| corner + Vec3::Y * 0.05);
        // Each flag has its own diagonal, so that an area with both flags shows both.
        if area.crouch {
            lines.linestrip([a, b, c, d, a, c], CROUCH);
        }
        if area.jump {
            lines.linestrip([b, c, d, a, b, d], JUMP);
        }
    }
    let cone = Cone { radius: 0.18, height: 0.5 };
    for &spot in current.level.hiding_spots.iter().filter(|&&spot| is_visible(spot)) {
        lines.primitive_3d(&cone, spot + Vec3::Y * cone.height / 2.0, HIDING).resolution(3);
    }
    let line_config = GizmoLineConfig { width: 1.6, ..default() };
    entities.spawn(Gizmo { handle: assets.add(lines), line_config, depth_bias: -0.0004 });
}

/// A name that would overlap an earlier one is left out.
pub fn draw_names(
    mut contexts: EguiContexts,
    shown: Res<ShownOverlays>,
    current: Res<CurrentLevel>,
    cutaway: Res<Cutaway>,
    owner: Res<InputOwner>,
    picker: Picker,
) {
    let area = owner.free_area.filter(|_| shown.has(OverlayKind::Places));
    let (Ok(context), Some(area)) = (contexts.ctx_mut(), area) else { return };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(area);
    let mut occupied: Vec<egui::Rect> = Vec::new();
    for (name, &place) in current.level.places.iter().filter(|(_, place)| place.y <= cutaway.height()) {
        let Some(pixel) = picker.to_pixel(place) else { continue };
        let text = painter.layout_no_wrap(name.clone(), egui::FontId::proportional(11.5), egui::Color32::WHITE);
        let rect = egui::Rect::from_center_size(egui::pos2(pixel.x, pixel.y - 10.0), text.size());
        if occupied.iter().all(|other| !other.intersects(rect)) {
            occupied.push(rect.expand(2.0));
            painter.rect_filled(rect.expand2(egui::vec2(4.0, 1.0)), 4, egui::Color32::from_black_alpha(190));
            painter.galley(rect.min, text, egui::Color32::WHITE);
        }
    }
}
