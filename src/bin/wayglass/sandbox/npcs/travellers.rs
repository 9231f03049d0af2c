//! Gives an open world that has no NPCs of its own some travellers, who go from one of its places to another.

use super::move_orders::MoveOrder;
use super::npc::Npc;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

const MAX_TRAVELLERS: usize = 8;

/// A gallop, in metres a second. At a walk, tiles would come and go too seldom to watch.
const SPEED: f32 = 10.0;

/// The index of the place that it last made for.
#[derive(Component)]
pub struct Traveller(usize);

pub fn spawn(_: On<Add, NavOpenWorld>, current: Res<CurrentLevel>, npcs: Query<&Npc>, mut commands: Commands) {
    let is_wanted = npcs.is_empty();
    let places = current.level.places.values().enumerate().filter(|_| is_wanted);
    let step = current.level.places.len().div_ceil(MAX_TRAVELLERS).max(1);
    for (number, (index, &place)) in places.step_by(step).enumerate() {
        let npc = Npc::new(format!("Traveller {}", number + 1), None, number, Behaviour::default());
        let agent = NavAgent::default().with_speed(SPEED);
        commands.spawn((npc, Traveller(index), agent, Transform::from_translation(place)));
    }
}

pub fn send_on(
    current: Res<CurrentLevel>,
    mut idle: Query<(Entity, &mut Traveller, &AgentProgress), Without<Goal>>,
    mut commands: Commands,
) {
    let places = &current.level.places;
    for (entity, mut traveller, _) in idle.iter_mut().filter(|(.., progress)| progress.trip().is_none()) {
        traveller.0 = (traveller.0 + 1 + places.len() / 3) % places.len().max(1);
        if let Some(&place) = places.values().nth(traveller.0) {
            commands.entity(entity).insert((Goal(place), MoveOrder::AUTOMATIC));
        }
    }
}
