//! The player, who is a dynamic body, and the camera that follows.

use avian3d::prelude::*;
use bevy::color::palettes::tailwind::{SKY_400, SKY_800};
use bevy::prelude::*;
use wayglass::prelude::*;

use crate::levels::LEVELS;
use crate::props::HALF_HEIGHT;
use crate::screens::{Phase, Stage, start_level};

/// In metres a second.
const SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 4.2;

const CAMERA_OFFSET: Vec3 = Vec3::new(0.0, 13.0, 10.0);

/// The camera looks this far ahead of the player, in metres.
const LOOK_AHEAD: f32 = 4.0;

#[derive(Component)]
pub struct Player;

#[derive(Component)]
pub struct Exit;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera3d::default()))
        .add_systems(FixedUpdate, walk.run_if(in_state(Phase::Playing)))
        .add_systems(Update, (follow_with_camera, show_hiding, leave.run_if(in_state(Phase::Playing))));
}

pub fn player(at: Vec3) -> impl Bundle {
    let body = (RigidBody::Dynamic, Collider::capsule(0.4, 1.0), LockedAxes::ROTATION_LOCKED, TranslationInterpolation);
    // Guards walk round an `Avoided` agent, and its collider is left out of the navmesh.
    let avoided = (Avoided, NavAgent::default().with_origin_height(HALF_HEIGHT));
    let friction = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    (Player, body, friction, avoided, Transform::from_translation(at + Vec3::Y * HALF_HEIGHT))
}

fn walk(
    player: Single<(Entity, &mut Transform, &mut LinearVelocity), With<Player>>,
    sensors: Query<(), With<Sensor>>,
    keys: Res<ButtonInput<KeyCode>>,
    physics: SpatialQuery,
) {
    let (entity, mut transform, mut velocity) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let wish = Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    let is_floor = |other| other != entity && !sensors.contains(other);
    let (origin, reach) = (transform.translation, HALF_HEIGHT + 0.1);
    let is_grounded = physics.cast_ray_predicate(origin, Dir3::NEG_Y, reach, true, &default(), &is_floor).is_some();
    let rising = if is_grounded && keys.pressed(KeyCode::Space) { JUMP_SPEED } else { velocity.y };
    velocity.0 = (wish.normalize_or_zero() * SPEED).with_y(rising);
    if wish != Vec3::ZERO {
        transform.look_to(wish, Vec3::Y);
    }
}

fn follow_with_camera(
    mut camera: Single<&mut Transform, With<Camera>>,
    player: Single<&Transform, (With<Player>, Without<Camera>)>,
) {
    let focus = player.translation - Vec3::Z * LOOK_AHEAD;
    **camera = Transform::from_translation(focus + CAMERA_OFFSET).looking_at(focus, Vec3::Y);
}

/// Darkens the player inside a bush.
fn show_hiding(
    player: Single<(&Transform, &MeshMaterial3d<StandardMaterial>), With<Player>>,
    bushes: Query<(), With<Sensor>>,
    physics: SpatialQuery,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let is_hidden =
        physics.point_intersections(player.0.translation, &default()).into_iter().any(|own| bushes.contains(own));
    let colour = Color::from(if is_hidden { SKY_800 } else { SKY_400 });
    if let Some(mut material) = materials.get_mut(player.1).filter(|material| material.base_color != colour) {
        info!("the player is {}", if is_hidden { "hidden" } else { "in the open" });
        material.base_color = colour;
    }
}

/// Ends the level at the exit, or at the bottom of a ditch.
fn leave(
    player: Single<&Transform, With<Player>>,
    exit: Single<&Transform, With<Exit>>,
    stage: Res<State<Stage>>,
    mut commands: Commands,
) {
    match *stage.get() {
        _ if player.translation.y < -4.0 => commands.set_state(Phase::Caught),
        _ if player.translation.distance(exit.translation) > 1.5 => {}
        Stage::Level(level) if level + 1 < LEVELS => start_level(level + 1, &mut commands),
        _ => commands.set_state(Phase::Won),
    }
}
