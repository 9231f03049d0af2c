//! The path searches. `grid/` and `mesh/` have one file for each algorithm.
//!
//! A search is a state machine that expands one node at a time, so it can stop at a budget and continue later. It keeps
//! its scratch space from one query to the next. It is generic over an observer, so a replay shows the code that really
//! runs.

// Each module uses only those that come before it here.
mod support;

mod prepared;

mod algorithm;
mod options;
mod trace;

mod context;
mod heuristic;
mod interface;
mod smoothing;

pub mod graph;
mod grid;
mod mesh;

pub use algorithm::{Algorithm, UnknownAlgorithm};
pub(crate) use context::{Context, Jam, PreparedWorld};
pub(crate) use interface::{Search, SearchState};
pub use mesh::Reach;
pub(crate) use mesh::{FlowSearch, ReachSearch};
pub use options::{Caveat, Heuristic, Neighbours, SearchOptions};
pub(crate) use smoothing::Smoother;
pub(crate) use support::COST_TOLERANCE;
pub use support::Counters;
pub use trace::TraceEvent;
pub(crate) use trace::{Recorder, Unobserved};

use grid::GridSearch;
use heuristic::{Estimator, Guidance};
use mesh::PortalSearch;
use trace::Observer;

/// `is_weighted` chooses the form of `mesh-astar` for areas that differ in cost.
pub(crate) fn new_search<O: Observer>(algorithm: Algorithm, is_weighted: bool) -> Box<dyn Search> {
    match algorithm {
        Algorithm::GridDijkstra => Box::new(GridSearch::<grid::Dijkstra, O>::default()),
        Algorithm::GridAStar => Box::new(GridSearch::<grid::AStar, O>::default()),
        Algorithm::GridTheta => Box::new(GridSearch::<grid::LazyTheta, O>::default()),
        Algorithm::GridJps => Box::new(GridSearch::<grid::Jps, O>::default()),
        Algorithm::GridJpsPlus => Box::new(GridSearch::<grid::JpsPlus, O>::default()),
        Algorithm::GridHpa => Box::new(GridSearch::<grid::Hpa, O>::default()),
        Algorithm::Hybrid => Box::new(grid::JpsThenTheta::<O>::default()),
        Algorithm::MeshAStar if is_weighted => Box::new(mesh::SteinerSearch::<O>::default()),
        Algorithm::MeshAStar => Box::new(PortalSearch::<mesh::AStar, O>::default()),
        Algorithm::MeshTheta => Box::new(PortalSearch::<mesh::Theta, O>::default()),
        Algorithm::MeshPolyanya => Box::new(mesh::Polyanya::<O>::default()),
        Algorithm::MeshJps => Box::new(mesh::Jps::<O>::default()),
        Algorithm::MeshLabels => Box::new(mesh::Labels::<O>::default()),
    }
}
