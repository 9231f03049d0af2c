//! Agents that the plugin moves.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use wayglass::level::{Link, LinkKind};
use wayglass::plugin::*;
use wayglass::{Algorithm, PathStatus, Pathfinder};

use crate::game::*;

const WALLED: &str = "Ground(size: (30, 30)), Box(size: (1, 3, 20))";

#[test]
fn an_agent_walks_at_its_speed_faces_forwards_and_arrives_once() {
    let mut game = Game::on(FLOOR);
    let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.frames(30);
    let progress = game.progress(agent);
    assert_eq!(progress.state(), AgentState::Moving);
    assert!(progress.velocity().abs_diff_eq(at(2.0, 0.0), ROUNDING));
    // A second at 2 m/s, less the 0.2 m that getting up to speed loses, give or take a step.
    assert_near(progress.remaining_distance(), 8.2, STRIDE);
    assert!(game.world().get::<Transform>(agent).unwrap().forward().abs_diff_eq(Vec3::X, ROUNDING));

    assert_eq!(game.trail(agent).last(), Some(&at(5.0, 0.0)));
    game.frames(10);
    let progress = game.progress(agent);
    assert_eq!(
        (progress.state(), progress.velocity(), progress.remaining_distance()),
        (AgentState::Arrived, Vec3::ZERO, 0.0)
    );
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
}

#[test]
fn at_thirty_metres_a_second_an_agent_never_turns_back_and_stops_on_the_goal() {
    let mut game = Game::on("Ground(at: (5, 0, 1), size: (10, 2)), Ground(at: (9, 0, 6), size: (2, 8))");
    let (start, goal) = (at(1.22, 1.22), at(9.03, 9.03));
    // The floor may come half a cell nearer to a drop than the radius.
    let slack = CELL / 2.0;
    for &algorithm in Algorithm::ALL {
        let agent = game.spawn(walker(start, goal));
        game.entity(agent)
            .insert(NavAgent::default().with_speed(30.0).with_acceleration(300.0).with_algorithm(algorithm));
        let trail = game.trail(agent);
        assert!(trail.windows(2).all(|pair| (pair[1] - pair[0]).dot(goal - start) >= 0.0), "{algorithm}: {trail:?}");
        assert!(
            trail.iter().all(|point| point.z <= 1.5 + slack || point.x >= 8.5 - slack) && trail.last() == Some(&goal),
            "{algorithm}: {trail:?}"
        );
        game.entity(agent).despawn();
    }
}

#[test]
fn feet_stay_on_a_ramp_whatever_the_origin_and_the_parent() {
    let mut game = Game::on(&format!(
        "{FLOOR}, Ramp(from: (0, 0, 0), to: (6, 3, 0), width: 4), Box(at: (8, 0, 0), size: (4, 3, 4))"
    ));
    let frame = Transform::from_xyz(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(1.0));
    let parent = game.spawn(frame);
    game.update();
    let start = frame.compute_affine().inverse().transform_point3(Vec3::new(-4.0, 0.9, 0.0));
    let agent = game.spawn((walker(start, Vec3::new(8.0, 3.0, 0.0)), ChildOf(parent)));
    game.entity(agent).insert(NavAgent::default().with_origin_height(0.9));
    let trail: Vec<Vec3> = game.trail(agent).into_iter().map(|point| frame * point).collect();
    for point in &trail {
        // The mesh is within a quarter of a step of the floor.
        assert_near(point.y - 0.9, (point.x / 2.0).clamp(0.0, 3.0), 0.1);
    }
    assert!(trail.last().unwrap().with_y(0.0).distance(at(8.0, 0.0)) < ROUNDING);
}

#[test]
fn motion_is_even_when_frames_are_shorter_than_fixed_steps() {
    let mut game = Game::on(FLOOR);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(7)));
    let agent = game.spawn(walker(at(-2.0, 0.0), at(2.0, 0.0)));
    let trail = game.trail(agent);
    assert!(trail[45..250].windows(2).all(|pair| (pair[1].x - pair[0].x - 0.014).abs() < 1e-4), "{trail:?}");
}

