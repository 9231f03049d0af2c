//! Changing levels.

use bevy::prelude::*;
use wayglass::prelude::*;

use crate::game::*;

const WALLED: &str = "Ground(size: (30, 30)), Box(size: (1, 3, 20)), Box(at: (10, 0, 10), size: (4, 2, 4))";
const POST: Vec3 = Vec3::new(10.0, 2.0, 10.0);

/// A sentry that stands on the box, and a walker that has to go round the wall.
fn cast(game: &mut Game) -> [Entity; 2] {
    [game.spawn(walker(POST, POST + Vec3::X)), game.spawn(walker(at(-0.95, 0.0), at(3.0, 0.0)))]
}

#[track_caller]
fn assert_on_the_new_level(game: &mut Game, [sentry, walker]: [Entity; 2]) {
    game.until(|game| {
        let position = game.position(walker);
        assert!(position.x.abs() > 0.5 || position.z.abs() > 10.0, "the walker is in the wall");
        assert_near(game.position(sentry).y, 2.0, ROUNDING);
        !game.outcomes(walker).is_empty()
    });
    assert_eq!([game.outcomes(sentry), game.outcomes(walker)], [[PathStatus::Complete]; 2]);
}

#[cfg(feature = "sandbox")]
#[test]
fn agents_that_a_state_spawns_wait_for_that_states_level() {
    #[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
    struct Stage(u8);

    let mut game = Game::with_plugins(bevy::state::app::StatesPlugin);
    game.insert_state(Stage(1))
        .add_systems(OnEnter(Stage(1)), |mut commands: Commands| {
            _ = commands.spawn((DespawnOnExit(Stage(1)), shape(FLOOR)))
        })
        .add_systems(OnEnter(Stage(2)), |mut commands: Commands| {
            commands.spawn(shape(WALLED));
            commands.spawn((Name::new("0"), walker(POST, POST + Vec3::X)));
            commands.spawn((Name::new("1"), walker(at(-0.95, 0.0), at(3.0, 0.0))));
        })
        .add_systems(Update, |stage: Res<State<Stage>>, bake: Res<BakeState>, nav: NavQuery| {
            let has_wall = nav.walk_ray(at(-3.0, 0.0), at(3.0, 0.0)).is_some_and(|ray| ray.is_err());
            let is_said_ready = nav.is_ready() || *bake == BakeState::Ready;
            assert!(!is_said_ready || has_wall == (*stage.get() == Stage(2)), "a loading screen would end too soon");
        });
    game.bake();
    game.world_mut().resource_mut::<NextState<Stage>>().set(Stage(2));
    game.update();
    let mut named = game.world_mut().query::<(Entity, &Name, &NavAgent)>();
    let cast: Vec<Entity> = named.iter(game.world()).sort::<&Name>().map(|(entity, ..)| entity).collect();
    assert_on_the_new_level(&mut game, [cast[0], cast[1]]);
}

#[test]
fn new_agents_wait_for_new_geometry_on_a_floor_that_stays() {
    let mut game = Game::on(FLOOR);
    let old = game.spawn(walker(at(-9.0, -13.0), at(9.0, -13.0)));
    game.frames(10);
    game.spawn((NavGeometry, children![shape("Box(size: (1, 3, 20)), Box(at: (10, 0, 10), size: (4, 2, 4))")]));
    assert!(!game.is_ready() && *game.bake_state() == BakeState::Waiting);
    let (cast, before) = (cast(&mut game), game.position(old));
    game.update();
    assert!(game.position(old).x > before.x, "an agent that was there already walks on");
    assert_on_the_new_level(&mut game, cast);
}

#[test]
fn agents_that_outlive_a_level_are_held_where_the_game_puts_them() {
    let mut game = Game::new();
    let first = game.spawn(shape(FLOOR));
    game.spawn(NavObstacle::cylinder(at(9.0, -9.0), 0.5, 1.0).unwrap());
    let cast = [0.0, 2.0].map(|z| game.spawn(walker(at(-9.0, z), at(9.0, z))));
    game.bake();
    game.frames(30);
    game.entity(first).despawn();
    assert!(!game.is_ready());
    game.order(cast[0], |sentry| _ = sentry.warp(POST).go_to(POST + Vec3::X));
    game.order(cast[1], |walker| _ = walker.warp(at(-0.95, 0.0)).go_to(at(3.0, 0.0)));
    game.frames(20);
    assert_eq!((game.bake_state(), game.pathfinder().world().area()), (&BakeState::Waiting, 0.0));
    assert_eq!((game.position(cast[0]), game.progress(cast[0]).state()), (POST, AgentState::Planning));
    game.spawn(shape(WALLED));
    assert_on_the_new_level(&mut game, cast);
}

#[test]
fn every_way_of_adding_or_hiding_geometry_ends_readiness_at_once() {
    let ways: [fn(&mut Game, Entity, Entity); 5] = [
        |game, root, loose| _ = game.entity(root).add_child(loose),
        |game, _, loose| _ = game.entity(loose).insert(NavGeometry),
        |game, root, _| _ = game.entity(root).insert(NavIgnore),
        |game, root, _| _ = game.entity(root).insert(bevy::ecs::entity_disabling::Disabled),
        |game, root, _| _ = game.entity(root).despawn_children(),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut game = game_with_assets();
        let [ground, block] = [Mesh::from(floor()), Cuboid::default().into()].map(|mesh| add_mesh(&mut game, mesh));
        let (root, loose) = (game.spawn((NavGeometry, children![ground])), game.spawn(block));
        game.bake();
        way(&mut game, root, loose);
        assert!(!game.is_ready(), "way {index}");
    }
}

#[test]
fn a_level_is_not_ready_while_a_part_that_came_during_its_bake_is_missing() {
    let mut game = Game::new();
    game.spawn(shape(FLOOR));
    game.update();
    game.spawn(shape("Box(size: (4, 3, 4))"));
    game.until(|game| game.is_ready() || *game.bake_state() == BakeState::Ready);
    assert!(!game.is_walkable(at(1.9, 0.0)));
}

#[test]
fn a_level_stays_ready_and_takes_new_agents_while_obstacles_come_and_move() {
    let mut game = Game::on(FLOOR);
    let cart = game.spawn((NavCarve, shape("Box(size: (1, 1, 1))")));
    let agent = game.spawn(walker(at(-9.0, 9.0), at(9.0, 9.0)));
    for frame in 0..30 {
        game.teleport(cart, at(frame as f32 / 5.0, 0.0));
        game.spawn(NavObstacle::cylinder(at(frame as f32 / 3.0, -9.0), 0.1, 1.0).unwrap());
        assert!(game.is_ready());
        game.update();
    }
    assert!(game.position(agent).x > -7.5);
}

#[test]
fn a_world_that_the_game_supplies_is_walked_on() {
    let mut game = Game::new();
    game.world_mut().resource_mut::<wayglass::Pathfinder>().set_world(level(FLOOR).bake().unwrap());
    let agent = game.spawn(walker(at(0.0, 0.0), at(3.0, 0.0)));
    assert!(game.trail(agent).last() == Some(&at(3.0, 0.0)) && game.is_ready());
}
