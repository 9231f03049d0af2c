//! The lights, the sky dome, and the clouds round a built-in scene.

use std::f32::consts::TAU;

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster, NotShadowReceiver};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::sandbox::levels::{CurrentLevel, DespawnWithLevel};
use crate::sandbox::prelude::*;
use crate::sandbox::shared::platform::IS_WEB;

/// The sky dome's radius, in radii of the level. The camera always stays inside it.
pub const SKY_RADIUS: f32 = 30.0;

const CLOUD_COUNT: u32 = 22;

/// How fast the clouds circle the level, in radians per second.
const CLOUD_SPEED: f32 = 0.004;

/// The shadows' range is rounded up to a power of this, so that it does not change with every small zoom.
const SHADOW_RANGE_STEP: f32 = 1.2;

#[derive(Component)]
pub struct Clouds;

#[derive(Component)]
pub struct Sun;

pub fn ambient_light() -> GlobalAmbientLight {
    GlobalAmbientLight { color: Color::srgb(0.9, 0.92, 1.0), brightness: 760.0, ..default() }
}

pub fn spawn_sun(mut commands: Commands) {
    let light = |color, illuminance| DirectionalLight { color, illuminance, ..default() };
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    let sun = DirectionalLight { shadow_maps_enabled: true, ..light(Color::srgb(1.0, 0.95, 0.84), 2900.0) };
    commands.spawn((Sun, sun, from(-0.7, 1.0, 0.8)));
    // A weak fill light from the other side, so that faces in the shade can still be told apart. WebGL2 has room
    // for only one light.
    if !IS_WEB {
        commands.spawn((light(Color::srgb(0.8, 0.88, 1.0), 600.0), from(1.0, 0.45, -0.15)));
    }
}

/// Fits the single shadow cascade to what the camera is looking at.
pub fn fit_shadows(
    camera: Single<&PanOrbitCamera>,
    sun: Single<Entity, With<Sun>>,
    current: Res<CurrentLevel>,
    mut last_power: Local<f32>,
    mut commands: Commands,
) {
    let distance = camera.radius.unwrap_or(camera.target_radius);
    let range = distance + (2.5 * distance).max(15.0).min(1.2 * current.radius());
    let power = range.log(SHADOW_RANGE_STEP).ceil();
    if std::mem::replace(&mut *last_power, power) != power || current.is_changed() {
        let maximum_distance = SHADOW_RANGE_STEP.powf(power);
        let minimum_distance = (distance - 1.5 * current.radius()).max(0.1);
        let cascade = CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance, maximum_distance, ..default() };
        commands.entity(*sun).insert(cascade.build());
    }
}

pub fn spawn_sky(
    current: Res<CurrentLevel>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let unlit = MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..default() }));
    let mut backdrop = |mesh: Mesh, radii: f32| {
        let transform = Transform::from_translation(current.centre().with_y(current.min.y))
            .with_scale(Vec3::splat(current.radius() * radii));
        (DespawnWithLevel, Mesh3d(meshes.add(mesh)), unlit.clone(), transform, NotShadowCaster, NotShadowReceiver)
    };
    commands.spawn(backdrop(dome(), SKY_RADIUS));
    // The clouds suit a floating island, and not a level from a game.
    if current.is_built_in() {
        commands.spawn((Clouds, backdrop(clouds(), 1.0)));
    }
}

fn dome() -> Mesh {
    let (zenith, horizon, nadir) =
        (Color::srgb_u8(84, 150, 222), Color::srgb_u8(214, 234, 246), Color::srgb_u8(96, 164, 220));
    let colour =
        |direction: Vec3| horizon.mix(if direction.y > 0.0 { &zenith } else { &nadir }, direction.y.abs().powf(0.8));
    let mut dome = FlatMesh::default();
    for [a, b, c] in triangles_of(Sphere::new(1.0).mesh().uv(24, 24)) {
        dome.add_shaded([a, c, b], [a, c, b].map(colour));
    }
    dome.build()
}

/// Clouds for a level of radius 1. They lie outside and below the level, so that they never hide it.
fn clouds() -> Mesh {
    let (lit, shaded) = (Color::WHITE, Color::srgb_u8(200, 220, 242));
    let mut random = StdRng::seed_from_u64(3);
    let mut clouds = FlatMesh::default();
    for cloud in 0..CLOUD_COUNT {
        let bearing = Quat::from_rotation_y(TAU * cloud as f32 / CLOUD_COUNT as f32);
        let centre = bearing * Vec3::new(0.0, random.random_range(-0.55..-0.25), random.random_range(1.15..2.6));
        let size = random.random_range(0.06..0.12);
        // Each cloud is a row of four squashed balls, with a flat base.
        for (along, radius) in [(-1.1, 0.62), (0.0, 1.0), (1.0, 0.75), (1.7, 0.45)] {
            let offset = bearing * Vec3::new(along, radius * 0.3, random.random_range(-0.3..0.3));
            for triangle in triangles_of(ball(radius)) {
                let triangle = triangle.map(|corner| corner * Vec3::new(1.0, 0.65, 1.0) + offset);
                let light = normal(triangle).dot(Vec3::new(-0.4, 0.85, 0.3)) * 0.6 + 0.5;
                let colour = shaded.mix(&lit, light.clamp(0.0, 1.0));
                clouds.add(triangle.map(|corner| centre + corner.with_y(corner.y.max(0.0)) * size), colour);
            }
        }
    }
    clouds.build()
}

pub fn drift_clouds(mut clouds: Single<&mut Transform, With<Clouds>>, time: Res<Time>) {
    clouds.rotate_y(CLOUD_SPEED * time.delta_secs());
}
