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
mod interface;
mod smoothing;

pub mod graph;
mod grid;
mod mesh;

pub use algorithm::{Algorithm, UnknownAlgorithm};
pub(crate) use context::{Context, Jam};
pub(crate) use interface::{Search, SearchState};
pub use options::{Caveat, Heuristic, Neighbours, SearchOptions};
pub(crate) use smoothing::smooth;
pub use support::counters::Counters;
pub use trace::TraceEvent;
pub(crate) use trace::{Recorder, Unobserved};

use grid::GridSearch;
use mesh::PortalSearch;

pub(crate) fn new_search<O: trace::Observer>(algorithm: Algorithm) -> Box<dyn Search> {
    match algorithm {
        Algorithm::GridDijkstra => Box::new(GridSearch::<grid::Dijkstra, O>::default()),
        Algorithm::GridAStar => Box::new(GridSearch::<grid::AStar, O>::default()),
        Algorithm::GridTheta => Box::new(GridSearch::<grid::LazyTheta, O>::default()),
        Algorithm::GridJps => Box::new(GridSearch::<grid::Jps, O>::default()),
        Algorithm::GridJpsPlus => Box::new(GridSearch::<grid::JpsPlus, O>::default()),
        Algorithm::GridHpa => Box::new(GridSearch::<grid::Hpa, O>::default()),
        Algorithm::Hybrid => Box::new(grid::JpsThenTheta::<O>::default()),
        Algorithm::MeshAStar => Box::new(PortalSearch::<mesh::AStar, O>::default()),
        Algorithm::MeshTheta => Box::new(PortalSearch::<mesh::Theta, O>::default()),
        Algorithm::MeshPolyanya => Box::new(mesh::Polyanya::<O>::default()),
        Algorithm::MeshJps => Box::new(mesh::Jps::<O>::default()),
    }
}
