//! The inputs of a search, other than its start and goal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::algorithm::Algorithm;
use super::options::SearchOptions;
use super::prepared::{Clusters, HubLabels, JumpTable, PreparedData, VisibilityGraph, wall_proximity};
use super::support::link_index::LinkIndex;
use crate::common::slices::{finish, init_once};
use crate::mesh::EdgeId;
use crate::world::{Costs, NavWorld, Surface};

/// A world, the options for searching it, and the data that has been prepared. Clones share the world and the data.
#[derive(Clone, Default)]
pub(crate) struct PreparedWorld {
    pub(crate) world: Arc<NavWorld>,
    pub(crate) options: SearchOptions,
    prepared: Arc<PreparedData>,
}

/// Everything that one search reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) world: &'a NavWorld,
    pub(crate) options: &'a SearchOptions,
    pub(crate) costs: &'a Costs,
    pub(crate) jam: Option<&'a Jam>,
    prepared: &'a PreparedData,
}

/// Portals that a crowd has blocked. `mesh-astar` goes around them if the detour costs less.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Jam {
    pub(crate) portals: Vec<EdgeId>,
    /// The extra cost of crossing one of the portals, in metres.
    pub(crate) cost: f64,
}

/// Whether an algorithm has the data that it cannot build while it searches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Readiness {
    Ready,
    Unprepared,
    OverBudget,
    /// The data allows other kinds of link than the query does.
    OtherFilter,
}

impl PreparedWorld {
    pub(crate) fn new(world: Arc<NavWorld>, options: SearchOptions) -> Self {
        Self { prepared: Arc::new(PreparedData::new(&world)), world, options }
    }

    /// One of the other agent sizes that the world was baked for.
    pub(crate) fn for_other_size(&self, other: usize) -> Self {
        Self {
            world: self.world.other_sizes[other].clone(),
            options: self.options.clone(),
            prepared: self.prepared.other_sizes[other].clone(),
        }
    }

    #[inline]
    pub(crate) fn context<'a>(&'a self, costs: &'a Costs, jam: Option<&'a Jam>) -> Context<'a> {
        Context { world: &self.world, options: &self.options, costs, jam, prepared: &self.prepared }
    }

    /// Builds all the data that an algorithm needs, or would otherwise build on demand.
    pub(crate) async fn prepare(&self, algorithm: Algorithm) {
        let (world, costs) = (&*self.world, Costs::new(&self.world, &Default::default()));
        let context = self.context(&costs, None);
        match algorithm {
            _ if !world.has_grid() && !algorithm.is_on_mesh() => {}
            Algorithm::GridJpsPlus => init_once(&self.prepared.jump_table, JumpTable::new(world)).await,
            Algorithm::GridJps | Algorithm::Hybrid => world.grid.prepare_scan_bits(),
            Algorithm::GridHpa => context.clusters().build_all(world).await,
            Algorithm::MeshJps => context.visibility_graph().build_all(world).await,
            Algorithm::MeshLabels => {
                init_once(&self.prepared.labels, HubLabels::new(world, &costs, self.options.label_budget)).await;
            }
            Algorithm::GridDijkstra | Algorithm::GridAStar if self.options.wall_cost != 0.0 => {
                context.wall_proximity();
            }
            _ => {}
        }
    }

    /// The memory that an algorithm's data takes so far.
    pub(crate) fn prepared_bytes(&self, algorithm: Algorithm) -> usize {
        let prepared = &*self.prepared;
        let bytes = match algorithm {
            Algorithm::GridJpsPlus => prepared.jump_table.get().map(JumpTable::bytes),
            Algorithm::GridJps | Algorithm::Hybrid => Some(self.world.grid.scan_bits_bytes()),
            Algorithm::GridHpa => prepared.clusters.get().map(Clusters::bytes),
            Algorithm::MeshJps => prepared.visibility_graph.get().map(VisibilityGraph::bytes),
            Algorithm::MeshLabels => prepared.labels.get().and_then(|labels| Some(labels.as_ref()?.bytes)),
            Algorithm::GridDijkstra | Algorithm::GridAStar => {
                prepared.wall_proximity.get().map(|all| size_of_val(&**all))
            }
            _ => None,
        };
        bytes.unwrap_or(0)
    }

    #[inline]
    pub(crate) fn readiness(&self, algorithm: Algorithm, costs: &Costs) -> Readiness {
        match (algorithm, self.prepared.labels.get()) {
            (Algorithm::GridJpsPlus, _) if self.prepared.jump_table.get().is_none() => Readiness::Unprepared,
            (Algorithm::MeshLabels, None) => Readiness::Unprepared,
            (Algorithm::MeshLabels, Some(None)) => Readiness::OverBudget,
            (Algorithm::MeshLabels, Some(Some(labels))) if labels.forbidden_links != costs.links => {
                Readiness::OtherFilter
            }
            _ => Readiness::Ready,
        }
    }
}

impl<'a> Context<'a> {
    pub(super) fn jump_table(&self) -> &'a JumpTable {
        self.prepared.jump_table.get_or_init(|| finish(JumpTable::new(self.world)))
    }

    pub(super) fn clusters(&self) -> &'a Clusters {
        self.prepared.clusters.get_or_init(|| Clusters::new(&self.world.grid))
    }

    pub(super) fn visibility_graph(&self) -> &'a VisibilityGraph {
        self.prepared.visibility_graph.get_or_init(|| VisibilityGraph::new(self.world))
    }

    pub(super) fn labels(&self) -> &'a HubLabels {
        self.prepared.labels.get().and_then(Option::as_ref).expect("mesh-labels runs only when it is ready")
    }

    pub(super) fn link_index(&self, surface: Surface) -> &'a LinkIndex {
        self.prepared.link_indices[surface as usize].get_or_init(|| LinkIndex::new(self.world, surface))
    }

    pub(super) fn wall_proximity(&self) -> &'a [f32] {
        self.prepared.wall_proximity.get_or_init(|| wall_proximity(&self.world.grid))
    }
}
