//! Data that is worked out once for a world, and then shared by every search on it.

use std::sync::{Arc, OnceLock};

use super::grid::{Clusters, Tables, place_landmarks, wall_nearness};
use super::landmarks::Landmarks;
use super::mesh::CornerGraph;
use super::{Algorithm, Context};
use crate::world::{NavWorld, Surface};

#[derive(Default)]
pub(super) struct Prepared {
    jumps: OnceLock<(Tables, Landmarks)>,
    clusters: OnceLock<Clusters>,
    corners: OnceLock<CornerGraph>,
    wall_nearness: OnceLock<Vec<f32>>,
    pub(super) other_sizes: Vec<Arc<Prepared>>,
}

impl Prepared {
    pub(super) fn new(world: &NavWorld) -> Self {
        Self { other_sizes: world.other_sizes.iter().map(|_| Arc::default()).collect(), ..Self::default() }
    }
}

impl Context {
    /// Works out now all that an algorithm would otherwise work out as it goes.
    pub(crate) fn prepare(&self, algorithm: Algorithm) {
        if self.world.source() == Surface::Grid {
            self.world.grid.prepare_plane_trees();
        }
        match algorithm {
            Algorithm::GridJpsPlus => _ = self.jump_tables(),
            Algorithm::GridJps | Algorithm::Hybrid => self.world.grid.prepare_scan_bits(),
            Algorithm::GridHpa => self.clusters().fill(&self.world),
            Algorithm::MeshJps => self.corner_graph().fill(&self.world),
            Algorithm::GridDijkstra | Algorithm::GridAStar if self.options.wall_cost != 0.0 => _ = self.wall_nearness(),
            _ => {}
        }
    }

    /// The algorithm that can answer without a long wait. Only JPS+ cannot build its data piece by piece.
    pub(crate) fn ready_in_place_of(&self, algorithm: Algorithm) -> Algorithm {
        match algorithm {
            Algorithm::GridJpsPlus if self.prepared.jumps.get().is_none() => Algorithm::GridJps,
            ready => ready,
        }
    }

    pub(super) fn jump_tables(&self) -> &(Tables, Landmarks) {
        self.prepared.jumps.get_or_init(|| (Tables::new(&self.world), place_landmarks(&self.world)))
    }

    pub(super) fn clusters(&self) -> &Clusters {
        self.prepared.clusters.get_or_init(|| Clusters::new(&self.world.grid))
    }

    pub(super) fn corner_graph(&self) -> &CornerGraph {
        self.prepared.corners.get_or_init(|| CornerGraph::new(&self.world))
    }

    pub(super) fn wall_nearness(&self) -> &[f32] {
        self.prepared.wall_nearness.get_or_init(|| wall_nearness(&self.world.grid))
    }
}
