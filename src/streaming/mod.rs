#![doc = include_str!("../../docs/open-worlds.md")]

mod baking;
mod conditions;
mod graph;
mod layout;
mod measuring;
mod planner;
mod route;
mod sector;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use crate::bake::BakeCache;
pub use baking::{BakedFile, merge};
pub use route::Route;

use crate::common::files::LoadError;
use crate::common::filter::Filter;
use crate::common::geometry::Cell;
use crate::common::link::Link;
use crate::common::obstacle::NavObstacle;
use crate::common::settings::BakeSettings;
use crate::common::slices::finish;
use crate::pathfinder::{PathRequest, PathStatus};
use crate::world::wgnav::{Content, IndexedFile};
use crate::world::{NavWorld, Radius};
use conditions::{Changes, Conditions};
use graph::Graph;
use layout::Layout;
pub(crate) use layout::sorted;
use planner::{Planner, Remeasured};
use sector::Sector;

/// A baked world that stays in its file. It plans routes across all of it, and loads the tiles that are asked for.
///
/// Clones share the file, and are cheap.
#[derive(Clone)]
pub struct OpenWorld {
    layout: Arc<Layout>,
    graph: Arc<Graph>,
    remeasured: Arc<Remeasured>,
    changes: Arc<Changes>,
}

impl OpenWorld {
    /// Reads the index and the sectors of a `.wgnav` file. A sector that is missing or damaged is measured from its
    /// tiles, so a large world that [`NavWorld::save`] wrote is slow to open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        IndexedFile::open(path.as_ref()).map(Self::new)
    }

    /// Like [`open`](Self::open), for a file that is in memory. It takes far less room there than its world would.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, LoadError> {
        IndexedFile::from_bytes(bytes).map(Self::new)
    }

    fn new(file: IndexedFile) -> Self {
        let (layout, changes) = (Layout::new(file.into()), Changes::default());
        let (file, conditions) = (&layout.file, Conditions::new(&layout, &changes, Filter::default(), None));
        let entries = file.entries.iter().filter(|entry| entry.content == Content::Sector);
        let saved: FxHashMap<_, _> = entries.map(|entry| (entry.key, entry)).collect();
        let sector = |key| {
            let read = saved.get(&key).and_then(|entry| file.parse(entry, Sector::read).ok());
            (key, Arc::new(read.unwrap_or_else(|| finish(conditions.measure(key)))))
        };
        let graph = Graph::new(layout.sectors().into_par_iter().map(sector).collect(), file.settings().agent.height);
        Self { layout: layout.into(), graph: graph.into(), remeasured: Arc::default(), changes: changes.into() }
    }

    /// Replaces the obstacles, as [`NavWorld::with_obstacles`] does. Routes go round them, loaded or not.
    pub fn with_obstacles(mut self, obstacles: &[NavObstacle]) -> Self {
        Arc::make_mut(&mut self.changes).obstacles = obstacles.to_vec();
        self
    }

    /// Replaces the links that are added to those of the file.
    pub fn with_links(mut self, links: &[Link]) -> Self {
        Arc::make_mut(&mut self.changes).links =
            links.iter().copied().filter(|link| link.from.is_finite() && link.to.is_finite()).collect();
        self
    }

    /// Overrides the file's area costs.
    pub fn with_costs(mut self, costs: Filter) -> Self {
        Arc::make_mut(&mut self.changes).costs = costs;
        self
    }

    /// The settings that the world was baked with.
    pub fn settings(&self) -> &BakeSettings {
        self.layout.file.settings()
    }

    /// Plans a route. It reads the tiles round the start and the goal, and those of any sector on the way that an
    /// obstacle, the radius or the filter has changed. The request's algorithm is not used.
    pub fn route(&self, request: &PathRequest) -> Route {
        finish(self.route_in_slices(request))
    }

    pub(crate) async fn route_in_slices(&self, request: &PathRequest) -> Route {
        if request.radius.is_some_and(|radius| Radius::new(radius, &self.layout.file.shell).is_err()) {
            return Route::failed(PathStatus::SizeNotBaked);
        }
        let conditions = Conditions::new(&self.layout, &self.changes, request.filter, request.radius);
        Planner::new(&conditions, &self.graph, &self.remeasured).plan(request).await
    }

    /// Plans a route, and loads the tiles along it. The same request finds its path in that world. If a tile proves to
    /// be damaged, the route goes round it.
    pub fn load_route(&self, request: &PathRequest) -> (Route, NavWorld) {
        loop {
            let (route, known_damage) = (self.route(request), self.damage().len());
            let world = self.load(route.tiles.concat());
            if self.damage().len() == known_damage {
                return (route, world);
            }
        }
    }

    /// Loads the tiles within some metres of a position.
    pub fn load_around(&self, position: Vec3, metres: f32) -> NavWorld {
        self.load(self.tiles_around(position, metres))
    }

    fn load(&self, tiles: Vec<Cell>) -> NavWorld {
        Conditions::new(&self.layout, &self.changes, Filter::default(), None).load(&sorted(tiles))
    }

    /// The keys of the tiles within some metres of a position, from the nearest.
    pub(crate) fn tiles_around(&self, position: Vec3, metres: f32) -> Vec<Cell> {
        let (size, at) = (self.settings().tile_size(), glam::Vec2::new(position.x, position.z));
        let distance =
            |key: Cell| ((key.as_vec2() + 0.5) * size - at).abs().map(|own| (own - size / 2.0).max(0.0)).length();
        let mut keys: Vec<_> =
            self.layout.tiles_around(position, metres).cells().filter(|&key| distance(key) <= metres).collect();
        keys.sort_by_key(|&key| distance(key).to_bits());
        keys
    }

    /// The number of tiles in the file.
    pub fn tile_count(&self) -> usize {
        self.layout.file.keys().len()
    }

    /// How many different tiles have been read so far.
    pub fn tiles_read(&self) -> usize {
        self.layout.file.tiles_read()
    }

    /// About the memory that the index and the sectors take, in bytes.
    pub fn resident_bytes(&self) -> usize {
        self.graph.bytes() + self.layout.file.index_bytes()
    }

    /// What is wrong with each damaged tile that has been read so far. Such a tile is left out, and the rest still work.
    pub fn damage(&self) -> Vec<LoadError> {
        self.layout.file.damage()
    }
}

