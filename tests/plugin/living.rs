//! A level that changes while the game runs.

use bevy::prelude::*;
use wayglass::level::{Link, LinkKind, Zone};
use wayglass::plugin::*;
use wayglass::{AreaType, BakeSettings, Filter, NavWorld, PathStatus};

use crate::game::*;

fn outline(world: &NavWorld) -> Vec<[Vec3; 2]> {
    world.polygons().flat_map(|polygon| polygon.sides().map(|side| side.ends())).collect()
}

#[test]
fn a_box_that_is_moved_while_its_tiles_are_baking_ends_as_in_a_fresh_bake() {
    let mut game = Game::on("Ground(size: (96, 96))");
    let before = game.pathfinder().world().clone();
    let obstacle = game.spawn(shape("Box(size: (2, 2, 2))"));
    game.update();
    assert!(
        matches!(game.bake_state(), BakeState::Baking(_))
            && game.pathfinder().world().changes_since(&before).is_empty()
    );
    game.teleport(obstacle, at(10.0, 0.0));
    game.bake();
    game.bake();
    let fresh = Game::on("Ground(size: (96, 96)), Box(at: (10, 0, 0), size: (2, 2, 2))");
    assert_eq!(outline(game.pathfinder().world()), outline(fresh.pathfinder().world()));
    assert_eq!(game.pathfinder().world().changes_since(&before).len(), 4);
}

#[test]
fn jitter_causes_no_bake_but_a_slow_drift_does() {
    let mut game = Game::on("Ground(size: (20, 20))");
    let marks = (
        NavLink(Link::one_way(LinkKind::Jump, at(3.0, 0.0), at(5.0, 0.0))),
        NavArea::new(Zone::stroke(AreaType::MUD, [Vec3::ZERO], 6.0)),
    );
    let obstacle = game.spawn((shape("Box(size: (2, 2, 2))"), marks));
    game.bake();
    let known = game.pathfinder().clone();
    for frame in 0..60 {
        let shake = (frame as f32).sin() * 0.008;
        game.entity(obstacle)
            .insert(Transform::from_xyz(shake, shake, 0.0).with_rotation(Quat::from_rotation_y(shake / 4.0)));
        game.update();
        assert!(*game.bake_state() == BakeState::Ready && game.pathfinder().shares_world_with(&known));
    }
    assert!(!game.is_walkable(at(0.0, -0.75)));
    for frame in 0..200 {
        game.teleport(obstacle, at(0.0, frame as f32 * 0.005));
        game.bake();
    }

    assert!(game.is_walkable(at(0.0, -0.75)));
}

#[test]
fn an_agent_takes_the_far_door_when_the_near_one_shuts_and_waits_while_both_are() {
    let mut game = Game::on(&two_doors(2.0));
    let doors = [0.0, 8.0].map(|z| {
        game.spawn((
            NavDoor { is_open: true },
            Transform::from_xyz(0.0, 0.0, z),
            children![shape("Box(size: (0.1, 2, 2))")],
        ))
    });
    let agent = game.spawn(walker(at(-8.0, 0.0), at(8.0, 0.0)));
    let set_door = |game: &mut Game, door: usize, is_open: bool| {
        game.entity(doors[door]).insert(NavDoor { is_open });
        game.with_time_stopped(Game::bake);
    };
    game.frames(30);
    set_door(&mut game, 0, false);
    game.frames(30);
    assert!(game.progress(agent).waypoints_ahead().iter().any(|point| point.z > 7.0));
    set_door(&mut game, 1, false);
    game.frames(30);
    assert_eq!(game.progress(agent).state(), AgentState::Failed(PathStatus::Unreachable));
    set_door(&mut game, 1, true);
    assert!(game.trail(agent).iter().all(|point| point.x.abs() > 0.4 || point.z > 7.0));
    assert_eq!(game.outcomes(agent), [PathStatus::Unreachable, PathStatus::Complete]);
}

#[test]
fn areas_follow_their_entities_and_cost_what_the_resource_and_each_filter_say() {
    let mut game = Game::on(FLOOR);
    let mud =
        game.spawn((NavArea::new(Zone::stroke(AreaType::MUD, [Vec3::ZERO], 6.0)), Transform::from_xyz(0.0, 0.0, 9.0)));
    let still = NavAgent::default().with_speed(0.0).with_solid(false);
    let agents = [still, still.with_filter(Filter::default().with_cost(AreaType::MUD, 1.0))];
    let agents = agents.map(|agent| game.spawn((agent, Transform::from_xyz(-10.0, 0.0, 0.0), Goal(at(10.0, 0.0)))));
    let goes_round = |game: &mut Game| {
        game.bake();
        game.frames(3);
        agents.map(|agent| game.progress(agent).path().unwrap().length > 20.5)
    };
    assert_eq!(goes_round(&mut game), [false, false]);
    game.teleport(mud, Vec3::ZERO);
    assert_eq!(goes_round(&mut game), [true, false]);
    game.insert_resource(AreaCosts(Filter::default().with_cost(AreaType::MUD, 0.9)));
    assert_eq!(goes_round(&mut game), [false, false]);
}

#[test]
fn pieces_that_stream_in_and_out_grow_and_shrink_the_world_and_other_sizes_come_along() {
    let mut game = Game::new();
    let slim = wayglass::AgentSize::new(0.25, 1.8);
    game.insert_resource(BakeSettings::default().with_radius(0.5).with_cell(0.25).with_other_size(slim));
    let pieces = [0.0, 10.0].map(|x| game.spawn((shape("Ground(size: (10, 10))"), Transform::from_xyz(x, 0.0, 0.0))));
    let areas = |game: &mut Game| {
        game.bake();
        [game.pathfinder().world().area(), game.pathfinder().for_size(slim).unwrap().world().area()]
    };
    assert_eq!(areas(&mut game), [19.0 * 9.0, 19.5 * 9.5]);
    game.entity(pieces[0]).despawn();
    assert_eq!(areas(&mut game), [9.0 * 9.0, 9.5 * 9.5]);
    game.entity(pieces[1]).despawn();
    game.update();
    assert_eq!((game.pathfinder().world().area(), game.bake_state()), (0.0, &BakeState::Waiting));
}
