//! Runs algorithms over a set of queries and measures them. The sandbox and `wayglass compare` both use this module.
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
mod rows;

use std::time::Duration;

use glam::Vec3;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use web_time::Instant;

pub use measures::smoothness;
pub use report::{Figures, Report};
pub use rows::QueryResult;

use crate::common::clock::resolved_time;
use crate::common::progress::Progress;
use crate::common::slices::{finish, pause, timed};
use crate::pathfinder::{Path, PathQuery, PathRequest, Pathfinder};
use crate::search::Algorithm;
use measures::Sample;
use report::AlgorithmRun;

/// The cache's capacity, in paths. Each return trip directly follows its query, so a small cache is enough.
const RETURN_TRIP_CACHE: usize = 64;

/// A benchmark: some algorithms, and the queries to run with each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Study {
    /// Each query's start and goal.
    pub pairs: Vec<[Vec3; 2]>,
    /// The algorithms to measure. They run one after another, on one thread.
    pub algorithms: Vec<Algorithm>,
    /// Whether to skip preparation. `grid-hpa` and `mesh-jps` then build their data during the queries, and `grid-jps`
    /// and `mesh-polyanya` run in place of `grid-jps-plus` and `mesh-labels`.
    pub cold: bool,
    /// Whether to turn the cache on, and follow each query with its return trip.
    pub return_trips: bool,
    /// How far each start and goal may be snapped, in metres, or `None` for the world's default.
    pub snap_range: Option<f32>,
    /// Whether paths have only their [corners](PathRequest::corners).
    pub corners: bool,
    /// How many times the whole list is run. A query's time is the least of its runs, so an interruption spoils nothing.
    pub repeats: u32,
}

impl Study {
    /// A study that prepares each algorithm first, uses no cache, and times each query three times.
    pub fn new(pairs: Vec<[Vec3; 2]>, algorithms: impl IntoIterator<Item = Algorithm>) -> Self {
        let algorithms = algorithms.into_iter().collect();
        Self { pairs, algorithms, cold: false, return_trips: false, snap_range: None, corners: false, repeats: 3 }
    }

    /// Runs the study with a pathfinder's world and options, but none of its prepared data. Returns `None` if
    /// `progress` is cancelled.
    pub fn run(&self, pathfinder: &Pathfinder, progress: &Progress) -> Option<Report> {
        finish(self.run_in_slices(pathfinder, progress))
    }

    /// [`run`](Self::run), for a task.
    #[doc(hidden)]
    pub async fn run_in_slices(&self, pathfinder: &Pathfinder, progress: &Progress) -> Option<Report> {
        progress.begin(self.algorithms.len() * self.pairs.len() * self.repeats.max(1) as usize);
        let mut runs = Vec::new();
        for &algorithm in &self.algorithms {
            runs.push(self.measure(pathfinder, algorithm, progress).await?);
        }
        Some(Report::new(&runs, pathfinder.options()))
    }

    /// A query is repeated only after all the others, or the processor's caches would flatter it.
    async fn measure(&self, source: &Pathfinder, algorithm: Algorithm, progress: &Progress) -> Option<AlgorithmRun> {
        let prepared = source.unprepared();
        let preparation = if self.cold { Duration::ZERO } else { timed(prepared.prepare_in_slices(algorithm)).await };
        let run = || self.run_once(if self.cold { source.unprepared() } else { prepared.clone() }, algorithm, progress);
        let mut quickest = run().await?;
        for _ in 1..self.repeats {
            quickest = quickest.with_least_times(&run().await?);
        }
        Some(AlgorithmRun { preparation, ..quickest })
    }

