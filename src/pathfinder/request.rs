//! What is asked of a pathfinder.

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
    /// Where the path starts. It is snapped as by [`NavWorld::nearest_point`](crate::NavWorld::nearest_point).
    pub start: Vec3,
    /// Where it should end. It is snapped in the same way.
    pub goal: Vec3,
    /// The algorithm, if not the pathfinder's own.
    pub algorithm: Option<Algorithm>,
    /// Whether a goal that cannot be reached gets a path to the nearest point that can.
    pub partial: bool,
    /// How far the ends may be snapped, in metres, if not [`NavWorld::snap_range`](crate::NavWorld::snap_range).
    pub snap_range: Option<f32>,
    /// What areas and links are worth to this traveller. The ends snap only to floor that it allows.
    pub filter: Filter,
}

impl PathRequest {
    /// A request for a complete path, by the pathfinder's own algorithm.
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
