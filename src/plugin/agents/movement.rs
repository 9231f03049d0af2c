//! Steps the crowd, then moves the agents' transforms or gives the game's own controllers a velocity.

use bevy::prelude::*;

use super::agent::NavAgent;
use super::crowd_sync::{CrowdState, ParentTransforms, TELEPORT_DISTANCE, feet_position, is_moved_by_plugin};
use super::status::{AgentProgress, DesiredVelocity, OnLink};
use crate::behaviour::Clock;
use crate::common::link::LinkKind;

/// The most that an agent turns in a second, as a multiple of the angle that remains. It eases out the end of a turn.
const TURN_EASING: f32 = 12.0;

/// Reads the positions of the agents that the game moves, and ends a link crossing when the game removes [`OnLink`].
pub(super) fn read_game_moved_agents(
    mut agents: Query<(Entity, &NavAgent, &Transform, &mut AgentProgress, Has<OnLink>)>,
    parents: ParentTransforms,
    mut state: ResMut<CrowdState>,
) {
    for (entity, agent, transform, mut progress, has_link) in &mut agents {
        let Some(crowd_agent) =
            progress.id.and_then(|id| state.crowd.agent_mut(id)).filter(|crowd_agent| !is_moved_by_plugin(crowd_agent))
        else {
            continue;
        };
        let feet = feet_position(parents.of(entity), agent, transform);
        crowd_agent.set_position(feet);
        (progress.steps, progress.last_seen) = ([feet; 2], Some(feet));
        if progress.is_on_link && !has_link {
            crowd_agent.finish_crossing();
        }
    }
}

pub(super) fn step_crowd(mut state: ResMut<CrowdState>, mut clock: ResMut<Clock>, time: Res<Time>) {
    let CrowdState { crowd, director, .. } = &mut *state;
    director.clock = *clock;
    director.update(crowd, time.delta_secs());
    *clock = director.clock;
    crowd.step(time.delta_secs());
}

/// Records each agent's new position, and updates its [`DesiredVelocity`] and [`OnLink`].
pub(super) fn write_step_results(
    mut agents: Query<(Entity, &mut AgentProgress, Option<&mut DesiredVelocity>, Option<&mut OnLink>)>,
    state: Res<CrowdState>,
    mut commands: Commands,
) {
    for (entity, mut progress, desired, on_link) in &mut agents {
        let Some(crowd_agent) = progress.id.and_then(|id| state.crowd.agent(id)) else { continue };
        if let Some(mut desired) = desired {
            desired.0 = crowd_agent.desired_velocity();
        }
        let (to, crossing) = (crowd_agent.position(), crowd_agent.crossing());
        let is_teleporting = crossing.is_some_and(|crossing| crossing.kind == LinkKind::Teleport);
        progress.steps = [if is_teleporting { to } else { progress.steps[1] }, to];
        match (crossing, std::mem::replace(&mut progress.is_on_link, crossing.is_some()), on_link) {
            (Some(crossing), _, Some(mut on_link)) => on_link.0 = crossing,
            (Some(crossing), _, None) => _ = commands.entity(entity).try_insert(OnLink(crossing)),
            (None, true, Some(_)) => _ = commands.entity(entity).try_remove::<OnLink>(),
            (None, ..) => {}
        }
    }
}

/// Places each agent between its last two fixed steps, and turns it towards where it is going.
pub(super) fn interpolate_transforms(
    mut agents: Query<(Entity, &NavAgent, &mut Transform, &mut AgentProgress)>,
    state: Res<CrowdState>,
    parents: ParentTransforms,
    fixed: Res<Time<Fixed>>,
    time: Res<Time>,
) {
    for (entity, agent, mut transform, mut progress) in &mut agents {
        let parent_to_world = parents.of(entity);
        // If the game moved the agent during the fixed steps, leave it there. The next frame treats that as a teleport.
        let is_unmoved =
            |seen: Vec3| seen.distance(feet_position(parent_to_world, agent, &transform)) <= TELEPORT_DISTANCE;
        if !progress.id.and_then(|id| state.crowd.agent(id)).is_some_and(is_moved_by_plugin)
            || !progress.last_seen.is_some_and(is_unmoved)
        {
            continue;
        }
        let [from, to] = progress.steps;
        let to_local = parent_to_world.inverse();
        let ground = from + (to - from) * fixed.overstep_fraction();
        let mut placed = transform.with_translation(to_local.transform_point3(ground + Vec3::Y * agent.origin_height));
        let heading = to_local.transform_vector3(progress.facing).with_y(0.0).try_normalize();
        // An agent that has stopped is not turned, so that the game can turn it.
        if let Some(heading) = heading.filter(|_| agent.turn_speed > 0.0 && from != to) {
            let facing = Quat::from_rotation_y(f32::atan2(-heading.x, -heading.z));
            let angle = placed.rotation.angle_between(facing);
            let turn = agent.turn_speed.min(angle * TURN_EASING) * time.delta_secs();
            placed.rotation = if turn < angle { placed.rotation.slerp(facing, turn / angle) } else { facing };
        }
        transform.set_if_neq(placed);
        progress.last_seen = Some(feet_position(parent_to_world, agent, &transform));
    }
}
