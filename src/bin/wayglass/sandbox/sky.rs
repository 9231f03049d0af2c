//! The sun, the sky and the clouds that the level floats among.

use std::f32::consts::TAU;

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::low_poly::{LowPoly, ball, triangles_of};
use super::stage::OfStage;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.insert_resource(GlobalAmbientLight { color: Color::srgb(0.9, 0.92, 1.0), brightness: 760.0, ..default() })
        .add_systems(Startup, spawn_sun)
        .add_systems(Update, spawn_sky.in_set(Phase::Populate))
        .add_systems(Update, (drift, fit_shadows).in_set(Phase::Show));
}

/// The sky's radius, in radii of the level. The camera always stays inside it.
pub const SKY_RADII: f32 = 30.0;

#[derive(Component)]
struct Clouds;

#[derive(Component)]
struct Sun;

fn spawn_sun(mut commands: Commands) {
    let light = |color, illuminance, shadow_maps_enabled| DirectionalLight {
        color,
        illuminance,
        shadow_maps_enabled,
        ..default()
    };
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Sun, light(Color::srgb(1.0, 0.95, 0.84), 2900.0, true), from(-0.7, 1.0, 0.8)));
    // A weak light from the other side, so that faces in the shade can still be told apart.
    commands.spawn((light(Color::srgb(0.8, 0.88, 1.0), 600.0, false), from(1.0, 0.45, -0.15)));
}

/// One shadow map, spent on what the camera is looking at.
fn fit_shadows(
    camera: Single<&PanOrbitCamera>,
    sun: Single<Entity, With<Sun>>,
    stage: Res<Stage>,
    mut fitted: Local<f32>,
    mut commands: Commands,
) {
    let distance = camera.radius.unwrap_or(camera.target_radius);
    let reach = (distance + (2.5 * distance).max(15.0).min(1.2 * stage.radius())).log(1.2).ceil();
    if std::mem::replace(&mut *fitted, reach) != reach || stage.is_changed() {
        let maximum_distance = 1.2f32.powf(reach);
        let minimum_distance = (distance - 1.5 * stage.radius()).max(0.1);
        commands.entity(*sun).insert(
            CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance, maximum_distance, ..default() }.build(),
        );
    }
}

fn spawn_sky(
    stage: Res<Stage>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let unlit = MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..default() }));
    let around_level = |radii: f32| {
        Transform::from_translation(stage.centre().with_y(stage.min.y)).with_scale(Vec3::splat(stage.radius() * radii))
    };
    let aloof = (NotShadowCaster, NotShadowReceiver);
    commands.spawn((OfStage, Mesh3d(meshes.add(dome())), unlit.clone(), around_level(SKY_RADII), aloof.clone()));
    commands.spawn((OfStage, Clouds, Mesh3d(meshes.add(clouds())), unlit, around_level(1.0), aloof));
}

fn dome() -> Mesh {
    let (zenith, horizon, nadir) =
        (Color::srgb_u8(84, 150, 222), Color::srgb_u8(214, 234, 246), Color::srgb_u8(96, 164, 220));
    let colour =
        |direction: Vec3| horizon.mix(if direction.y > 0.0 { &zenith } else { &nadir }, direction.y.abs().powf(0.8));
    let mut dome = LowPoly::default();
    for [a, b, c] in triangles_of(Sphere::new(1.0).mesh().uv(24, 24)) {
        dome.add_shaded([a, c, b], [a, c, b].map(colour));
    }
    dome.build()
}

/// Clouds round and below a level of radius 1, so that they never hide it.
fn clouds() -> Mesh {
    const COUNT: u32 = 22;
    let (lit, shaded) = (Color::WHITE, Color::srgb_u8(200, 220, 242));
    let mut random = StdRng::seed_from_u64(3);
    let mut clouds = LowPoly::default();
    for cloud in 0..COUNT {
        let bearing = Quat::from_rotation_y(TAU * cloud as f32 / COUNT as f32);
        let centre = bearing * Vec3::new(0.0, random.random_range(-0.55..-0.25), random.random_range(1.15..2.6));
        let size = random.random_range(0.06..0.12);
        for (along, girth) in [(-1.1, 0.62), (0.0, 1.0), (1.0, 0.75), (1.7, 0.45)] {
            let offset = bearing * Vec3::new(along, girth * 0.3, random.random_range(-0.3..0.3));
            for triangle in triangles_of(ball(girth)) {
                let triangle = triangle.map(|corner| corner * Vec3::new(1.0, 0.65, 1.0) + offset);
                let sunniness = super::low_poly::normal(triangle).dot(Vec3::new(-0.4, 0.85, 0.3)) * 0.6 + 0.5;
                clouds.add(
                    triangle.map(|corner| centre + corner.with_y(corner.y.max(0.0)) * size),
                    shaded.mix(&lit, sunniness.clamp(0.0, 1.0)),
                );
            }
        }
    }
    clouds.build()
}

fn drift(mut clouds: Single<&mut Transform, With<Clouds>>, time: Res<Time>) {
    clouds.rotate_y(0.004 * time.delta_secs());
}
