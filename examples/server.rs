//! A headless server. It loads a world that was baked beforehand, and walks NPCs through it with no window or renderer.
//!
//! `cargo run --no-default-features --features bevy --example server`
//!
//! The world was baked with `wayglass bake assets/courtyard.gltf -o assets/courtyard.wgnav`.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use wayglass::plugin::{Arrived, Goal, NavAgent, NavBaked, PathFailed, WayglassPlugin};

fn main() -> AppExit {
    let ticks = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 30);
    App::new()
        .add_plugins((MinimalPlugins.set(ticks), LogPlugin::default(), AssetPlugin::default(), TransformPlugin))
        .add_plugins(WayglassPlugin)
        .insert_resource(Time::<Fixed>::from_hz(30.0))
        .add_systems(Startup, set_up)
        .add_systems(Update, report)
        .run()
}

fn set_up(server: Res<AssetServer>, mut commands: Commands) {
    commands.spawn(NavBaked(server.load("courtyard.wgnav")));
    for z in [-6.0, -2.0, 2.0, 6.0] {
        let agent = NavAgent::default().with_speed(4.0);
        commands.spawn((agent, Transform::from_xyz(-8.0, 0.0, z), Goal(Vec3::new(3.0, 0.0, -z))));
    }
}

/// Prints each arrival, and exits when all have arrived. A real server would send the transforms to its clients here.
fn report(
    npcs: Query<&Transform, With<NavAgent>>,
    mut arrivals: MessageReader<Arrived>,
    mut failures: MessageReader<PathFailed>,
    mut arrived: Local<usize>,
    mut exit: MessageWriter<AppExit>,
) {
    for transform in npcs.iter_many(arrivals.read().map(|arrival| arrival.entity)) {
        *arrived += 1;
        println!("NPC {} of {} has arrived at {:.1}", *arrived, npcs.count(), transform.translation);
    }
    if let Some(failure) = failures.read().next() {
        eprintln!("{} has no path: {}", failure.entity, failure.status.explanation());
        exit.write(AppExit::error());
    } else if *arrived == npcs.count() {
        exit.write(AppExit::Success);
    }
}
