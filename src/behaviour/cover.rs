//! Hiding from a threat.

use glam::Vec3;

use super::{Order, Scene};
use crate::crowd::AgentId;

/// How far an agent looks for cover, in seconds of its own walking.
const RANGE: f32 = 5.0;

/// `None` if there is nothing to hide from.
pub(super) fn hide(scene: &Scene, threat: AgentId, radius: f32) -> Option<Order> {
    let (agent, threat, pathfinder) = (scene.agent, scene.crowd.agent(threat)?.position(), scene.pathfinder());
    let (position, world) = (agent.position(), pathfinder.world());
    let is_safe =
        |goal: Vec3| !world.cover_from(threat, goal, agent.radius().max(world.settings().cell_size())).is_empty();
    if position.distance(threat) > radius || agent.goal().is_some_and(is_safe) {
        return Some(Order::CarryOn);
    }
    let spots = world.cover_from(threat, position, RANGE * agent.spec().speed);
    let others = scene.crowd.agents().filter(|&(id, _)| id != scene.id).filter_map(|(_, other)| other.goal());
    let taken: Vec<Vec3> = others.filter(|goal| goal.distance(position) < 2.0 * RANGE * agent.spec().speed).collect();
    let free = spots.into_iter().filter(|spot| taken.iter().all(|goal| goal.distance(*spot) > 2.0 * agent.radius()));
    // It would rather run farther than run towards the threat.
    let effort =
        |spot: &Vec3| spot.distance(position) + 2.0 * (position.distance(threat) - spot.distance(threat)).max(0.0);
    let away = || {
        world.move_along_surface(
            position,
            position + (position - threat).normalize_or(Vec3::X) * agent.spec().speed * 2.0,
        )
    };
    Some(Order::Goal(free.min_by(|a, b| effort(a).total_cmp(&effort(b))).or_else(away)))
}
