//! Data that is built once for a world, when it is first needed, and then shared by every search on that world.

mod clusters;
mod jump_table;
mod visibility_graph;
mod visibility_scan;
mod wall_proximity;

use std::sync::{Arc, OnceLock};

pub(super) use clusters::{ClusterSearch, Clusters};
pub(super) use jump_table::JumpTable;
pub(super) use visibility_graph::VisibilityGraph;
pub(super) use visibility_scan::{LinkEnd, VisibilityEdge, VisibilityScan};
pub(super) use wall_proximity::wall_proximity;

use crate::world::NavWorld;

#[derive(Default)]
pub(super) struct PreparedData {
    pub(super) jump_table: OnceLock<JumpTable>,
    pub(super) clusters: OnceLock<Clusters>,
    pub(super) visibility_graph: OnceLock<VisibilityGraph>,
    pub(super) wall_proximity: OnceLock<Vec<f32>>,
    /// The same data for each of the world's other agent sizes.
    pub(super) other_sizes: Vec<Arc<PreparedData>>,
}

impl PreparedData {
    pub(super) fn new(world: &NavWorld) -> Self {
        Self { other_sizes: world.other_sizes.iter().map(|_| Arc::default()).collect(), ..Self::default() }
    }
}
