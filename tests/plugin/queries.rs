//! `NavQuery`, and paths off the frame.

use bevy::prelude::*;
use wayglass::prelude::*;

use crate::game::*;

/// A wall across the middle, mud to its east, and an island.
fn yard() -> Game {
    let mut game = Game::new();
    game.spawn(shape("Ground(size: (20, 20)), Box(size: (1, 3, 8)), Ground(at: (20, 0, 0), size: (6, 6))"));
    game.spawn(NavArea::new(Zone::stroke(AreaType::MUD, [at(7.0, -10.0), at(7.0, 10.0)], 2.0)));
    game
}

#[test]
fn queries_answer_for_the_main_map_or_for_an_agent() {
    let mut game = yard();
    let tidy = game.spawn(NavAgent::default().with_filter(Filter::default().forbidding(AreaType::MUD)));
    game.bake();
    game.update();
    let from = at(-3.0, 0.0);
    game.ask(move |nav| {
        // Two tangents of 4.69 m, two arcs of 0.56 m round the corners, and the end of the wall.
        assert_near(nav.path(from, at(3.0, 0.0)).length, 11.5, 0.2);
        assert_near(nav.walk_ray(from, at(3.0, 0.0)).unwrap().unwrap_err().distance, 2.0, 0.13);
        assert_eq!(
            [at(-3.0, 1.0) + Vec3::Y, at(50.0, 0.0)].map(|near| nav.nearest_point(near)),
            [Some(at(-3.0, 1.0)), None]
        );
        assert!((0..20).all(|seed| nav.random_point(from, 30.0, seed).is_some_and(|point| point.x < 10.0)));
        let costs = nav.costs_within(from, 8.0, &[at(-3.0, 6.0), at(3.0, 0.0)]);
        assert!(costs[0].is_some_and(|cost| (cost - 6.0).abs() < 0.01) && costs[1].is_none(), "{costs:?}");
        let own = nav.for_agent(tidy).unwrap();
        assert_eq!([nav.can_reach(from, at(20.0, 0.0)), nav.can_reach(from, at(9.3, 0.0))], [false, true]);
        assert!(!own.can_reach(from, at(9.3, 0.0)) && own.walk_ray(at(3.0, 0.0), at(9.0, 0.0)).unwrap().is_err());
    });
}

#[test]
fn a_system_can_query_while_it_changes_agents() {
    let mut game = yard();
    let agent = game.spawn(NavAgent::default());
    game.add_systems(Update, |nav: NavQuery, mut agent: Single<(Entity, &mut NavAgent, &mut Transform)>| {
        agent.1.speed = if nav.for_agent(agent.0).is_some() { 5.0 } else { 0.0 };
    });
    game.frames(2);
    assert_eq!(game.world().get::<NavAgent>(agent).unwrap().speed, 5.0);
}

#[test]
fn a_path_off_the_frame_waits_for_the_bake_and_answers_only_the_latest_request() {
    let mut game = yard();
    game.record::<PathFound>();
    let [asker, quitter] = [(); 2].map(|()| game.spawn(FindPath::new(at(-3.0, 0.0), at(20.0, 0.0))));
    game.until(Game::is_ready);
    game.entity(asker).insert(FindPath::new(at(-3.0, 0.0), at(3.0, 0.0)));
    game.entity(quitter).remove::<FindPath>();
    game.until(|game| !game.entity(asker).contains::<FindPath>());
    game.frames(5);
    let now = game.ask(|nav| nav.path(at(-3.0, 0.0), at(3.0, 0.0)));
    let found: Vec<_> = game.recorded::<PathFound>().iter().map(|found| (found.entity, &found.path)).collect();
    assert!(now.is_complete() && found == [(asker, &now)]);
}

#[test]
fn a_path_off_the_frame_suits_an_agent_from_its_first_frame() {
    let mut game = yard();
    game.record::<PathFound>();
    game.bake();
    let tidy = NavAgent::default().with_filter(Filter::default().forbidding(AreaType::MUD));
    for (agent, status) in
        [(tidy, PathStatus::Unreachable), (tidy.with_size(AgentSize::new(0.5, 9.0)), PathStatus::SizeNotBaked)]
    {
        let asker = game.spawn((agent, FindPath::new(at(-3.0, 0.0), at(9.3, 0.0))));
        game.until(|game| !game.entity(asker).contains::<FindPath>());
        assert_eq!(game.recorded::<PathFound>().last().map(|found| found.path.status), Some(status));
    }
}
