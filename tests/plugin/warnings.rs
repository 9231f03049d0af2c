//! Each common mistake gets one warning that says what to do.

use std::sync::{Arc, Mutex};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::{Layer, Registry};
use bevy::log::{Level, tracing};
use bevy::prelude::*;
use wayglass::prelude::*;

use crate::game::*;

#[derive(Clone, Default)]
struct Warnings(Arc<Mutex<Vec<String>>>);

impl Layer<Registry> for Warnings {
    fn on_event(&self, event: &tracing::Event, _: Context<Registry>) {
        if *event.metadata().level() == Level::WARN {
            let mut keep = |_: &tracing::field::Field, text: &dyn std::fmt::Debug| {
                self.0.lock().unwrap().push(format!("{text:?}"))
            };
            event.record(&mut keep);
        }
    }
}

/// The warnings from a set-up, its bakes and ten seconds of play. Systems run on this thread, so that they log here.
fn warnings_of(set_up: impl FnOnce(&mut Game)) -> Vec<String> {
    let (mut game, warnings) = (game_with_assets(), Warnings::default());
    for (_, schedule) in game.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    game.insert_resource(wayglass::plugin::BakeTiming::NextFrame);
    tracing::subscriber::with_default(Registry::default().with(warnings.clone()), || {
        set_up(&mut game);
        game.frames(150);
        game.world_mut().write_message(wayglass::plugin::Rebake);
        game.frames(150);
    });
    warnings.0.lock().unwrap().clone()
}

fn two_walkers(game: &mut Game, x: f32, more: impl Bundle + Clone) {
    for z in [0.0, 2.0] {
        game.spawn((walker(at(x, z), at(3.0, z)), more.clone()));
    }
}

#[test]
fn each_mistake_gets_one_warning_with_its_remedy() {
    type SetUp = fn(&mut Game);
    let mistakes: [(&str, SetUp); 10] = [
        ("add NavGeometry", |game| two_walkers(game, 0.0, ())),
        ("add NavGeometry to entities that have meshes", |game| {
            game.spawn(NavGeometry);
            two_walkers(game, 0.0, ());
        }),
        ("move it onto the floor", |game| {
            game.spawn(shape(FLOOR));
            two_walkers(game, 50.0, ());
        }),
        ("names an entity that has no NavMap", |game| {
            let floor = game.spawn(shape(FLOOR));
            two_walkers(game, 0.0, InNavMap(floor));
        }),
        ("put the agent in another map with InNavMap", |game| {
            game.spawn((NavMap::default(), shape(FLOOR)));
            two_walkers(game, 0.0, ());
        }),
        ("with_other_size", |game| {
            game.spawn(shape(FLOOR));
            game.spawn(NavAgent::default().with_size(AgentSize::new(0.5, 5.0)));
        }),
        ("scale the level's Transform by 0.01", |game| {
            game.spawn((shape(&two_doors(2.0)), Transform::from_scale(Vec3::splat(100.0))));
        }),
        ("scale the level's Transform by 100", |game| {
            game.spawn((shape(&two_doors(2.0)), Transform::from_scale(Vec3::splat(0.01))));
        }),
        ("insert the resource NavSpace::Xy", |game| {
            let mesh = add_mesh(game, Rectangle::new(20.0, 20.0));
            game.spawn((NavGeometry, Mesh2d(mesh.0)));
        }),
        ("its handle is the default one", |game| {
            game.spawn((shape(FLOOR), children![Mesh3d::default(), Mesh3d::default()]));
        }),
    ];
    for (remedy, set_up) in mistakes {
        let warnings = warnings_of(set_up);
        assert!(matches!(&warnings[..], [only] if only.contains(remedy)), "{remedy}: {warnings:?}");
    }
}

#[test]
fn a_game_that_changes_levels_gets_no_warning() {
    let warnings = warnings_of(|game| {
        let level = game.spawn(shape(FLOOR));
        game.spawn((NavGeometry, children![NavObstacle::cylinder(at(9.0, 9.0), 0.5, 1.0).unwrap()]));
        two_walkers(game, 0.0, ());
        game.frames(10);
        game.entity(level).despawn();
        game.frames(300);
        game.spawn(shape(&two_doors(2.0)));
    });
    assert_eq!(warnings, [""; 0]);
}