#[test]
fn failure_is_a_message_at_once_or_at_the_end_of_a_partial_path() {
    let mut game = Game::on(TWO_ISLANDS);
    for (partial, goal, status, end) in [
        (false, at(13.0, 0.0), PathStatus::Unreachable, at(0.0, 0.0)),
        (false, Vec3::NAN, PathStatus::GoalOffMesh, at(0.0, 0.0)),
        (true, at(13.0, 0.0), PathStatus::Partial, at(4.5, 0.0)),
    ] {
        let agent = game.spawn((NavAgent::default().with_partial(partial), Goal(goal)));
        assert_eq!(game.trail(agent).last(), Some(&end));
        game.frames(5);
        assert_eq!((game.outcomes(agent), game.progress(agent).state()), (vec![status], AgentState::Failed(status)));
        game.entity(agent).despawn();
    }
}

#[test]
fn an_agent_that_failed_sets_off_when_a_way_appears() {
    let mut game = Game::on(TWO_ISLANDS);
    let agent = game.spawn(walker(at(0.0, 0.0), at(13.0, 0.0)));
    game.trail(agent);
    game.spawn(shape("Ground(at: (6.5, 0, 0), size: (3, 2))"));
    game.bake();
    game.trail(agent);
    assert_eq!(game.outcomes(agent), [PathStatus::Unreachable, PathStatus::Complete]);
}

#[test]
fn a_hundred_requests_share_the_budget_and_all_are_served() {
    let mut game = Game::on(WALLED);
    game.world_mut().resource_mut::<Pathfinder>().set_algorithm(Algorithm::GridAStar);
    let agents: Vec<Entity> = (0..100)
        .map(|index| {
            game.spawn((
                NavAgent::default().with_speed(0.0),
                Transform::from_xyz(-5.0, 0.0, index as f32 / 10.0),
                Goal(at(5.0, 0.0)),
            ))
        })
        .collect();
    let budget = game.world().resource::<PathBudget>().0;
    for frame in 1..2_000 {
        game.update();
        let served: Vec<_> = agents.iter().filter_map(|&agent| game.progress(agent).path()).collect();
        let expanded: u64 = served.iter().map(|path| u64::from(path.counters.expanded)).sum();
        assert!(expanded <= frame * budget, "{expanded} expansions in {frame} frames");
        if served.len() == agents.len() {
            return assert!(frame > 10 && expanded > frame * budget * 9 / 10, "the budget should be the limit");
        }
    }
    panic!("some agents never got a path");
}

#[test]
fn a_new_algorithm_takes_effect_at_once_for_everyone_or_for_one() {
    let mut game = Game::on(WALLED);
    let agents = [0.0, 1.0].map(|z| game.spawn(walker(at(-5.0, z), at(5.0, 0.0))));
    let in_use = |game: &mut Game| {
        game.frames(2);
        agents.map(|agent| game.progress(agent).path().unwrap().algorithm)
    };
    assert_eq!(in_use(&mut game), [Algorithm::MeshPolyanya; 2]);
    game.entity(agents[0]).insert(NavAgent::default().with_algorithm(Algorithm::GridJps));
    game.world_mut().resource_mut::<Pathfinder>().set_algorithm(Algorithm::MeshAStar);
    assert_eq!(in_use(&mut game), [Algorithm::GridJps, Algorithm::MeshAStar]);
}

#[test]
fn an_agent_can_be_teleported_stopped_and_despawned_on_the_way() {
    let mut game = Game::on(WALLED);
    game.insert_resource(PathBudget(200));
    let doomed = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.entity(doomed).insert(NavAgent::default().with_algorithm(Algorithm::GridDijkstra));
    game.update();
    game.entity(doomed).despawn();

    let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.frames(20);
    game.teleport(agent, at(8.0, 0.0));
    assert!(game.trail(agent).iter().all(|point| (5.0..=8.0).contains(&point.x)));

    game.entity(agent).insert(Goal(at(14.0, 0.0)));
    game.frames(20);
    game.entity(agent).remove::<Goal>();
    game.frames(10);
    let stopped_at = game.position(agent);
    game.frames(20);
    assert!(
        stopped_at.x > 6.0 && game.position(agent) == stopped_at && game.progress(agent).state() == AgentState::Idle
    );
}

