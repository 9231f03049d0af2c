//! Obstacles, which are carved out of a baked world.

use glam::{Affine3A, DVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::convex;
use super::geometry::{MAX_HEIGHT, ring_pairs};
use super::solids::{lift, loft};
use crate::common::math;

/// The greatest width, height or radius of an obstacle, in metres. Anything larger is surely a mistake.
const MAX_SIZE: f32 = 10_000.0;

/// How much longer than its convex hull an outline may be, as a fraction. It allows for rounded corners on a side.
const CONVEX_TOLERANCE: f64 = 1e-6;

/// An upright, convex obstacle that is carved out of a baked world, like Unity's `NavMeshObstacle`. See
/// [`NavWorld::with_obstacles`](crate::NavWorld::with_obstacles).
///
/// With the `bevy` feature it is also a component, and its shape is then relative to the entity's transform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::component::Component, bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", reflect(opaque, Clone), type_path = "wayglass::obstacle")]
#[cfg_attr(feature = "bevy", require(super::nav_geometry::NavGeometry))]
pub struct NavObstacle {
    /// The obstacle has everything between the lowest and the highest of these points, and within `radius` of their
    /// hull in plan view.
    points: Vec<Vec3>,
    pub(crate) radius: f32,
}

/// Why an obstacle makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ObstacleError {
    /// A width, a height or a radius is out of range.
    #[error("an obstacle's size must be more than 0 and at most {MAX_SIZE} metres, but it is {0}")]
    Size(f32),
    /// A position or a turn is not finite, or is absurdly far from the origin.
    #[error("an obstacle's position and turn must be finite, and within {MAX_HEIGHT} metres of the origin")]
    Position,
    /// The outline has a dent, or crosses itself.
    #[error("an obstacle's outline must be convex; split it into several obstacles")]
    NotConvex,
    /// The corners are too few, or all on one line.
    #[error("an obstacle needs at least three corners that are not on one line in plan view")]
    NoArea,
}

impl NavObstacle {
    /// A box. `base` is the middle of its bottom face, and it is turned by `turn` degrees about the Y axis.
    pub fn cuboid(base: Vec3, size: Vec3, turn: f32) -> Result<Self, ObstacleError> {
        size.to_array().into_iter().try_for_each(check_size)?;
        let rotation = math::rotation(Vec3::Y, turn.to_radians());
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Self::extruded(&corners.map(|(x, z)| base + rotation * (size * Vec3::new(x, 0.0, z))), size.y, 0.0)
    }

    /// A cylinder. `base` is the middle of its bottom face.
    pub fn cylinder(base: Vec3, radius: f32, height: f32) -> Result<Self, ObstacleError> {
        check_size(radius).and(Self::extruded(&[base], height, radius))
    }

    /// A prism that stands on a convex outline. The corners may run either way round.
    pub fn prism(outline: &[Vec3], height: f32) -> Result<Self, ObstacleError> {
        let prism = Self::extruded(outline, height, 0.0)?.with_area()?;
        let perimeter = |ring: &[DVec2]| ring_pairs(ring).map(|(a, b)| a.distance(*b)).sum::<f64>();
        let given: Vec<DVec2> = outline.iter().map(|corner| corner.xz().as_dvec2()).collect();
        let is_convex = perimeter(&given) <= perimeter(&prism.outline()) * (1.0 + CONVEX_TOLERANCE);
        if is_convex { Ok(prism) } else { Err(ObstacleError::NotConvex) }
    }

