//! Keeps each agent in its map's crowd, at the place where the game has put it.
//!
//! An agent that is new or was teleported is held until the world has all the geometry that existed at that moment. On an
//! older world it could snap to a floor that is about to go.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::agent::NavAgent;
use super::crowds::Crowds;
use super::orders::{Avoided, NavPaused, SteerOnly};
use super::status::{AgentProgress, DesiredVelocity, Known, OnLink};
use super::transforms::{ParentTransforms, is_moved_by_plugin};
use crate::crowd::{AgentSpec, Control};
use crate::pathfinder::Pathfinder;
use crate::plugin::maps::{MapOutputs, MapStatus, MapStatuses, Membership};

/// How long agents with somewhere to go wait for a first level before a warning.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Member {
    entity: Entity,
    agent: &'static NavAgent,
    transform: &'static Transform,
    steered: Option<&'static SteerOnly>,
    is_avoided: Has<Avoided>,
    is_paused: Has<NavPaused>,
    is_disabled: Has<Disabled>,
    progress: &'static mut AgentProgress,
}

impl MemberItem<'_, '_> {
    fn spec(&self) -> AgentSpec {
        AgentSpec::from(*self.agent).with_control(match self.steered {
            _ if self.is_avoided => Control::Free,
            Some(&SteerOnly { arrival_tolerance, braking_time }) => {
                Control::Steered { arrival_tolerance, braking_time }
            }
            None => Control::Crowd,
        })
    }
}

pub(super) fn sync_members(
    mut agents: Query<Member>,
    (parents, membership): (ParentTransforms, Membership),
    (outputs, time): (MapOutputs, Res<Time<Real>>),
    mut statuses: ResMut<MapStatuses>,
    mut crowds: ResMut<Crowds>,
    mut waited: Local<Duration>,
) {
    let mut lacks_level = None;
    for mut member in &mut agents {
        let (entity, key, spec) = (member.entity, membership.map_of(member.entity), member.spec());
        let known = crowds.members.get(&entity).copied().filter(|known| known.0 == key);
        if known.is_none() {
            crowds.remove(entity);
            // Any link that it was on has yet to be reported as ended.
            let AgentProgress { is_on_link, known: Known { crossing, .. }, .. } = *member.progress;
            *member.progress = AgentProgress { is_on_link, known: Known { crossing, ..default() }, ..default() };
        }
        let Crowds { maps, members, restoring } = &mut *crowds;
        let (Some(map), Some((pathfinder, bake))) = (maps.get_mut(&key), outputs.get(key)) else {
            let advice = "is in no map, because its InNavMap names an entity that has no NavMap";
            statuses.of(None).warn("agent in no map", format_args!("the agent {entity} {advice}"));
            continue;
        };
        let (progress, status, parent) = (&mut *member.progress, statuses.of(key), parents.parent(entity));
        let feet = map.space.feet(parents.origin(entity, member.transform), member.agent.origin_height);
        let id = known.map(|(_, id)| id).unwrap_or_else(|| {
            let id = map.crowd.add(feet, spec);
            members.insert(entity, (key, id));
            map.entities.insert(id, entity);
            id
        });
        (progress.member, progress.space) = (Some((key, id)), map.space);
        let Some(agent) = map.crowd.agent_mut(id) else { continue };

        let has_world = MapStatus::has_world(pathfinder, bake)
            && !restoring.contains_key(&key)
            && status.streamed.as_ref().is_none_or(|own| own.covers(feet));
        let was_teleported = is_moved_by_plugin(agent) && progress.was_teleported(parent, member.transform);
        if known.is_none() || was_teleported || !has_world {
            progress.awaits = Some(status.version);
        }
        if progress.awaits.is_some() {
            progress.take_up(parent, member.transform, feet);
        }
        let is_released = progress.awaits.take_if(|version| has_world && *version <= status.baked).is_some();
        let is_absent = progress.awaits.is_some() || member.is_disabled;
        agent.set_spec(spec.with_solid(spec.is_solid && !is_absent));
        agent.set_paused(is_absent || member.is_paused);
        if is_released {
            agent.set_position(feet);
            check_footing(entity, feet, &spec, pathfinder, status);
        }
        if !has_world && !status.has_had_level && (progress.known.goal.is_some() || progress.known.has_behaviour) {
            lacks_level = Some((entity, key));
        }
    }
    *waited = if lacks_level.is_some() { *waited + time.delta() } else { Duration::ZERO };
    if let Some((entity, key)) = lacks_level.filter(|_| *waited > PATIENCE) {
        let other = if crowds.maps.len() > 1 { ", or put the agent in another map with InNavMap" } else { "" };
        let advice =
            "add NavGeometry to entities that have meshes or to their parent, or bake colliders with a NavSourcePlugin";
        let message = format_args!("the agent {entity} cannot move, because its map has no geometry; {advice}{other}");
        statuses.of(key).warn("no level", message);
    }
}

/// Warns if an agent that has just been placed has no floor.
fn check_footing(entity: Entity, feet: Vec3, spec: &AgentSpec, pathfinder: &Pathfinder, status: &mut MapStatus) {
    let world = pathfinder.world();
    if spec.control == Control::Free || world.emptiness().is_some() {
        return;
    }
    if spec.size.is_some_and(|size| pathfinder.key_for(size).is_none()) {
        let advice = "has a size that no baked size suits; add it with BakeSettings::with_other_size";
        status.warn("size not baked", format_args!("the agent {entity} {advice}"));
    } else if world.nearest_point(feet).is_none() {
        let advice = "move it onto the floor, check its origin_height, or look at the mesh with NavGizmosPlugin";
        let range = world.snap_range();
        status.warn("off the mesh", format_args!("the agent {entity} is over {range:.1} m off the navmesh; {advice}"));
    }
}

type Reported<'a> = (&'a mut AgentProgress, Option<&'a mut DesiredVelocity>, Has<OnLink>);

/// An observer misses no despawn, even while the plugin's systems are paused.
pub(super) fn remove_agent(
    removed: On<Remove, NavAgent>,
    mut agents: Query<Reported, Allow<Disabled>>,
    mut crowds: ResMut<Crowds>,
    mut commands: Commands,
) {
    crowds.remove(removed.entity);
    if let Ok((mut progress, desired, is_on_link)) = agents.get_mut(removed.entity) {
        *progress = default();
        desired.into_iter().for_each(|mut desired| desired.0 = Vec3::ZERO);
        if is_on_link {
            commands.entity(removed.entity).try_remove::<OnLink>();
        }
    }
}
