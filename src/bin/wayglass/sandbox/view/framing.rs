//! Works out where the camera must be for some points to fill the view.

use std::f32::consts::FRAC_PI_2;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;
use crate::sandbox::shared::theme::{PANEL_WIDTH, is_narrow};

/// The vertical field of view, in radians.
pub const FIELD_OF_VIEW: f32 = 0.6;

/// How far the camera looks down when it frames the level, in radians.
pub const HOME_PITCH: f32 = 0.75;

/// How far the camera is turned off the level's axes, in radians, so that walls show their sides.
const HOME_SKEW: f32 = 0.16;

/// The shares of the view's width and height that the points fill. The rest of the height is for the hints.
const FILL: Vec2 = Vec2::new(0.98, 0.86);

/// How far the points are moved up, clear of the hints, as a share of half the view's height.
const RAISE: f32 = 0.06;

/// The yaw that puts the level's longer side across the window.
pub fn home_yaw(current: &CurrentLevel) -> f32 {
    let size = current.max - current.min;
    HOME_SKEW + if size.z > 1.2 * size.x { FRAC_PI_2 } else { 0.0 }
}

/// Returns the focus and the distance from which the points just fit beside the side panel.
pub fn fit_points(points: impl Iterator<Item = Vec3> + Clone, current: &CurrentLevel, window: &Window) -> (Vec3, f32) {
    let (count, total_height) =
        points.clone().fold((0.0, 0.0), |(count, total), point| (count + 1.0, total + f64::from(point.y)));
    let to_view = (Quat::from_rotation_y(home_yaw(current)) * Quat::from_rotation_x(-HOME_PITCH)).inverse();
    let panel = if is_narrow(window.width()) { 0.0 } else { PANEL_WIDTH };
    let aspect = ((window.width() - panel) / window.height().max(1.0)).max(0.3);
    let slopes = Vec2::new(aspect, 1.0) * FILL * (FIELD_OF_VIEW / 2.0).tan();
    // Push each of the frustum's four side planes outwards until it just touches the points.
    let in_view = points.map(|point| to_view * (point - current.centre()));
    let offsets = in_view.map(|point| [point.truncate(), -point.truncate()].map(|side| side + point.z * slopes));
    let [high, low] = offsets.fold([Vec2::MIN; 2], |[high, low], [up, down]| [high.max(up), low.max(down)]);
    let eye = ((high - low) / 2.0).extend(((high + low) / 2.0 / slopes).max_element());
    let eye = current.centre() + to_view.inverse() * eye.with_y(eye.y - eye.z * slopes.y * RAISE);
    // The focus is where the camera's axis reaches the points' mean height.
    let distance = ((eye.y - (total_height / count) as f32) / HOME_PITCH.sin()).max(2.0);
    (eye - to_view.inverse() * Vec3::Z * distance, distance)
}
