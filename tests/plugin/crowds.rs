//! Agents among others, on links, and with behaviours.

use bevy::prelude::*;
use wayglass::behaviour::{Behaviour, Clock};
use wayglass::level::{Link, LinkKind};
use wayglass::plugin::*;

use crate::game::*;

#[test]
fn an_agent_goes_round_a_player_and_through_one_that_has_no_body() {
    // A solid player is passed close by but not touched. Otherwise the agent comes within half a step of its centre.
    let touching = 2.0 * GAME_RADIUS;
    for (is_solid, nearest) in [(true, touching - ROUNDING..1.2 * touching), (false, 0.0..STRIDE / 2.0 + ROUNDING)] {
        let mut game = Game::on(FLOOR);
        let player = game.spawn((Avoided, NavAgent::default().with_solid(is_solid)));
        let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
        let distance = game.trail(agent).iter().map(|point| point.length()).fold(f32::MAX, f32::min);
        assert!(nearest.contains(&distance), "{distance}");
        assert_eq!(game.position(player), Vec3::ZERO);
    }
}

#[test]
fn the_game_takes_an_agent_over_a_link_and_hands_it_back() {
    let mut game = Game::new();
    game.spawn(shape(TWO_ISLANDS));
    game.spawn(NavLink(Link::one_way(LinkKind::Jump, at(4.0, 0.0), at(9.0, 0.0))));
    game.bake();
    let agent = game.spawn((NavAgent::default().handing_over_links(), Goal(at(13.0, 0.0))));
    game.frames(120);
    let OnLink(crossing) = *game.world().get(agent).unwrap();
    assert_eq!(crossing.to, at(9.0, 0.0));
    // An agent starts a turn or a link up to 0.4 of its radius early, and what is shown lags one step behind.
    assert_at_most(game.position(agent).distance(at(4.0, 0.0)), 0.4 * GAME_RADIUS + STRIDE);
    game.teleport(agent, Vec3::new(6.0, 5.0, 0.0));
    game.frames(10);
    assert_eq!(game.position(agent), Vec3::new(6.0, 5.0, 0.0));
    game.teleport(agent, crossing.to);
    game.entity(agent).remove::<OnLink>();
    assert!(game.trail(agent).iter().all(|point| point.x >= 9.0 && point.y == 0.0));
    assert!(
        game.position(agent) == at(13.0, 0.0)
            && game.progress(agent).searches() == 1
            && !game.entity(agent).contains::<OnLink>()
    );
}

#[test]
fn a_behaviour_gives_way_to_a_goal_and_to_a_drive_and_goes_by_the_clock() {
    let mut game = Game::on(FLOOR);
    let (home, work) = (at(-9.0, 0.0), at(9.0, 0.0));
    let worker = game.spawn(NavBehaviour(Behaviour::Schedule(vec![(6.0, work), (20.0, home)])));
    let dog = game.spawn((NavBehaviour(Behaviour::Chase(worker)), Transform::from_xyz(0.0, 0.0, 9.0)));
    let settle_near = |game: &mut Game, place: Vec3, reach: f32| {
        game.frames(400);
        let [worker, dog] = [worker, dog].map(|agent| game.position(agent));
        assert_at_most(worker.distance(place), reach);
        assert_at_most(dog.distance(worker), ARMS_LENGTH * 2.0 * GAME_RADIUS + MAX_LAG);
    };
    settle_near(&mut game, work, SCHEDULE_RADII * GAME_RADIUS + ROUNDING);
    game.entity(worker).insert(Goal(at(0.0, -9.0)));
    settle_near(&mut game, at(0.0, -9.0), MAX_DISPLACEMENT * GAME_RADIUS);
    game.entity(worker).remove::<Goal>().insert(Drive(at(1.0, -1.0)));
    settle_near(&mut game, at(13.3, -14.5), GAME_RADIUS);
    game.entity(worker).remove::<Drive>();
    game.world_mut().resource_mut::<Clock>().hour = 21.0;
    settle_near(&mut game, home, SCHEDULE_RADII * GAME_RADIUS + ROUNDING);
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let run = |seed: u64| {
        let mut game = Game::on(FLOOR);
        game.insert_resource(CrowdSeed(seed));
        let wander = NavBehaviour(Behaviour::Wander { around: Vec3::ZERO, radius: 6.0 });
        let agents: Vec<Entity> = (0..12)
            .map(|x| game.spawn((wander.clone(), Transform::from_xyz(x as f32 * 1.2 - 6.0, 0.0, 0.0))))
            .collect();
        game.frames(300);
        agents.into_iter().map(|agent| game.position(agent)).collect::<Vec<_>>()
    };
    assert!(run(3) == run(3) && run(3) != run(4));
}

#[test]
fn an_agent_stops_short_of_one_that_holds_its_ground() {
    let mut game = Game::on(FLOOR);
    let guard = game.spawn(NavAgent::default().holding_ground());
    let driven =
        game.spawn((NavAgent::default().with_priority(9), Transform::from_xyz(0.0, 0.0, -3.0), Drive(Vec3::Z)));
    let agent = game.spawn((
        NavAgent::default().with_stop_distance(3.0),
        Transform::from_xyz(-8.0, 0.0, 0.0),
        Goal(Vec3::ZERO),
    ));
    game.frames(300);
    assert!(game.position(guard) == Vec3::ZERO && game.position(driven).z > -1.5);
    assert_near(game.position(agent).x, -3.0, 0.02);
}
