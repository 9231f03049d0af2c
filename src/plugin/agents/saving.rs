//! Saves all the agents, and restores them so that they go on exactly as they would have.

use std::collections::BTreeMap;

use bevy::ecs::entity::MapEntities;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::agent::NavAgent;
use super::crowds::{Crowds, MapCrowd};
use super::orders::{Drive, Follow, Goal, NavBehaviour, NavPaused, NavStopped};
use super::status::{AgentProgress, Known, OnLink};
use crate::behaviour::{Behaviour, Clock, Director, DirectorState, Waits};
use crate::common::link::Link;
use crate::common::obstacle::NavObstacle;
use crate::common::saved::{RestoreError, Saved};
use crate::crowd::{AgentId, Crowd, CrowdState};
use crate::plugin::bake_state::BakeState;
use crate::plugin::maps::{MapKey, MapOutputs, MapStatuses};

/// Every agent's position, settings, orders and progress at one moment. Put it in your saved game with any `serde`
/// format.
///
/// To load it, spawn the level and the agents as usual. Then tell it which new entity stands for each old one, with
/// [`MapEntities`], and call [`restore`](Self::restore). That must cover the agents, what they follow, and any maps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAgents {
    /// The bits of each entity. The state names an entity by its index here.
    entities: Vec<u64>,
    state: Saved<Self>,
}

#[derive(Serialize, Deserialize)]
struct State {
    clock: Clock,
    maps: Vec<(Option<usize>, SavedMap)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMap {
    crowd: CrowdState,
    director: DirectorState,
    /// What the crowd's world had. The entities may be a frame ahead of that.
    obstacles: Vec<NavObstacle>,
    links: Vec<Link>,
    agents: Vec<SavedAgent>,
    stand_ins: Vec<(usize, AgentId)>,
    /// The entity for each index, once this is being restored.
    #[serde(skip)]
    entities: Vec<Entity>,
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    entity: usize,
    id: AgentId,
    translation: Vec3,
    rotation: Quat,
    agent: NavAgent,
    goal: Option<Vec3>,
    follow: Option<(usize, f32)>,
    behaviour: Option<Behaviour<usize>>,
    waits: Option<Waits>,
    drive: Option<Vec3>,
    is_stopped: bool,
    is_paused: bool,
    has_on_link: bool,
    known: Known,
    target: Option<usize>,
    steps: [Vec3; 2],
    last_seen: Option<Vec3>,
    is_held: bool,
}

/// Gives each entity an index.
#[derive(Default)]
struct Indices(BTreeMap<Entity, usize>);

impl Indices {
    fn of(&mut self, entity: Entity) -> usize {
        let next = self.0.len();
        *self.0.entry(entity).or_insert(next)
    }
}

impl SavedAgents {
    /// Saves the agents of an app that has the plugin. This changes nothing, so it suits a system that takes `&World`.
    pub fn capture(world: &World) -> Self {
        let (mut indices, crowds) = (Indices::default(), world.get_resource::<Crowds>());
        let maps = crowds.iter().flat_map(|crowds| &crowds.maps);
        let maps = maps.map(|(key, map)| (key.map(|map| indices.of(map)), SavedMap::of(map, world, &mut indices)));
        let state = State { maps: maps.collect(), clock: world.get_resource().copied().unwrap_or_default() };
        let mut entities = vec![0; indices.0.len()];
        indices.0.into_iter().for_each(|(entity, index)| entities[index] = entity.to_bits());
        Self { entities, state: Saved::seal(&state) }
    }

    /// Gives the agents their saved components at once, and their saved progress as soon as their map is ready. They are
    /// held until then. An entity that is missing, or has no [`NavAgent`], is skipped.
    pub fn restore(&self, commands: &mut Commands) -> Result<(), RestoreError> {
        let State { clock, maps } = self.state.open()?;
        let entity = |&bits: &u64| Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER);
        let entities: Vec<Entity> = self.entities.iter().map(entity).collect();
        commands.queue(move |world: &mut World| {
            world.insert_resource(clock);
            for (key, mut map) in maps {
                map.entities.clone_from(&entities);
                let key = key.map(|index| map.entity(index));
                map.agents.iter().for_each(|agent| agent.insert_components(&map, world));
                map.await_world(key, world);
            }
        });
        Ok(())
    }
}

impl MapEntities for SavedAgents {
    fn map_entities<Mapper: EntityMapper>(&mut self, mapper: &mut Mapper) {
        for bits in &mut self.entities {
            *bits = Entity::try_from_bits(*bits).map_or(*bits, |old| mapper.get_mapped(old).to_bits());
        }
    }
}

impl SavedMap {
    fn of(map: &MapCrowd, world: &World, indices: &mut Indices) -> Self {
        let entities =
            map.crowd.agents().filter_map(|(id, _)| Some((id, world.get_entity(*map.entities.get(&id)?).ok()?)));
        Self {
            crowd: map.crowd.state(),
            director: map.director.state(),
            obstacles: map.crowd.pathfinder().world().obstacles().to_vec(),
            links: map.crowd.pathfinder().world().given_links.to_vec(),
            agents: entities.filter_map(|(id, entity)| SavedAgent::of(id, entity, indices)).collect(),
            stand_ins: map.stand_ins.iter().map(|(&entity, &id)| (indices.of(entity), id)).collect(),
            entities: Vec::new(),
        }
    }

