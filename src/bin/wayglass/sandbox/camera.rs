//! The camera: orbit, pan and zoom, framing the level, and following an NPC.

use std::f32::consts::TAU;

use bevy::camera::SubCameraView;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use wayglass::BakeSettings;
use wayglass::plugin::Drive;

use super::framing::{FIELD_OF_VIEW, HOME_PITCH, home_yaw, overview};
use super::panels::PANEL_WIDTH;
use super::pointer::{InputOwner, is_control_down, is_shift_down, world_has_keys};
use super::selection::Selection;
use super::sky::SKY_RADII;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .init_resource::<Following>()
        .add_message::<Frame>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                fit_to_stage.in_set(Phase::Populate),
                (share_mouse, move_by_keys.run_if(world_has_keys)).in_set(Phase::Input),
                (frame, follow, centre_beside_panel).chain().in_set(Phase::Act),
            ),
        );
}

/// Brings something into view.
#[derive(Message)]
pub enum Frame {
    Level,
    Points(Vec<Vec3>),
}

/// Whether the camera stays on the selected NPC.
#[derive(Resource, Default, PartialEq)]
pub struct Following(pub bool);

/// How far from a followed NPC the camera settles, in agent heights.
const FOLLOWING_DISTANCE: f32 = 11.0;

fn spawn(mut commands: Commands) {
    // The light is tuned so that the palette comes out as it was written.
    commands.spawn((Camera3d::default(), Tonemapping::None, DebandDither::Disabled));
}

fn fit_to_stage(
    stage: Res<Stage>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<Entity, With<Camera3d>>,
    mut commands: Commands,
) {
    let (focus, distance) = overview(stage.corners(&stage.level.settings), &stage, &window);
    let far = 2.0 * SKY_RADII * stage.radius();
    commands.entity(*camera).insert((
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, far, ..default() }),
        PanOrbitCamera {
            focus,
            target_focus: focus,
            radius: Some(distance),
            yaw: Some(home_yaw(&stage)),
            pitch: Some(HOME_PITCH),
            pitch_lower_limit: Some(-0.1),
            pitch_upper_limit: Some(1.55),
            zoom_lower_limit: 1.0,
            zoom_upper_limit: Some(SKY_RADII / 2.0 * stage.radius()),
            use_real_time: true,
            ..default()
        },
    ));
}

fn frame(
    mut requests: MessageReader<Frame>,
    (stage, settings): (Res<Stage>, Res<BakeSettings>),
    window: Single<&Window, With<PrimaryWindow>>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut following: ResMut<Following>,
) {
    (orbit.target_focus, orbit.target_radius) = match requests.read().last() {
        None => return,
        Some(Frame::Level) => overview(stage.corners(&settings), &stage, &window),
        Some(Frame::Points(points)) => overview(points.iter().copied(), &stage, &window),
    };
    let yaw = home_yaw(&stage);
    let whole_turns = ((orbit.target_yaw - yaw) / TAU).round() * TAU;
    (orbit.target_yaw, orbit.target_pitch) = (yaw + whole_turns, HOME_PITCH);
    following.0 = false;
}

fn share_mouse(owner: Res<InputOwner>, keys: Res<ButtonInput<KeyCode>>, mut orbit: Single<&mut PanOrbitCamera>) {
    orbit.enabled = owner.world_has_pointer;
    // Shift and the right button pan too, for those with no middle button.
    (orbit.button_orbit, orbit.button_pan) = if is_shift_down(&keys) {
        (MouseButton::Middle, MouseButton::Right)
    } else {
        (MouseButton::Right, MouseButton::Middle)
    };
}

/// Where WASD or the arrows point, as the camera sees it.
pub fn way_by_keys(keys: &ButtonInput<KeyCode>, orbit: &PanOrbitCamera) -> Vec3 {
    let ways = [
        ([KeyCode::KeyW, KeyCode::ArrowUp], Vec3::NEG_Z),
        ([KeyCode::KeyS, KeyCode::ArrowDown], Vec3::Z),
        ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec3::NEG_X),
        ([KeyCode::KeyD, KeyCode::ArrowRight], Vec3::X),
    ];
    let pressed = ways.into_iter().filter(|(pair, _)| keys.any_pressed(*pair) && !is_control_down(keys));
    Quat::from_rotation_y(orbit.target_yaw) * pressed.map(|(_, way)| way).sum::<Vec3>()
}

fn move_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    steered: Query<(), With<Drive>>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut following: ResMut<Following>,
    mut framing: MessageWriter<Frame>,
) {
    let way = way_by_keys(&keys, &orbit);
    if way != Vec3::ZERO && steered.is_empty() {
        let step = way * orbit.target_radius * 0.6 * time.delta_secs().min(0.1);
        orbit.target_focus += step;
        following.0 = false;
    }
    if keys.just_pressed(KeyCode::KeyF) {
        following.0 = !following.0;
    }
    if keys.any_just_pressed([KeyCode::Home, KeyCode::KeyR]) {
        framing.write(Frame::Level);
    }
}

fn follow(
    selection: Res<Selection>,
    npcs: Query<&Transform>,
    settings: Res<BakeSettings>,
    mut following: ResMut<Following>,
    mut orbit: Single<&mut PanOrbitCamera>,
) {
    let Some(npc) = selection.only().and_then(|npc| npcs.get(npc).ok()).filter(|_| following.0) else {
        following.set_if_neq(Following(false));
        return;
    };
    orbit.target_focus = npc.translation + Vec3::Y * settings.agent.height / 2.0;
    if following.is_changed() {
        orbit.target_radius = orbit.target_radius.min(FOLLOWING_DISTANCE * settings.agent.height);
    }
}

/// The panels cover the left and the bottom of the window, so the view is fitted to the rest.
fn centre_beside_panel(
    window: Single<&Window, With<PrimaryWindow>>,
    owner: Res<InputOwner>,
    mut camera: Single<&mut Camera>,
) {
    let size = window.size().as_uvec2().max(UVec2::ONE);
    let covered = owner.free_area.map_or(0.0, |area| window.height() - area.bottom()).clamp(0.0, window.height() / 2.0);
    let full_size = UVec2::new(size.x + PANEL_WIDTH as u32, size.y - covered as u32);
    let view = Some(SubCameraView { full_size, offset: Vec2::ZERO, size });
    if camera.sub_camera_view != view {
        camera.sub_camera_view = view;
    }
}
