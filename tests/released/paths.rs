//! The pathfinder, the search options, and searches over a game's own graph.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use wayglass::glam::Vec3;
use wayglass::graph::{Graph, GraphError, GraphPath, astar, dijkstra};
use wayglass::level::LinkKind;
use wayglass::{
    AgentSize, Algorithm, CacheStats, Caveat, Counters, Filter, Handover, Heuristic, LinkCrossing, NavWorld,
    Neighbours, Path, PathRequest, PathStatus, Pathfinder, PendingPath, SearchOptions, SettingError, TraceEvent,
    UnknownAlgorithm,
};

functions! {
    fn astar(graph: &impl Graph, start: usize, goal: usize) -> Result<GraphPath, GraphError>;
    fn dijkstra(graph: &impl Graph, start: usize, goal: usize) -> Result<GraphPath, GraphError>;
}

implements!(
    Algorithm: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = UnknownAlgorithm> + Hash + PartialEq +
    Serialize + Send + Sync
);
variants!(Algorithm {
    GridDijkstra,
    GridAStar,
    GridTheta,
    GridJps,
    GridJpsPlus,
    GridHpa,
    Hybrid,
    MeshAStar,
    MeshTheta,
    MeshPolyanya,
    MeshJps,
});
const _: &[Algorithm] = Algorithm::ALL;
methods!(Algorithm {
    fn name(self) -> &'static str;
    fn summary(self) -> &'static str;
    fn is_on_mesh(self) -> bool;
    fn for_costs(self) -> Algorithm;
});

implements!(CacheStats: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
fields!(CacheStats { capacity: usize, paths: usize, hits: u64, misses: u64 });
methods!(CacheStats {
    fn hit_rate(&self) -> f32;
});

implements!(Caveat: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
variants!(Caveat { Ignored(&'static str), LosesGuarantee(&'static str) });

implements!(Counters: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
fields!(Counters { expanded: u32, generated: u32, open_peak: u32, closed: u32, scanned: u64 });

implements!(Handover: Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync);
variants!(Handover { Preparing(Algorithm), Costs(Algorithm), Congestion(Algorithm) });

implements!(Heuristic: Clone + Debug + Default + PartialEq + Send + Sync);
variants!(Heuristic {
    Automatic, Octile, Euclidean, Manhattan, None, Custom(Arc<dyn Fn(Vec3, Vec3) -> f32 + Send + Sync>),
});
methods!(Heuristic {
    fn name(&self) -> &'static str;
    fn built_in() -> impl Iterator<Item = Heuristic>;
});

implements!(LinkCrossing: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
fields!(LinkCrossing { takeoff: usize, kind: LinkKind });

implements!(Neighbours: Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync);
all_variants!(Neighbours { Four, Eight });

implements!(Path: Clone + Debug + PartialEq + Send + Sync);
fields!(Path {
    status: PathStatus, algorithm: Algorithm, handover: Option<Handover>, is_cheapest: bool, waypoints: Vec<Vec3>,
    links: Vec<LinkCrossing>, length: f32, cost: f32, start_moved: bool, goal_moved: bool, counters: Counters,
    is_cached: bool, elapsed: Duration,
});
methods!(Path {
    fn requested(&self) -> Algorithm;
    fn is_complete(&self) -> bool;
});

implements!(PathRequest: Clone + Copy + Debug + PartialEq + Send + Sync);
fields!(PathRequest {
    start: Vec3, goal: Vec3, algorithm: Option<Algorithm>, partial: bool, snap_range: Option<f32>, filter: Filter,
});
methods!(PathRequest {
    fn new(start: Vec3, goal: Vec3) -> PathRequest;
    fn with_algorithm(self, algorithm: Algorithm) -> PathRequest;
    fn with_partial(self, partial: bool) -> PathRequest;
    fn with_snap_range(self, metres: f32) -> PathRequest;
    fn with_filter(self, filter: Filter) -> PathRequest;
});

implements!(PathStatus: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + Send + Sync);
variants!(PathStatus { Complete, Partial, Unreachable, StartOffMesh, GoalOffMesh, SizeNotBaked });
methods!(PathStatus {
    fn name(self) -> &'static str;
    fn explanation(self) -> &'static str;
});

implements!(Pathfinder: Clone + Debug + Default + Send + Sync);
methods!(Pathfinder {
    fn random_reachable_point(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3>;
    fn new(world: impl Into<Arc<NavWorld>>) -> Pathfinder;
    fn world(&self) -> &NavWorld;
    fn set_world(&mut self, world: impl Into<Arc<NavWorld>>);
    fn for_size(&self, size: AgentSize) -> Option<Pathfinder>;
    fn shares_world_with(&self, other: &Pathfinder) -> bool;
    fn algorithm(&self) -> Algorithm;
    fn set_algorithm(&mut self, algorithm: Algorithm);
    fn options(&self) -> &SearchOptions;
    fn set_options(&mut self, options: SearchOptions) -> Result<(), SettingError>;
    fn set_cache_capacity(&mut self, paths: usize);
    fn cache_stats(&self) -> CacheStats;
    fn prepare(&self, algorithm: Algorithm);
    fn find_path(&self, start: Vec3, goal: Vec3) -> Path;
    fn find(&self, request: &PathRequest) -> Path;
    fn can_reach(&self, request: &PathRequest) -> bool;
    fn begin(&self, request: &PathRequest) -> PendingPath;
    fn trace(&self, request: &PathRequest) -> (Path, Vec<TraceEvent>);
});

implements!(PendingPath: Send + Sync);
methods!(PendingPath {
    fn advance(&mut self, budget: &mut u64) -> Option<Path>;
    fn finish(self) -> Path;
});

implements!(SearchOptions: Clone + Debug + Default + PartialEq + Send + Sync);
fields!(SearchOptions {
    neighbours: Neighbours,
    heuristic: Heuristic,
    weight: f32,
    climb_cost: f32,
    wall_cost: f32,
    smooth: bool,
    funnel: bool,
    cautious: bool,
});
methods!(SearchOptions {
    fn validate(&self) -> Result<(), SettingError>;
    fn caveats(&self, algorithm: Algorithm) -> Vec<Caveat>;
});

implements!(TraceEvent: Clone + Copy + Debug + PartialEq + Send + Sync);
variants!(TraceEvent {
    Opened { node: u32, position: Vec3, parent: Vec3, g: f32, h: f32, interval: Option<[Vec3; 2]>, .. },
    Closed { node: u32, .. }, Sight { line: [Vec3; 2], is_clear: bool, .. }, Jump { line: [Vec3; 2], .. }, NextPhase,
});

implements!(UnknownAlgorithm: Clone + Debug + Display + Eq + Error + PartialEq + Send + Sync);

/// A graph needs only these two methods.
struct _PlainGraph;

impl Graph for _PlainGraph {
    fn node_count(&self) -> usize {
        1
    }

    fn edges(&self, from: usize) -> impl Iterator<Item = (usize, f32)> {
        std::iter::once((from, 1.0))
    }
}

const _: fn(&_PlainGraph, usize, usize) -> f32 = Graph::estimate;

implements!(GraphError: Clone + Copy + Debug + Display + Error + PartialEq + Send + Sync);
variants!(GraphError { Unreachable, NoSuchNode(usize), BadCost(usize), TooLarge(usize) });

implements!(GraphPath: Clone + Debug + PartialEq + Send + Sync);
fields!(GraphPath { nodes: Vec<usize>, cost: f32, counters: Counters });