    fn entity(&self, index: usize) -> Entity {
        self.entities.get(index).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    fn await_world(self, key: MapKey, world: &mut World) {
        let status = world.get_resource_or_init::<MapStatuses>().into_inner().of(key);
        (status.version, status.restored_obstacles) = (status.version + 1, Some(self.obstacles.clone()));
        world.get_resource_or_init::<Crowds>().restoring.insert(key, self);
    }
}

impl SavedAgent {
    fn of(id: AgentId, entity: EntityRef, indices: &mut Indices) -> Option<Self> {
        let (transform, progress) = (entity.get::<Transform>()?, entity.get::<AgentProgress>()?);
        Some(Self {
            entity: indices.of(entity.id()),
            id,
            translation: transform.translation,
            rotation: transform.rotation,
            agent: *entity.get()?,
            goal: entity.get::<Goal>().map(|goal| goal.0),
            follow: entity.get::<Follow>().map(|follow| (indices.of(follow.target), follow.distance)),
            behaviour: entity.get::<NavBehaviour>().map(|own| own.0.clone().renamed(|other| Some(indices.of(other)))),
            waits: entity.get().cloned(),
            drive: entity.get::<Drive>().map(|drive| drive.0),
            is_stopped: entity.contains::<NavStopped>(),
            is_paused: entity.contains::<NavPaused>(),
            has_on_link: entity.contains::<OnLink>(),
            known: progress.known,
            target: progress.target.map(|target| indices.of(target)),
            steps: progress.steps,
            last_seen: progress.last_seen,
            is_held: progress.awaits.is_some(),
        })
    }

    fn insert_components(&self, map: &SavedMap, world: &mut World) {
        fn set<C: Component>(entity: &mut EntityWorldMut, component: Option<C>) {
            match component {
                Some(component) => entity.insert(component),
                None => entity.remove::<C>(),
            };
        }
        let entity = world.get_entity_mut(map.entity(self.entity)).ok();
        let Some(entity) = &mut entity.filter(EntityWorldMut::contains::<NavAgent>) else { return };
        let transform = entity.get::<Transform>().copied().unwrap_or_default();
        entity.insert((self.agent, transform.with_translation(self.translation).with_rotation(self.rotation)));
        set(entity, self.goal.map(Goal));
        set(entity, self.follow.map(|(target, metres)| Follow::new(map.entity(target)).within(metres)));
        set(entity, self.behaviour.clone().map(|own| NavBehaviour(own.renamed(|other| Some(map.entity(other))))));
        set(entity, self.waits.clone());
        set(entity, self.drive.map(Drive));
        set(entity, self.is_stopped.then_some(NavStopped));
        set(entity, self.is_paused.then_some(NavPaused));
    }
}

type Restored<'a> = (&'a mut AgentProgress, Option<&'a ChildOf>, Option<&'a mut NavBehaviour>);
type AnyAgent = (With<NavAgent>, Allow<Disabled>);

/// Puts each saved crowd in the place of the map's own, once the map is ready.
pub(super) fn finish_restoring(
    mut agents: Query<Restored, AnyAgent>,
    (outputs, statuses, fixed): (MapOutputs, Res<MapStatuses>, Res<Time<Fixed>>),
    mut crowds: ResMut<Crowds>,
    mut commands: Commands,
) {
    let Crowds { maps, members, restoring } = &mut *crowds;
    let is_ready = |key: &MapKey, _: &mut _| {
        outputs.get(*key).is_some_and(|own| statuses.is_ready(*key, own) || matches!(own.1, BakeState::Failed(_)))
    };
    for (key, saved) in restoring.extract_if(.., is_ready) {
        let (Some(map), Some((pathfinder, _))) = (maps.get_mut(&key), outputs.get(key)) else { continue };
        members.retain(|_, member| member.0 != key);
        map.entities.clear();
        map.stand_ins = saved.stand_ins.iter().map(|&(index, id)| (saved.entity(index), id)).collect();
        for own in &saved.agents {
            let entity = saved.entity(own.entity);
            let Ok((mut progress, parent, behaviour)) = agents.get_mut(entity) else { continue };
            // The game may have changed it since the saved director last looked.
            behaviour.into_iter().for_each(|mut behaviour| behaviour.set_changed());
            *progress = AgentProgress {
                member: Some((key, own.id)),
                parent: parent.map(ChildOf::parent),
                awaits: own.is_held.then_some(0),
                target: own.target.map(|target| saved.entity(target)),
                known: own.known,
                is_on_link: own.known.crossing.is_some(),
                steps: own.steps,
                last_seen: own.last_seen,
                ..default()
            };
            members.insert(entity, (key, own.id));
            map.entities.insert(own.id, entity);
            match own.known.crossing.filter(|_| own.has_on_link) {
                Some(crossing) => commands.entity(entity).try_insert(OnLink(crossing)),
                None => commands.entity(entity).try_remove::<OnLink>(),
            };
        }

        // If a door or an obstacle had just changed, the crowd gets its old world first, and then this one.
        let mut earlier = pathfinder.clone();
        if !saved.crowd.is_on(pathfinder) {
            earlier.set_world(pathfinder.world().clone().with_links(&saved.links).with_obstacles(&saved.obstacles));
        }
        (map.crowd, map.director) = (Crowd::from_state(saved.crowd, &earlier), Director::from_state(saved.director));
        map.crowd.set_pathfinder(pathfinder);
        map.stepped_at = fixed.elapsed();
        let is_kept = |id: &AgentId| map.entities.contains_key(id) || map.stand_ins.values().any(|own| own == id);
        let missing: Vec<AgentId> = map.crowd.agents().map(|(id, _)| id).filter(|id| !is_kept(id)).collect();
        missing.into_iter().for_each(|id| map.crowd.remove(id));
    }
}
