#![doc = include_str!("../../docs/why.md")]

mod breaks;
mod checks;
mod crossing;
mod moves;
pub(crate) mod problem_floor;
mod search;
mod verdict;

use glam::Vec3;

pub use breaks::{Break, Cause};
pub use checks::Outcome;
pub use problem_floor::problem_floor;
pub use verdict::Verdict;

use crate::bake::{BakeError, SurfaceMap};
use crate::common::filter::Filter;
use crate::common::slices::finish;
use crate::level_types::Level;
use crate::pathfinder::{PathRequest, Pathfinder};
use crate::world::NavWorld;

/// Measures a level against the rules that its world was baked with, to say why floor is missing or cut off.
///
/// It keeps what it has measured, so later questions are quicker. Make a new one when the world changes.
#[derive(Clone)]
pub struct Survey(SurfaceMap);

/// A way from a start to a goal, for an agent that may break the rules.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// The points from the start to the goal.
    pub waypoints: Vec<Vec3>,
    /// The rules that are broken, from the start to the goal. There are none if floor and links lead all the way.
    pub breaks: Vec<Break>,
}

/// Why there is no explanation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError {
    /// The level is a ready-made grid or mesh.
    #[error("this file has its walkable floor ready-made, and not the geometry that would explain it")]
    NoGeometry,
    /// The start is in the air, or inside a solid.
    #[error("there is no surface at the start")]
    StartOffLevel,
    /// The goal is in the air, or inside a solid.
    #[error("there is no surface at the goal")]
    GoalOffLevel,
    /// Breaking rules does not help.
    #[error("no agent of any size could get there: it is walled in, or too far across empty space")]
    NoWay,
    /// The triangles cannot be baked.
    #[error(transparent)]
    Bake(#[from] BakeError),
}

impl Level {
    /// A survey of this level, for a world that was baked from it.
    pub fn survey(&self, world: &NavWorld) -> Result<Survey, ExplainError> {
        finish(self.survey_in_slices(world))
    }

    /// [`survey`](Self::survey), for a task.
    #[doc(hidden)]
    pub async fn survey_in_slices(&self, world: &NavWorld) -> Result<Survey, ExplainError> {
        if self.ready_made.is_some() {
            return Err(ExplainError::NoGeometry);
        }
        Ok(Survey(SurfaceMap::new(self.pieces().map(Vec::from).collect(), world).await?))
    }
}

impl Survey {
    /// A survey of the triangles that a world was baked from. The world's obstacles count as solid.
    pub fn new(triangles: &[[Vec3; 3]], world: &NavWorld) -> Result<Self, ExplainError> {
        Ok(Self(finish(SurfaceMap::new(vec![triangles.to_vec()], world))?))
    }

    /// The way between a request's ends that breaks the fewest rules, by the least. Forbidden areas are ignored.
    pub fn way(&mut self, request: &PathRequest) -> Result<Way, ExplainError> {
        finish(self.way_in_slices(request))
    }

    /// [`way`](Self::way), for a task.
    #[doc(hidden)]
    pub async fn way_in_slices(&mut self, request: &PathRequest) -> Result<Way, ExplainError> {
        let (ends, crossings) = search::cheapest(&mut self.0, request).await?;
        let pathfinder = Pathfinder::new(self.0.world.clone().with_costs(Filter::default()));
        let mut way = Way { waypoints: vec![ends[0].position], breaks: Vec::new() };
        let walk_to = |way: &mut Way, next: Vec3| {
            let last = way.waypoints.last().copied().filter(|&last| last != next);
            way.waypoints.extend(last.into_iter().flat_map(|last| pathfinder.find_path(last, next).waypoints));
        };
        for crossing in crossings {
            let points = crossing.points(&self.0);
            walk_to(&mut way, points[0]);
            way.waypoints.extend(points);
            way.breaks.extend(crossing.breaks(&mut self.0));
        }
        if ends[1].island.is_some() {
            walk_to(&mut way, ends[1].position);
        }
        Ok(way)
    }
}

impl std::fmt::Debug for Survey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Survey").field("settings", self.0.world.settings()).finish_non_exhaustive()
    }
}
