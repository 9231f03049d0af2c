//! Keeps an entity for each of the level's NPCs.

use std::collections::{HashMap, VecDeque};

use wayglass::plugin::PathBudget;

use crate::sandbox::levels::{CurrentLevel, DespawnWithLevel};
use crate::sandbox::prelude::*;
use crate::sandbox::view::nearest_floor;

/// NPCs that have no colour of their own take these in turn.
const DEFAULT_COLOURS: [[u8; 3]; 6] =
    [[200, 85, 61], [79, 121, 168], [230, 170, 60], [139, 90, 140], [63, 149, 140], [240, 130, 150]];

/// An NPC whose start has moved by more than this many metres was moved by an edit, and not by rounding.
const MOVED_DISTANCE: f32 = 0.01;

/// In a second of 60 frames, that is a search of 300 expansions for each NPC.
const EXPANSIONS_PER_NPC: u64 = 5;

#[derive(Component)]
#[require(NavBehaviour, Visibility, DespawnWithLevel)]
pub struct Npc {
    pub name: String,
    pub colour: Color,
    /// The behaviour that it follows while it has no order from the user.
    pub routine: Behaviour<Entity>,
    /// Its index among the level's NPCs. The NPCs that the sandbox adds to an empty level have none.
    pub level_index: Option<usize>,
    /// Where the level last said that it starts.
    start: Vec3,
}

impl Npc {
    /// `number` chooses the colour, if none is given.
    pub fn new(name: String, colour: Option<[u8; 3]>, number: usize, routine: Behaviour<Entity>) -> Self {
        let colour = srgb(colour.unwrap_or(DEFAULT_COLOURS[number % DEFAULT_COLOURS.len()]));
        Self { name, colour, routine, level_index: None, start: Vec3::ZERO }
    }
}

/// Adds a stop to a patrol. Any other behaviour becomes a patrol between the NPC's position and the stop.
pub fn with_stop<Other: Clone>(behaviour: &Behaviour<Other>, position: Vec3, stop: Vec3) -> Behaviour<Other> {
    match behaviour {
        Behaviour::Patrol(stops) => Behaviour::Patrol([&stops[..], &[stop]].concat()),
        Behaviour::Loop(stops) => Behaviour::Loop([&stops[..], &[stop]].concat()),
        _ => Behaviour::Patrol(vec![position, stop]),
    }
}

/// Entities are matched to the level's NPCs by name, so that an edit leaves the other NPCs where they have walked to.
pub fn sync(current: Res<CurrentLevel>, mut npcs: Query<(Entity, &mut Npc, &mut Transform)>, mut commands: Commands) {
    let mut existing: Vec<(usize, Entity, String)> =
        npcs.iter().filter_map(|(entity, npc, _)| Some((npc.level_index?, entity, npc.name.clone()))).collect();
    existing.sort();
    let mut by_name: HashMap<String, VecDeque<Entity>> = HashMap::new();
    existing.into_iter().for_each(|(_, entity, name)| by_name.entry(name).or_default().push_back(entity));
    let mut entity_for =
        |name: &str| by_name.get_mut(name).and_then(VecDeque::pop_front).unwrap_or_else(|| commands.spawn_empty().id());
    let entities: Vec<Entity> = current.level.npcs.iter().map(|npc| entity_for(&npc.name)).collect();
    by_name.into_values().flatten().for_each(|removed| commands.entity(removed).despawn());

    for ((index, definition), &entity) in current.level.npcs.iter().enumerate().zip(&entities) {
        let routine = definition.route.clone().renamed(|other| entities.get(other).copied());
        let (level_index, start) = (Some(index), definition.start);
        if let Ok((_, mut npc, mut transform)) = npcs.get_mut(entity) {
            if npc.start.distance(start) > MOVED_DISTANCE {
                transform.translation = start;
            }
            (npc.routine, npc.level_index, npc.start) = (routine, level_index, start);
        } else {
            let mut agent = NavAgent::default().with_speed(definition.speed).with_filter(definition.filter);
            (agent.size, agent.priority) = (definition.size, definition.priority);
            (agent.holds_ground, agent.stop_distance) = (definition.holds_ground, definition.stop_distance);
            let npc =
                Npc { level_index, start, ..Npc::new(definition.name.clone(), definition.colour, index, routine) };
            commands.entity(entity).insert((npc, agent, Transform::from_translation(start)));
        }
    }
}

/// Gives a large crowd more searching in each frame, so that all of it sets off within a second.
pub fn scale_path_budget(current: Res<CurrentLevel>, mut budget: ResMut<PathBudget>) {
    budget.0 = PathBudget::default().0.max(current.level.npcs.len() as u64 * EXPANSIONS_PER_NPC);
}

/// Moves an NPC that a bake has left far from any floor to the nearest floor.
pub fn rescue_stranded(
    mut failures: MessageReader<PathFailed>,
    mut npcs: Query<&mut Transform, With<Npc>>,
    pathfinder: Res<Pathfinder>,
) {
    for failure in failures.read().filter(|failure| failure.status == PathStatus::StartOffMesh) {
        if let Ok(mut transform) = npcs.get_mut(failure.entity) {
            transform.translation =
                nearest_floor(pathfinder.world(), transform.translation).unwrap_or(transform.translation);
        }
    }
}
