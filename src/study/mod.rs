//! Runs algorithms over a set of queries and measures them. The lab and `wayglass compare` both use this.
//!
//! ```
//! use wayglass::study::{Study, random_pairs};
//! use wayglass::{Algorithm, Level, Pathfinder, Progress};
//!
//! let pathfinder = Pathfinder::new(Level::load("barnyard")?.bake()?);
//! let study = Study::new(random_pairs(&pathfinder, 10, 0), [Algorithm::GridJps, Algorithm::MeshPolyanya]);
//! let report = study.run(&pathfinder, &Progress::default()).expect("nobody cancelled it");
//! assert!(report.algorithms[0].mean_length > report.algorithms[1].mean_length);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod measures;
mod report;

use std::time::{Duration, Instant};

use glam::Vec3;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

pub use measures::smoothness;
pub use report::{Figures, Report};

use crate::{Algorithm, Path, PathRequest, Pathfinder, Progress};
use measures::Sample;
use report::Trial;

/// Some algorithms, and the queries to put to each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Study {
    /// Each start, with its goal.
    pub pairs: Vec<[Vec3; 2]>,
    /// They run one after another, on one thread.
    pub algorithms: Vec<Algorithm>,
    /// Whether to prepare nothing. `grid-hpa` and `mesh-jps` then pay for their data as they go, and `grid-jps` answers
    /// for `grid-jps-plus`.
    pub cold: bool,
    /// Whether to turn the cache on, and follow each query with its return trip.
    pub return_trips: bool,
    /// How far the ends may be snapped, if not the usual distance.
    pub snap_range: Option<f32>,
}

impl Study {
    /// A study that prepares each algorithm first, and uses no cache.
    pub fn new(pairs: Vec<[Vec3; 2]>, algorithms: impl IntoIterator<Item = Algorithm>) -> Self {
        Self { pairs, algorithms: algorithms.into_iter().collect(), cold: false, return_trips: false, snap_range: None }
    }

    /// Runs it with a pathfinder's world and options, but none of its prepared data. It is `None` if it was cancelled.
    pub fn run(&self, pathfinder: &Pathfinder, progress: &Progress) -> Option<Report> {
        progress.begin(self.algorithms.len() * self.pairs.len());
        let trials = self.algorithms.iter().map(|&algorithm| self.trial(pathfinder.unprepared(), algorithm, progress));
        Some(Report::new(&trials.collect::<Option<Vec<_>>>()?, pathfinder.options()))
    }

    fn trial(&self, mut pathfinder: Pathfinder, algorithm: Algorithm, progress: &Progress) -> Option<Trial> {
        let began = Instant::now();
        let preparation =
            (!self.cold).then(|| pathfinder.prepare(algorithm)).map_or(Duration::ZERO, |()| began.elapsed());
        let timed = |pathfinder: &Pathfinder, [start, goal]: [Vec3; 2]| {
            let request =
                PathRequest { snap_range: self.snap_range, ..PathRequest::new(start, goal).with_algorithm(algorithm) };
            let began = Instant::now();
            let path = pathfinder.begin(&request).finish();
            Sample::new(&Path { elapsed: began.elapsed(), ..path })
        };
        // A query that goes nowhere allocates the scratch space, which a game does only once.
        if let Some(&[start, _]) = self.pairs.first() {
            timed(&pathfinder, [start; 2]);
        }
        pathfinder.set_cache_capacity(if self.return_trips { 64 } else { 0 });

        let mut trial = Trial { algorithm, preparation, outward: Vec::new(), back: Vec::new() };
        for &[start, goal] in &self.pairs {
            progress.run_step(|| {
                trial.outward.push(timed(&pathfinder, [start, goal]));
                trial.back.extend(self.return_trips.then(|| timed(&pathfinder, [goal, start])));
            })?;
        }
        Some(trial)
    }
}

/// Pairs spread evenly over the [main island](crate::NavWorld::main_point) and what links join to it. Each has a path
/// both ways, on both the grid and the mesh.
///
/// The same seed gives the same pairs. There are none if nothing is walkable.
pub fn random_pairs(pathfinder: &Pathfinder, count: usize, seed: u64) -> Vec<[Vec3; 2]> {
    let mut random = StdRng::seed_from_u64(seed);
    let anchor = pathfinder.world().main_point();
    let mut point = || pathfinder.random_reachable_point(anchor?, f32::INFINITY, random.random());
    (0..count).map_while(|_| Some([point()?, point()?])).collect()
}
