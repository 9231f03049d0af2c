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
mod zooming;

use bevy_panorbit_camera::PanOrbitCameraPlugin;

pub use camera::{CAMERA_HINTS, FollowCamera, FrameCamera, direction_from_keys};
pub use cutaway::{Cutaway, above_heads};
pub use overlays::{OverlaySwitches, ShownOverlays};
pub use panel::{overlays_section, view_section};
pub use picking::{Picker, hit_front_face, nearest, nearest_floor};
pub use rejected_floor::{RejectedFloor, rejection_legend};
pub use scenery::Scenery;

use super::levels::{LevelRevision, is_level_replaced};
use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin).init_resource::<FollowCamera>().add_message::<FrameCamera>();
    app.add_systems(Startup, (camera::spawn, quality::choose));
    app.add_systems(Update, camera::set_up.in_set(SetUpLevel));
    app.add_systems(Update, (camera::assign_mouse_buttons, camera::handle_keys.run_if(world_has_keys)).in_set(Input));
    app.add_systems(Update, (zooming::handle_wheel, zooming::handle_fingers).in_set(Input));
    app.add_systems(Update, (camera::frame, camera::follow, camera::centre_beside_panels).chain().in_set(Act));
    app.add_systems(Update, quality::apply.run_if(resource_changed::<Quality>).in_set(Draw));

    app.insert_resource(sky::ambient_light()).add_systems(Startup, sky::spawn_sun);
    app.add_systems(Update, (sky::spawn_sky.in_set(SetUpLevel), (sky::drift_clouds, sky::fit_shadows).in_set(Draw)));

    app.init_resource::<Cutaway>().add_systems(Update, cutaway::set_up.in_set(SetUpLevel));
    app.add_systems(Update, cutaway::handle_keys.run_if(world_has_keys).in_set(Input));

    let scenery_changed = || resource_changed::<Cutaway>.or_eager(resource_changed::<LevelRevision>);
    let redraw = (scenery::add_materials.run_if(is_level_replaced), scenery::redraw.run_if(scenery_changed()));
    app.init_resource::<picking::VisibleTriangles>().init_resource::<scenery::ModelMaterials>();
    app.add_systems(Startup, scenery::spawn).add_systems(Update, redraw.chain().in_set(Draw));

    app.init_resource::<ShownOverlays>();
    app.add_systems(Update, (overlays::set_up.in_set(SetUpLevel), overlays::reveal_new_links.in_set(SyncLevel)));
    app.add_systems(Update, overlays::handle_keys.run_if(world_has_keys).in_set(Input));
    app.add_systems(Update, (overlays::configure_gizmos, navmesh_tint::draw).chain().in_set(Draw));

    let places_changed = scenery_changed().or_eager(resource_changed::<ShownOverlays>);
    app.add_systems(Update, places::draw_annotations.run_if(places_changed).in_set(Draw));
    app.add_systems(EguiPrimaryContextPass, places::draw_names.in_set(UiPhase::Cards));

    let bake_inputs_changed = resource_changed::<LevelRevision>.or_eager(resource_changed::<BakeSettings>);
    let invalidate = rejected_floor::invalidate.run_if(bake_inputs_changed);
    app.init_level_resource::<RejectedFloor>();
    app.add_systems(Update, (invalidate, rejected_floor::find, rejected_floor::draw).chain().in_set(Draw));
}
