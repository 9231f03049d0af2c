//! Orders, and the events that report on them.

use bevy::prelude::*;
use wayglass::prelude::*;

use crate::game::*;

const STOPS: [Vec3; 3] = [Vec3::new(-6.0, 0.0, 0.0), Vec3::new(0.0, 0.0, 0.0), Vec3::new(6.0, 0.0, 0.0)];

fn patrol() -> NavBehaviour {
    NavBehaviour(Behaviour::Patrol(STOPS.to_vec()))
}

fn stops_reached(game: &Game) -> Vec<usize> {
    game.recorded::<Arrived>().iter().filter_map(|arrived| arrived.trip.stop).collect()
}

#[test]
fn the_same_orders_in_every_frame_are_one_order() {
    let mut game = Game::on(FLOOR);
    game.record::<Arrived>();
    let [walker, lost, guard] =
        [-9.0, 9.0, 0.0].map(|z| game.spawn((NavAgent::default(), Transform::from_xyz(-6.0, 0.0, z))));
    for _ in 0..600 {
        game.entity(walker).insert(Goal(at(2.0, -9.0)));
        game.entity(lost).insert(Goal(Vec3::NAN));
        game.entity(guard).insert(patrol());
        game.update();
    }
    assert_eq!([walker, lost].map(|agent| (game.progress(agent).searches(), game.outcomes(agent).len())), [(1, 1); 2]);
    assert_eq!(stops_reached(&game)[..4], [0, 1, 2, 1]);
}

#[test]
fn progress_never_speaks_of_an_old_goal_or_of_an_agent_that_is_none() {
    let mut game = Game::on(FLOOR);
    let agent = game.spawn(walker(Vec3::ZERO, at(1.0, 0.0)));
    game.trail(agent);
    game.entity(agent).insert(Goal(at(9.0, 0.0)));
    let progress = game.progress(agent);
    assert_eq!((progress.state(), progress.trip().map(|trip| trip.goal)), (AgentState::Planning, Some(at(9.0, 0.0))));

    // An observer gives the next goal between two fixed steps of one frame.
    game.entity(agent)
        .observe(|arrived: On<Arrived>, mut goals: Query<&mut Goal>| goals.get_mut(arrived.entity).unwrap().0.x -= 9.0);
    game.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(7));
    while game.outcomes(agent).len() < 2 {
        game.update();
    }
    assert_ne!(game.progress(agent).state(), AgentState::Arrived);

    game.frames(3);
    game.entity(agent).remove::<NavAgent>();
    game.update();
    let progress = game.progress(agent);
    assert_eq!((progress.state(), progress.velocity(), progress.path()), (AgentState::Idle, Vec3::ZERO, None));
}

#[test]
fn an_agent_behind_a_player_in_a_doorway_is_stuck_until_the_player_leaves() {
    let mut game = Game::on(
        "Ground(size: (20, 12)), Wall(from: (0, 0, -6), to: (0, 0, 6), height: 3, openings: [(at: 6, width: 1.4)])",
    );
    game.record::<Stuck>();
    let player = game.spawn(Avoided);
    let agents = [-4.0, -6.0].map(|x| game.spawn(walker(at(x, 0.5), at(6.0, x / 2.0))));
    game.frames(90);
    assert!(game.recorded::<Stuck>().is_empty());
    game.frames(30 * 40);
    for _ in 0..30 * 80 {
        game.update();
        assert_eq!(agents.map(|agent| game.progress(agent).state()), [AgentState::Stuck; 2]);
    }
    let stuck = game.recorded::<Stuck>();
    assert!(stuck.len() == 2 && stuck.iter().any(|own| own.entity == agents[0] && own.trip.goal == at(6.0, -2.0)));
    game.teleport(player, at(8.0, 5.0));
    game.frames(300);
    assert_eq!(agents.map(|agent| game.progress(agent).state()), [AgentState::Arrived; 2]);
}

#[test]
fn anything_with_a_transform_can_be_chased_and_is_caught_once_each_time() {
    for (is_order, is_avoided) in [(false, false), (true, false), (false, true)] {
        let mut game = Game::on("Ground(size: (30, 30)), Box(at: (0, 0, 0), size: (0.1, 3, 8))");
        game.record::<Caught>();
        let ball = game.spawn(Transform::from_xyz(0.7, 1.0, 0.0));
        is_avoided.then(|| _ = game.entity(ball).insert(Avoided));
        let dog = game.spawn((NavAgent::default(), Transform::from_xyz(-0.7, 0.0, 0.0)));
        let reach = if is_order { 3.0 } else { ARMS_LENGTH * 2.0 * GAME_RADIUS };
        match is_order {
            true => game.order(dog, |dog| _ = dog.follow(ball, reach)),
            false => _ = game.entity(dog).insert(NavBehaviour(Behaviour::Chase(ball))),
        }
        game.until(|game| !game.recorded::<Caught>().is_empty());
        assert!(game.position(dog).x > 0.0, "it was caught through the wall");
        game.order(dog, |dog| _ = dog.stop());
        game.frames(10);
        game.order(dog, |dog| _ = dog.resume());
        game.frames(100);
        game.teleport(ball, at(10.0, 10.0));
        game.frames(300);
        // A chaser keeps its goal until the target is half a radius from that.
        assert_near(game.position(dog).distance(at(10.0, 10.0)), reach, GAME_RADIUS / 2.0);
        let catches: Vec<_> =
            game.recorded::<Caught>().iter().map(|own| (own.entity, own.target, own.trip.target)).collect();
        assert_eq!((catches, game.outcomes(dog)), (vec![(dog, ball, Some(ball)); 2], vec![]));

        game.entity(ball).despawn();
        game.frames(10);
        assert_eq!(game.progress(dog).state(), AgentState::Idle);
    }
}

