//! A whole game: click the ground, and the NPC walks there.
//!
//! `cargo run --example click_to_move`

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use wayglass::plugin::{Goal, NavAgent, NavGeometry, NavGizmosPlugin, WayglassPlugin};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, WayglassPlugin, NavGizmosPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, send.run_if(input_just_pressed(MouseButton::Left)))
        .run()
}

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let mut model = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    let ground = model(Plane3d::new(Vec3::Y, Vec2::splat(10.0)).into(), Color::srgb(0.3, 0.5, 0.3));
    let wall = model(Cuboid::new(1.0, 2.0, 10.0).into(), Color::srgb(0.6, 0.6, 0.6));
    let figure = model(Capsule3d::new(0.4, 1.0).into(), Color::srgb(0.2, 0.3, 0.9));

    commands.spawn((NavGeometry, ground));
    commands.spawn((NavGeometry, wall, Transform::from_xyz(0.0, 1.0, 0.0)));
    commands.spawn((NavAgent::default().with_origin_height(0.9), figure, Transform::from_xyz(-5.0, 0.9, 0.0)));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 18.0, 18.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((DirectionalLight::default(), Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// Makes the point under the cursor the NPC's goal.
fn send(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    npc: Single<Entity, With<NavAgent>>,
    mut commands: Commands,
) {
    let ray = window.cursor_position().and_then(|cursor| camera.0.viewport_to_world(camera.1, cursor).ok());
    if let Some(point) = ray.and_then(|ray| ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::default())) {
        commands.entity(*npc).insert(Goal(point));
    }
}
