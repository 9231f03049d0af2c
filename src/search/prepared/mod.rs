//! Data that is built once for a world, when it is first needed, and then shared by every search on that world.

mod clusters;
mod hub_labels;
mod jump_table;
mod pruned_labelling;
mod visibility_graph;
mod visibility_scan;
mod wall_proximity;

use std::sync::{Arc, OnceLock};

pub(super) use clusters::{ClusterSearch, Clusters};
pub(super) use hub_labels::{HubEntry, HubLabels};
pub(super) use jump_table::JumpTable;
pub(super) use visibility_graph::{SortedEdges, VisibilityGraph};
pub(super) use visibility_scan::{Vertices, VisibilityEdge, VisibilityScan};
pub(super) use wall_proximity::wall_proximity;

use super::support::LinkIndex;
use crate::world::NavWorld;

#[derive(Default)]
pub(crate) struct PreparedData {
    pub(crate) jump_table: OnceLock<JumpTable>,
    pub(super) clusters: OnceLock<Clusters>,
    pub(super) visibility_graph: OnceLock<VisibilityGraph>,
    /// This holds `None` if the labels did not fit in their budget.
    pub(crate) labels: OnceLock<Option<HubLabels>>,
    /// One for each surface.
    pub(super) link_indices: [OnceLock<LinkIndex>; 2],
    pub(super) wall_proximity: OnceLock<Vec<f32>>,
    /// The same data for each of the world's other agent sizes.
    pub(super) other_sizes: Vec<Arc<PreparedData>>,
}

impl PreparedData {
    pub(super) fn new(world: &NavWorld) -> Self {
        Self { other_sizes: world.other_sizes.iter().map(|_| Arc::default()).collect(), ..Self::default() }
    }
}
