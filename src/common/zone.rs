//! Patches of floor that have an area type.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};

use super::area::AreaType;
use super::geometry::{nearest_on_segment, outline_contains};

/// Gives an area type to the floor within an outline, or along a stroke. It is as exact as the cells are.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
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

    /// Whether a point of the floor is in it.
    pub fn covers(&self, point: Vec3) -> bool {
        let (plan, points): (_, Vec<_>) =
            (point.xz().as_dvec2(), self.points.iter().map(|own| own.xz().as_dvec2()).collect());
        let mut legs = points.iter().take(1).chain(&points).zip(&points);
        self.heights().is_some_and(|heights| heights.contains(&point.y))
            && match self.width {
                Some(width) => {
                    legs.any(|(&from, &to)| nearest_on_segment(from, to, plan).distance(plan) <= f64::from(width) / 2.0)
                }
                None => outline_contains(&points, plan),
            }
    }

    pub(crate) fn heights(&self) -> Option<RangeInclusive<f32>> {
        let heights = || self.points.iter().map(|point| point.y);
        Some(heights().reduce(f32::min)? - self.depth..=heights().reduce(f32::max)? + self.depth)
    }
}
