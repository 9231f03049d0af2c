//! The camera: orbit, pan and zoom, framing the level, and following an NPC.

use bevy::camera::SubCameraView;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};

use super::orders::Selection;
use super::panels::PANEL_WIDTH;
use super::pointer::{InputOwner, is_shift_down, world_has_keys};
use super::sky::SKY_RADII;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .init_resource::<Following>()
        .add_message::<FrameLevel>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                (share_mouse, move_by_keys.run_if(world_has_keys)).in_set(Phase::Input),
                (frame_level.run_if(on_message::<FrameLevel>), follow, centre_beside_panel).chain().in_set(Phase::Act),
            ),
        );
}

/// Brings the whole level into view.
#[derive(Message)]
pub struct FrameLevel;

/// Whether the camera stays on the selected NPC.
#[derive(Resource, Default, PartialEq)]
pub struct Following(pub bool);

const FIELD_OF_VIEW: f32 = 0.6;
const HOME_YAW: f32 = 0.3;
const HOME_PITCH: f32 = 0.68;

/// How far from a followed NPC the camera settles, in agent heights.
const FOLLOWING_DISTANCE: f32 = 11.0;

fn spawn(stage: Res<Stage>, window: Single<&Window, With<PrimaryWindow>>, mut commands: Commands) {
    let (focus, distance) = overview(&stage, &window);
    let far = 2.0 * SKY_RADII * stage.radius();
    commands.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, far, ..default() }),
        // The light is tuned so that the palette comes out as it was written.
        (Tonemapping::None, DebandDither::Disabled),
        PanOrbitCamera {
            focus,
            radius: Some(distance),
            yaw: Some(HOME_YAW),
            pitch: Some(HOME_PITCH),
            pitch_lower_limit: Some(-0.1),
            pitch_upper_limit: Some(1.55),
            zoom_lower_limit: 1.0,
            zoom_upper_limit: Some(SKY_RADII / 2.0 * stage.radius()),
            button_orbit: MouseButton::Right,
            use_real_time: true,
            ..default()
        },
    ));
}

/// The focus and the distance from which the whole level just fits beside the panel.
fn overview(stage: &Stage, window: &Window) -> (Vec3, f32) {
    let points = || stage.level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
    let to_view = (Quat::from_rotation_y(HOME_YAW) * Quat::from_rotation_x(-HOME_PITCH)).inverse();
    let aspect = ((window.width() - PANEL_WIDTH) / window.height().max(1.0)).max(0.3);
    let slopes = Vec2::new(aspect, 0.9) * (FIELD_OF_VIEW / 2.0).tan() * 0.97;
    let focus = stage.centre().with_y(stage.min.y.lerp(stage.max.y, 0.2));
    let needed = |point: Vec3| {
        let seen = to_view * (point - focus);
        seen.z + (seen.truncate().abs() / slopes).max_element()
    };
    (focus, points().map(needed).fold(4.0, f32::max))
}

fn frame_level(
    stage: Res<Stage>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut following: ResMut<Following>,
) {
    (orbit.target_focus, orbit.target_radius) = overview(&stage, &window);
    let whole_turns = ((orbit.target_yaw - HOME_YAW) / std::f32::consts::TAU).round() * std::f32::consts::TAU;
    (orbit.target_yaw, orbit.target_pitch) = (HOME_YAW + whole_turns, HOME_PITCH);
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

fn move_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut following: ResMut<Following>,
    mut framing: MessageWriter<FrameLevel>,
) {
    let ways = [
        ([KeyCode::KeyW, KeyCode::ArrowUp], Vec3::NEG_Z),
        ([KeyCode::KeyS, KeyCode::ArrowDown], Vec3::Z),
        ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec3::NEG_X),
        ([KeyCode::KeyD, KeyCode::ArrowRight], Vec3::X),
    ];
    let way: Vec3 = ways.into_iter().filter(|(pair, _)| keys.any_pressed(*pair)).map(|(_, way)| way).sum();
    if way != Vec3::ZERO {
        let step =
            Quat::from_rotation_y(orbit.target_yaw) * way * orbit.target_radius * 0.6 * time.delta_secs().min(0.1);
        orbit.target_focus += step;
        following.0 = false;
    }
    if keys.just_pressed(KeyCode::KeyF) {
        following.0 = !following.0;
    }
    if keys.any_just_pressed([KeyCode::Home, KeyCode::KeyR]) {
        framing.write(FrameLevel);
    }
}

fn follow(
    selection: Res<Selection>,
    npcs: Query<&Transform>,
    settings: Res<wayglass::BakeSettings>,
    mut following: ResMut<Following>,
    mut orbit: Single<&mut PanOrbitCamera>,
) {
    let Some(npc) = selection.0.and_then(|npc| npcs.get(npc).ok()).filter(|_| following.0) else {
        following.set_if_neq(Following(false));
        return;
    };
    orbit.target_focus = npc.translation + Vec3::Y * settings.agent.height / 2.0;
    if following.is_changed() {
        orbit.target_radius = orbit.target_radius.min(FOLLOWING_DISTANCE * settings.agent.height);
    }
}

/// The panel covers the left of the window, so the middle of the view is shifted to the middle of the rest.
fn centre_beside_panel(window: Single<&Window, With<PrimaryWindow>>, mut camera: Single<&mut Camera>) {
    let size = window.size().as_uvec2().max(UVec2::ONE);
    let view = Some(SubCameraView { full_size: size + UVec2::X * PANEL_WIDTH as u32, offset: Vec2::ZERO, size });
    if camera.sub_camera_view != view {
        camera.sub_camera_view = view;
    }
}
