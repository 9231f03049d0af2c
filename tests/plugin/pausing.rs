//! Pausing everything or one agent, and disabling entities.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use wayglass::prelude::*;

use crate::game::*;

#[derive(Resource, PartialEq)]
struct Playing(bool);

fn gate(game: &mut Game, sets: &[NavSystems]) {
    game.insert_resource(Playing(true));
    for &set in sets {
        let gated = || set.run_if(resource_equals(Playing(true)));
        game.configure_sets(PreUpdate, gated()).configure_sets(RunFixedMainLoop, gated());
        game.configure_sets(FixedUpdate, gated()).configure_sets(PostUpdate, gated());
    }
}

#[test]
fn what_is_removed_while_the_sets_are_gated_is_gone_afterwards() {
    use NavSystems::*;
    let mut game = Game::on(FLOOR);
    gate(&mut game, &[Receive, Plan, Move, Interpolate, Gather]);
    let wall = game.spawn(shape("Box(at: (0, 0, 6), size: (4, 3, 1))"));
    game.bake();
    let ghost = game.spawn(walker(at(-1.0, 0.0), at(0.0, 0.0)));
    let stopped = game.spawn(walker(at(-9.0, -9.0), at(9.0, -9.0)));
    game.frames(5);
    game.insert_resource(Playing(false));
    game.entity(ghost).despawn();
    game.entity(wall).despawn();
    game.entity(stopped).remove::<Goal>();
    game.frames(10);
    game.insert_resource(Playing(true));
    game.bake();
    let agent = game.spawn(walker(at(0.0, -3.0), at(0.0, 9.0)));
    assert!(game.trail(agent).iter().all(|point| point.x.abs() < ROUNDING));
    assert_eq!((game.outcomes(ghost), game.progress(stopped).state()), (vec![], AgentState::Idle));
}

#[test]
fn every_way_of_pausing_holds_an_agent_still_and_lets_it_go_on_smoothly() {
    let ways: [fn(&mut Game, Entity, bool); 4] = [
        |game, _, is_paused| _ = game.insert_resource(Playing(!is_paused)),
        |game, _, is_paused| _ = game.insert_resource(CrowdPaused(is_paused)),
        |game, agent, is_paused| match is_paused {
            true => _ = game.entity(agent).insert(NavPaused),
            false => _ = game.entity(agent).remove::<NavPaused>(),
        },
        |game, agent, is_paused| match is_paused {
            true => _ = game.entity(agent).insert(Disabled),
            false => _ = game.entity(agent).remove::<Disabled>(),
        },
    ];
    // The agent is paused once as it walks, and once in the middle of its jump.
    for (way, (pause, x)) in ways.into_iter().flat_map(|pause| [(pause, 2.0), (pause, 6.0)]).enumerate() {
        let mut game = Game::new();
        game.spawn((shape(TWO_ISLANDS), NavLink(Link::one_way(LinkKind::Jump, at(4.0, 0.0), at(9.0, 0.0)))));
        game.bake();
        gate(&mut game, &[NavSystems::Move]);
        game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(7)));
        let agent = game.spawn(walker(at(0.0, 0.0), at(11.0, 0.0)));
        game.until(|game| game.position(agent).x > x);
        pause(&mut game, agent, true);
        game.frames(10);
        let held = game.position(agent);
        for _ in 0..100 {
            game.update();
            assert_eq!(game.position(agent), held, "way {way}");
        }
        pause(&mut game, agent, false);
        let trail = game.trail(agent);
        assert!(trail.windows(2).all(|pair| (0.0..=2.0 * STRIDE).contains(&(pair[1].x - pair[0].x))), "way {way}");
        assert_eq!(
            (game.outcomes(agent), game.progress(agent).searches()),
            (vec![PathStatus::Complete], 1),
            "way {way}"
        );
    }
}

#[test]
fn a_paused_agent_is_gone_round_and_a_disabled_one_is_walked_through() {
    let mut game = Game::on(FLOOR);
    let paused = game.spawn((walker(at(0.0, 0.0), at(9.0, 0.0)), NavPaused));
    let disabled = game.spawn(walker(at(0.0, 9.0), at(0.0, 9.0)));
    game.frames(3);
    game.entity(disabled).insert(Disabled);
    let nearest = [0.0, 9.0].map(|z| {
        let agent = game.spawn(walker(at(-3.0, z), at(3.0, z)));
        game.trail(agent).iter().map(|point| point.distance(at(0.0, z))).fold(f32::MAX, f32::min)
    });
    assert!(nearest[0] > 0.9 && nearest[1] < STRIDE, "{nearest:?}");
    assert_eq!((game.position(paused), game.progress(paused).state()), (Vec3::ZERO, AgentState::Stopped));
}

#[test]
fn a_pause_tells_a_controller_to_stand() {
    let mut game = Game::on(FLOOR);
    let agent = game.spawn((SteerOnly::default(), Goal(at(9.0, 0.0))));
    game.frames(5);
    let desired = |game: &Game| game.world().get::<DesiredVelocity>(agent).unwrap().0;
    assert!(desired(&game).x > 0.0);
    game.insert_resource(CrowdPaused(true)).update();
    assert_eq!(desired(&game), Vec3::ZERO);
}

#[test]
fn a_wall_counts_only_while_it_is_enabled() {
    let mut game = Game::on(FLOOR);
    let root = game.spawn(NavGeometry);
    let walls = [
        game.spawn(shape("Box(size: (2, 3, 2))")),
        game.spawn((ChildOf(root), shape("Box(at: (5, 0, 0), size: (2, 3, 2))"))),
    ];
    for (wall, x) in walls.into_iter().zip([0.0, 5.0]) {
        game.bake();
        game.entity(wall).insert(Disabled);
        game.bake();
        assert!(game.is_walkable(at(x, 0.0)));
        game.entity(wall).remove::<Disabled>();
        game.bake();
        assert!(!game.is_walkable(at(x, 0.0)));
    }
}
