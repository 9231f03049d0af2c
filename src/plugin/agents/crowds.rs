//! Keeps one crowd for each map.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::orders::NavPaused;
use super::saving::SavedMap;
use super::status::AgentProgress;
use crate::behaviour::Director;
use crate::crowd::{Agent, AgentId, Crowd, CrowdSettings};
use crate::pathfinder::Pathfinder;
use crate::plugin::maps::{MapInputs, MapKey, MapOutputs, NavSpace};

/// The seed for all the agents' random choices. Changing it restarts the crowds, with each agent where it stands.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::roster"]
pub struct CrowdSeed(pub u64);

/// While this is true, all agents are frozen, as for a pause menu. Bakes and queries go on.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::roster"]
pub struct CrowdPaused(pub bool);

#[derive(Resource, Default)]
pub(crate) struct Crowds {
    pub(crate) maps: BTreeMap<MapKey, MapCrowd>,
    /// Each agent's map, and its id in that map's crowd.
    pub(super) members: EntityHashMap<(MapKey, AgentId)>,
    /// The saved crowds that wait for their maps to be ready.
    pub(super) restoring: BTreeMap<MapKey, SavedMap>,
}

pub(crate) struct MapCrowd {
    pub(crate) crowd: Crowd,
    pub(crate) space: NavSpace,
    pub(super) director: Director,
    pub(super) entities: FxHashMap<AgentId, Entity>,
    /// An agent with no body for each entity that is followed, but is no agent of this map.
    pub(super) stand_ins: BTreeMap<Entity, AgentId>,
    pub(super) is_paused: bool,
    /// The fixed clock's time at the latest step.
    pub(super) stepped_at: Duration,
}

impl MapCrowd {
    fn new(pathfinder: &Pathfinder, seed: u64) -> Self {
        let (space, entities, stand_ins, is_paused, stepped_at) = default();
        let (crowd, director) = (Crowd::new(pathfinder, seed), Director::new(seed));
        Self { crowd, space, director, entities, stand_ins, is_paused, stepped_at }
    }
}

impl Crowds {
    pub(crate) fn agent_of(&self, entity: Entity) -> Option<(MapKey, &Agent)> {
        let &(key, id) = self.members.get(&entity)?;
        Some((key, self.maps.get(&key)?.crowd.agent(id)?))
    }

    pub(super) fn get(&self, progress: &AgentProgress) -> Option<(&MapCrowd, &Agent)> {
        let (key, id) = progress.member?;
        let map = self.maps.get(&key)?;
        Some((map, map.crowd.agent(id)?))
    }

    pub(super) fn remove(&mut self, entity: Entity) {
        if let Some((key, id)) = self.members.remove(&entity)
            && let Some(map) = self.maps.get_mut(&key)
        {
            map.crowd.remove(id);
            map.entities.remove(&id);
        }
    }
}

pub(super) fn sync_crowds(
    (inputs, outputs): (MapInputs, MapOutputs),
    (seed, paused, settings): (Res<CrowdSeed>, Res<CrowdPaused>, Res<CrowdSettings>),
    paused_maps: Query<(), With<NavPaused>>,
    mut crowds: ResMut<Crowds>,
) {
    let Crowds { maps, members, restoring } = &mut *crowds;
    let count = maps.len();
    maps.retain(|&key, _| !seed.is_changed() && outputs.get(key).is_some());
    if maps.len() < count {
        members.retain(|_, (key, _)| maps.contains_key(key));
    }
    for (key, pathfinder) in outputs.pathfinders() {
        let map = maps.entry(key).or_insert_with(|| MapCrowd::new(pathfinder, seed.0));
        if outputs.has_changed(key) {
            map.crowd.set_pathfinder(pathfinder);
        }
        map.crowd.set_settings(*settings);
        map.space = inputs.space(key);
        map.is_paused = paused.0 || key.is_some_and(|map| paused_maps.contains(map));
    }
    restoring.retain(|key, _| maps.contains_key(key));
}
