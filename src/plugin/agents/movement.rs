//! Steps the crowds, and moves the agents' transforms.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::agent::NavAgent;
use super::crowds::Crowds;
use super::status::{AgentProgress, OnLink};
use super::transforms::{ParentTransforms, is_moved_by_plugin};
use crate::behaviour::Clock;
use crate::common::link::LinkKind;

/// The most that an agent turns in a second, as a multiple of the angle that remains. It eases out the end of a turn.
const TURN_EASING: f32 = 12.0;

/// Reads the positions of the agents that the game moves, and ends a link crossing when the game removes [`OnLink`].
pub(super) fn read_game_moved_agents(
    mut agents: Query<(Entity, &NavAgent, &Transform, &mut AgentProgress, Has<OnLink>)>,
    parents: ParentTransforms,
    mut crowds: ResMut<Crowds>,
) {
    for (entity, agent, transform, mut progress, has_link) in &mut agents {
        let is_moved_by_game = crowds.get(&progress).is_some_and(|(_, agent)| !is_moved_by_plugin(agent));
        let member = progress.member.filter(|_| is_moved_by_game);
        let Some(crowd_agent) = member.and_then(|(key, id)| crowds.maps.get_mut(&key)?.crowd.agent_mut(id)) else {
            continue;
        };
        let feet = progress.space.feet(parents.origin(entity, transform), agent.origin_height);
        crowd_agent.set_position(feet);
        progress.take_up(parents.parent(entity), transform, feet);
        if progress.is_on_link && !has_link {
            crowd_agent.finish_crossing();
        }
    }
}

pub(super) fn step_crowds(
    mut agents: Query<&mut AgentProgress, Allow<Disabled>>,
    mut crowds: ResMut<Crowds>,
    mut clock: ResMut<Clock>,
    time: Res<Time>,
) {
    let before = *clock;
    let Crowds { maps, restoring, .. } = &mut *crowds;
    for (_, map) in maps.iter_mut().filter(|(key, map)| !map.is_paused && !restoring.contains_key(key)) {
        map.director.clock = before;
        map.director.update(&mut map.crowd, time.delta_secs());
        *clock = map.director.clock;
        map.crowd.step(time.delta_secs());
        map.stepped_at = time.elapsed();
    }
    for mut progress in &mut agents {
        progress.is_new_door = false;
        let Some((_, agent)) = crowds.get(&progress).filter(|(map, _)| !map.is_paused && progress.awaits.is_none())
        else {
            continue;
        };
        let is_teleporting = agent.crossing().is_some_and(|crossing| crossing.kind == LinkKind::Teleport);
        progress.steps = [if is_teleporting { agent.position() } else { progress.steps[1] }, agent.position()];
        let door = agent.door_ahead();
        progress.is_new_door = std::mem::replace(&mut progress.known.door, door) != door;
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed {
    entity: Entity,
    agent: &'static NavAgent,
    transform: &'static mut Transform,
    progress: &'static mut AgentProgress,
}

impl PlacedItem<'_, '_> {
    /// Puts the agent between its last two steps, and turns it for some seconds towards where it is going.
    fn place(&mut self, crowds: &Crowds, parents: &ParentTransforms, fixed: &Time<Fixed>, seconds: f32) {
        let Self { entity, agent, transform, progress } = self;
        let Some((map, _)) = crowds.get(progress).filter(|(_, agent)| is_moved_by_plugin(agent)) else { return };
        // If the game has moved the agent, leave it there. The next frame treats that as a teleport.
        if progress.awaits.is_some() || progress.was_teleported(parents.parent(*entity), transform) {
            return;
        }
        // A crowd that missed the latest fixed step is paused, and stays where its own last step ended.
        let [from, to] = if map.stepped_at == fixed.elapsed() { progress.steps } else { [progress.steps[1]; 2] };
        let to_world = parents.of(*entity);
        let (to_local, old) = (to_world.inverse(), to_world.transform_point3(transform.translation));
        let origin = map.space.origin(from + (to - from) * fixed.overstep_fraction(), agent.origin_height, old);
        let mut placed = transform.with_translation(to_local.transform_point3(origin));
        // An agent that has stopped is not turned, so that the game can turn it.
        let is_turning = agent.turn_speed > 0.0 && from != to;
        if let Some(facing) = map.space.rotation(to_local.transform_vector3(progress.facing)).filter(|_| is_turning) {
            let angle = placed.rotation.angle_between(facing);
            let turn = agent.turn_speed.min(angle * TURN_EASING) * seconds;
            placed.rotation = if turn < angle { placed.rotation.slerp(facing, turn / angle) } else { facing };
        }
        // A parent with no scale has no inverse.
        if placed.is_finite() {
            transform.set_if_neq(placed);
            progress.last_seen = Some(placed.translation);
        }
    }
}

pub(super) fn interpolate_transforms(
    mut agents: Query<Placed>,
    crowds: Res<Crowds>,
    parents: ParentTransforms,
    fixed: Res<Time<Fixed>>,
    time: Res<Time>,
) {
    agents.iter_mut().for_each(|mut agent| agent.place(&crowds, &parents, &fixed, time.delta_secs()));
}

/// The navmesh is in world space, so an agent keeps its place when the game moves its parent later in the frame.
pub(super) fn hold_against_parents(
    mut agents: Query<Placed, With<ChildOf>>,
    crowds: Res<Crowds>,
    parents: ParentTransforms,
    fixed: Res<Time<Fixed>>,
) {
    agents.iter_mut().for_each(|mut agent| agent.place(&crowds, &parents, &fixed, 0.0));
}
