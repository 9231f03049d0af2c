//! The entry points for path queries. They snap the start and the goal to the floor, check that they are connected, and
//! run the chosen search. `solver.rs` does that work, for a `PathQuery` or for a shared `Pathfinder`.

mod cache;
mod ends;
mod flow_field;
mod handover;
mod path;
mod pending;
mod query;
mod radii;
mod request;
mod solver;
mod wide;

use std::sync::{Arc, Mutex};

use glam::Vec3;
use web_time::Instant;

pub use cache::CacheStats;
pub(crate) use flow_field::FieldRecipe;
pub use flow_field::{Flow, FlowField};
pub use handover::Handover;
pub use path::{LinkCrossing, Path, PathStatus};
pub use pending::PendingPath;
pub use query::PathQuery;
pub use request::PathRequest;
pub(crate) use wide::SizeKey;

use crate::common::filter::Filter;
use crate::common::settings::{AgentSize, SettingError};
use crate::common::slices::finish;
use crate::common::sync::lock;
use crate::search::{Algorithm, Counters, Jam, PreparedWorld, SearchOptions, TraceEvent};
use crate::world::{Costs, NavWorld};
use cache::Cache;
use radii::Radii;
use solver::Solver;

/// Answers path requests on one baked world, with any [`Algorithm`].
///
/// Many threads may query it at once. Clones share the world, its prepared data and the cache. With the `bevy` feature
/// it is a resource, which the plugin keeps up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource))]
pub struct Pathfinder {
    prepared: PreparedWorld,
    algorithm: Algorithm,
    size: SizeKey,
    radii: Arc<Radii>,
    cache: Arc<Cache>,
    solvers: Arc<SolverPool>,
}

impl Pathfinder {
    /// A pathfinder with the default algorithm, `mesh-polyanya`, the default options and no cache.
    pub fn new(world: impl Into<Arc<NavWorld>>) -> Self {
        Self { prepared: PreparedWorld::new(world.into(), SearchOptions::default()), ..Self::default() }
    }

    /// The same world and options, with nothing prepared and no cache.
    pub(crate) fn unprepared(&self) -> Self {
        Self { prepared: PreparedWorld::new(self.prepared.world.clone(), self.options().clone()), ..Self::default() }
    }

    /// The world that the pathfinder searches.
    pub fn world(&self) -> &NavWorld {
        &self.prepared.world
    }

    /// Switches to another world. Searches that have already begun finish on the old world.
    pub fn set_world(&mut self, world: impl Into<Arc<NavWorld>>) {
        self.prepared = PreparedWorld::new(world.into(), self.options().clone());
        self.radii = self.radii.carried_over().into();
        self.set_cache_capacity(self.cache_stats().capacity);
    }

    /// A pathfinder for the smallest of the [baked sizes](crate::BakeSettings::with_other_size) that fits an agent of
    /// this size, or `None` if none fits. A ready-made world serves every size. [`for_agent`](Self::for_agent) also
    /// serves sizes that were not baked.
    pub fn for_size(&self, size: AgentSize) -> Option<Self> {
        Some(self.for_size_index(self.size_index(size)?))
    }

    /// The index of the baked size that serves an agent.
    fn size_index(&self, size: AgentSize) -> Option<usize> {
        let fits = |baked: &AgentSize| self.world().is_ready_made || baked.can_stand_in_for(&size);
        let fitting = self.world().settings.sizes().enumerate().filter(|(_, baked)| fits(baked));
        // Floats that are not negative sort like their bits.
        let rank = |baked: &AgentSize| {
            [baked.radius, baked.height, size.step - baked.step, size.slope - baked.slope].map(f32::to_bits)
        };
        fitting.min_by_key(|(_, baked)| rank(baked)).map(|(index, _)| index)
    }

    fn for_size_index(&self, baked: usize) -> Self {
        let Some(other) = baked.checked_sub(1) else { return self.clone() };
        Self { prepared: self.prepared.for_other_size(other), size: SizeKey::of_baked(baked), ..self.clone() }
    }

