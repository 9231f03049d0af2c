//! The inputs of a search, other than its start and goal.

use std::sync::Arc;

use super::algorithm::Algorithm;
use super::options::SearchOptions;
use super::prepared::{Clusters, JumpTable, PreparedData, VisibilityGraph, wall_proximity};
use crate::mesh::EdgeId;
use crate::world::{Costs, NavWorld};

/// Everything that a search reads. Clones share the world and its prepared data.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(crate) world: Arc<NavWorld>,
    pub(crate) options: SearchOptions,
    /// The costs for the current query.
    pub(crate) costs: Costs,
    pub(crate) jam: Option<Arc<Jam>>,
    prepared: Arc<PreparedData>,
}

/// Portals that a crowd has blocked. `mesh-astar` goes around them if the detour costs less.
pub(crate) struct Jam {
    pub(crate) portals: Vec<EdgeId>,
    /// The extra cost of crossing one of the portals, in metres.
    pub(crate) cost: f64,
}

impl Context {
    pub(crate) fn new(world: Arc<NavWorld>, options: SearchOptions) -> Self {
        let prepared = Arc::new(PreparedData::new(&world));
        Self { world, options, costs: Costs::default(), jam: None, prepared }
    }

    /// The context for one of the other agent sizes that the world was baked for.
    pub(crate) fn for_other_size(&self, other: usize) -> Self {
        Self {
            world: self.world.other_sizes[other].clone(),
            prepared: self.prepared.other_sizes[other].clone(),
            ..self.clone()
        }
    }

    /// Builds all the data that an algorithm would otherwise build on demand.
    pub(crate) fn prepare(&self, algorithm: Algorithm) {
        let weighs_walls = self.options.wall_cost != 0.0;
        match algorithm {
            _ if !self.world.has_grid() && !algorithm.is_on_mesh() => {}
            Algorithm::GridJpsPlus => _ = self.jump_table(),
            Algorithm::GridJps | Algorithm::Hybrid => self.world.grid.prepare_scan_bits(),
            Algorithm::GridHpa => self.clusters().build_all(&self.world),
            Algorithm::MeshJps => self.visibility_graph().build_all(&self.world),
            Algorithm::GridDijkstra | Algorithm::GridAStar if weighs_walls => _ = self.wall_proximity(),
            _ => {}
        }
    }

    /// `algorithm` if it can run without a long wait, or else its substitute. Only JPS+ needs all its data at once.
    pub(crate) fn ready_algorithm(&self, algorithm: Algorithm) -> Algorithm {
        match algorithm {
            _ if !self.world.has_grid() => algorithm.without_grid(),
            Algorithm::GridJpsPlus if self.prepared.jump_table.get().is_none() => Algorithm::GridJps,
            ready => ready,
        }
    }

    pub(super) fn jump_table(&self) -> &JumpTable {
        self.prepared.jump_table.get_or_init(|| JumpTable::new(&self.world))
    }

    pub(super) fn clusters(&self) -> &Clusters {
        self.prepared.clusters.get_or_init(|| Clusters::new(&self.world.grid))
    }

    pub(super) fn visibility_graph(&self) -> &VisibilityGraph {
        self.prepared.visibility_graph.get_or_init(|| VisibilityGraph::new(&self.world))
    }

    pub(super) fn wall_proximity(&self) -> &[f32] {
        self.prepared.wall_proximity.get_or_init(|| wall_proximity(&self.world.grid))
    }
}
