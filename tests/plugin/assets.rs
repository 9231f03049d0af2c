//! Baked worlds as assets.

use std::path::Path;

use bevy::prelude::*;
use wayglass::plugin::*;
use wayglass::{NavWorld, PathStatus, Pathfinder};

use crate::game::*;

fn baked(objects: &str) -> NavWorld {
    level(objects).bake().unwrap()
}

/// A game that has begun to load a file with these bytes.
fn loading(name: &'static str, bytes: &[u8]) -> (Game, Entity, Handle<NavWorld>) {
    let folder = env!("CARGO_TARGET_TMPDIR");
    std::fs::write(Path::new(folder).join(name), bytes).unwrap();
    let mut game = Game::with_plugins(AssetPlugin { file_path: folder.to_owned(), ..default() });
    let handle = game.world().resource::<AssetServer>().load(name);
    let entity = game.spawn(NavBaked(handle.clone()));
    (game, entity, handle)
}

#[test]
fn a_wgnav_asset_takes_the_place_of_the_bake_until_it_is_removed() {
    let saved = baked("Ground(size: (20, 20)), Box(size: (1, 2, 8))");
    let (mut game, entity, handle) = loading("walled.wgnav", &saved.to_bytes());
    game.spawn(shape("Ground(size: (6, 6))"));
    let agent = game.spawn(walker(at(-5.0, 0.0), at(5.0, 0.0)));
    game.bake();
    let length = |pathfinder: &Pathfinder| pathfinder.find_path(at(-5.0, 0.0), at(5.0, 1.0)).length;
    assert_eq!(length(game.pathfinder()), length(&Pathfinder::new(saved)));
    assert!(game.trail(agent).iter().any(|point| point.z.abs() > 4.0));
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);

    let edited = baked("Ground(size: (30, 30))");
    game.world_mut().resource_mut::<Assets<NavWorld>>().insert(&handle, edited.clone()).unwrap();
    game.bake();
    assert_eq!(game.pathfinder().world().area(), edited.area());

    game.entity(entity).despawn();
    game.bake();
    assert_eq!(game.pathfinder().world().area(), 5.0 * 5.0);
}

#[test]
fn a_corrupt_wgnav_asset_fails_to_load_and_the_geometry_is_baked_instead() {
    let bytes = baked("Ground(size: (20, 20))").to_bytes();
    let (mut game, _, handle) = loading("corrupt.wgnav", &bytes[..bytes.len() / 2]);
    game.spawn(shape("Ground(size: (6, 6))"));
    game.bake();
    assert!(game.world().resource::<AssetServer>().load_state(&handle).is_failed());
    assert_eq!(game.pathfinder().world().area(), 5.0 * 5.0);
}
