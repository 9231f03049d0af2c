//! The front door: snaps the ends, checks that the goal can be reached, and runs the chosen search.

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
use crate::search::{Algorithm, Context, Jam, Search, SearchOptions, TraceEvent, Unobserved};
use crate::world::{Costs, NavWorld};
use cache::Cache;

/// Answers path requests on one baked world, with any [`Algorithm`].
///
/// It may be asked from many threads at once. A clone shares the world, what has been prepared for it, and the cache.
/// With the `bevy` feature it is a resource, which the plugin keeps up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource))]
pub struct Pathfinder {
    context: Context,
    algorithm: Algorithm,
    /// Which of the settings' sizes it is for.
    size: usize,
    cache: Arc<Cache>,
    idle: Arc<IdleSearches>,
}

impl Pathfinder {
    /// A pathfinder with the default algorithm, `mesh-polyanya`, the default options and no cache.
    pub fn new(world: impl Into<Arc<NavWorld>>) -> Self {
        let context = Context::new(world.into(), SearchOptions::default());
        Self { context, algorithm: Algorithm::default(), size: 0, cache: Arc::default(), idle: Arc::default() }
    }

    /// The same world and options, with nothing prepared and no cache.
    pub(crate) fn unprepared(&self) -> Self {
        Self { context: Context::new(self.context.world.clone(), self.options().clone()), ..Self::default() }
    }

    /// The world that it searches.
    pub fn world(&self) -> &NavWorld {
        &self.context.world
    }

    /// Searches another world from now on. Searches that have begun finish on the old one.
    pub fn set_world(&mut self, world: impl Into<Arc<NavWorld>>) {
        self.context = Context::new(world.into(), self.options().clone());
        self.set_cache_capacity(self.cache_stats().capacity);
    }

    /// A pathfinder for the slimmest of the [baked sizes](crate::BakeSettings::with_other_size) that leaves room for an
    /// agent of this size. It is `None` if none does. A ready-made world serves every size.
    pub fn for_size(&self, size: AgentSize) -> Option<Self> {
        Some(self.for_size_number(self.size_number(size)?))
    }

    /// The place among the settings' sizes of the one that serves an agent.
    pub(crate) fn size_number(&self, size: AgentSize) -> Option<usize> {
        let fitting = self
            .world()
            .settings
            .sizes()
            .enumerate()
            .filter(|(_, baked)| self.world().is_ready_made || baked.can_stand_in_for(&size));
        let rank = |baked: &AgentSize| {
            [baked.radius, baked.height, size.step - baked.step, size.slope - baked.slope].map(f32::to_bits)
        };
        fitting.min_by_key(|(_, baked)| rank(baked)).map(|(number, _)| number)
    }

    pub(crate) fn for_size_number(&self, size: usize) -> Self {
        match size.checked_sub(1) {
            Some(other) => Self { context: self.context.for_other_size(other), size, ..self.clone() },
            None => self.clone(),
        }
    }

    /// Whether two pathfinders search the very same world, not merely equal ones.
    pub fn shares_world_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.context.world, &other.context.world)
    }

    /// The algorithm for requests that name none.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Chooses the algorithm for requests that name none.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
    }

    /// The options for all its searches.
    pub fn options(&self) -> &SearchOptions {
        &self.context.options
    }

    /// Changes the options and empties the cache, unless one of them makes no sense.
    pub fn set_options(&mut self, options: SearchOptions) -> Result<(), SettingError> {
        options.validate()?;
        self.context.options = options;
        self.set_cache_capacity(self.cache_stats().capacity);
        Ok(())
    }

    /// Starts an empty cache of at most this many paths. With 0, there is none.
    ///
    /// A request is served from it if its ends snap to the very same points as an earlier one's, with the same
    /// algorithm and costs. A new world empties it. If every link of the world is two-way, so is the return trip.
    pub fn set_cache_capacity(&mut self, paths: usize) {
        self.cache = Arc::new(Cache::new(paths));
    }

    /// How the cache has done since it was last emptied.
    pub fn cache_stats(&self) -> CacheStats {
        self.cache.stats()
    }

    /// Works out now whatever an algorithm would otherwise work out when it is first needed. That takes up to a second
    /// on a large world, so call it on a clone in another thread.
    pub fn prepare(&self, algorithm: Algorithm) {
        self.context.prepare(algorithm);
    }

    /// Finds a path between two positions. See [`Path::status`] for whether there is one.
    pub fn find_path(&self, start: Vec3, goal: Vec3) -> Path {
        self.find(&PathRequest::new(start, goal))
    }

    /// Finds a path, with options. The first request for `grid-jps-plus` prepares it.
    pub fn find(&self, request: &PathRequest) -> Path {
        self.insist_on(request);
        self.begin(request).finish()
    }

    /// Whether a request has a complete path. Unless its filter forbids something, that takes no search.
    pub fn can_reach(&self, request: &PathRequest) -> bool {
        if !Costs::new(self.world(), &request.filter).forbids_anything() && request.snap_range.is_none() {
            return self.world().is_reachable(request.start, request.goal);
        }
        self.find(&request.with_algorithm(Algorithm::MeshAStar).with_partial(false)).is_complete()
    }

    /// Like [`begin`](Self::begin), but it goes round a jam if that costs less than waiting in it.
    pub(crate) fn begin_round(&self, request: &PathRequest, jam: Jam) -> PendingPath {
        let mut pathfinder = Self { cache: Arc::default(), ..self.clone() };
        pathfinder.context.jam = Some(Arc::new(jam));
        PendingPath::new(pathfinder, request, false)
    }

    /// Starts a search that can be spread over several frames. It never waits to prepare: until `grid-jps-plus` has
    /// been prepared, `grid-jps` answers for it, and [`Path::algorithm`] says so.
    pub fn begin(&self, request: &PathRequest) -> PendingPath {
        PendingPath::new(self.clone(), request, false)
    }

    /// Finds a path without the cache, and records what the search did, up to four million events.
    pub fn trace(&self, request: &PathRequest) -> (Path, Vec<TraceEvent>) {
        self.insist_on(request);
        PendingPath::new(self.clone(), request, true).finish_with_trace()
    }

    /// Makes sure that no other algorithm will stand in for the one requested.
    fn insist_on(&self, request: &PathRequest) {
        let algorithm = request.algorithm.unwrap_or(self.algorithm);
        if self.context.ready_in_place_of(algorithm) != algorithm {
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
struct IdleSearches(Mutex<Vec<(Algorithm, Box<dyn Search>)>>);

impl IdleSearches {
    fn take(&self, algorithm: Algorithm) -> Box<dyn Search> {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = idle.iter().position(|&(kind, _)| kind == algorithm);
        place.map_or_else(|| algorithm.new_search::<Unobserved>(), |place| idle.swap_remove(place).1)
    }

    fn put_back(&self, algorithm: Algorithm, search: Box<dyn Search>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((algorithm, search));
    }
}
