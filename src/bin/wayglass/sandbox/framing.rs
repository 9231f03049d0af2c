//! Works out where the camera must be for some points to fill the view.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::Stage;
use super::panels::PANEL_WIDTH;

pub const FIELD_OF_VIEW: f32 = 0.6;

pub const HOME_PITCH: f32 = 0.75;

/// A little askew, with the level's longer side across the window.
pub fn home_yaw(stage: &Stage) -> f32 {
    let size = stage.max - stage.min;
    0.16 + if size.z > 1.2 * size.x { TAU / 4.0 } else { 0.0 }
}

/// The focus and the distance from which some points just fit beside the panel.
pub fn overview(points: impl Iterator<Item = Vec3> + Clone, stage: &Stage, window: &Window) -> (Vec3, f32) {
    let (count, total) =
        points.clone().fold((0.0, 0.0), |(count, total), point| (count + 1.0, total + f64::from(point.y)));
    let to_view = (Quat::from_rotation_y(home_yaw(stage)) * Quat::from_rotation_x(-HOME_PITCH)).inverse();
    let aspect = ((window.width() - PANEL_WIDTH) / window.height().max(1.0)).max(0.3);
    // The bottom of the window is left to the hints.
    let slopes = Vec2::new(aspect * 0.98, 0.86) * (FIELD_OF_VIEW / 2.0).tan();
    // For each side of the view, the plane of its slope that just touches the points.
    let seen = points.map(|point| to_view * (point - stage.centre()));
    let reaches = seen.map(|point| [point.truncate(), -point.truncate()].map(|side| side + point.z * slopes));
    let [high, low] = reaches.fold([Vec2::MIN; 2], |[high, low], [up, down]| [high.max(up), low.max(down)]);
    let eye = ((high - low) / 2.0).extend(((high + low) / 2.0 / slopes).max_element());
    let eye = stage.centre() + to_view.inverse() * eye.with_y(eye.y - eye.z * slopes.y * 0.06);
    // The focus is where the middle of the view is level with the points' mean.
    let distance = ((eye.y - (total / count) as f32) / HOME_PITCH.sin()).max(2.0);
    (eye - to_view.inverse() * Vec3::Z * distance, distance)
}
