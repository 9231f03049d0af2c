//! The settings that drop islands, and a preview of the floor that they would drop at the next bake.

use super::pending::PendingSettings;
use crate::cli::counted;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

const DROPPED: Color = Color::srgba(0.9, 0.12, 0.1, 0.75);

/// How far the preview floats above the floor, in metres. That is over the navmesh's tint.
const LIFT: f32 = 0.09;

#[derive(Resource, Default)]
pub struct PruningPreview {
    /// The settings that the preview was made for, or `None` while it is hidden.
    settings: Option<BakeSettings>,
    islands: usize,
    square_metres: f64,
}

pub fn controls(
    ui: &mut Ui,
    settings: &mut BakeSettings,
    current: &CurrentLevel,
    world: &NavWorld,
    preview: &PruningPreview,
) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Keep from").on_hover_text("Drop the floor that cannot be reached from the chosen points.");
        let mut points = settings.keep_from().to_vec();
        let mut add = |ui: &mut Ui, name: &str, point: Vec3| {
            if ui.add_enabled(!points.contains(&point), egui::Button::new(name)).clicked() {
                points.push(point);
            }
        };
        ui.menu_button(counted(settings.keep_from().len(), "point"), |ui| {
            world.main_point().into_iter().for_each(|point| add(ui, "The main island", point));
            current.level.places.iter().for_each(|(name, &point)| add(ui, name, point));
        })
        .response
        .test_id("keep from");
        if !points.is_empty() && ui.button("Clear").clicked() {
            points.clear();
        }
        let unkept = settings.without_pruning().with_min_island(settings.min_island);
        *settings = points.into_iter().fold(unkept, BakeSettings::with_keep_from);
    });
    if preview.islands > 0 {
        let islands = counted(preview.islands, "island");
        theme::error(ui, format!("Rebaking drops the red floor: {islands}, {:.0} m².", preview.square_metres));
    }
}

pub fn preview(
    (pending, tab, pathfinder): (Res<PendingSettings>, Res<Tab>, Res<Pathfinder>),
    mut preview: ResMut<PruningPreview>,
    mut overlay: OverlayMesh,
) {
    let settings = Some(**pending).filter(|settings| *tab == Tab::Bake && *settings != settings.without_pruning());
    if settings == preview.settings && !(settings.is_some() && pathfinder.is_changed()) {
        return;
    }
    let (mut mesh, mut islands, mut square_metres) = (FlatMesh::default(), std::collections::BTreeSet::new(), 0.0);
    for polygon in settings.iter().flat_map(|settings| pathfinder.world().polygons_to_prune(settings)) {
        islands.insert(polygon.island());
        square_metres += polygon.area();
        mesh.add_all(polygon.surface(), Vec3::Y * LIFT, DROPPED);
    }
    overlay.replace(mesh);
    *preview = PruningPreview { settings, islands: islands.len(), square_metres };
}
