//! Draws what is left of each agent's path.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::overlay::PATH;
use super::{LIFT, NavOverlays, Overlay, visible_segments};
use crate::plugin::AgentProgress;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct Paths;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct HighlightedPath;

pub(super) fn plugin(app: &mut App) {
    let config =
        |width, depth_bias| GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias, ..default() };
    app.insert_gizmo_config(Paths, config(2.0, -0.0004))
        .insert_gizmo_config(HighlightedPath, config(4.0, -1.0))
        .add_systems(
            PostUpdate,
            draw_paths
                .in_set(super::NavSystems::Draw)
                .run_if(|overlays: Res<NavOverlays>| overlays.shows(Overlay::Paths)),
        );
}

fn draw_paths(
    agents: Query<(Entity, &AgentProgress)>,
    overlays: Res<NavOverlays>,
    mut plain: Gizmos<Paths>,
    mut highlighted: Gizmos<HighlightedPath>,
) {
    for (entity, progress) in &agents {
        if overlays.highlighted == Some(entity) {
            draw_path(&mut highlighted, progress, f32::INFINITY);
        } else {
            draw_path(&mut plain, progress, overlays.max_height);
        }
    }
}

fn draw_path(lines: &mut Gizmos<impl GizmoConfigGroup>, progress: &AgentProgress, max_height: f32) {
    const WAYPOINT_RADIUS: f32 = 0.11;

    let ahead = progress.waypoints_ahead().iter().copied();
    let line = std::iter::once(progress.steps[1]).chain(ahead.clone());
    visible_segments(line, max_height).for_each(|(from, to)| lines.line(from, to, PATH));
    for waypoint in ahead.filter(|waypoint| waypoint.y <= max_height) {
        lines
            .circle(Isometry3d::new(waypoint + LIFT, Quat::from_rotation_x(FRAC_PI_2)), WAYPOINT_RADIUS, PATH)
            .resolution(8);
    }
}
