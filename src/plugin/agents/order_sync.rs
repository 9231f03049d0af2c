//! Copies each agent's orders into its crowd. Orders are compared with those that the crowd has, so giving the same one
//! again changes nothing, and none is missed while the systems are paused.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::crowds::{Crowds, MapCrowd};
use super::orders::{Drive, Follow, Goal, NavBehaviour, NavStopped};
use super::status::AgentProgress;
use super::transforms::ParentTransforms;
use crate::behaviour::{Behaviour, Waits};
use crate::crowd::{AgentId, AgentSpec, Control};
use crate::plugin::maps::MapKey;

#[derive(QueryData)]
pub(super) struct Orders {
    goal: Option<&'static Goal>,
    follow: Option<&'static Follow>,
    behaviour: Option<Ref<'static, NavBehaviour>>,
    waits: Option<&'static Waits>,
    drive: Option<&'static Drive>,
    is_stopped: Has<NavStopped>,
}

impl Goal {
    pub(super) fn bits(&self) -> [u32; 3] {
        self.0.to_array().map(f32::to_bits)
    }
}

/// The entities that agents can follow.
#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    transforms: Query<'w, 's, &'static Transform>,
    parents: ParentTransforms<'w, 's>,
}

impl Targets<'_, '_> {
    /// The floor under a target, or else its origin.
    fn position(&self, target: Entity, map: &MapCrowd) -> Option<Vec3> {
        let origin = map.space.to_map(self.parents.origin(target, self.transforms.get(target).ok()?));
        Some(map.crowd.pathfinder().world().nearest_point(origin).unwrap_or(origin))
    }

    /// The target's own agent if it has one in this map, or else a stand-in.
    fn agent_for(
        &self,
        target: Entity,
        (key, map): (MapKey, &mut MapCrowd),
        members: &EntityHashMap<(MapKey, AgentId)>,
    ) -> Option<AgentId> {
        self.transforms.get(target).ok()?;
        let own = members.get(&target).filter(|member| member.0 == key).map(|member| member.1);
        own.or_else(|| map.stand_ins.get(&target).copied()).or_else(|| {
            let spec = AgentSpec::default().with_control(Control::Free).with_solid(false);
            let id = map.crowd.add(self.position(target, map)?, spec);
            map.stand_ins.insert(target, id);
            Some(id)
        })
    }
}

pub(super) fn sync_orders(
    mut agents: Query<(Orders, &mut AgentProgress), Allow<Disabled>>,
    targets: Targets,
    mut crowds: ResMut<Crowds>,
) {
    let (Crowds { maps, members, .. }, mut followed) = (&mut *crowds, FxHashSet::default());
    for (orders, mut progress) in &mut agents {
        let Some((key, id, map)) = progress.member.and_then(|(key, id)| Some((key, id, maps.get_mut(&key)?))) else {
            continue;
        };
        let chase = orders.follow.map(|follow| Behaviour::Chase(follow.target));
        let behaviour = chase.as_ref().or(orders.behaviour.as_ref().map(|behaviour| &behaviour.0));
        let target = if let Some(&Behaviour::Chase(target)) = behaviour { Some(target) } else { None };
        let has_new_target = std::mem::replace(&mut progress.target, target) != target;
        let had_behaviour = std::mem::replace(&mut progress.known.has_behaviour, behaviour.is_some());
        // A route is copied only when it has changed. Another agent may come and go, so it is looked up every time.
        let is_new = has_new_target || !had_behaviour || orders.behaviour.as_ref().is_some_and(Ref::is_changed);
        if let Some(behaviour) = behaviour.filter(|behaviour| is_new || behaviour.other().is_some()) {
            let mut own = behaviour.clone().renamed(|other| targets.agent_for(other, (key, &mut *map), members));
            own.points_mut().into_iter().for_each(|point| *point = map.space.to_map(*point));
            followed.extend(own.other().map(|&other| (key, other)));
            match (own, orders.follow) {
                (Behaviour::Chase(other), Some(follow)) => map.director.follow(id, other, follow.distance),
                (own, _) => map.director.assign(id, own),
            }
        }
        let drive = if orders.is_stopped { Some(Vec3::ZERO) } else { orders.drive.map(|drive| drive.0) };
        if behaviour.is_some() {
            progress.had_orders = orders.goal.is_some() || orders.drive.is_some();
            map.director.suspend(id, progress.had_orders);
            map.director.set_waits(id, orders.waits.cloned().unwrap_or_default());
        } else if had_behaviour {
            map.director.dismiss(id);
        }

        let Some(agent) = map.crowd.agent_mut(id) else { continue };
        let goal = orders.goal.map(Goal::bits);
        let has_lost_purpose = goal.is_none() && (has_new_target || (had_behaviour && behaviour.is_none()));
        if std::mem::replace(&mut progress.known.goal, goal) != goal || has_lost_purpose {
            agent.set_goal(orders.goal.map(|goal| map.space.to_map(goal.0)));
        }
        agent.drive(drive.map(|velocity| map.space.to_map(velocity)));
    }
    for (&key, map) in maps {
        let unused = map.stand_ins.extract_if(.., |_, id| !followed.contains(&(key, *id)));
        unused.for_each(|(_, id)| map.crowd.remove(id));
    }
}

pub(super) fn move_stand_ins(targets: Targets, mut crowds: ResMut<Crowds>) {
    for map in crowds.maps.values_mut() {
        let moves = map.stand_ins.iter().filter_map(|(&target, &id)| Some((id, targets.position(target, map)?)));
        for (id, position) in moves.collect::<Vec<_>>() {
            map.crowd.agent_mut(id).into_iter().for_each(|agent| agent.set_position(position));
        }
    }
}
