//! Draws what avoidance works with: bodies, velocities and neighbours.

use bevy::prelude::*;

use super::overlay::{NEIGHBOUR, VELOCITY, WAITING};
use super::ring::Ring;
use super::{LIFT, NavOverlays};
use crate::crowd::Agent;
use crate::plugin::roster::Roster;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Velocities;

pub(super) fn plugin(app: &mut App) {
    let config = GizmoConfig { line: GizmoLineConfig { width: 1.8, ..default() }, depth_bias: -0.0004, ..default() };
    app.insert_gizmo_config(Velocities, config);
}

pub(super) fn draw(roster: Res<Roster>, overlays: Res<NavOverlays>, mut lines: Gizmos<Velocities>) {
    /// An arrow reaches as far as its agent goes in this many seconds.
    const SECONDS: f32 = 0.5;

    // Converting a colour costs more than drawing a line.
    let [neighbour, walking, waiting] = [NEIGHBOUR.with_alpha(0.55), VELOCITY, WAITING].map(LinearRgba::from);
    let ring = Ring::new(12);
    let is_shown = |agent: &Agent| agent.position().y <= overlays.max_height;
    for [agent, other] in roster.crowd.neighbours().filter(|[agent, _]| is_shown(agent)) {
        // Each draws its own half, so a line that stops midway is heeded by one of the two only.
        let from = agent.position() + LIFT;
        lines.line(from, from.midpoint(other.position() + LIFT), neighbour);
    }
    for (_, agent) in roster.crowd.agents().filter(|(_, agent)| is_shown(agent)) {
        let (centre, colour) = (agent.position() + LIFT, if agent.is_waiting() { waiting } else { walking });
        lines.linestrip(ring.round(centre, agent.radius()), colour);
        if let Some(heading) = agent.velocity().try_normalize() {
            let tip = centre + heading * agent.radius() + agent.velocity() * SECONDS;
            let barb = |side: f32| tip + (heading.cross(Vec3::Y) * side - heading * 1.5) * agent.radius() * 0.35;
            lines.linestrip([centre, tip, barb(1.0), tip, barb(-1.0)], colour);
        }
    }
}
