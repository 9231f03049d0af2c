//! Several maps at once.

use bevy::prelude::*;
use wayglass::plugin::NavMapState;
use wayglass::prelude::*;

use crate::game::*;

/// An open floor in the main map, and a walled one at the same place in another.
fn two_maps() -> (Game, Entity) {
    let mut game = Game::on(FLOOR);
    let map = game.spawn((NavMap::new(BakeSettings::default().with_radius(0.25)), children![shape(FLOOR)]));
    game.spawn((InNavMap(map), shape("Box(size: (1, 3, 10))")));
    assert!(game.is_ready(), "the main map has not changed");
    game.until(|game| game.ask(move |nav| nav.in_map(map).unwrap().is_ready()));
    (game, map)
}

#[test]
fn each_map_has_its_own_geometry_settings_and_crowd() {
    let (mut game, map) = two_maps();
    let other = game.world().get::<NavMapState>(map).unwrap();
    assert_eq!((&other.bake, other.pathfinder.world().settings().agent.radius), (&BakeState::Ready, 0.25));
    game.spawn((InNavMap(map), walker(at(-2.0, 0.0), at(-2.0, 0.0))));
    let main = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    assert!(game.trail(main).iter().all(|point| point.z.abs() < ROUNDING), "it met the other map's wall or agent");
    let inside = game.spawn((ChildOf(map), walker(at(-5.0, 0.0), at(5.0, 0.0))));
    assert!(game.trail(inside).iter().any(|point| point.z.abs() > 5.0));
}

#[test]
fn an_agent_moves_between_maps_and_stands_when_its_map_is_paused_or_gone() {
    let (mut game, map) = two_maps();
    let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.frames(10);
    game.entity(agent).insert(InNavMap(map));
    game.frames(10);
    assert!(game.progress(agent).remaining_distance() > 12.0);
    for change in [|mut map: EntityWorldMut| _ = map.insert(NavPaused), |map: EntityWorldMut| map.despawn()] {
        change(game.entity(map));
        game.frames(2);
        let before = game.position(agent);
        game.frames(10);
        assert_eq!(game.position(agent), before);
    }
    game.entity(agent).remove::<InNavMap>();
    assert!(game.trail(agent).last() == Some(&at(5.0, 0.0)) && game.ask(move |nav| nav.in_map(map).is_none()));
}
