//! Agents that the game's own controller moves.

use bevy::prelude::*;
use wayglass::plugin::*;
use wayglass::{Algorithm, PathRequest, PathStatus, Pathfinder};

use crate::game::*;

/// A character controller that gets each desired velocity a tenth of a second late, and then needs time to reach it.
#[derive(Component, Default)]
struct LaggingController {
    orders: [Vec3; 3],
    velocity: Vec3,
}

const LAG_SECONDS: f32 = 0.2;

/// The bake promises a clearance of "the radius less half a cell", and a body with this lag keeps to it, in metres.
const MIN_CLEARANCE: f32 = GAME_RADIUS - 0.25 / 2.0;

fn control(mut bodies: Query<(&mut Transform, &mut LaggingController, &DesiredVelocity)>, time: Res<Time>) {
    for (mut transform, mut body, desired) in &mut bodies {
        let order = std::mem::replace(&mut body.orders[0], desired.0);
        body.orders.rotate_left(1);
        body.velocity.smooth_nudge(&order, 1.0 / LAG_SECONDS, time.delta_secs());
        transform.translation += body.velocity * time.delta_secs();
    }
}

/// The centres and half sizes of three walls that make a slalom.
const WALLS: [[f32; 4]; 3] = [[-4.0, -2.0, 0.1, 6.0], [0.0, 2.0, 0.1, 6.0], [4.0, -2.0, 0.1, 6.0]];

fn slalom() -> Game {
    let walls = WALLS
        .map(|[x, z, half_x, half_z]| format!("Box(at: ({x}, 0, {z}), size: ({}, 3, {}))", 2.0 * half_x, 2.0 * half_z));
    let mut game = Game::on(&format!("Ground(size: (20, 16)), {}", walls.join(",")));
    game.add_systems(FixedUpdate, control.after(NavSystems::Move));
    game
}

fn clearance(trail: &[Vec3]) -> f32 {
    let gap = |point: Vec3, [x, z, half_x, half_z]: [f32; 4]| {
        ((point - at(x, z)).abs() - at(half_x, half_z)).max(Vec3::ZERO).length()
    };
    trail.iter().flat_map(|&point| WALLS.map(|wall| gap(point, wall))).fold(f32::INFINITY, f32::min)
}

fn steered(start: Vec3, goal: Vec3) -> impl Bundle {
    (SteerOnly::default(), LaggingController::default(), Transform::from_translation(start), Goal(goal))
}

#[test]
fn the_plugin_writes_a_desired_velocity_and_never_the_transform() {
    let mut game = Game::on("Ground(size: (20, 20))");
    let transform = Transform::from_xyz(-5.0, 0.3, 0.0);
    let agent = game.spawn((SteerOnly::default(), transform, Goal(at(5.0, 0.0))));
    game.update();
    let last_change = game.entity(agent).get_change_ticks::<Transform>().unwrap().changed;
    game.frames(30);
    assert_eq!(game.entity(agent).get_change_ticks::<Transform>().unwrap().changed, last_change);
    assert_eq!((game.position(agent), game.progress(agent).velocity()), (transform.translation, Vec3::ZERO));
    assert!(game.world().get::<DesiredVelocity>(agent).unwrap().0.abs_diff_eq(at(2.0, 0.0), 1e-4));
}

#[test]
fn a_controller_that_lags_gets_round_the_corners_without_touching_a_wall() {
    let mut game = slalom();
    for &algorithm in Algorithm::ALL {
        let agent = game.spawn((steered(at(-8.0, -5.0), at(8.0, -5.0)), NavAgent::default().with_algorithm(algorithm)));
        let trail = game.trail(agent);
        assert_at_most(MIN_CLEARANCE, clearance(&trail));
        // The agent may have planned again on the way, so its last path need not be the whole route.
        let route = PathRequest::new(at(-8.0, -5.0), at(8.0, -5.0)).with_algorithm(algorithm);
        let ideal_frames = game.world().resource::<Pathfinder>().find(&route).length / 2.0 * 30.0;
        // Easing before the bends and the end costs some time.
        assert_at_most(trail.len() as f32 / ideal_frames, 1.2);
        assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
        game.entity(agent).despawn();
    }
}

#[test]
fn a_straight_walk_comes_to_rest_within_a_tight_tolerance() {
    let mut game = slalom();
    let agent = game.spawn(steered(at(8.0, -5.0), at(8.0, 5.0)));
    game.entity(agent).insert(SteerOnly::default().with_arrival_tolerance(0.05));
    game.trail(agent);
    game.frames(90);
    assert!(game.position(agent).distance(at(8.0, 5.0)) <= 0.05, "{}", game.position(agent));
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
}

#[test]
fn a_push_or_a_teleport_is_planned_for_again() {
    let mut game = slalom();
    let goal = at(8.0, -5.0);
    // Sideways, through a wall, against a wall, and far back.
    for push in [at(1.5, 0.0), at(-1.5, 0.0), at(-0.5, 0.0), at(-12.0, 3.0)] {
        let agent = game.spawn(steered(at(4.7, 3.0), goal));
        game.frames(10);
        let before = game.progress(agent).path().unwrap().waypoints.clone();
        game.teleport(agent, game.position(agent) + push);
        let trail = game.trail(agent);
        assert!(
            clearance(&trail[30..]) > MIN_CLEARANCE
                && trail.last().unwrap().distance(goal) <= SteerOnly::default().arrival_tolerance,
            "{push}: {trail:?}"
        );
        assert!(push.x > -1.0 || game.progress(agent).path().unwrap().waypoints != before);
        game.entity(agent).despawn();
    }
}

#[test]
fn an_agent_that_is_pushed_off_its_goal_returns() {
    let mut game = slalom();
    let agent = game.spawn(steered(at(8.0, 0.0), at(8.0, 1.0)));
    game.trail(agent);
    game.teleport(agent, at(2.0, 0.0));
    assert!(game.trail(agent).last().unwrap().distance(at(8.0, 1.0)) <= SteerOnly::default().arrival_tolerance);
}
