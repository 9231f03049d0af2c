//! The entry point for path queries. It snaps the start and the goal to the floor, checks that they are connected, and
//! runs the chosen search.

mod cache;
mod path;
mod pending;
mod random;
mod request;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

pub use cache::CacheStats;
pub use path::{Handover, LinkCrossing, Path, PathStatus};
pub use pending::PendingPath;
pub use request::PathRequest;

use crate::common::settings::{AgentSize, SettingError};
use crate::search::{Algorithm, Context, Jam, Search, SearchOptions, TraceEvent, Unobserved, new_search};
use crate::world::{Costs, NavWorld};
use cache::Cache;

/// Answers path requests on one baked world, with any [`Algorithm`].
///
/// Many threads may query it at once. Clones share the world, its prepared data and the cache. With the `bevy` feature
/// it is a resource, which the plugin keeps up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource))]
pub struct Pathfinder {
    context: Context,
    algorithm: Algorithm,
    /// The index of its agent size among the bake settings' sizes.
    size: usize,
    cache: Arc<Cache>,
    pool: Arc<SearchPool>,
}

impl Pathfinder {
    /// A pathfinder with the default algorithm, `mesh-polyanya`, the default options and no cache.
    pub fn new(world: impl Into<Arc<NavWorld>>) -> Self {
        let context = Context::new(world.into(), SearchOptions::default());
        Self { context, algorithm: Algorithm::default(), size: 0, cache: Arc::default(), pool: Arc::default() }
    }

    /// The same world and options, with nothing prepared and no cache.
    pub(crate) fn unprepared(&self) -> Self {
        Self { context: Context::new(self.context.world.clone(), self.options().clone()), ..Self::default() }
    }

    /// The world that the pathfinder searches.
    pub fn world(&self) -> &NavWorld {
        &self.context.world
    }

    /// Switches to another world. Searches that have already begun finish on the old world.
    pub fn set_world(&mut self, world: impl Into<Arc<NavWorld>>) {
        self.context = Context::new(world.into(), self.options().clone());
        self.set_cache_capacity(self.cache_stats().capacity);
    }

    /// A pathfinder for the smallest of the [baked sizes](crate::BakeSettings::with_other_size) that fits an agent of
    /// this size, or `None` if none fits. A ready-made world serves every size.
    pub fn for_size(&self, size: AgentSize) -> Option<Self> {
        Some(self.for_size_index(self.size_index(size)?))
    }

    /// The index of the baked size that serves an agent.
    pub(crate) fn size_index(&self, size: AgentSize) -> Option<usize> {
        let fitting = self
            .world()
            .settings
            .sizes()
            .enumerate()
            .filter(|(_, baked)| self.world().is_ready_made || baked.can_stand_in_for(&size));
        // Floats that are not negative sort like their bits.
        let rank = |baked: &AgentSize| {
            [baked.radius, baked.height, size.step - baked.step, size.slope - baked.slope].map(f32::to_bits)
        };
        fitting.min_by_key(|(_, baked)| rank(baked)).map(|(index, _)| index)
    }

    pub(crate) fn for_size_index(&self, size: usize) -> Self {
        match size.checked_sub(1) {
            Some(other) => Self { context: self.context.for_other_size(other), size, ..self.clone() },
            None => self.clone(),
        }
    }

    /// Whether two pathfinders search the very same world, not merely equal ones.
    pub fn shares_world_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.context.world, &other.context.world)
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
        &self.context.options
    }

    /// Changes the options and empties the cache. If an option is out of range, this fails and changes nothing.
    pub fn set_options(&mut self, options: SearchOptions) -> Result<(), SettingError> {
        options.validate()?;
        self.context.options = options;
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

    /// Builds the data that an algorithm would otherwise build on demand. That takes up to a second on a large world,
    /// so call this on a clone in another thread.
    pub fn prepare(&self, algorithm: Algorithm) {
        self.context.prepare(algorithm);
    }

    /// Finds a path between two positions. See [`Path::status`] for whether there is one.
    pub fn find_path(&self, start: Vec3, goal: Vec3) -> Path {
        self.find(&PathRequest::new(start, goal))
    }

    /// Finds a path for a request. The first request for `grid-jps-plus` waits while that algorithm is prepared.
    pub fn find(&self, request: &PathRequest) -> Path {
        self.prepare_if_required(request);
        self.begin(request).finish()
    }

    /// Whether a request has a complete path. This needs no search, unless the request's filter forbids something or it
    /// sets its own snap range.
    pub fn can_reach(&self, request: &PathRequest) -> bool {
        if !Costs::new(self.world(), &request.filter).forbids_anything() && request.snap_range.is_none() {
            return self.world().is_reachable(request.start, request.goal);
        }
        self.find(&request.with_algorithm(Algorithm::MeshAStar).with_partial(false)).is_complete()
    }

    /// Like [`begin`](Self::begin), but the path goes around a jam if that costs less than waiting in it.
    pub(crate) fn begin_avoiding(&self, request: &PathRequest, jam: Jam) -> PendingPath {
        let mut pathfinder = Self { cache: Arc::default(), ..self.clone() };
        pathfinder.context.jam = Some(Arc::new(jam));
        PendingPath::new(pathfinder, request, false)
    }

    /// Starts a search that can be spread over several frames. It never waits for preparation: until `grid-jps-plus` is
    /// prepared, `grid-jps` runs in its place, and [`Path::algorithm`] says so.
    pub fn begin(&self, request: &PathRequest) -> PendingPath {
        PendingPath::new(self.clone(), request, false)
    }

    /// Finds a path without the cache, and records what the search did, up to four million events.
    pub fn trace(&self, request: &PathRequest) -> (Path, Vec<TraceEvent>) {
        self.prepare_if_required(request);
        PendingPath::new(self.clone(), request, true).finish_with_trace()
    }

    /// Prepares the requested algorithm if it cannot run unprepared, so that no other algorithm runs in its place.
    fn prepare_if_required(&self, request: &PathRequest) {
        let algorithm = request.algorithm.unwrap_or(self.algorithm);
        if self.context.ready_algorithm(algorithm) != algorithm {
            self.prepare(algorithm);
        }
    }
}

impl std::fmt::Debug for Pathfinder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pathfinder").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

/// Searches that are not running, kept for their scratch space.
#[derive(Default)]
struct SearchPool(Mutex<Vec<(Algorithm, Box<dyn Search>)>>);

impl SearchPool {
    fn take(&self, algorithm: Algorithm) -> Box<dyn Search> {
        let mut pool = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = pool.iter().position(|&(kind, _)| kind == algorithm);
        index.map_or_else(|| new_search::<Unobserved>(algorithm), |index| pool.swap_remove(index).1)
    }

    fn put_back(&self, algorithm: Algorithm, search: Box<dyn Search>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((algorithm, search));
    }
}
