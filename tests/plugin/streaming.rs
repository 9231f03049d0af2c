//! Agents in an open world, of which only a part is in memory.

use std::sync::LazyLock;

use bevy::prelude::*;
use wayglass::plugin::BakeTiming;
use wayglass::prelude::*;
use wayglass::streaming::{BakeCache, BakedFile, OpenWorld};
use wayglass::{Pathfinder, Progress};

use crate::game::*;

const BUDGET: usize = 300_000;
const SPEED: f32 = 12.0;

/// A wall at x = 0 has doors at z = -60 and z = 120. An islet lies beyond the strip's end.
static STRIP: LazyLock<BakedFile> = LazyLock::new(|| {
    let level = scene(
        "settings: (mesh_only: true), objects: [Ground(size: (500, 300)), Ground(at: (270, 0, 0), size: (20, 20)),
        Wall(from: (0, 0, -150), to: (0, 0, 150), height: 3, openings: [(at: 90, width: 4), (at: 270, width: 4)])]",
    );
    level.bake_file(&BakeCache::default(), &Progress::default()).unwrap()
});

fn open_game() -> Game {
    let mut game = Game::new();
    game.insert_resource(BakeTiming::NextFrame);
    game.spawn(NavOpenWorld::new(OpenWorld::from_bytes(STRIP.bytes.clone()).unwrap()).with_budget(BUDGET));
    game
}

fn rider(game: &mut Game, start: Vec3, goal: Vec3) -> Entity {
    game.spawn((NavAgent::default().with_speed(SPEED), Transform::from_translation(start), Goal(goal)))
}

/// Runs until the agent's next outcome. Returns how far it went, and how often it slowed down on the way.
fn travel(game: &mut Game, agent: Entity) -> (f32, usize) {
    let (known, mut last, mut length, mut stops, mut was_fast) =
        (game.outcomes(agent).len(), game.position(agent), 0.0, 0, false);
    game.until(|game| {
        length += std::mem::replace(&mut last, game.position(agent)).distance(last);
        let is_fast = game.progress(agent).velocity().length() > SPEED / 4.0;
        stops += usize::from(std::mem::replace(&mut was_fast, is_fast) && !is_fast);
        assert_at_most(game.pathfinder().world().mesh_bytes() as f64, BUDGET as f64);
        game.outcomes(agent).len() > known
    });
    (length, stops)
}

#[test]
fn an_agent_crosses_the_world_within_the_budget_by_nearly_the_shortest_way() {
    let (mut game, [start, goal]) = (open_game(), [at(-240.0, 20.0), at(240.0, 0.0)]);
    let agent = rider(&mut game, start, goal);
    let shortest = Pathfinder::new(STRIP.world.clone()).find(&PathRequest::new(start, goal)).length;
    game.until(|game| game.progress(agent).state() == AgentState::Moving);
    assert_near(game.progress(agent).remaining_distance(), shortest, 0.05 * shortest);
    assert!(!game.is_walkable(goal));

    let (length, stops) = travel(&mut game, agent);
    assert_eq!((game.outcomes(agent), stops), (vec![PathStatus::Complete], 1));
    assert_at_most(length, 1.03 * shortest);
    assert!(game.position(agent).distance(goal) < 0.5 && !game.is_walkable(start));
    assert!(STRIP.world.mesh_bytes() > BUDGET);

    game.entity(agent).insert(Goal(goal - 8.0 * Vec3::X));
    assert_near(travel(&mut game, agent).0, 8.0, 0.5);
    game.frames(30);
    assert_eq!((game.outcomes(agent).len(), game.progress(agent).state()), (2, AgentState::Arrived));
}

#[test]
fn tiles_follow_an_anchor_and_the_budget_keeps_the_nearest() {
    let mut game = open_game();
    let anchor = game.spawn((NavAnchor::new(30.0), Transform::from_translation(at(-200.0, 0.0))));
    game.until(|game| game.is_walkable(at(-175.0, 0.0)));
    assert!(!game.is_walkable(at(-140.0, 0.0)));
    game.teleport(anchor, at(100.0, 0.0));
    game.until(|game| game.is_walkable(at(100.0, 25.0)) && !game.is_walkable(at(-200.0, 0.0)));

    game.entity(anchor).insert(NavAnchor::new(f32::INFINITY));
    game.until(|game| game.is_walkable(at(100.0, 70.0)));
    assert_at_most(game.pathfinder().world().mesh_bytes() as f64, BUDGET as f64);
    game.entity(anchor).despawn();
    game.until(|game| game.pathfinder().world().tile_count() == 0);
}

#[test]
fn an_unreachable_goal_fails_once_before_a_step_until_a_link_leads_there() {
    let (mut game, start) = (open_game(), at(100.0, 0.0));
    let agent = rider(&mut game, start, at(275.0, 0.0));
    assert_eq!(travel(&mut game, agent).0, 0.0);
    game.frames(100);
    assert_eq!(game.outcomes(agent), [PathStatus::Unreachable]);
    assert_eq!(game.progress(agent).state(), AgentState::Failed(PathStatus::Unreachable));

    game.spawn(NavLink(Link::one_way(LinkKind::Teleport, at(200.0, 100.0), at(268.0, 0.0))));
    travel(&mut game, agent);
    assert_eq!(game.outcomes(agent), [PathStatus::Unreachable, PathStatus::Complete]);
}

#[test]
fn an_obstacle_that_appears_far_ahead_sends_the_agent_round() {
    let (mut game, goal) = (open_game(), at(60.0, -60.0));
    let agent = rider(&mut game, at(-240.0, -60.0), goal);
    game.until(|game| game.progress(agent).state() == AgentState::Moving);
    game.spawn((NavGeometry, NavObstacle::cuboid(at(0.0, -60.0), Vec3::new(2.0, 2.0, 8.0), 0.0).unwrap()));
    assert!(travel(&mut game, agent).0 > 450.0);
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
    assert!(game.position(agent).distance(goal) < 0.5);
}

#[test]
fn an_agent_gets_to_a_far_goal_that_moves_in_every_frame() {
    let (mut game, mut goal) = (open_game(), at(240.0, 0.0));
    let agent = rider(&mut game, at(20.0, 0.0), goal);
    game.until(|game| {
        goal = at(190.0, 0.0) + Quat::from_rotation_y(0.002) * (goal - at(190.0, 0.0));
        game.entity(agent).insert(Goal(goal));
        game.position(agent).distance(goal) < 3.0
    });
}
