//! Runs a level's checks.

use std::fmt;

use crate::common::obstacle::ObstacleError;
use crate::level_types::{Check, Expectation, Level};
use crate::pathfinder::{Path, PathRequest, PathStatus, Pathfinder};
use crate::search::Algorithm;
use crate::world::NavWorld;

/// The result of a [`Check`]. It prints as what was found, such as "open, 31.20 m".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the route is as it must be.
    pub has_passed: bool,
    /// The request that was made. If it failed, [`Survey::way`](super::Survey::way) says why.
    pub request: PathRequest,
    /// The answer to it.
    pub path: Path,
}

impl Check {
    /// Finds the route with `mesh-polyanya`, and compares it with what is expected.
    ///
    /// An end may be moved by at most the agent's width and a cell, so that a room that has lost its floor does not
    /// pass for the one next door. A route that must stay shut fails if its start has no floor.
    pub fn run(&self, pathfinder: &Pathfinder) -> Outcome {
        let settings = pathfinder.world().settings();
        let request = PathRequest::new(self.from, self.to)
            .with_algorithm(Algorithm::MeshPolyanya)
            .with_corners(true)
            .with_snap_range(2.0 * settings.agent.radius + settings.cell_size());
        let path = pathfinder.find(&request);
        let has_passed = match self.must_be {
            Expectation::Open => path.is_complete(),
            Expectation::Shut => matches!(path.status, PathStatus::Unreachable | PathStatus::GoalOffMesh),
            Expectation::Under(metres) => path.is_complete() && path.length < metres,
        };
        Outcome { has_passed, request, path }
    }
}

impl Level {
    /// Runs every check on a world that was baked from this level, with doors and movers put back as they start.
    pub fn run_checks(&self, world: &NavWorld) -> Result<Vec<Outcome>, ObstacleError> {
        let obstacles = self.obstacles_at(0.0, self.shut_doors(0.0))?;
        let world = world.clone().with_links(&self.starting_links(world.settings())).with_obstacles(&obstacles);
        let pathfinder = Pathfinder::new(world);
        Ok(self.checks.iter().map(|check| check.run(&pathfinder)).collect())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.status {
            PathStatus::Complete => write!(formatter, "open, {:.2} m", self.path.length),
            PathStatus::Unreachable => write!(formatter, "shut"),
            status => write!(formatter, "shut, since {}", status.explanation()),
        }
    }
}
