//! The input of a path query.

use glam::Vec3;

use crate::common::filter::Filter;
use crate::search::Algorithm;

/// A request for a path.
///
/// ```
/// # use wayglass::{Algorithm, PathRequest, glam::Vec3};
/// let request = PathRequest::new(Vec3::ZERO, Vec3::X).with_algorithm(Algorithm::GridJps).with_partial(true);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathRequest {
    /// Where the path starts. It is snapped to the floor, as in
    /// [`NavWorld::nearest_point`](crate::NavWorld::nearest_point).
    pub start: Vec3,
    /// Where the path should end. It is snapped in the same way.
    pub goal: Vec3,
    /// The algorithm, or `None` for the pathfinder's own.
    pub algorithm: Option<Algorithm>,
    /// Whether an unreachable goal gets a path to the nearest point that can be reached.
    pub partial: bool,
    /// How far the start and the goal may be snapped, in metres, or `None` for
    /// [`NavWorld::snap_range`](crate::NavWorld::snap_range).
    pub snap_range: Option<f32>,
    /// The costs of areas, and the kinds of link that may be used. The start and the goal snap only to floor that the
    /// filter allows.
    pub filter: Filter,
}

impl PathRequest {
    /// A request for a complete path, using the pathfinder's own algorithm.
    pub fn new(start: Vec3, goal: Vec3) -> Self {
        Self { start, goal, algorithm: None, partial: false, snap_range: None, filter: Filter::default() }
    }

    /// Sets [`algorithm`](Self::algorithm).
    pub fn with_algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = Some(algorithm);
        self
    }

    /// Sets [`partial`](Self::partial).
    pub fn with_partial(mut self, partial: bool) -> Self {
        self.partial = partial;
        self
    }

    /// Sets [`snap_range`](Self::snap_range).
    pub fn with_snap_range(mut self, metres: f32) -> Self {
        self.snap_range = Some(metres);
        self
    }

    /// Sets [`filter`](Self::filter).
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }
}
