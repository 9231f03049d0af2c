//! The measurements of one path.

use std::f64::consts::PI;
use std::time::Duration;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::QueryResult;
use crate::common::geometry::nearest_on_segment;
use crate::pathfinder::{Handover, Path};
use crate::search::Counters;

/// A waypoint within this many metres of the line between its neighbours is not a turn. It is off only by rounding.
const COLLINEAR_TOLERANCE: f64 = 1e-4;

pub(super) struct Sample {
    pub(super) result: QueryResult,
    pub(super) handover: Option<Handover>,
    pub(super) counters: Counters,
    pub(super) is_cached: bool,
    /// It is `None` if there is no complete path.
    pub(super) smoothness: Option<f64>,
}

impl Sample {
    pub(super) fn new(path: &Path) -> Self {
        let Path { algorithm, status, handover, counters, is_cached, .. } = *path;
        let length = path.is_complete().then_some(path.length);
        let result = QueryResult { algorithm, status, microseconds: 0.0, expanded: counters.expanded, length };
        let smoothness = path.is_complete().then(|| smoothness(&path.waypoints));
        Self { result, handover, counters, is_cached, smoothness }.with_time(path.elapsed)
    }

    pub(super) fn with_time(mut self, elapsed: Duration) -> Self {
        self.result.microseconds = elapsed.as_nanos() as f64 / 1e3;
        self
    }
}

/// How straight a path is in plan view, from 0 up to 1 for a straight line.
///
/// This is 1 − total turning / (π × segments), after dropping the waypoints at which the path does not turn.
pub fn smoothness(waypoints: &[Vec3]) -> f64 {
    let mut turns: Vec<DVec2> = Vec::new();
    for point in waypoints.iter().map(|waypoint| waypoint.xz().as_dvec2()) {
        // Far from the origin, an `f32` rounds more coarsely.
        let rounding = COLLINEAR_TOLERANCE + point.abs().max_element() * f64::from(2.0 * f32::EPSILON);
        if let [.., before, last] = turns[..]
            && nearest_on_segment(before, point, last).distance(last) <= rounding
        {
            turns.pop();
        }
        turns.extend(turns.last().is_none_or(|last| last.distance(point) > rounding).then_some(point));
    }
    let turning: f64 = turns.windows(3).map(|turn| (turn[1] - turn[0]).angle_to(turn[2] - turn[1]).abs()).sum();
    1.0 - turning / (PI * (turns.len().max(2) - 1) as f64)
}
