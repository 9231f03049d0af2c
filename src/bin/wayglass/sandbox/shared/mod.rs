//! What several features use: the order of systems, input, the selection, saved preferences, and drawing helpers.

#[cfg(any(test, target_family = "wasm"))]
pub mod address;
#[cfg(test)]
pub mod colour_blindness;
mod flat_mesh;
mod job;
mod launch;
mod markers;
mod mesh_assets;
mod notice;
mod overlay_kind;
pub mod platform;
mod pointer;
mod preferences;
mod schedule;
pub mod search_widgets;
mod selection;
mod tab;
mod test_ids;
pub mod theme;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

pub use flat_mesh::{FlatMesh, Triangle, ball, normal, srgb, triangles_of};
pub use job::{Computed, Job};
pub use launch::{InitialView, Launch, MIN_WINDOW_SIZE, Quality, Viewpoint};
pub use markers::{Markers, draw_box, horizontal_at, line_style};
pub use mesh_assets::{MeshAssets, OverlayMesh};
pub use notice::{Notice, as_sentence};
pub use overlay_kind::{OVERLAY_KEYS, OverlayKind};
pub use pointer::{
    Gesture, GestureKind, Hint, InputOwner, Keys, Pointer, is_control_down, is_shift_down, world_has_keys,
};
pub use preferences::Preferences;
pub use schedule::{LevelResources, Phase, UiPhase, capped_delta, egui_context, reset};
pub use selection::Selection;
pub use tab::{AskWhy, Tab, is_simulating};
pub use test_ids::{TestId, take_control_positions};

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default());
    schedule::configure(app);

    let launch = app.world().resource::<Launch>();
    let (preferences, file) = preferences::load_for(launch);
    // A script's screenshot must not depend on the tab that the user left open.
    let tab = launch.tab.or(preferences.tab.filter(|_| launch.is_interactive())).unwrap_or_default();
    if let Some(file) = file {
        app.insert_resource(file).add_systems(Update, preferences::save.in_set(Phase::Draw));
    }
    app.insert_resource(tab).insert_resource(preferences);

    app.init_resource::<InputOwner>().init_resource::<Selection>().init_resource::<Notice>().add_message::<Gesture>();
    app.add_message::<AskWhy>().init_resource::<Pointer>().init_resource::<platform::SystemClipboard>();
    let route_pointer = (pointer::read, pointer::assign_input, pointer::track_gestures).chain();
    app.add_systems(Update, route_pointer.in_set(Phase::RouteInput));
    app.add_systems(Update, (selection::deselect, notice::clear_on_tab_change).in_set(Phase::RouteInput));
    app.add_systems(Update, notice::expire.in_set(Phase::Act));

    let preload_glyphs = theme::preload_glyphs.run_if(|frame: Res<FrameCount>| frame.0 < 3);
    let style = (theme::apply.run_if(run_once), preload_glyphs).chain();
    app.init_resource::<mesh_assets::Materials>();
    app.insert_gizmo_config(markers::MarkerGizmos, line_style(3.0, markers::DEPTH_BIAS));
    app.add_systems(EguiPrimaryContextPass, style.in_set(UiPhase::Style));
}
