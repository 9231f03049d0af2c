//! The front door: snaps the ends, checks that the goal can be reached, and runs the chosen search.

mod path;
mod pending;
mod places;

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

pub use path::{Path, PathRequest, PathStatus};
pub use pending::PendingPath;

use crate::search::{Algorithm, Search};
use crate::world::NavWorld;

/// Answers path requests on one baked world, with any [`Algorithm`].
///
/// It may be asked from many threads at once, and a clone shares the world. With the `bevy` feature it is a resource,
/// which the plugin keeps up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource))]
pub struct Pathfinder {
    world: Arc<NavWorld>,
    algorithm: Algorithm,
    idle: Arc<IdleSearches>,
}

impl Pathfinder {
    /// A pathfinder that uses the default algorithm, `mesh-polyanya`.
    pub fn new(world: impl Into<Arc<NavWorld>>) -> Self {
        Self { world: world.into(), algorithm: Algorithm::default(), idle: Arc::default() }
    }

    /// The world that it searches.
    pub fn world(&self) -> &NavWorld {
        &self.world
    }

    /// Searches another world from now on. Searches that have begun finish on the old one.
    pub fn set_world(&mut self, world: impl Into<Arc<NavWorld>>) {
        self.world = world.into();
    }

    /// Whether two pathfinders search the very same world, not merely equal ones.
    #[cfg(feature = "bevy")]
    pub(crate) fn shares_world_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.world, &other.world)
    }

    /// The algorithm for requests that name none.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Chooses the algorithm for requests that name none.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
    }

    /// Finds a path between two positions. See [`Path::status`] for whether there is one.
    pub fn find_path(&self, start: Vec3, goal: Vec3) -> Path {
        self.find(&PathRequest::new(start, goal))
    }

    /// Finds a path, with options.
    pub fn find(&self, request: &PathRequest) -> Path {
        self.begin(request).finish()
    }

    /// Starts a search that can be spread over several frames.
    pub fn begin(&self, request: &PathRequest) -> PendingPath {
        PendingPath::new(self.clone(), request)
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
        place.map_or_else(|| algorithm.new_search(), |place| idle.swap_remove(place).1)
    }

    fn put_back(&self, algorithm: Algorithm, search: Box<dyn Search>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((algorithm, search));
    }
}
