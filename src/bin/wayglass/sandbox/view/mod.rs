//! How the level looks: the camera, the scenery, the sky, the cutaway and the overlays, and what is under the pointer.

mod camera;
mod clipping;
mod cutaway;
mod framing;
mod navmesh_tint;
mod overlays;
mod panel;
mod picking;
mod places;
mod quality;
mod rejected_floor;
mod scenery;
mod sky;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_panorbit_camera::PanOrbitCameraPlugin;
use wayglass::BakeSettings;

pub use camera::{CAMERA_HINTS, FollowCamera, FrameCamera, direction_from_keys};
pub use cutaway::{Cutaway, above_heads};
pub use overlays::{ShownOverlays, ToggleOverlay};
pub use panel::{overlays_section, view_section};
pub use picking::{Picker, hit_front_face, nearest, nearest_floor};
pub use rejected_floor::{RejectedFloor, rejection_legend};
pub use scenery::Scenery;

use super::levels::{LevelRevision, is_level_replaced};
use super::shared::{Phase, Quality, UiPhase, reset, world_has_keys};

pub fn plugin(app: &mut App) {
    let scenery_changed = || resource_changed::<Cutaway>.or_eager(resource_changed::<LevelRevision>);
    let is_outdated = resource_changed::<LevelRevision>.or_eager(resource_changed::<BakeSettings>);
    app.add_plugins(PanOrbitCameraPlugin)
        .insert_resource(sky::ambient_light())
        .init_resource::<FollowCamera>()
        .init_resource::<Cutaway>()
        .init_resource::<ShownOverlays>()
        .init_resource::<RejectedFloor>()
        .init_resource::<picking::VisibleTriangles>()
        .init_resource::<scenery::ModelMaterials>()
        .add_message::<FrameCamera>()
        .add_message::<ToggleOverlay>()
        .add_systems(Startup, (camera::spawn, sky::spawn_sun, scenery::spawn, quality::choose))
        .add_systems(
            Update,
            (
                (camera::set_up, sky::spawn_sky, cutaway::set_up, overlays::set_up, reset::<RejectedFloor>)
                    .in_set(Phase::SetUpLevel),
                camera::assign_mouse_buttons.in_set(Phase::Input),
                (camera::handle_keys, cutaway::handle_keys, overlays::handle_keys)
                    .run_if(world_has_keys)
                    .in_set(Phase::Input),
                (camera::frame, camera::follow, camera::centre_beside_panels).chain().in_set(Phase::Act),
                overlays::toggle.in_set(Phase::Act),
                overlays::reveal_new_links.in_set(Phase::SyncLevel),
                (
                    (sky::drift_clouds, sky::fit_shadows, quality::apply.run_if(resource_changed::<Quality>)),
                    (scenery::add_materials.run_if(is_level_replaced), scenery::redraw.run_if(scenery_changed()))
                        .chain(),
                    (overlays::configure_gizmos, navmesh_tint::draw).chain(),
                    places::draw_annotations.run_if(scenery_changed().or_eager(resource_changed::<ShownOverlays>)),
                    (rejected_floor::invalidate.run_if(is_outdated), rejected_floor::find, rejected_floor::draw)
                        .chain(),
                )
                    .in_set(Phase::Draw),
            ),
        )
        .add_systems(EguiPrimaryContextPass, places::draw_names.in_set(UiPhase::Cards));
}