#[test]
fn a_patrol_goes_on_to_the_stop_that_it_was_heading_for_after_any_interruption() {
    let interruptions: [fn(&mut EntityCommands, Entity); 5] = [
        |guard, thief| _ = guard.insert(NavBehaviour(Behaviour::Chase(thief))),
        |guard, thief| _ = guard.follow(thief, 0.0),
        |guard, _| _ = guard.go_to(at(0.0, 6.0)),
        |guard, _| _ = guard.remove::<NavBehaviour>(),
        |guard, _| _ = guard.stop(),
    ];
    for interrupt in interruptions {
        let mut game = Game::on(FLOOR);
        game.record::<Arrived>();
        let thief = game.spawn(Transform::from_xyz(0.0, 0.0, 6.0));
        let guard = game.spawn((patrol(), Waits::of(0.0), Transform::from_translation(STOPS[0])));
        game.until(|game| game.position(guard).x > 2.0);
        game.order(guard, |guard| interrupt(guard, thief));
        game.frames(150);
        assert!(game.position(guard).x < 3.0);
        game.order(guard, |guard| _ = guard.cancel_orders().resume().insert(patrol()));
        game.until(|game| stops_reached(game).len() == 4);
        assert_eq!(stops_reached(&game), [0, 1, 2, 1]);
    }
}

#[test]
fn a_guard_waits_at_each_stop_for_as_long_as_it_is_told() {
    let mut game = Game::on(FLOOR);
    game.record::<Arrived>();
    let guard = game.spawn((patrol(), Waits::of(1.0).at_stop(1, 4.0)));
    for (stop, seconds) in [1.0, 4.0, 1.0].into_iter().enumerate() {
        game.until(|game| game.recorded::<Arrived>().len() > stop);
        assert_eq!((game.recorded::<Arrived>()[stop].trip.goal, stops_reached(&game)[stop]), (STOPS[stop], stop));
        let mut frames = 0.0;
        while game.progress(guard).state() == AgentState::Arrived {
            game.update();
            frames += 1.0;
        }
        assert_near(frames / 30.0, seconds, 2.5 / 30.0);
    }
}

#[test]
fn a_stopped_agent_brakes_and_keeps_its_goal_and_a_warped_one_plans_again() {
    let mut game = Game::on(FLOOR);
    let agent = game.spawn((
        NavAgent::default().with_origin_height(0.9),
        Transform::from_xyz(-9.0, 0.9, 0.0),
        Goal(at(9.0, 0.0)),
    ));
    game.frames(30);
    game.order(agent, |agent| _ = agent.stop());
    game.update();
    assert!((0.1..2.0).contains(&game.progress(agent).velocity().x));
    game.frames(300);
    assert!(game.position(agent).x < -6.5 && game.progress(agent).state() == AgentState::Stopped);
    game.order(agent, |agent| _ = agent.warp(at(9.0, 5.0)).resume());
    assert_eq!(game.position(agent), Vec3::new(9.0, 0.9, 5.0));
    assert!(game.trail(agent).iter().all(|point| point.x == 9.0));
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
}

#[test]
fn links_and_failures_are_reported_with_their_stops() {
    let mut game = Game::new();
    let jump = Link::one_way(LinkKind::Jump, at(4.0, 0.0), at(9.0, 0.0)).with_tag(7);
    game.spawn((shape(TWO_ISLANDS), NavLink(jump)));
    game.bake();
    game.record::<LinkStarted>();
    game.record::<LinkEnded>();
    game.record::<PathFailed>();
    let agent = game.spawn(NavBehaviour(Behaviour::Loop(vec![at(0.0, 0.0), at(13.0, 0.0)])));
    game.until(|game| !game.recorded::<LinkStarted>().is_empty());
    assert!(game.entity(agent).contains::<OnLink>() && game.recorded::<LinkEnded>().is_empty());
    game.until(|game| !game.recorded::<PathFailed>().is_empty());
    let ([started], [ended], [failed]) =
        (game.recorded::<LinkStarted>(), game.recorded::<LinkEnded>(), game.recorded::<PathFailed>())
    else {
        panic!("each should happen once");
    };
    assert_eq!((started.crossing.tag, started.crossing.link, ended.crossing.to), (7, jump.id(), at(9.0, 0.0)));
    assert_eq!([started.trip.stop, ended.trip.stop, failed.trip.stop], [Some(1), Some(1), Some(0)]);
    assert_eq!((failed.entity, failed.status, failed.trip.goal), (agent, PathStatus::Unreachable, Vec3::ZERO));
}
