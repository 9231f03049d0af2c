//! Draws the inputs of local avoidance: each agent's radius, velocity and neighbours.

use bevy::prelude::*;

use super::lines::{Circle, LIFT, MapLines};
use super::overlay::{NEIGHBOUR, NavOverlays, VELOCITY, WAITING};
use crate::crowd::{Agent, Crowd};
use crate::plugin::agents::Crowds;

/// An arrow reaches as far as its agent moves in this many seconds.
const ARROW_SECONDS: f32 = 0.5;
/// Half the width of an arrowhead, as a fraction of the agent's radius.
const ARROWHEAD_HALF_WIDTH: f32 = 0.35;
/// The length of an arrowhead, as a multiple of half its width.
const ARROWHEAD_LENGTH: f32 = 1.5;
/// Lines to neighbours are translucent, because a dense crowd has many.
const NEIGHBOUR_ALPHA: f32 = 0.55;
/// The fewest sides that make an agent's outline look round.
const OUTLINE_SIDES: u8 = 12;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Velocities;

pub(super) fn draw(crowds: Res<Crowds>, overlays: Res<NavOverlays>, mut lines: Gizmos<Velocities>) {
    crowds.maps.values().for_each(|map| draw_crowd(&map.crowd, &overlays, MapLines(&mut lines, map.space)));
}

fn draw_crowd(crowd: &Crowd, overlays: &NavOverlays, mut lines: MapLines<Velocities>) {
    // Converting a colour costs more than drawing a line.
    let [neighbour, walking, waiting] =
        [NEIGHBOUR.with_alpha(NEIGHBOUR_ALPHA), VELOCITY, WAITING].map(LinearRgba::from);
    let circle = Circle::new(OUTLINE_SIDES);
    let is_shown = |agent: &Agent| agent.position().y <= overlays.max_height;
    for [agent, other] in crowd.neighbours().filter(|[agent, _]| is_shown(agent)) {
        // Each agent draws its own half of the line. If a line stops midway, only one of the two avoids the other.
        let from = agent.position() + LIFT;
        lines.line(from, from.midpoint(other.position() + LIFT), neighbour);
    }
    for (_, agent) in crowd.agents().filter(|(_, agent)| is_shown(agent)) {
        let (centre, colour) = (agent.position() + LIFT, if agent.is_waiting() { waiting } else { walking });
        lines.linestrip(circle.points(centre, agent.radius()), colour);
        if let Some(heading) = agent.velocity().try_normalize() {
            let tip = centre + heading * agent.radius() + agent.velocity() * ARROW_SECONDS;
            let half_width = agent.radius() * ARROWHEAD_HALF_WIDTH;
            let barb = |side: f32| tip + (heading.cross(Vec3::Y) * side - heading * ARROWHEAD_LENGTH) * half_width;
            lines.linestrip([centre, tip, barb(1.0), tip, barb(-1.0)], colour);
        }
    }
}
