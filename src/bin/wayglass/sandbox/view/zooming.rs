//! The wheel and the fingers. Both zoom towards what they point at, which the orbit camera's own controls cannot do.

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};

use super::camera::FollowCamera;
use super::framing::FIELD_OF_VIEW;
use super::picking::Picker;
use crate::sandbox::prelude::*;

/// What is left of the camera's distance after one notch of the wheel.
const ZOOM_PER_NOTCH: f32 = 0.82;

/// A touchpad and a browser report pixels, and this many count as a notch.
const PIXELS_PER_NOTCH: f32 = 100.0;

/// How far two fingers turn the camera when they cross the window's height, in radians.
const TURN_PER_HEIGHT: f32 = 3.0;

/// Scaling the camera's position about a point keeps that point still on the screen.
fn zoom(orbit: &mut PanOrbitCamera, factor: f32, towards: Option<Vec2>, picker: &Picker) {
    let focus = orbit.target_focus;
    let on_plane = |pixel| picker.ray(pixel)?.plane_intersection_point(focus, InfinitePlane3d::default());
    let is_near = |point: &Vec3| point.distance(focus) < 2.0 * orbit.target_radius;
    let anchor = towards.and_then(|pixel| picker.point_at(pixel).or_else(|| on_plane(pixel).filter(is_near)));
    let radius =
        (orbit.target_radius * factor).min(orbit.zoom_upper_limit.unwrap_or(f32::MAX)).max(orbit.zoom_lower_limit);
    (orbit.target_focus, orbit.target_radius) =
        (anchor.unwrap_or(focus).lerp(focus, radius / orbit.target_radius), radius);
}

pub fn handle_wheel(
    (scroll, follow): (Res<AccumulatedMouseScroll>, Res<FollowCamera>),
    picker: Picker,
    mut orbit: Single<&mut PanOrbitCamera>,
) {
    let notches = scroll.delta.y / if scroll.unit == MouseScrollUnit::Pixel { PIXELS_PER_NOTCH } else { 1.0 };
    if let Some(cursor) = picker.cursor().filter(|_| notches != 0.0) {
        zoom(&mut orbit, ZOOM_PER_NOTCH.powf(notches), Some(cursor).filter(|_| !follow.0), &picker);
    }
}

/// Two fingers orbit and pinch, and three pan. `last` has their number, their middle and their spread.
pub fn handle_fingers(
    (touches, owner): (Res<Touches>, Res<InputOwner>),
    window: Single<&Window>,
    picker: Picker,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut last: Local<(usize, Vec2, f32)>,
) {
    let fingers: Vec<Vec2> = touches.iter().map(|finger| finger.position()).collect();
    let middle = fingers.iter().sum::<Vec2>() / fingers.len().max(1) as f32;
    let spread = fingers.iter().map(|finger| finger.distance(middle)).sum::<f32>().max(1.0);
    let (count, last_middle, last_spread) = std::mem::replace(&mut *last, (fingers.len(), middle, spread));
    let moved = (middle - last_middle) / window.height().max(1.0);
    match count {
        _ if count != fingers.len() || !owner.world_has_pointer => {}
        2 => {
            orbit.target_yaw -= moved.x * TURN_PER_HEIGHT;
            orbit.target_pitch += moved.y * TURN_PER_HEIGHT;
            zoom(&mut orbit, last_spread / spread, Some(middle), &picker);
        }
        3.. => {
            let shift = Quat::from_rotation_y(orbit.target_yaw) * Vec3::new(moved.x, 0.0, moved.y);
            let metres_per_height = orbit.target_radius * FIELD_OF_VIEW;
            orbit.target_focus -= shift * metres_per_height;
        }
        _ => {}
    }
}
