//! Patches of floor that have an area type.

use glam::Vec3;

use crate::area::AreaType;

/// Gives an area type to the floor within an outline, or along a stroke. It is as exact as the cells are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// What the floor becomes.
    pub area: AreaType,
    /// The corners of the outline, or the points that the stroke runs through.
    pub points: Vec<Vec3>,
    /// How wide the stroke is, in metres. Without this, the points are an outline.
    pub width: Option<f32>,
    /// How far it reaches below its lowest point and above its highest, in metres. Other storeys are left alone.
    pub depth: f32,
}

impl Zone {
    /// The floor within an outline of any shape.
    pub fn outline(area: AreaType, corners: impl IntoIterator<Item = Vec3>) -> Self {
        Self { area, points: corners.into_iter().collect(), width: None, depth: 1.0 }
    }

    /// The floor along a line, such as a road. With one point it is a disc.
    pub fn stroke(area: AreaType, points: impl IntoIterator<Item = Vec3>, width: f32) -> Self {
        Self { width: Some(width), ..Self::outline(area, points) }
    }
}
