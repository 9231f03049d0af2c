//! Doors that agents open.

use std::sync::Arc;

use bevy::prelude::*;
use wayglass::plugin::NavReadyMade;
use wayglass::prelude::*;

use crate::game::*;

const KEY: Key = Key::new(1).unwrap();

fn leaf() -> NavShape {
    shape("Box(size: (0.1, 2.1, 2))")
}

fn is_open(game: &Game, door: Entity) -> bool {
    game.world().get::<NavDoor>(door).unwrap().is_open
}

/// Where an agent crosses the wall. The door that it goes through must be open.
#[track_caller]
fn crossing_point(game: &mut Game, agent: Entity, door: Entity) -> f32 {
    game.until(|game| game.position(agent).x > -0.3);
    let z = game.position(agent).z;
    assert!(z > 4.0 || is_open(game, door));
    game.until(|game| game.outcomes(agent) == [PathStatus::Complete]);
    z
}

#[test]
fn the_agent_with_the_key_opens_the_door_and_the_other_goes_round_in_a_baked_or_a_loaded_world() {
    for is_loaded in [false, true] {
        let mut game = Game::new();
        game.record::<ReachedDoor>();
        let saved = wayglass::NavWorld::from_bytes(&level(&two_doors(2.0)).bake().unwrap().to_bytes()).unwrap();
        match is_loaded {
            true => game.spawn(NavReadyMade(Arc::new(saved.into()))),
            false => game.spawn(shape(&two_doors(2.0))),
        };
        let door = game.spawn((Openable::with_key(KEY), children![leaf()]));
        let visitor = game.spawn(walker(at(-5.0, 0.0), at(5.0, -2.0)));
        assert_near(crossing_point(&mut game, visitor, door), 8.0, 1.0);
        assert!(!is_open(&game, door));

        let guard = game.spawn(walker(at(-5.0, 0.0), at(5.0, 1.0)));
        game.entity(guard).insert(NavAgent::default().with_filter(Filter::default().with_key(KEY)));
        assert_near(crossing_point(&mut game, guard, door), 0.0, 1.0);
        let reached: Vec<_> =
            game.recorded::<ReachedDoor>().iter().map(|own| (own.entity, own.door, own.trip.goal)).collect();
        assert_eq!(reached, [(guard, door, at(5.0, 1.0))]);
    }
}

#[test]
fn an_agent_waits_at_a_manual_door_until_the_game_opens_it() {
    let mut game = Game::on(&two_doors(2.0));
    game.record::<ReachedDoor>();
    let obstacle = NavObstacle::cuboid(Vec3::ZERO, Vec3::new(2.0, 2.1, 0.1), 0.0).unwrap();
    let turned = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let door = game.spawn((Openable::default().manual(), obstacle, turned));
    game.bake();
    let agent = game.spawn(walker(at(-5.0, 1.0), at(5.0, 0.0)));
    game.frames(150);
    assert!((-1.0..-0.5).contains(&game.position(agent).x) && game.recorded::<ReachedDoor>().len() == 1);
    game.entity(door).insert(NavDoor { is_open: true });
    assert_near(crossing_point(&mut game, agent, door), 0.0, 1.0);
}

#[test]
fn an_agent_that_is_handed_the_key_sets_off() {
    let mut game = Game::on(&two_doors(2.0));
    let [door, _] = [0.0, 8.0].map(|z| game.spawn((Openable::with_key(KEY), leaf(), Transform::from_xyz(0.0, 0.0, z))));
    game.bake();
    let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.trail(agent);
    game.entity(agent).get_mut::<NavAgent>().unwrap().filter = Filter::default().with_key(KEY);
    game.until(|game| game.outcomes(agent) == [PathStatus::Unreachable, PathStatus::Complete]);
    assert!(is_open(&game, door));
}
