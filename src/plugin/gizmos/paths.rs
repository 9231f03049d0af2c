//! Draws what is left of each agent's path.

use bevy::prelude::*;

use super::lines::{Circle, LIFT, MapLines};
use super::overlay::{NavOverlays, PATH};
use crate::plugin::agents::AgentProgress;

/// The radius of the circle at each waypoint, in metres.
const WAYPOINT_RADIUS: f32 = 0.11;
/// That circle is small, so few sides are enough.
const WAYPOINT_SIDES: u8 = 8;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Paths;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct HighlightedPath;

pub(super) fn draw(
    agents: Query<(Entity, &AgentProgress)>,
    overlays: Res<NavOverlays>,
    mut plain: Gizmos<Paths>,
    mut highlighted: Gizmos<HighlightedPath>,
) {
    let style = PathStyle { colour: PATH.to_linear(), circle: Circle::new(WAYPOINT_SIDES) };
    for (entity, progress) in &agents {
        if overlays.highlighted == Some(entity) {
            style.draw(&mut highlighted, progress, f32::INFINITY);
        } else {
            style.draw(&mut plain, progress, overlays.max_height);
        }
    }
}

/// The colour and the circle, which are computed once for all paths.
struct PathStyle {
    colour: LinearRgba,
    circle: Circle,
}

impl PathStyle {
    fn draw(&self, lines: &mut Gizmos<impl GizmoConfigGroup>, progress: &AgentProgress, max_height: f32) {
        let mut lines = MapLines(lines, progress.space);
        let ahead = progress.follower.iter().flat_map(|follower| follower.waypoints_ahead()).copied();
        lines.floor_line(std::iter::once(progress.steps[1]).chain(ahead.clone()), max_height, self.colour);
        for waypoint in ahead.filter(|waypoint| waypoint.y <= max_height) {
            lines.linestrip(self.circle.points(waypoint + LIFT, WAYPOINT_RADIUS), self.colour);
        }
    }
}
