//! Draws what is left of each agent's path.

use bevy::prelude::*;

use super::overlay::PATH;
use super::ring::Ring;
use super::{LIFT, NavOverlays, visible_segments};
use crate::plugin::AgentProgress;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Paths;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct HighlightedPath;

pub(super) fn plugin(app: &mut App) {
    let config =
        |width, depth_bias| GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias, ..default() };
    app.insert_gizmo_config(Paths, config(2.0, -0.0004)).insert_gizmo_config(HighlightedPath, config(4.0, -1.0));
}

pub(super) fn draw(
    agents: Query<(Entity, &AgentProgress)>,
    overlays: Res<NavOverlays>,
    mut plain: Gizmos<Paths>,
    mut highlighted: Gizmos<HighlightedPath>,
) {
    let pen = Pen { colour: PATH.to_linear(), ring: Ring::new(8) };
    for (entity, progress) in &agents {
        if overlays.highlighted == Some(entity) {
            pen.draw(&mut highlighted, progress, f32::INFINITY);
        } else {
            pen.draw(&mut plain, progress, overlays.max_height);
        }
    }
}

/// What is worked out once for all paths.
struct Pen {
    colour: LinearRgba,
    ring: Ring,
}

impl Pen {
    fn draw(&self, lines: &mut Gizmos<impl GizmoConfigGroup>, progress: &AgentProgress, max_height: f32) {
        const WAYPOINT_RADIUS: f32 = 0.11;

        let ahead = progress.waypoints_ahead().iter().copied();
        let line = std::iter::once(progress.steps[1]).chain(ahead.clone());
        visible_segments(line, max_height).for_each(|(from, to)| lines.line(from, to, self.colour));
        for waypoint in ahead.filter(|waypoint| waypoint.y <= max_height) {
            lines.linestrip(self.ring.round(waypoint + LIFT, WAYPOINT_RADIUS), self.colour);
        }
    }
}
