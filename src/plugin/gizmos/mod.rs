//! Debug overlays, drawn as gizmos.
//!
//! The grid and the mesh are retained `layers`. Agents are always moving, so their `paths`, `velocities` and `flow` are drawn
//! again in every frame.

mod flow;
mod grid;
mod layers;
mod lines;
mod mesh;
mod overlay;
mod paths;
mod tiles;
mod velocities;
mod view;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

pub use overlay::{NavOverlays, Overlay};

use super::sets::NavSystems;
use super::timing::SetTimer;

/// Pulls agents' lines a little nearer to the camera than the retained layers, so that they are drawn on top.
const AGENT_DEPTH_BIAS: f32 = -0.0004;
/// A line with this depth bias is in front of everything. At -1 it would be on the near plane, and be clipped in places.
const THROUGH_WALLS: f32 = -0.99;

pub(super) fn plugin(app: &mut App) {
    let timer = SetTimer::new(app, NavSystems::Draw);
    let shows = |overlay| move |overlays: Res<NavOverlays>| overlays.shows(overlay);
    let systems = (
        timer.time(layers::redraw).before(AssetEventSystems),
        timer.time(paths::draw).run_if(shows(Overlay::Paths)),
        timer.time(velocities::draw).run_if(shows(Overlay::Velocities)),
        timer.time(flow::draw).run_if(shows(Overlay::Flow)),
        timer.time(tiles::draw).run_if(shows(Overlay::Tiles)),
    );
    let config = |pixels, depth_bias| GizmoConfig {
        line: GizmoLineConfig { width: pixels, ..default() },
        depth_bias,
        ..default()
    };
    app.init_resource::<NavOverlays>()
        .register_type::<NavOverlays>()
        .insert_gizmo_config(paths::Paths, config(2.0, AGENT_DEPTH_BIAS))
        .insert_gizmo_config(paths::HighlightedPath, config(4.0, THROUGH_WALLS))
        .insert_gizmo_config(velocities::Velocities, config(1.8, AGENT_DEPTH_BIAS))
        .insert_gizmo_config(flow::Flow, config(1.6, AGENT_DEPTH_BIAS))
        .insert_gizmo_config(tiles::Tiles, config(1.6, THROUGH_WALLS))
        .add_systems(PostUpdate, systems);
}
