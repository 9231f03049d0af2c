//! The gizmos for markers such as goals, pins and outlines: thick lines that show through everything.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

/// At a bias of -1, a line would be on the near plane, and be clipped in places.
pub const DEPTH_BIAS: f32 = -0.99;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct MarkerGizmos;

pub type Markers<'w, 's> = Gizmos<'w, 's, MarkerGizmos>;

/// Lines of a width in pixels. A negative bias pulls them towards the camera.
pub fn line_style(width: f32, depth_bias: f32) -> GizmoConfig {
    GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias, ..default() }
}

/// The placement that lays a gizmo's circle flat on the ground at a point.
pub fn horizontal_at(point: Vec3) -> Isometry3d {
    Isometry3d::new(point, Quat::from_rotation_x(FRAC_PI_2))
}

/// Outlines the box with these least and greatest corners.
pub fn draw_box(markers: &mut Markers, [min, max]: [Vec3; 2], colour: Color) {
    markers.cube(Transform::from_translation(min.midpoint(max)).with_scale(max - min), colour);
}