#[cfg(feature = "bevy")]
impl OpenWorld {
    pub(crate) fn file(&self) -> &Arc<IndexedFile> {
        &self.layout.file
    }

    pub(crate) fn snap_range(&self) -> f32 {
        self.file().shell.snap_range()
    }

    /// The side of a sector, in metres.
    pub(crate) fn sector_size(&self) -> f32 {
        self.layout.side as f32 * self.settings().tile_size()
    }

    pub(crate) fn has_same_changes(&self, other: &Self) -> bool {
        self.changes == other.changes
    }

    /// A route of one leg, for a goal so near that the loaded tiles are enough.
    pub(crate) fn direct_route(&self, start: Vec3, goal: Vec3) -> Route {
        let (length, margin) = (start.distance(goal), self.settings().tile_size());
        let tiles = vec![Vec::new(), self.tiles_around(start.midpoint(goal), length / 2.0 + margin)];
        let status = PathStatus::Complete;
        Route { status, waypoints: vec![start, goal], distances: vec![0.0, length], cost: length, tiles }
    }

    /// Takes over what a game has changed in the tiles that it has loaded.
    pub(crate) fn with_changes_of(self, loaded: &NavWorld) -> Self {
        let baked: rustc_hash::FxHashSet<_> = self.file().shell.given_links.iter().map(Link::id).collect();
        let added = Vec::from_iter(loaded.given_links.iter().copied().filter(|link| !baked.contains(&link.id())));
        let mut changed = self.with_obstacles(loaded.obstacles()).with_links(&added).with_costs(loaded.costs);
        Arc::make_mut(&mut changed.changes).link_costs.clone_from(&loaded.link_costs);
        changed
    }
}

impl std::fmt::Debug for OpenWorld {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("OpenWorld").field("file", &self.layout.file).finish_non_exhaustive()
    }
}
