//! Who lives in the level, and where they decide to go next.

use bevy::prelude::*;
use rand::rngs::StdRng;

use rand::{RngExt, SeedableRng};
use wayglass::Pathfinder;
use wayglass::level::Route;
use wayglass::plugin::{Arrived, Baked, Goal, NavAgent, PathFailed};

use super::low_poly::srgb;
use super::picking::nearest_floor;
use super::stage::OfStage;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, spawn_residents.in_set(Phase::Populate)).add_systems(
        Update,
        (rescue_stranded.run_if(on_message::<Baked>), rest_after_walks, set_off).chain().in_set(Phase::Input),
    );
}

/// How long an NPC waits where the user sent it, in seconds.
const ERRAND_WAIT: f32 = 3.0;

const CLOTHES: [[u8; 3]; 6] =
    [[200, 85, 61], [79, 121, 168], [230, 170, 60], [139, 90, 140], [63, 149, 140], [240, 130, 150]];

#[derive(Component)]
pub struct Npc {
    pub name: String,
    pub colour: Color,
}

#[derive(Component)]
pub struct Routine {
    route: Route,
    /// How many stops it has got to, or given up on.
    stops_made: usize,
    /// Where the user has sent it, until it has been there and waited.
    pub errand: Option<Vec3>,
    /// The seconds until it sets off again, or `None` while it walks.
    rest: Option<f32>,
    random: StdRng,
}

impl Routine {
    pub fn stops(&self) -> &[Vec3] {
        match &self.route {
            Route::Patrol(stops) | Route::Loop(stops) => stops,
            _ => &[],
        }
    }

    pub fn description(&self) -> String {
        match self.route {
            _ if self.errand.is_some() => "On your errand".to_owned(),
            Route::Patrol(_) => format!("Patrols {} points, there and back", self.stops().len()),
            Route::Loop(_) => format!("Patrols {} points in a loop", self.stops().len()),
            _ => "Wanders".to_owned(),
        }
    }

    pub fn send(&mut self, goal: Vec3) {
        (self.errand, self.rest) = (Some(goal), None);
    }

    /// A wanderer takes up a patrol between where it stands and the new stop.
    pub fn add_stop(&mut self, stop: Vec3, position: Vec3) {
        let (current, is_returning) = self.place_on_route();
        match &mut self.route {
            Route::Patrol(stops) | Route::Loop(stops) => {
                stops.push(stop);
                self.stops_made = if is_returning { 2 * (stops.len() - 1) - current } else { current };
            }
            route => (*route, self.stops_made) = (Route::Patrol(vec![position, stop]), 0),
        }
    }

    /// The stop that it is making for, and whether it is on the way back.
    fn place_on_route(&self) -> (usize, bool) {
        let count = self.stops().len().max(1);
        let period = if matches!(self.route, Route::Patrol(_)) { (2 * count - 2).max(1) } else { count };
        let phase = self.stops_made % period;
        if phase < count { (phase, false) } else { (period - phase, true) }
    }

    fn next_goal(&mut self, position: Vec3, pathfinder: &Pathfinder) -> Option<Vec3> {
        let Route::Wander { around, radius } = self.route else {
            return self.stops().get(self.place_on_route().0).copied();
        };
        // After a rebake its old haunts may be out of reach.
        let is_reachable = pathfinder.world().is_reachable(position, around);
        pathfinder.random_reachable_point(if is_reachable { around } else { position }, radius, self.random.random())
    }
}

pub fn npc(name: String, colour: Option<[u8; 3]>, speed: f32, route: Route, seed: u64) -> impl Bundle {
    let start = match &route {
        Route::Patrol(stops) | Route::Loop(stops) => stops.first().copied(),
        Route::Wander { around, .. } => Some(*around),
        _ => None,
    };
    (
        Npc { name, colour: srgb(colour.unwrap_or(CLOTHES[seed as usize % CLOTHES.len()])) },
        NavAgent::default().with_speed(speed),
        Transform::from_translation(start.unwrap_or_default()),
        Visibility::default(),
        OfStage,
        Routine { route, stops_made: 1, errand: None, rest: Some(0.0), random: StdRng::seed_from_u64(seed) },
    )
}

impl Stage {
    pub fn seed_for(&self, npc: u64) -> u64 {
        self.seed.wrapping_mul(1_000_003).wrapping_add(npc)
    }
}

fn spawn_residents(stage: Res<Stage>, mut commands: Commands) {
    for (index, resident) in (0..).zip(&stage.level.npcs) {
        commands.spawn(npc(
            resident.name.clone(),
            resident.colour,
            resident.speed,
            resident.route.clone(),
            stage.seed_for(index),
        ));
    }
}

/// Moves NPCs that a bake has left with no floor near them to the nearest that there is.
fn rescue_stranded(mut npcs: Query<&mut Transform, With<Npc>>, pathfinder: Res<Pathfinder>) {
    for mut transform in &mut npcs {
        let position = transform.translation;
        transform.translation = nearest_floor(pathfinder.world(), position).unwrap_or(position);
    }
}

fn rest_after_walks(
    mut arrivals: MessageReader<Arrived>,
    mut failures: MessageReader<PathFailed>,
    mut routines: Query<&mut Routine>,
) {
    for entity in arrivals.read().map(|arrived| arrived.entity).chain(failures.read().map(|failed| failed.entity)) {
        // One that is already resting has only been told the same again, after a rebake.
        let Some(mut routine) = routines.get_mut(entity).ok().filter(|routine| routine.rest.is_none()) else {
            continue;
        };
        if routine.errand.is_some() {
            routine.rest = Some(ERRAND_WAIT);
        } else {
            routine.stops_made += 1;
            routine.rest = Some(routine.random.random_range(0.3..1.5));
        }
    }
}

fn set_off(
    mut npcs: Query<(Entity, &Transform, &mut Routine)>,
    pathfinder: Res<Pathfinder>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, transform, mut routine) in &mut npcs {
        routine.rest = routine.rest.map(|rest| rest - time.delta_secs());
        if routine.rest.is_some_and(|rest| rest <= 0.0)
            && let Some(goal) = routine.next_goal(transform.translation, &pathfinder)
        {
            (routine.errand, routine.rest) = (None, None);
            commands.entity(entity).insert(Goal(goal));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routine(route: fn(Vec<Vec3>) -> Route, stops_made: usize) -> Routine {
        let route = route((0..3).map(|x| Vec3::X * x as f32).collect());
        Routine { route, stops_made, errand: None, rest: None, random: StdRng::seed_from_u64(0) }
    }

    fn next_stops(mut routine: Routine) -> [f32; 7] {
        std::array::from_fn(|_| {
            let goal = routine.next_goal(Vec3::ZERO, &Pathfinder::default()).unwrap();
            routine.stops_made += 1;
            goal.x
        })
    }

    #[test]
    fn a_patrol_turns_back_and_a_loop_goes_round() {
        assert_eq!(next_stops(routine(Route::Patrol, 0)), [0.0, 1.0, 2.0, 1.0, 0.0, 1.0, 2.0]);
        assert_eq!(next_stops(routine(Route::Loop, 0)), [0.0, 1.0, 2.0, 0.0, 1.0, 2.0, 0.0]);
    }

    #[test]
    fn a_new_stop_does_not_turn_a_patrol_round() {
        let mut returning = routine(Route::Patrol, 7);
        returning.add_stop(Vec3::X * 9.0, Vec3::ZERO);
        assert_eq!(next_stops(returning), [1.0, 0.0, 1.0, 2.0, 9.0, 2.0, 1.0]);
    }
}
