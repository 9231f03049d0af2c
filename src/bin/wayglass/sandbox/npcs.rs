//! Keeps an entity for each of the level's NPCs.

use std::collections::{HashMap, VecDeque};

use bevy::prelude::*;
use wayglass::behaviour::Behaviour;
use wayglass::plugin::{NavAgent, NavBehaviour, PathFailed};
use wayglass::{PathStatus, Pathfinder};

use super::errands::Marching;
use super::low_poly::srgb;
use super::picking::nearest_floor;
use super::stage::OfStage;
use super::{Phase, Stage};
use crate::cli::counted;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (rescue_stranded.in_set(Phase::Input), sync.in_set(Phase::Sync), behave.in_set(Phase::Show)),
    );
}

const CLOTHES: [[u8; 3]; 6] =
    [[200, 85, 61], [79, 121, 168], [230, 170, 60], [139, 90, 140], [63, 149, 140], [240, 130, 150]];

#[derive(Component)]
#[require(NavBehaviour, Visibility, OfStage)]
pub struct Npc {
    pub name: String,
    pub colour: Color,
    /// What it does when the user leaves it alone.
    pub routine: Behaviour<Entity>,
    /// Its place among the level's NPCs, and where that says it starts. A visitor has none.
    pub resident: Option<(usize, Vec3)>,
}

impl Npc {
    pub fn new(name: String, colour: Option<[u8; 3]>, number: usize) -> Self {
        Self {
            name,
            colour: srgb(colour.unwrap_or(CLOTHES[number % CLOTHES.len()])),
            routine: Behaviour::Stand,
            resident: None,
        }
    }

    pub fn description<'a>(&self, name_of: impl Fn(Entity) -> &'a str) -> String {
        match &self.routine {
            Behaviour::Patrol(stops) => format!("Patrols {}, there and back", counted(stops.len(), "point")),
            Behaviour::Loop(stops) => format!("Patrols {} in a loop", counted(stops.len(), "point")),
            Behaviour::Wander { .. } => "Wanders".to_owned(),
            Behaviour::Schedule(times) => format!("Goes to {} by the clock", counted(times.len(), "place")),
            Behaviour::Chase(other) => format!("Chases {}", name_of(*other)),
            Behaviour::Escort(other) => format!("Escorts {}", name_of(*other)),
            Behaviour::Formation { leader, .. } => format!("Marches behind {}", name_of(*leader)),
            Behaviour::Cover { threat, .. } => format!("Hides from {}", name_of(*threat)),
            _ => "Stands".to_owned(),
        }
    }
}

/// A behaviour with one more stop. One that is no patrol becomes a patrol from where the NPC stands.
pub fn with_stop<Other: Clone>(behaviour: &Behaviour<Other>, position: Vec3, stop: Vec3) -> Behaviour<Other> {
    match behaviour {
        Behaviour::Patrol(stops) => Behaviour::Patrol([&stops[..], &[stop]].concat()),
        Behaviour::Loop(stops) => Behaviour::Loop([&stops[..], &[stop]].concat()),
        _ => Behaviour::Patrol(vec![position, stop]),
    }
}

/// NPCs are known by their names, so that an edit leaves the others where they have got to.
fn sync(stage: Res<Stage>, mut npcs: Query<(Entity, &mut Npc, &mut Transform)>, mut commands: Commands) {
    let mut residents: Vec<(usize, Entity, String)> =
        npcs.iter().filter_map(|(entity, npc, _)| Some((npc.resident?.0, entity, npc.name.clone()))).collect();
    residents.sort();
    let mut by_name: HashMap<String, VecDeque<Entity>> = HashMap::new();
    residents.into_iter().for_each(|(_, entity, name)| by_name.entry(name).or_default().push_back(entity));
    let mut claim =
        |name: &str| by_name.get_mut(name).and_then(VecDeque::pop_front).unwrap_or_else(|| commands.spawn_empty().id());
    let entities: Vec<Entity> = stage.level.npcs.iter().map(|npc| claim(&npc.name)).collect();
    by_name.into_values().flatten().for_each(|gone| commands.entity(gone).despawn());

    for ((number, own), &entity) in stage.level.npcs.iter().enumerate().zip(&entities) {
        let (routine, resident) =
            (own.route.clone().renamed(|other| entities.get(other).copied()), Some((number, own.start)));
        if let Ok((_, mut npc, mut transform)) = npcs.get_mut(entity) {
            if npc.resident.is_some_and(|(_, start)| start.distance(own.start) > 0.01) {
                transform.translation = own.start;
            }
            (npc.routine, npc.resident) = (routine, resident);
        } else {
            let mut agent = NavAgent::default().with_speed(own.speed).with_filter(own.filter);
            agent.size = own.size;
            let npc = Npc { routine, resident, ..Npc::new(own.name.clone(), own.colour, number) };
            commands.entity(entity).insert((npc, agent, Transform::from_translation(own.start)));
        }
    }
}

fn behave(mut npcs: Query<(&Npc, Option<&Marching>, &mut NavBehaviour)>) {
    for (npc, marching, mut behaviour) in &mut npcs {
        let wanted = marching.map_or(&npc.routine, |marching| &marching.slot);
        if behaviour.0 != *wanted {
            behaviour.0 = wanted.clone();
        }
    }
}

/// Moves NPCs that a bake has left with no floor near them to the nearest that there is.
fn rescue_stranded(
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
