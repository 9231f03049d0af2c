//! The behaviour that hides from a threat.

use glam::Vec3;

use super::{Context, Decision};
use crate::crowd::AgentId;

/// How far an agent looks for cover, in seconds at its own speed.
const SEARCH_SECONDS: f32 = 5.0;

/// How far an agent runs from the threat if it finds no cover, in seconds at its own speed.
const FLEE_SECONDS: f32 = 2.0;

/// The extra metres that an agent will run to avoid getting one metre nearer to the threat.
const APPROACH_PENALTY: f32 = 2.0;

/// Sends an agent to cover if the threat is within `radius` metres. Returns `None` if the threat no longer exists.
pub(super) fn hide(context: &Context, threat: AgentId, radius: f32) -> Option<Decision> {
    let agent = context.agent;
    let position = agent.position();
    let threat = context.crowd.agent(threat)?.position();
    let pathfinder = context.pathfinder();
    let world = pathfinder.world();
    let is_safe =
        |goal: Vec3| !world.cover_from(threat, goal, agent.radius().max(world.settings().cell_size())).is_empty();
    if position.distance(threat) > radius || agent.goal().is_some_and(is_safe) {
        return Some(Decision::KeepGoal);
    }
    let range = SEARCH_SECONDS * agent.spec().speed;
    let places = world.cover_from(threat, position, range);
    let others = context.crowd.agents().filter(|&(id, _)| id != context.id).filter_map(|(_, other)| other.goal());
    let taken: Vec<Vec3> = others.filter(|goal| goal.distance(position) < 2.0 * range).collect();
    let diameter = 2.0 * agent.radius();
    let free = places.into_iter().filter(|&place| taken.iter().all(|goal| goal.distance(place) > diameter));
    let cost = |place: &Vec3| {
        let approach = (position.distance(threat) - place.distance(threat)).max(0.0);
        place.distance(position) + APPROACH_PENALTY * approach
    };
    let away = (position - threat).normalize_or(Vec3::X) * agent.spec().speed * FLEE_SECONDS;
    let best = free.min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let flee = || world.filtered(agent.spec().filter).move_along_surface(position, position + away);
    Some(Decision::SetGoal(best.or_else(flee)))
}
