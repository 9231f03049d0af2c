//! A glTF level with a moving obstacle. A block slides between two gateways, and a guard uses whichever is free.
//!
//! `cargo run --example gltf_level`

use bevy::prelude::*;
use wayglass::behaviour::Behaviour;
use wayglass::plugin::{NavAgent, NavBehaviour, NavGeometry, NavGizmosPlugin, NavOverlays, Overlay, WayglassPlugin};

#[derive(Component)]
struct Sliding;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, WayglassPlugin, NavGizmosPlugin, register_scene_types))
        .insert_resource(NavOverlays::showing([Overlay::Mesh, Overlay::Paths]))
        .add_systems(Startup, set_up)
        .add_systems(Update, slide)
        .run()
}

fn set_up(
    server: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    // The plugin waits for the scene to load, and then bakes every mesh in it.
    commands.spawn((NavGeometry, WorldAssetRoot(server.load(GltfAssetLabel::Scene(0).from_asset("courtyard.gltf")))));

    let mut model = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    commands.spawn((NavGeometry, Sliding, model(Cuboid::new(1.0, 2.0, 4.0).into(), Color::srgb(0.9, 0.5, 0.1))));
    commands.spawn((
        NavAgent::default().with_speed(3.0).with_origin_height(0.9),
        NavBehaviour(Behaviour::Patrol(vec![Vec3::new(-8.0, 0.0, 0.0), Vec3::new(8.0, 1.0, 0.0)])),
        model(Capsule3d::new(0.4, 1.0).into(), Color::srgb(0.2, 0.3, 0.9)),
        Transform::from_xyz(-8.0, 0.9, 0.0),
    ));
    commands.spawn((Camera3d::default(), Transform::from_xyz(-6.0, 20.0, 16.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((DirectionalLight::default(), Transform::from_xyz(-1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// Moves the block. The plugin notices, and rebakes the tiles under the block in the background.
fn slide(mut block: Single<&mut Transform, With<Sliding>>, time: Res<Time>) {
    let along = (12.0 * (0.4 * time.elapsed_secs()).sin()).clamp(-4.0, 4.0);
    block.translation = Vec3::new(-1.0, 1.0, along);
}

/// Registers the types in a glTF scene. Your game does not need this: Bevy's default feature `reflect_auto_register`
/// does it, but this package builds Bevy without that feature.
fn register_scene_types(app: &mut App) {
    use bevy::camera::{primitives::Aabb, visibility::VisibilityClass};
    use bevy::gltf::{GltfMaterialName, GltfMeshName, GltfSceneName};

    app.register_type::<(Name, ChildOf, Children, Transform, GlobalTransform, TransformTreeChanged)>()
        .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Aabb)>()
        .register_type::<(Mesh3d, MeshMaterial3d<StandardMaterial>, GltfSceneName, GltfMeshName, GltfMaterialName)>();
}
