//! The inputs of a search, other than its start and goal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::algorithm::Algorithm;
use super::options::SearchOptions;
use super::prepared::{Clusters, HubLabels, JumpTable, PreparedData, VisibilityGraph, wall_proximity};
use super::support::LinkIndex;
use crate::common::slices::{finish, init_once};
use crate::mesh::EdgeId;
use crate::world::{Costs, NavWorld, Surface};

/// A world, the options for searching it, and the data that has been prepared. Clones share the world and the data.
#[derive(Clone, Default)]
pub(crate) struct PreparedWorld {
    pub(crate) world: Arc<NavWorld>,
    pub(crate) options: SearchOptions,
    pub(crate) data: Arc<PreparedData>,
}

/// Everything that one search reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) world: &'a NavWorld,
    pub(crate) options: &'a SearchOptions,
    pub(crate) costs: &'a Costs,
    pub(crate) jam: Option<&'a Jam>,
    data: &'a PreparedData,
}

/// Portals that a crowd has blocked. `mesh-astar` goes around them if the detour costs less.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Jam {
    pub(crate) portals: Vec<EdgeId>,
    /// The extra cost of crossing one of the portals, in metres.
    pub(crate) cost: f64,
}

impl PreparedWorld {
    pub(crate) fn new(world: Arc<NavWorld>, options: SearchOptions) -> Self {
        Self { data: Arc::new(PreparedData::new(&world)), world, options }
    }

    /// One of the other agent sizes that the world was baked for.
    pub(crate) fn for_other_size(&self, other: usize) -> Self {
        let (world, data) = (self.world.other_sizes[other].clone(), self.data.other_sizes[other].clone());
        Self { world, options: self.options.clone(), data }
    }

    #[inline]
    pub(crate) fn context<'a>(&'a self, costs: &'a Costs, jam: Option<&'a Jam>) -> Context<'a> {
        Context { world: &self.world, options: &self.options, costs, jam, data: &self.data }
    }

    /// Builds all the data that an algorithm needs, or would otherwise build on demand.
    pub(crate) async fn prepare(&self, algorithm: Algorithm) {
        let (world, costs) = (&*self.world, Costs::new(&self.world, &Default::default()));
        let context = self.context(&costs, None);
        match algorithm {
            _ if !world.has_grid() && !algorithm.is_on_mesh() => {}
            Algorithm::GridJpsPlus => init_once(&self.data.jump_table, JumpTable::new(world)).await,
            Algorithm::GridJps | Algorithm::Hybrid => world.grid.prepare_scan_bits(),
            Algorithm::GridHpa => context.clusters().build_all(world).await,
            Algorithm::MeshJps => context.visibility_graph().build_all(world).await,
            Algorithm::MeshLabels => {
                init_once(&self.data.labels, HubLabels::new(world, &costs, self.options.label_budget)).await;
            }
            Algorithm::GridDijkstra | Algorithm::GridAStar if self.options.wall_cost != 0.0 => {
                context.wall_proximity();
            }
            _ => {}
        }
    }

    /// The memory that an algorithm's data takes so far.
    pub(crate) fn prepared_bytes(&self, algorithm: Algorithm) -> usize {
        let data = &*self.data;
        let bytes = match algorithm {
            Algorithm::GridJpsPlus => data.jump_table.get().map(JumpTable::bytes),
            Algorithm::GridJps | Algorithm::Hybrid => Some(self.world.grid.scan_bits_bytes()),
            Algorithm::GridHpa => data.clusters.get().map(Clusters::bytes),
            Algorithm::MeshJps => data.visibility_graph.get().map(VisibilityGraph::bytes),
            Algorithm::MeshLabels => data.labels.get().and_then(|labels| Some(labels.as_ref()?.bytes)),
            Algorithm::GridDijkstra | Algorithm::GridAStar => data.wall_proximity.get().map(|all| size_of_val(&**all)),
            _ => None,
        };
        bytes.unwrap_or(0)
    }
}

impl<'a> Context<'a> {
    pub(super) fn jump_table(&self) -> &'a JumpTable {
        self.data.jump_table.get_or_init(|| finish(JumpTable::new(self.world)))
    }

    pub(super) fn clusters(&self) -> &'a Clusters {
        self.data.clusters.get_or_init(|| Clusters::new(&self.world.grid))
    }

    pub(super) fn visibility_graph(&self) -> &'a VisibilityGraph {
        self.data.visibility_graph.get_or_init(|| VisibilityGraph::new(self.world))
    }

    pub(super) fn labels(&self) -> &'a HubLabels {
        self.data.labels.get().and_then(Option::as_ref).expect("mesh-labels runs only when it is ready")
    }

    pub(super) fn link_index(&self, surface: Surface) -> &'a LinkIndex {
        self.data.link_indices[surface as usize].get_or_init(|| LinkIndex::new(self.world, surface))
    }

    pub(super) fn wall_proximity(&self) -> &'a [f32] {
        self.data.wall_proximity.get_or_init(|| wall_proximity(&self.world.grid))
    }
}
