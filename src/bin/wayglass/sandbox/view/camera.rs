//! The camera: orbit, pan and zoom, framing the level, and following an NPC.

use std::f32::consts::TAU;

use bevy::camera::SubCameraView;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};

use super::framing::{FIELD_OF_VIEW, HOME_PITCH, fit_points, home_yaw};
use super::sky::SKY_RADIUS;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// How far from a followed NPC the camera settles, in agent heights.
const FOLLOW_DISTANCE: f32 = 11.0;

/// How fast the keys pan, in camera distances per second, so that the speed on screen is the same at any zoom.
const PAN_SPEED: f32 = 0.6;

/// How much the camera eases into a zoom or a pan, from 0 to 1.
const SMOOTHNESS: f32 = 0.05;

pub const CAMERA_HINTS: &[Hint] = &[
    ("Right drag", "orbit"),
    ("Middle drag or WASD", "pan"),
    ("Wheel", "zoom"),
    ("C", "cut roofs"),
    ("0–9", "overlays"),
];

/// Moves the camera so that something fills the view.
#[derive(Message)]
pub enum FrameCamera {
    Level,
    Points(Vec<Vec3>),
}

/// Whether the camera stays on the selected NPC.
#[derive(Resource, Default, PartialEq)]
pub struct FollowCamera(pub bool);

pub fn spawn(mut commands: Commands) {
    // The lights are tuned so that colours come out as they were written, which tonemapping would undo.
    commands.spawn((Camera3d::default(), Tonemapping::None, DebandDither::Disabled));
}

pub fn set_up(
    current: Res<CurrentLevel>,
    window: Single<&Window>,
    camera: Single<Entity, With<Camera3d>>,
    mut commands: Commands,
) {
    let (focus, distance) = fit_points(current.framed_points(&current.level.settings), &current, &window);
    let home = Viewpoint { focus, yaw: home_yaw(&current), pitch: HOME_PITCH, distance };
    let Viewpoint { focus, yaw, pitch, distance } = current.initial_view.camera.unwrap_or(home);
    let sky_radius = SKY_RADIUS * current.radius();
    commands.entity(*camera).insert((
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, far: 2.0 * sky_radius, ..default() }),
        PanOrbitCamera {
            focus,
            target_focus: focus,
            radius: Some(distance),
            yaw: Some(yaw),
            pitch: Some(pitch),
            pitch_lower_limit: Some(-0.1),
            pitch_upper_limit: Some(1.55),
            zoom_lower_limit: 1.0,
            zoom_upper_limit: Some(sky_radius / 2.0),
            // `zooming` does these. It moves the focus too, so the two must ease at the same rate.
            zoom_sensitivity: 0.0,
            touch_enabled: false,
            zoom_smoothness: SMOOTHNESS,
            pan_smoothness: SMOOTHNESS,
            use_real_time: true,
            ..default()
        },
    ));
}

pub fn frame(
    mut requests: MessageReader<FrameCamera>,
    current: Res<CurrentLevel>,
    settings: Res<BakeSettings>,
    window: Single<&Window>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut follow: ResMut<FollowCamera>,
) {
    (orbit.target_focus, orbit.target_radius) = match requests.read().last() {
        None => return,
        Some(FrameCamera::Level) => fit_points(current.framed_points(&settings), &current, &window),
        Some(FrameCamera::Points(points)) => fit_points(points.iter().copied(), &current, &window),
    };
    let yaw = home_yaw(&current);
    let whole_turns = ((orbit.target_yaw - yaw) / TAU).round() * TAU;
    (orbit.target_yaw, orbit.target_pitch) = (yaw + whole_turns, HOME_PITCH);
    follow.0 = false;
}

pub fn assign_mouse_buttons(owner: Res<InputOwner>, keys: Keys, mut orbit: Single<&mut PanOrbitCamera>) {
    orbit.enabled = owner.world_has_pointer;
    // With Shift the right button pans, for mice that have no middle button.
    (orbit.button_orbit, orbit.button_pan) = match is_shift_down(&keys) {
        true => (MouseButton::Middle, MouseButton::Right),
        false => (MouseButton::Right, MouseButton::Middle),
    };
}

/// The direction in the world that WASD or the arrow keys mean, seen from the camera.
pub fn direction_from_keys(keys: &ButtonInput<KeyCode>, orbit: &PanOrbitCamera) -> Vec3 {
    let bindings = [
        ([KeyCode::KeyW, KeyCode::ArrowUp], Vec3::NEG_Z),
        ([KeyCode::KeyS, KeyCode::ArrowDown], Vec3::Z),
        ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec3::NEG_X),
        ([KeyCode::KeyD, KeyCode::ArrowRight], Vec3::X),
    ];
    let pressed = bindings.into_iter().filter(|(pair, _)| keys.any_pressed(*pair) && !is_control_down(keys));
    Quat::from_rotation_y(orbit.target_yaw) * pressed.map(|(_, direction)| direction).sum::<Vec3>()
}

pub fn handle_keys(
    keys: Keys,
    time: Res<Time<Real>>,
    steered_npcs: Query<(), With<Drive>>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut follow: ResMut<FollowCamera>,
    mut frame: MessageWriter<FrameCamera>,
) {
    let direction = direction_from_keys(&keys, &orbit);
    if direction != Vec3::ZERO && steered_npcs.is_empty() {
        let step = direction * orbit.target_radius * PAN_SPEED * capped_delta(&time);
        orbit.target_focus += step;
        follow.0 = false;
    }
    if keys.just_pressed(KeyCode::KeyF) {
        follow.0 = !follow.0;
    }
    if keys.any_just_pressed([KeyCode::Home, KeyCode::KeyR]) {
        frame.write(FrameCamera::Level);
    }
}

pub fn follow(
    selection: Res<Selection>,
    npcs: Query<&Transform>,
    settings: Res<BakeSettings>,
    mut follow: ResMut<FollowCamera>,
    mut orbit: Single<&mut PanOrbitCamera>,
) {
    let Some(npc) = selection.single().and_then(|npc| npcs.get(npc).ok()).filter(|_| follow.0) else {
        follow.set_if_neq(FollowCamera(false));
        return;
    };
    orbit.target_focus = npc.translation + Vec3::Y * settings.agent.height / 2.0;
    if follow.is_changed() {
        orbit.target_radius = orbit.target_radius.min(FOLLOW_DISTANCE * settings.agent.height);
    }
}

/// The panels cover the left and the bottom of the window, so the view is centred on the rest.
pub fn centre_beside_panels(window: Single<&Window>, owner: Res<InputOwner>, mut camera: Single<&mut Camera>) {
    let size = window.size().as_uvec2().max(UVec2::ONE);
    let covered = owner.free_area.map_or(0.0, |area| window.height() - area.bottom()).clamp(0.0, window.height() / 2.0);
    let full_size = UVec2::new(size.x + owner.panel_width() as u32, size.y - covered as u32);
    let view = Some(SubCameraView { full_size, offset: Vec2::ZERO, size });
    if camera.sub_camera_view != view {
        camera.sub_camera_view = view;
    }
}