    /// Whether two pathfinders search the very same world, not merely equal ones.
    pub fn shares_world_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.prepared.world, &other.prepared.world)
    }

    /// The algorithm for requests that do not choose their own.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Sets the algorithm for requests that do not choose their own.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
    }

    /// The options for all the pathfinder's searches.
    pub fn options(&self) -> &SearchOptions {
        &self.prepared.options
    }

    /// Changes the options and empties the cache. A new budget for labels also discards the prepared data. If an
    /// option is out of range, this fails and changes nothing.
    pub fn set_options(&mut self, options: SearchOptions) -> Result<(), SettingError> {
        options.validate()?;
        if options.label_budget != self.options().label_budget {
            self.prepared = PreparedWorld::new(self.prepared.world.clone(), options);
            self.radii = Arc::default();
        } else {
            self.prepared.options = options;
        }
        self.set_cache_capacity(self.cache_stats().capacity);
        Ok(())
    }

    /// Replaces the cache with an empty one that holds at most this many paths. A capacity of 0 turns the cache off.
    ///
    /// The cache answers a request whose start and goal snap to exactly the same points as an earlier request's, with
    /// the same algorithm and costs. If all the world's links are two-way, it answers the return trip too. A new world
    /// empties the cache.
    pub fn set_cache_capacity(&mut self, paths: usize) {
        self.cache = Arc::new(Cache::new(paths));
    }

    /// The cache's statistics since it was last emptied.
    pub fn cache_stats(&self) -> CacheStats {
        self.cache.stats()
    }

    /// Builds the data that `mesh-labels` needs, or that another algorithm would build on demand. That can take seconds
    /// on a large world, so call this on a clone in another thread.
    pub fn prepare(&self, algorithm: Algorithm) {
        finish(self.prepare_in_slices(algorithm));
    }

    /// [`prepare`](Self::prepare), for a task.
    #[doc(hidden)]
    pub async fn prepare_in_slices(&self, algorithm: Algorithm) {
        self.prepared.prepare(algorithm).await;
    }

    /// The memory that an algorithm's prepared data takes so far, in bytes.
    pub fn prepared_bytes(&self, algorithm: Algorithm) -> usize {
        self.prepared.prepared_bytes(algorithm)
    }

    /// A query object for one thread. It shares this pathfinder's present world, options and prepared data.
    pub fn query(&self) -> PathQuery {
        PathQuery::new(self)
    }

    /// Finds a path between two positions. See [`Path::status`] for whether there is one.
    pub fn find_path(&self, start: Vec3, goal: Vec3) -> Path {
        self.find(&PathRequest::new(start, goal))
    }

    /// Finds a path for a request. The first request for `grid-jps-plus` waits while that algorithm is prepared, but
    /// `mesh-labels` hands over until you [prepare](Self::prepare) it.
    pub fn find(&self, request: &PathRequest) -> Path {
        self.find_nearest(request, &[request.goal])
    }

    /// Finds the path to whichever goal is nearest by path, in one search. [`Path::goal`] says which that is. The
    /// request's own goal is not used, and goals that are off the mesh or cut off are passed over.
    pub fn find_nearest(&self, request: &PathRequest, goals: &[Vec3]) -> Path {
        if let Some(path) = self.find_with_radius(request, goals) {
            return path;
        }
        if request.algorithm.unwrap_or(self.algorithm) == Algorithm::GridJpsPlus && goals.len() == 1 {
            self.prepare(Algorithm::GridJpsPlus);
        }
        let mut solver = self.solvers.take();
        let path = self.answer(&mut solver, request, goals);
        self.solvers.put_back(solver);
        path
    }

    /// [`FilteredWorld::random_reachable_point`](crate::FilteredWorld::random_reachable_point) with the default filter.
    pub fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        self.world().filtered(Filter::default()).random_reachable_point(from, radius, seed)
    }

    /// Whether a request has a complete path. This needs no search, unless the request's filter forbids something or it
    /// sets its own snap range or radius.
    pub fn can_reach(&self, request: &PathRequest) -> bool {
        if !Costs::new(self.world(), &request.filter).forbids_anything()
            && request.snap_range.or(request.radius).is_none()
        {
            return self.world().is_reachable(request.start, request.goal);
        }
        self.find(&request.with_algorithm(Algorithm::MeshAStar).with_partial(false).with_corners(true)).is_complete()
    }

    /// Like [`begin`](Self::begin), but the path goes around any jam if that costs less than waiting in it.
    pub(crate) fn begin_avoiding(&self, request: &PathRequest, jam: Option<Jam>) -> PendingPath {
        PendingPath::new(self.clone(), request, jam)
    }

    /// Starts a search that can be spread over several frames. It never waits for preparation: until the algorithm is
    /// ready another runs in its place, and [`Path::algorithm`] says so.
    pub fn begin(&self, request: &PathRequest) -> PendingPath {
        let (pathfinder, request) = self.for_request(request).unwrap_or_else(|| (self.clone(), *request));
        PendingPath::new(pathfinder, &request, None)
    }

    /// Finds a path without the cache, and records what the search did, up to four million events. It waits while
    /// `grid-jps-plus` or `mesh-labels` is prepared.
    pub fn trace(&self, request: &PathRequest) -> (Path, Vec<TraceEvent>) {
        if let Some((wide, request)) = self.for_request(request) {
            return wide.trace(&request);
        }
        let algorithm = request.algorithm.unwrap_or(self.algorithm);
        if matches!(algorithm, Algorithm::GridJpsPlus | Algorithm::MeshLabels) {
            self.prepare(algorithm);
        }
        let mut solver = Solver::default();
        solver.trace = Some(Vec::new());
        (self.answer(&mut solver, request, &[request.goal]), solver.trace.unwrap_or_default())
    }

    fn answer(&self, solver: &mut Solver, request: &PathRequest, goals: &[Vec3]) -> Path {
        let began = Instant::now();
        self.start(solver, request, goals);
        solver.search(&self.prepared, u64::MAX);
        let path = self.complete(solver);
        Path { elapsed: began.elapsed(), ..path }
    }

    /// Begins a search, unless the request fails at once or the cache has its path.
    fn start(&self, solver: &mut Solver, request: &PathRequest, goals: &[Vec3]) {
        if solver.accept(&self.prepared, self.algorithm, request, goals) {
            let Some(cached) = self.cache.get(self.world(), solver, self.size) else {
                return solver.begin_search(&self.prepared);
            };
            solver.path = Path { status: solver.path.status, counters: Counters::default(), is_cached: true, ..cached };
        }
    }

    /// The path of a solver that has finished.
    fn complete(&self, solver: &mut Solver) -> Path {
        if !solver.path.is_cached {
            solver.list_waypoints(self.world(), !solver.request.corners);
            if !solver.path.waypoints.is_empty() {
                self.cache.put(solver, self.size);
            }
        }
        solver.restore_ends(self.world());
        solver.path.clone()
    }
}

impl std::fmt::Debug for Pathfinder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pathfinder").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

/// Solvers that are not in use, kept for their scratch space.
#[derive(Default)]
#[expect(clippy::vec_box, reason = "a solver is large, and moves in and out for each query")]
struct SolverPool(Mutex<Vec<Box<Solver>>>);

impl SolverPool {
    fn take(&self) -> Box<Solver> {
        lock(&self.0).pop().unwrap_or_default()
    }

    fn put_back(&self, mut solver: Box<Solver>) {
        solver.jam = None;
        lock(&self.0).push(solver);
    }
}
