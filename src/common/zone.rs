//! Zones, which give an area type to part of the floor.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::area::AreaType;
use super::geometry::{nearest_on_segment, outline_contains};

/// Gives an area type to the floor inside an outline or along a stroke, like a convex volume in Recast. The outline may
/// be concave. The baked border is accurate to about a cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::zone")]
#[non_exhaustive]
pub struct Zone {
    /// The area type that the floor gets.
    pub area: AreaType,
    /// The corners of the outline, or the points that the stroke runs through.
    pub points: Vec<Vec3>,
    /// The width of the stroke, in metres. With `None`, the points are an outline.
    pub width: Option<f32>,
    /// How far the zone extends below its lowest point and above its highest, in metres. Floor outside that range keeps
    /// its type.
    pub depth: f32,
}

/// The default [`Zone::depth`], in metres. It allows for uneven floor, but does not reach the next storey.
const DEFAULT_DEPTH: f32 = 1.0;

impl Zone {
    /// A zone that covers the floor inside an outline.
    pub fn outline(area: AreaType, corners: impl IntoIterator<Item = Vec3>) -> Self {
        Self { area, points: corners.into_iter().collect(), width: None, depth: DEFAULT_DEPTH }
    }

    /// A zone that covers the floor along a line, such as a road. A single point gives a disc.
    pub fn stroke(area: AreaType, points: impl IntoIterator<Item = Vec3>, width: f32) -> Self {
        Self { width: Some(width), ..Self::outline(area, points) }
    }

    /// Whether a point on the floor is inside the zone.
    pub fn covers(&self, point: Vec3) -> bool {
        if !self.heights().is_some_and(|heights| heights.contains(&point.y)) {
            return false;
        }
        let point = point.xz().as_dvec2();
        let corners: Vec<_> = self.points.iter().map(|corner| corner.xz().as_dvec2()).collect();
        let Some(width) = self.width else { return outline_contains(&corners, point) };
        // The first segment has no length, so that a single point gives a disc.
        let mut segments = corners.iter().take(1).chain(&corners).zip(&corners);
        segments.any(|(&from, &to)| nearest_on_segment(from, to, point).distance(point) <= f64::from(width) / 2.0)
    }

    /// The range of heights that the zone covers, or `None` if it has no points.
    pub(crate) fn heights(&self) -> Option<RangeInclusive<f32>> {
        let heights = || self.points.iter().map(|point| point.y);
        Some(heights().reduce(f32::min)? - self.depth..=heights().reduce(f32::max)? + self.depth)
    }
}