#[test]
fn a_goal_that_moves_in_every_frame_is_still_caught_by_a_slow_search() {
    let mut game = Game::on(WALLED);
    game.insert_resource(PathBudget(1_000));
    let agent =
        game.spawn((NavAgent::default().with_algorithm(Algorithm::GridAStar), Transform::from_xyz(-5.0, 0.0, 0.0)));
    for frame in 0..900 {
        game.entity(agent).insert(Goal(at(5.0, (frame as f32 / 50.0).sin())));
        game.update();
    }
    // The goal swings 1 m each way along a line, and the agent ends up on that line.
    assert_at_most(game.position(agent).distance(at(5.0, 0.0)), 1.0 + ROUNDING);
}

#[test]
fn an_agent_climbs_a_ladder_at_its_speed_even_if_it_plans_again_on_the_way() {
    let mut game = Game::new();
    game.spawn(shape(&format!("{FLOOR}, Box(at: (5, 3.8, 0), size: (6, 0.2, 6))")));
    game.spawn((
        NavLink(Link::one_way(LinkKind::Ladder, Vec3::ZERO, Vec3::Y * 4.0)),
        Transform::from_xyz(3.0, 0.0, 0.0),
    ));
    game.bake();
    let goal = Vec3::new(6.0, 4.0, 0.0);
    let agent = game.spawn(walker(Vec3::ZERO, goal));
    // In two seconds it has walked the 3 m to the ladder, and is on it. It then climbs 1 m in half a second.
    game.frames(60);
    let height = game.position(agent).y;
    game.frames(15);
    assert_near(game.position(agent).y - height, 1.0, ROUNDING);
    game.world_mut().resource_mut::<Pathfinder>().set_algorithm(Algorithm::GridJps);
    let trail = game.trail(agent);
    assert!(
        trail.windows(2).all(|pair| pair[1].y >= pair[0].y && pair[0].distance(pair[1]) < STRIDE + ROUNDING)
            && trail.last() == Some(&goal)
    );
}

/// Spawns an agent that stands still, and gives it goals until `algorithm` answers in place of `stand_in`.
fn spawn_and_await_preparation(game: &mut Game, algorithm: Algorithm, stand_in: Algorithm) -> Entity {
    let agent = game
        .spawn((NavAgent::default().with_algorithm(algorithm).with_speed(0.0), Transform::from_xyz(-5.0, 0.0, 0.0)));
    for _ in 0..60_000 {
        // The same goal again would cause no search.
        game.entity(agent).remove::<Goal>();
        game.update();
        game.entity(agent).insert(Goal(at(5.0, 3.0)));
        game.update();
        match game.progress(agent).path().map(|path| path.algorithm) {
            Some(ran) if ran == algorithm => return agent,
            ran => assert!(ran.is_none_or(|ran| ran == stand_in)),
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("{algorithm} was never prepared");
}

#[test]
fn labels_are_prepared_off_the_frame_and_give_the_shortest_path() {
    let mut game = Game::on(WALLED);
    let agent = spawn_and_await_preparation(&mut game, Algorithm::MeshLabels, Algorithm::MeshPolyanya);
    let shortest = game.world_mut().resource::<Pathfinder>().find_path(at(-5.0, 0.0), at(5.0, 3.0)).length;
    assert!((game.progress(agent).path().unwrap().length - shortest).abs() < 1e-3);
}

#[test]
fn new_options_take_effect_at_once_and_prepared_data_arrives_off_the_frame() {
    let mut game = Game::on(WALLED);
    let agent = spawn_and_await_preparation(&mut game, Algorithm::GridJpsPlus, Algorithm::GridJps);
    let before = game.progress(agent).path().unwrap().length;
    let mut options = wayglass::SearchOptions::default();
    options.smooth = true;
    game.world_mut().resource_mut::<Pathfinder>().set_options(options).unwrap();
    game.update();
    assert!(game.progress(agent).path().unwrap().length < before - 0.5);
}
