//! The abstract graph of HPA*: square clusters of the grid, and the transition nodes on their borders.
//!
//! A cluster covers all storeys. An entrance is a run of floor across the border between two clusters, and one to three
//! of its nodes are transitions. So is each end of an off-mesh link.

use std::iter::successors;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::common::geometry::{Cell, CellBounds};
use crate::common::paged_arena::capacity_bytes;
use crate::common::slices::pause;
use crate::grid::{Heading, NavGrid, NodeId, Side};
use crate::search::support::{NodePool, move_cost};
use crate::world::NavWorld;

/// The side of a cluster, in cells. Larger clusters make the abstract graph smaller, but the local searches slower.
const CLUSTER_CELLS: i32 = 16;
/// An entrance narrower than this many cells has a transition in its middle. A wider one has one at each end instead.
const NARROW_ENTRANCE: usize = 4;
/// An entrance at least this many cells wide has all three transitions, so that paths need not swerve to its ends.
const WIDE_ENTRANCE: usize = 10;

fn cluster_at(cell: Cell) -> Cell {
    cell.div_euclid(Cell::splat(CLUSTER_CELLS))
}

fn cluster_of(grid: &NavGrid, node: NodeId) -> Cell {
    cluster_at(grid.nodes[node].cell)
}

pub(crate) struct Transition {
    pub(crate) node: NodeId,
    /// The costs to the cluster's other transitions, and to those just across its border.
    pub(crate) edges: Vec<(NodeId, f64)>,
}

/// Each cluster's transitions, which are found when a search first needs them.
pub(crate) struct Clusters(FxHashMap<Cell, OnceLock<Vec<Transition>>>);

impl Clusters {
    pub(crate) fn new(grid: &NavGrid) -> Self {
        let clusters = grid.tiles.iter().flat_map(|(_, tile)| {
            let CellBounds { min, max } = tile.contents.bounds;
            CellBounds { min: cluster_at(min), max: cluster_at(max) }.cells()
        });
        Self(clusters.map(|cluster| (cluster, OnceLock::new())).collect())
    }

    pub(crate) async fn build_all(&self, world: &NavWorld) {
        let mut search = ClusterSearch::default();
        for (&cluster, transitions) in &self.0 {
            transitions.get_or_init(|| find_transitions(world, cluster, &mut search));
            pause().await;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let transitions = self.0.values().filter_map(OnceLock::get).flatten();
        let built: usize =
            transitions.map(|transition| size_of::<Transition>() + capacity_bytes(&transition.edges)).sum();
        built + self.0.capacity() * size_of::<(Cell, OnceLock<Vec<Transition>>)>()
    }

    /// The transitions of the cluster that holds a node.
    pub(crate) fn transitions(&self, world: &NavWorld, node: NodeId, search: &mut ClusterSearch) -> &[Transition] {
        let cluster = cluster_of(&world.grid, node);
        self.0[&cluster].get_or_init(|| find_transitions(world, cluster, search))
    }
}

fn find_transitions(world: &NavWorld, cluster: Cell, search: &mut ClusterSearch) -> Vec<Transition> {
    let grid = &world.grid;
    let across = |node: NodeId| Side::ALL.into_iter().filter_map(move |side| transition_across(grid, node, side));
    let all = grid.within(cluster * CLUSTER_CELLS, (cluster + 1) * CLUSTER_CELLS - 1);
    let nodes: Vec<NodeId> = all.filter(|&node| world.links.is_end(node) || across(node).next().is_some()).collect();
    let with_edges = |node: NodeId| {
        search.flood(grid, node);
        let within = search.costs(nodes.iter().copied().filter(|&other| other != node));
        Transition { node, edges: within.chain(across(node).map(|other| (other, 1.0))).collect() }
    };
    nodes.iter().copied().map(with_edges).collect()
}

/// The node in the next cluster, if `node` is a transition across `side`. That node is a transition back again.
fn transition_across(grid: &NavGrid, node: NodeId, side: Side) -> Option<NodeId> {
    let cluster = cluster_of(grid, node);
    let across = grid.link(node, side).filter(|&across| cluster_of(grid, across) != cluster)?;
    let width_towards = |along: Side| {
        let next = |&node: &NodeId| {
            // The diagonal move exists only if the entrance continues on both sides of the border.
            let continues = grid.moves(node).has(Heading::of(side.offset() + along.offset()));
            grid.link(node, along).filter(|&next| continues && cluster_of(grid, next) == cluster)
        };
        successors(next(&node), next).count()
    };
    let along = if matches!(side, Side::East | Side::West) { Side::North } else { Side::East };
    let (before, after) = (width_towards(along.opposite()), width_towards(along));
    let width = before + 1 + after;
    let is_middle = before == width / 2 && !(NARROW_ENTRANCE..WIDE_ENTRANCE).contains(&width);
    let is_end = before.min(after) == 0 && width >= NARROW_ENTRANCE;
    (is_middle || is_end).then_some(across)
}

/// Dijkstra's algorithm within one cluster.
#[derive(Default)]
pub(crate) struct ClusterSearch {
    pub(crate) nodes: NodePool,
    /// The moves tried since the caller last reset this count.
    pub(crate) scanned: u64,
}

impl ClusterSearch {
    /// Finds the cost from `source` to every node that it can reach within its cluster.
    pub(crate) fn flood(&mut self, grid: &NavGrid, source: NodeId) {
        let cluster = cluster_of(grid, source);
        self.nodes.reset(grid.nodes.limit());
        self.nodes.relax(source.0, source.0, 0.0, || 0.0);
        // `NodePool::flood` would do, but it makes the queries of HPA* a fifth slower.
        while let Some((node, record)) = self.nodes.close_best() {
            for heading in grid.moves(NodeId(node)) {
                let next = grid.step(NodeId(node), heading);
                self.scanned += 1;
                if cluster_of(grid, next) == cluster {
                    self.nodes.relax(next.0, node, record.g + move_cost(heading), || 0.0);
                }
            }
        }
    }

    /// The costs of those of `nodes` that the last flood reached.
    pub(crate) fn costs(&self, nodes: impl Iterator<Item = NodeId>) -> impl Iterator<Item = (NodeId, f64)> {
        nodes.filter(|node| self.nodes.is_closed(node.0)).map(|node| (node, self.nodes.g(node.0)))
    }
}
