//! What inspectors, saved scenes and profilers see of the plugin.

use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use wayglass::behaviour::Behaviour;
use wayglass::plugin::*;

use crate::game::*;

#[test]
fn an_inspector_can_change_an_agents_speed_by_name() {
    let mut game = Game::new();
    let agent = game.spawn(NavAgent::default());
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component =
        |name: &str| registry.get_with_short_type_path(name).and_then(|found| found.data::<ReflectComponent>());
    let level = ["NavGeometry", "NavIgnore", "NavShape", "NavLink", "NavDoor", "NavArea", "NavReadyMade", "NavBaked"];
    let agents =
        ["Goal", "NavBehaviour", "Drive", "Avoided", "SteerOnly", "OnLink", "DesiredVelocity", "AgentProgress"];
    for name in level.into_iter().chain(agents).chain(["BakeSettings", "AreaCosts", "PathBudget", "CrowdSeed", "Clock"])
    {
        assert!(component(name).is_some(), "{name} is not reflected");
    }

    let mut reflected = component("NavAgent").unwrap().reflect_mut(game.entity(agent)).unwrap();
    *reflected.path_mut::<f32>("speed").unwrap() = 7.0;
    assert_eq!(game.world().get::<NavAgent>(agent).unwrap().speed, 7.0);
}

/// Saved scenes name a type by its path, so a type that moves must pin its old path with `#[type_path]`.
#[test]
fn every_released_type_keeps_its_type_path() {
    let released: [(&str, &[&str]); 18] = [
        ("area", &["AreaType"]),
        ("settings", &["AgentSize", "BakeSettings"]),
        ("level::filter", &["Filter"]),
        ("level::link", &["Link", "LinkKind"]),
        ("level::npc", &["Behaviour<bevy_ecs::entity::Entity>", "Clock"]),
        ("level::zone", &["Zone"]),
        ("search::algorithm", &["Algorithm"]),
        ("pathfinder::path", &["PathStatus"]),
        ("crowd::agent", &["AgentState"]),
        ("crowd::links", &["Crossing"]),
        ("plugin::agent", &["NavAgent"]),
        ("plugin::feedback", &["AgentProgress", "DesiredVelocity", "OnLink"]),
        ("plugin::geometry", &["AreaCosts", "NavArea", "NavBaked", "NavDoor", "NavGeometry", "NavIgnore"]),
        ("plugin::geometry", &["NavLink", "NavReadyMade", "NavShape"]),
        ("plugin::gizmos", &["NavOverlays", "overlay::Overlay"]),
        ("plugin::orders", &["Avoided", "Drive", "Goal", "NavBehaviour", "SteerOnly"]),
        ("plugin::planning", &["PathBudget"]),
        ("plugin::roster", &["CrowdSeed"]),
    ];
    let mut game = Game::new();
    game.register_type::<(NavOverlays, wayglass::PathStatus)>();
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for (module, names) in released {
        for path in names.iter().map(|name| format!("wayglass::{module}::{name}")) {
            assert!(registry.get_with_type_path(&path).is_some(), "no type has the path {path}");
        }
    }
    assert_eq!(wayglass::NavWorld::type_path(), "wayglass::NavWorld");
}

#[test]
fn meta_files_still_find_the_loader_by_its_released_path() {
    let game = Game::with_plugins(AssetPlugin::default());
    let server = game.world().resource::<AssetServer>();
    assert!(bevy::tasks::block_on(server.get_asset_loader_with_type_name("wayglass::plugin::asset::Loader")).is_ok());
}

#[test]
fn a_chaser_in_a_saved_scene_chases_that_scenes_quarry() {
    let mut game = Game::on("Ground(size: (20, 20))");
    let quarry = game.spawn((NavAgent::default(), Transform::from_translation(at(5.0, 0.0))));
    let chaser = game.spawn(NavBehaviour(Behaviour::Chase(quarry)));
    game.frames(3);
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let saved = DynamicWorldBuilder::from_world(game.world(), &registry.read())
        .extract_entities([quarry, chaser].into_iter())
        .build();

    let mut copies = EntityHashMap::default();
    saved.write_to_world(game.world_mut(), &mut copies).unwrap();
    game.frames(3);
    assert_eq!(game.world().get(copies[&chaser]), Some(&NavBehaviour(Behaviour::Chase(copies[&quarry]))));
}

#[test]
fn only_the_sets_that_have_run_have_a_time() {
    let mut game = Game::on("Ground(size: (20, 20))");
    game.frames(2);
    let has_run = |set| game.world().resource::<NavTimes>().total(set) > Duration::ZERO;
    use NavSystems::*;
    assert!([Receive, Plan, Move, Interpolate, Gather].into_iter().all(has_run) && !has_run(Draw));
}
