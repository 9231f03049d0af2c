//! Copies agents' components into the crowd, and the crowd's state back out.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::{AgentProgress, Arrived, Avoided, Drive, Goal, NavAgent, NavBehaviour, PathFailed, SteerOnly};
use crate::Pathfinder;
use crate::behaviour::Director;
use crate::crowd::{Agent, AgentId, Control, Crowd, Event};

/// The seed of everything random that agents do. A change starts the crowd afresh, from where everyone stands.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
pub struct CrowdSeed(pub u64);

#[derive(Resource)]
pub(super) struct Roster {
    pub(super) crowd: Crowd,
    pub(super) director: Director,
    ids: EntityHashMap<AgentId>,
    entities: FxHashMap<AgentId, Entity>,
}

impl Roster {
    pub(super) fn new(pathfinder: &Pathfinder, seed: u64) -> Self {
        Self { crowd: Crowd::new(pathfinder, seed), director: Director::new(seed), ids: default(), entities: default() }
    }
}

/// A walker that is within this many metres of where the plugin put it has not been moved by the game.
pub(super) const UNMOVED: f32 = 0.001;

/// The frames that agents' transforms are relative to.
#[derive(SystemParam)]
pub(super) struct Frames<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

impl Frames<'_, '_> {
    pub(super) fn of(&self, entity: Entity) -> Affine3A {
        let parent = self.parents.get(entity).and_then(|child| self.transforms.get(child.parent()));
        parent.map_or(Affine3A::IDENTITY, GlobalTransform::affine)
    }
}

/// The agent's own `GlobalTransform` would be a frame old.
pub(super) fn feet(frame: Affine3A, agent: &NavAgent, transform: &Transform) -> Vec3 {
    frame.transform_point3(transform.translation) - Vec3::Y * agent.origin_height
}

/// Whether the plugin moves an agent's transform just now.
pub(super) fn is_walked(agent: &Agent) -> bool {
    agent.spec().control == Control::Crowd && !(agent.spec().hands_over_links && agent.crossing().is_some())
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Member {
    entity: Entity,
    agent: &'static NavAgent,
    transform: &'static Transform,
    steered: Option<&'static SteerOnly>,
    is_avoided: Has<Avoided>,
    progress: &'static mut AgentProgress,
}

/// Takes in new agents, lets old ones go, and notices walkers that the game has moved.
pub(super) fn enrol(
    mut members: Query<Member>,
    mut gone: RemovedComponents<NavAgent>,
    frames: Frames,
    seed: Res<CrowdSeed>,
    pathfinder: Res<Pathfinder>,
    mut roster: ResMut<Roster>,
) {
    if seed.is_changed() {
        *roster = Roster::new(&pathfinder, seed.0);
    } else if pathfinder.is_changed() {
        roster.crowd.set_pathfinder(&pathfinder);
    }
    let Roster { crowd, ids, entities, .. } = &mut *roster;
    for id in gone.read().filter_map(|entity| ids.remove(&entity)) {
        crowd.remove(id);
        entities.remove(&id);
    }
    for MemberItem { entity, agent, transform, steered, is_avoided, mut progress } in &mut members {
        let spec = agent.spec(match steered {
            _ if is_avoided => Control::Free,
            Some(&SteerOnly { arrival_tolerance, braking_time }) => {
                Control::Steered { arrival_tolerance, braking_time }
            }
            None => Control::Crowd,
        });
        let feet = feet(frames.of(entity), agent, transform);
        let id = *ids.entry(entity).or_insert_with(|| {
            let id = crowd.add(feet, spec);
            *progress = AgentProgress { steps: [feet; 2], last_seen: Some(feet), ..default() };
            entities.insert(id, entity);
            id
        });
        let Some(member) = crowd.agent_mut(id) else { continue };
        member.set_spec(spec);
        if is_walked(member) && progress.last_seen.is_some_and(|seen| seen.distance(feet) > UNMOVED) {
            (progress.steps, progress.last_seen) = ([feet; 2], Some(feet));
            member.set_position(feet);
        }
    }
}

type Orders<'a> =
    (Entity, Option<Ref<'a, Goal>>, Option<Ref<'a, NavBehaviour>>, Option<&'a Drive>, &'a mut AgentProgress);

pub(super) fn give_orders(
    mut members: Query<Orders>,
    mut lost_goals: RemovedComponents<Goal>,
    mut lost_behaviours: RemovedComponents<NavBehaviour>,
    mut roster: ResMut<Roster>,
) {
    let Roster { crowd, director, ids, .. } = &mut *roster;
    for entity in lost_goals.read().chain(lost_behaviours.read()) {
        let (Some(&id), Ok((_, goal, behaviour, ..))) = (ids.get(&entity), members.get(entity)) else { continue };
        if behaviour.is_none() {
            director.dismiss(id);
        }
        if goal.is_none()
            && let Some(member) = crowd.agent_mut(id)
        {
            member.set_goal(None);
        }
    }
    // A behaviour may name an agent that has only just come.
    let has_newcomers = members.iter().any(|(.., progress)| progress.id.is_none());
    for (entity, goal, behaviour, drive, mut progress) in &mut members {
        let Some((id, member)) = ids.get(&entity).and_then(|&id| Some((id, crowd.agent_mut(id)?))) else { continue };
        let is_new = progress.id.replace(id).is_none();
        if let Some(goal) = goal.as_ref().filter(|goal| is_new || goal.is_changed()) {
            member.set_goal(Some(goal.0));
        }
        member.drive(drive.map(|drive| drive.0));
        if let Some(behaviour) = behaviour {
            let (is_assigned, has_orders) =
                (has_newcomers || behaviour.is_changed(), goal.is_some() || drive.is_some());
            if is_assigned {
                director.assign(id, behaviour.0.clone().renamed(|other| ids.get(&other).copied()));
            }
            if std::mem::replace(&mut progress.had_orders, has_orders) != has_orders || is_assigned {
                director.suspend(id, has_orders);
            }
        }
    }
}

pub(super) fn report(
    mut members: Query<&mut AgentProgress>,
    mut roster: ResMut<Roster>,
    mut arrivals: MessageWriter<Arrived>,
    mut failures: MessageWriter<PathFailed>,
) {
    for mut progress in &mut members {
        let Some(member) = progress.id.and_then(|id| roster.crowd.agent(id)) else { continue };
        (progress.state, progress.velocity, progress.facing) = (member.state(), member.velocity(), member.facing());
        (progress.remaining_distance, progress.is_waiting, progress.searches) =
            (member.remaining_distance(), member.is_waiting(), member.searches());
        if !progress.follower.as_ref().zip(member.follower.as_ref()).is_some_and(|(known, own)| known.is_same_as(own)) {
            progress.follower.clone_from(&member.follower);
        }
    }
    for (id, event) in roster.crowd.take_events() {
        match (roster.entities.get(&id), event) {
            (Some(&entity), Event::Arrived) => _ = arrivals.write(Arrived { entity }),
            (Some(&entity), Event::Failed(status)) => _ = failures.write(PathFailed { entity, status }),
            _ => {}
        }
    }
}
