//! The input of a path query.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::common::filter::Filter;
use crate::mesh::PolygonId;
use crate::search::Algorithm;
use crate::world::MeshPoint;

/// A request for a path.
///
/// ```
/// # use wayglass::{Algorithm, PathRequest, glam::Vec3};
/// let request = PathRequest::new(Vec3::ZERO, Vec3::X).with_algorithm(Algorithm::GridJps).with_partial(true);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// Whether the path has waypoints only at its ends, its turns and its links. That is quicker, but a straight line
    /// between two of them may cut through a hill.
    pub corners: bool,
    /// The agent's radius in metres, or `None` for the baked one. It may be from the baked radius to 4 m, and any other
    /// gives [`SizeNotBaked`](crate::PathStatus::SizeNotBaked).
    ///
    /// With `mesh-polyanya`, `grid-astar`, `grid-dijkstra` or `grid-jps` and exact options,
    /// [`Pathfinder::find`](crate::Pathfinder::find) widens only the tiles that it needs. Any other search widens the
    /// whole world. An imported level counts as already shrunk by the radius in its settings.
    pub radius: Option<f32>,
    /// The polygons that the start and the goal are expected to be in.
    pub(crate) polygons: [Option<PolygonId>; 2],
}

impl PathRequest {
    /// A request for a complete path, using the pathfinder's own algorithm.
    pub fn new(start: Vec3, goal: Vec3) -> Self {
        Self { start, goal, ..Self::default() }
    }

    /// A request for a path between two points that have been [located](crate::NavWorld::locate) already.
    pub fn between(start: MeshPoint, goal: MeshPoint) -> Self {
        Self { polygons: [Some(start.polygon), Some(goal.polygon)], ..Self::new(start.position, goal.position) }
    }

    /// Sets [`start`](Self::start) to a point that has been located already, which saves looking it up.
    pub fn with_start(mut self, start: MeshPoint) -> Self {
        (self.start, self.polygons[0]) = (start.position, Some(start.polygon));
        self
    }

    /// Sets [`corners`](Self::corners).
    pub fn with_corners(mut self, corners: bool) -> Self {
        self.corners = corners;
        self
    }

    /// Sets [`radius`](Self::radius).
    pub fn with_radius(mut self, metres: f32) -> Self {
        self.radius = Some(metres);
        self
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