    async fn run_once(
        &self,
        mut pathfinder: Pathfinder,
        algorithm: Algorithm,
        progress: &Progress,
    ) -> Option<AlgorithmRun> {
        let mut uncached = pathfinder.clone();
        uncached.set_cache_capacity(0);
        pathfinder.set_cache_capacity(if self.return_trips { RETURN_TRIP_CACHE } else { 0 });
        let mut query = pathfinder.query();
        let mut timed = |[start, goal]: [Vec3; 2]| {
            let request = PathRequest::new(start, goal).with_algorithm(algorithm).with_corners(self.corners);
            let request = PathRequest { snap_range: self.snap_range, ..request };
            // Only the pathfinder has a cache.
            if self.return_trips {
                let path = pathfinder.begin(&request).finish();
                let same = if path.is_cached { &pathfinder } else { &uncached };
                return Sample::new(&path).with_time(resolved_time(path.elapsed, || _ = same.begin(&request).finish()));
            }
            let began = Instant::now();
            let path = self.search(&mut query, &request);
            let (elapsed, sample) = (began.elapsed(), Sample::new(path));
            sample.with_time(resolved_time(elapsed, || _ = self.search(&mut query, &request)))
        };
        // An untimed query allocates the scratch space, because a game pays for that only once.
        if let Some(&[start, _]) = self.pairs.first() {
            timed([start; 2]);
        }

        let mut run = AlgorithmRun { algorithm, ..AlgorithmRun::default() };
        for &[start, goal] in &self.pairs {
            progress.run_step(|| {
                run.outward.push(timed([start, goal]));
                run.back.extend(self.return_trips.then(|| timed([goal, start])));
            })?;
            pause().await;
        }
        let world = pathfinder.world();
        let world_bytes =
            if algorithm.is_on_mesh() || !world.has_grid() { world.mesh_bytes() } else { world.grid_bytes() };
        Some(AlgorithmRun { prepared_bytes: pathfinder.prepared_bytes(algorithm), world_bytes, ..run })
    }

    fn search<'a>(&self, query: &'a mut PathQuery, request: &PathRequest) -> &'a Path {
        if self.corners {
            return query.find(request);
        }
        query.find(request);
        query.follow_floor()
    }
}

/// Random start and goal pairs, spread evenly over the [main island](crate::NavWorld::main_point) and the islands
/// linked to it. Each pair has a path in both directions, on both the grid and the mesh.
///
/// The same seed gives the same pairs. There are none if nothing is walkable.
pub fn random_pairs(pathfinder: &Pathfinder, count: usize, seed: u64) -> Vec<[Vec3; 2]> {
    let mut random = StdRng::seed_from_u64(seed);
    let anchor = pathfinder.world().main_point();
    let mut point = || pathfinder.random_reachable_point(anchor?, f32::INFINITY, random.random());
    (0..count).map_while(|_| Some([point()?, point()?])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level;
    use crate::bake::bake_in_slices;
    use crate::common::slices::count_slices;

    #[test]
    fn a_bake_and_a_study_give_the_same_results_in_slices() {
        let (level, progress) = (Level::load("barnyard").unwrap(), Progress::default());
        // With tiles this small, there are enough of them to be stitched in several batches.
        let mut settings = level.settings;
        settings.tile = Some(1.0);
        let (sliced, slices) = count_slices(bake_in_slices(&level.triangles(), &settings, &progress));
        let whole = crate::bake(&level.triangles(), &settings).unwrap();
        assert!(whole.tile_count() > 1_024, "{}", whole.tile_count());
        assert!(slices > whole.tile_count() && sliced.unwrap().to_bytes() == whole.to_bytes(), "{slices} slices");

        let pathfinder = Pathfinder::new(whole);
        let study = Study::new(random_pairs(&pathfinder, 3, 0), Algorithm::ALL.iter().copied());
        let (sliced, slices) = count_slices(study.run_in_slices(&pathfinder, &progress));
        let [sliced, whole] = [sliced, study.run(&pathfinder, &progress)].map(|report| {
            report
                .unwrap()
                .algorithms
                .iter()
                .map(|row| (row.mean_length, row.mean_expanded, row.ran_as))
                .collect::<Vec<_>>()
        });
        assert!(slices > 200 && sliced == whole, "{slices} slices");
    }
}
