//! The `places` overlay: names of places, and a `.nav` file's crouch and jump areas and hiding spots.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::cutaway::Cutaway;
use super::layers::{Layer, Shown};
use super::pointer::InputOwner;
use super::stage::{OfStage, Revision};
use super::timing::Panels;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let has_changed =
        resource_changed::<Shown>.or_eager(resource_changed::<Cutaway>).or_eager(resource_changed::<Revision>);
    let is_shown = |shown: Res<Shown>| shown.has(Layer::Places);
    app.add_systems(Update, draw_marks.run_if(has_changed).in_set(Phase::Show))
        .add_systems(EguiPrimaryContextPass, write_names.run_if(is_shown).in_set(Panels));
}

pub const CROUCH: Color = Color::srgb(0.15, 0.35, 1.0);
pub const JUMP: Color = Color::srgb(0.95, 0.15, 0.6);
pub const HIDING: Color = Color::srgb(0.1, 0.1, 0.12);

#[derive(Component)]
struct PlaceMarks;

fn draw_marks(
    shown: Res<Shown>,
    stage: Res<Stage>,
    cutaway: Res<Cutaway>,
    old: Query<Entity, With<PlaceMarks>>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let is_visible = |point: Vec3| shown.has(Layer::Places) && point.y <= cutaway.height();
    let mut lines = GizmoAsset::new();
    for area in stage.level.areas.iter().filter(|area| is_visible(area.corners[0])) {
        let [a, b, c, d] = area.corners.map(|corner| corner + Vec3::Y * 0.05);
        // One diagonal each, so that an area with both flags shows both.
        if area.crouch {
            lines.linestrip([a, b, c, d, a, c], CROUCH);
        }
        if area.jump {
            lines.linestrip([b, c, d, a, b, d], JUMP);
        }
    }
    for &spot in stage.level.hiding_spots.iter().filter(|&&spot| is_visible(spot)) {
        let cone = Cone { radius: 0.18, height: 0.5 };
        lines
            .primitive_3d(&cone, Isometry3d::from_translation(spot + Vec3::Y * cone.height / 2.0), HIDING)
            .resolution(3);
    }
    let line_config = GizmoLineConfig { width: 1.6, ..default() };
    commands.spawn((PlaceMarks, OfStage, Gizmo { handle: assets.add(lines), line_config, depth_bias: -0.0004 }));
}

fn write_names(
    mut contexts: EguiContexts,
    stage: Res<Stage>,
    cutaway: Res<Cutaway>,
    owner: Res<InputOwner>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let (Ok(context), Some(area)) = (contexts.ctx_mut(), owner.free_area) else { return };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(area);
    let mut taken: Vec<egui::Rect> = Vec::new();
    for (name, &place) in stage.level.places.iter().filter(|(_, place)| place.y <= cutaway.height()) {
        let Ok(pixel) = camera.0.world_to_viewport(camera.1, place) else { continue };
        let text = painter.layout_no_wrap(name.clone(), egui::FontId::proportional(11.5), egui::Color32::WHITE);
        let rect = egui::Rect::from_center_size(egui::pos2(pixel.x, pixel.y - 10.0), text.size());
        if taken.iter().all(|other| !other.intersects(rect)) {
            taken.push(rect.expand(2.0));
            painter.rect_filled(rect.expand2(egui::vec2(4.0, 1.0)), 4, egui::Color32::from_black_alpha(190));
            painter.galley(rect.min, text, egui::Color32::WHITE);
        }
    }
}
