//! The gizmos for markers such as goals, pins and outlines: thick lines that show through everything.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct MarkerGizmos;

pub fn config() -> GizmoConfig {
    // At a bias of -1, a line would be on the near plane, and be clipped in places.
    GizmoConfig { line: GizmoLineConfig { width: 3.0, ..default() }, depth_bias: -0.99, ..default() }
}

/// The placement that lays a gizmo's circle flat on the ground at a point.
pub fn horizontal_at(point: Vec3) -> Isometry3d {
    Isometry3d::new(point, Quat::from_rotation_x(FRAC_PI_2))
}

/// Outlines the box with these least and greatest corners.
pub fn draw_box(markers: &mut Gizmos<MarkerGizmos>, [min, max]: [Vec3; 2], colour: Color) {
    markers.cube(Transform::from_translation(min.midpoint(max)).with_scale(max - min), colour);
}