    /// The smallest prism that has all of some points, such as the vertices of a model.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Result<Self, ObstacleError> {
        let all = Self::checked(points.into_iter().collect(), 0.0)?.with_area()?;
        let ([bottom, top], outline) = (all.heights(), all.outline());
        let at = |height: f32| outline.iter().map(move |corner| Vec3::new(corner.x as f32, height, corner.y as f32));
        Ok(Self { points: at(bottom).chain(at(top)).collect(), radius: 0.0 })
    }

    /// The obstacle moved, turned and scaled. If it is tilted, the result is the upright prism round it.
    pub fn transformed(&self, transform: Affine3A) -> Result<Self, ObstacleError> {
        let scale = transform.matrix3.x_axis.length().max(transform.matrix3.z_axis.length());
        let points = self.points.iter().map(|&point| transform.transform_point3(point));
        Self::checked(points.collect(), self.radius * scale)
    }

    /// An obstacle that keeps all its points, so that it still fits them closely when it is tilted.
    #[cfg(feature = "bevy")]
    pub(crate) fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut points: Vec<Vec3> = points.into_iter().collect();
        points.sort_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        Self { points, radius: 0.0 }
    }

    /// The smallest obstacle that has all of some others.
    #[cfg(feature = "bevy")]
    pub(crate) fn union<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let radius = parts.clone().map(|part| part.radius).reduce(f32::max)?;
        Some(Self { points: parts.flat_map(|part| &part.points).copied().collect(), radius })
    }

    /// The obstacle's outline in plan view, standing on the ground.
    #[cfg(feature = "bevy")]
    pub(crate) fn standing(&self, height: f32) -> Self {
        let points = self.points.iter().flat_map(|point| [point.with_y(0.0), point.with_y(height)]);
        Self { points: points.collect(), ..*self }
    }

    /// A key for putting obstacles in an order that depends on nothing but their places.
    #[cfg(feature = "bevy")]
    pub(crate) fn sort_key(&self) -> Option<[u32; 3]> {
        self.points.first().map(|point| point.to_array().map(f32::to_bits))
    }

    pub(crate) fn grown(self, metres: f32) -> Self {
        Self { radius: self.radius + metres, ..self }
    }

    fn extruded(base: &[Vec3], height: f32, radius: f32) -> Result<Self, ObstacleError> {
        check_size(height)?;
        Self::checked(base.iter().flat_map(|&corner| [corner, corner + Vec3::Y * height]).collect(), radius)
    }

    fn checked(points: Vec<Vec3>, radius: f32) -> Result<Self, ObstacleError> {
        let mut lengths = points.iter().flat_map(Vec3::to_array).chain([radius]);
        let is_near = lengths.all(|length| f64::from(length.abs()) <= MAX_HEIGHT);
        if is_near { Ok(Self { points, radius }) } else { Err(ObstacleError::Position) }
    }

    fn with_area(self) -> Result<Self, ObstacleError> {
        if self.outline().len() >= 3 { Ok(self) } else { Err(ObstacleError::NoArea) }
    }

    /// The hull of the points in plan view, in metres.
    pub(crate) fn outline(&self) -> Vec<DVec2> {
        convex::hull(self.points.iter().map(|point| point.xz().as_dvec2()))
    }

    /// The triangles of the obstacle, as a closed solid.
    pub(crate) fn solid(&self) -> Vec<[Vec3; 3]> {
        /// `grown` chooses its number of corners for lattice units, of which a default world has about this many in a metre.
        const UNITS: f64 = 2e4;
        let mut outline: Vec<DVec2> = self.outline().into_iter().map(|corner| corner * UNITS).collect();
        if self.radius > 0.0 {
            outline = convex::grown(&outline, f64::from(self.radius) * UNITS);
        }
        let ring = |height: f32| outline.iter().rev().map(move |corner| lift((corner / UNITS).as_vec2(), height));
        let [bottom, top] = self.heights().map(|height| ring(height).collect::<Vec<_>>());
        if outline.len() < 3 { Vec::new() } else { loft(&bottom, &top) }
    }

    /// Whether a point is inside the obstacle, or within some metres of it.
    pub(crate) fn is_within(&self, point: Vec3, metres: f32) -> bool {
        let [bottom, top] = self.heights();
        (bottom - metres..=top + metres).contains(&point.y)
            && convex::distance_to_point(&self.outline(), point.xz().as_dvec2()) <= f64::from(self.radius + metres)
    }

    /// The heights of the bottom and the top.
    pub(crate) fn heights(&self) -> [f32; 2] {
        self.points.iter().fold([f32::MAX, f32::MIN], |[low, high], point| [low.min(point.y), high.max(point.y)])
    }

    /// Whether two obstacles differ by less than `tolerance` metres everywhere.
    #[cfg(feature = "bevy")]
    pub(crate) fn is_near(&self, other: &Self, tolerance: f32) -> bool {
        self.points.len() == other.points.len()
            && (self.radius - other.radius).abs() < tolerance
            && self.points.iter().zip(&other.points).all(|(a, b)| a.distance(*b) < tolerance)
    }
}

fn check_size(metres: f32) -> Result<(), ObstacleError> {
    if metres > 0.0 && metres <= MAX_SIZE { Ok(()) } else { Err(ObstacleError::Size(metres)) }
}
