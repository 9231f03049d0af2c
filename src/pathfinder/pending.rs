//! A search that is spread over several frames.

use web_time::Instant;

use super::{Path, PathRequest, Pathfinder, Solver};
use crate::search::Jam;

/// What a budget is charged for snapping the start and the goal and building the path, in expansions.
const OVERHEAD_EXPANSIONS: u64 = 100;

/// A search in progress. It keeps using the world that it began on, even if the pathfinder gets a newer one.
///
/// ```
/// # use wayglass::{PathRequest, Pathfinder, glam::Vec3};
/// # let pathfinder = Pathfinder::default();
/// let mut pending = pathfinder.begin(&PathRequest::new(Vec3::ZERO, Vec3::X));
/// let path = loop {
///     // Once a frame:
///     if let Some(path) = pending.advance(&mut 1_000) {
///         break path;
///     }
/// };
/// ```
pub struct PendingPath {
    pathfinder: Pathfinder,
    /// It goes back to the pathfinder as soon as `path` is final.
    solver: Option<Box<Solver>>,
    path: Path,
    /// The expansions made so far.
    pub(crate) effort: u64,
}

impl PendingPath {
    pub(super) fn new(pathfinder: Pathfinder, request: &PathRequest, jam: Option<Jam>) -> Self {
        let (began, mut solver) = (Instant::now(), pathfinder.solvers.take());
        solver.jam = jam;
        pathfinder.start(&mut solver, request, &[request.goal]);
        Self { pathfinder, solver: Some(solver), path: Path { elapsed: began.elapsed(), ..Path::default() }, effort: 0 }
    }

    /// Searches until the path is found or `budget` runs out, and subtracts the work done from `budget`. Returns `None`
    /// if the search has not finished.
    ///
    /// A budget counts expansions rather than time, so runs repeat exactly. Sixteen
    /// [scanned](crate::Counters::scanned) cells count as one expansion, and returning the path counts as a hundred.
    pub fn advance(&mut self, budget: &mut u64) -> Option<Path> {
        *budget = budget.saturating_sub(self.search_for(*budget));
        self.solver.is_none().then(|| {
            *budget = budget.saturating_sub(OVERHEAD_EXPANSIONS);
            self.path.clone()
        })
    }

    /// Runs the search to its end, and returns the path.
    pub fn finish(mut self) -> Path {
        self.search_for(u64::MAX);
        std::mem::take(&mut self.path)
    }

    /// Searches for up to `budget` expansions, and returns the effort spent.
    fn search_for(&mut self, budget: u64) -> u64 {
        let Some(solver) = &mut self.solver else { return 0 };
        let began = Instant::now();
        let effort = solver.search(&self.pathfinder.prepared, budget);
        if let Some(mut solver) = self.solver.take_if(|solver| !solver.is_running()) {
            self.path = Path { elapsed: self.path.elapsed, ..self.pathfinder.complete(&mut solver) };
            self.pathfinder.solvers.put_back(solver);
        }
        self.path.elapsed += began.elapsed();
        self.effort += effort;
        effort
    }
}

impl Drop for PendingPath {
    fn drop(&mut self) {
        if let Some(solver) = self.solver.take() {
            self.pathfinder.solvers.put_back(solver);
        }
    }
}
