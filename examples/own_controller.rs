//! An agent moved by the game's own character controller. The plugin only supplies a desired velocity.
//!
//! `cargo run --no-default-features --features bevy --example own_controller`

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use wayglass::plugin::{Arrived, DesiredVelocity, Goal, NavShape, NavSystems, SteerOnly, WayglassPlugin};

/// A stand-in for your physics body. It takes a moment to reach the desired velocity.
#[derive(Component, Default)]
struct Body {
    velocity: Vec3,
}

/// How long the body takes to respond to a new desired velocity, in seconds.
const LAG: f32 = 0.2;

fn main() -> AppExit {
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60);
    App::new()
        .add_plugins((MinimalPlugins.set(frames), TransformPlugin, WayglassPlugin))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, control.after(NavSystems::Move))
        .add_systems(Update, finish.run_if(on_message::<Arrived>))
        .run()
}

fn set_up(mut commands: Commands) {
    commands.spawn(NavShape::new(Plane3d::new(Vec3::Y, Vec2::splat(10.0))));
    commands.spawn((NavShape::new(Cuboid::new(1.0, 2.0, 4.0)), Transform::from_xyz(0.0, 1.0, 0.0)));
    commands.spawn((
        SteerOnly::default().with_braking_time(2.0 * LAG),
        Body::default(),
        Transform::from_xyz(-3.0, 0.0, 0.0),
        Goal(Vec3::new(3.0, 0.0, 0.0)),
    ));
}

fn control(mut bodies: Query<(&mut Transform, &mut Body, &DesiredVelocity)>, time: Res<Time>) {
    for (mut transform, mut body, desired) in &mut bodies {
        body.velocity.smooth_nudge(&desired.0, 1.0 / LAG, time.delta_secs());
        transform.translation += body.velocity * time.delta_secs();
    }
}

fn finish(body: Single<&Transform, With<Body>>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    println!("The body went round the wall to {:.1} in {:.1} s.", body.translation, time.elapsed_secs());
    exit.write(AppExit::Success);
}
