//! Hierarchical A*: between clusters first, and then within them.
//!
//! The grid is cut into square clusters, on all storeys at once. Where floor runs from one into the next, a few of its
//! nodes become gates, and each cluster knows the distances between its own gates. A query joins its ends to their
//! clusters' gates and searches the small graph of gates. It then fills in the moves, skipping gates where it can.
//!
//! Paths are a little longer than A*'s, since gates are only here and there. A cluster is worked out when a search
//! first comes to it, unless all have been prepared.
//!
//! Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004.

use std::iter::successors;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::estimate::{Estimate, Metric};
use super::{GridQuery, GridRule, move_cost};
use crate::common::geometry::{Cell, CellBounds};
use crate::grid::{Heading, NavGrid, NodeId, Side};
use crate::search::Context;
use crate::search::frontier::{Frontier, Record};
use crate::search::trace::Observer;
use crate::world::NavWorld;

/// The side of a cluster, in cells.
const CLUSTER: i32 = 16;

fn cluster_of(grid: &NavGrid, node: NodeId) -> Cell {
    grid.nodes[node].cell.div_euclid(Cell::splat(CLUSTER))
}

/// For each gate of a cluster, where it leads and at what cost: to the cluster's other gates, and across its border.
type Gates = Vec<(NodeId, Vec<(NodeId, f64)>)>;

pub(in crate::search) struct Clusters(FxHashMap<Cell, OnceLock<Gates>>);

impl Clusters {
    pub(in crate::search) fn new(grid: &NavGrid) -> Self {
        let clusters = grid.tiles.iter().flat_map(|(_, tile)| {
            let [min, max] =
                [tile.contents.bounds.min, tile.contents.bounds.max].map(|cell| cell.div_euclid(Cell::splat(CLUSTER)));
            CellBounds { min, max }.cells()
        });
        Self(clusters.map(|cluster| (cluster, OnceLock::new())).collect())
    }

    pub(in crate::search) fn fill(&self, world: &NavWorld) {
        let mut local = LocalSearch::default();
        for &cluster in self.0.keys() {
            self.gates(world, cluster, &mut local);
        }
    }

    fn gates(&self, world: &NavWorld, cluster: Cell, local: &mut LocalSearch) -> &Gates {
        self.0[&cluster].get_or_init(|| {
            let grid = &world.grid;
            let crossings =
                |node: NodeId| Side::ALL.into_iter().filter_map(move |side| gate_crossing(grid, node, side));
            let nodes = grid.within(cluster * CLUSTER, cluster * CLUSTER + CLUSTER - 1);
            let gates: Vec<NodeId> =
                nodes.filter(|&node| world.links.is_end(node) || crossings(node).next().is_some()).collect();
            let edges = |gate: NodeId| {
                local.flood(grid, gate);
                let within = local.costs(gates.iter().copied().filter(|&other| other != gate));
                (gate, within.chain(crossings(gate).map(|beyond| (beyond, 1.0))).collect())
            };
            gates.iter().copied().map(edges).collect()
        })
    }
}

/// The node of the next cluster, if this side of this node is a gate. The node beyond gives the same answer.
fn gate_crossing(grid: &NavGrid, node: NodeId, side: Side) -> Option<NodeId> {
    /// An opening narrower than this has a gate in the middle, and a wider one has a gate at each end.
    const NARROW: usize = 4;
    /// One this wide has all three.
    const WIDE: usize = 10;

    let cluster = cluster_of(grid, node);
    let beyond = grid.link(node, side).filter(|&beyond| cluster_of(grid, beyond) != cluster)?;
    let width_towards = |along: Side| {
        let next = |&node: &NodeId| {
            let is_abreast = grid.moves(node).has(Heading::of(side.offset() + along.offset()));
            grid.link(node, along).filter(|&next| is_abreast && cluster_of(grid, next) == cluster)
        };
        successors(next(&node), next).count()
    };
    let along = if matches!(side, Side::East | Side::West) { Side::North } else { Side::East };
    let (before, after) = (width_towards(along.opposite()), width_towards(along));
    let width = before + 1 + after;
    let is_middle = before == width / 2 && !(NARROW..WIDE).contains(&width);
    (is_middle || (width >= NARROW && before.min(after) == 0)).then_some(beyond)
}

/// Dijkstra within one cluster.
#[derive(Default)]
struct LocalSearch {
    frontier: Frontier,
    /// Moves tried since this was last taken.
    scanned: u64,
}

impl LocalSearch {
    fn flood(&mut self, grid: &NavGrid, source: NodeId) {
        let cluster = cluster_of(grid, source);
        self.frontier.reset(grid.nodes.limit());
        self.frontier.offer(source.0, source.0, 0.0, || 0.0);
        while let Some((node, record)) = self.frontier.close_best() {
            for heading in grid.moves(NodeId(node)) {
                let next = grid.step(NodeId(node), heading);
                self.scanned += 1;
                if cluster_of(grid, next) == cluster {
                    self.frontier.offer(next.0, node, record.g + move_cost(heading), || 0.0);
                }
            }
        }
    }

    /// The cost of each of some nodes that the last flood reached.
    fn costs(&self, nodes: impl Iterator<Item = NodeId>) -> impl Iterator<Item = (NodeId, f64)> {
        nodes.filter_map(|node| Some((node, self.frontier.get(node.0)?.g)))
    }
}

#[derive(Default)]
pub(in crate::search) struct Hierarchy {
    local: LocalSearch,
    /// The edges that join the start to its cluster's gates, and those gates of the goal's cluster to the goal.
    from_start: Vec<(NodeId, f64)>,
    to_goal: Vec<(NodeId, f64)>,
}

impl GridRule for Hierarchy {
    fn begin(&mut self, context: &Context, [start, goal]: [NodeId; 2]) -> Estimate {
        let world = &context.world;
        for (end, edges) in [(start, &mut self.from_start), (goal, &mut self.to_goal)] {
            let gates = context.clusters().gates(world, cluster_of(&world.grid, end), &mut self.local);
            self.local.flood(&world.grid, end);
            edges.clear();
            edges.extend(self.local.costs(gates.iter().map(|&(gate, _)| gate).chain([start])));
        }
        Estimate::fixed(context, Metric::Octile, goal)
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let gates = context.clusters().gates(&context.world, cluster_of(&context.world.grid, node), &mut self.local);
        let as_gate = gates.iter().filter(|&&(gate, _)| gate == node).flat_map(|(_, edges)| edges).copied();
        let as_start = if node == query.start.node { &self.from_start[..] } else { &[] };
        let goal = query.goal.node;
        let to_goal = self.to_goal.iter().filter(|&&(from, _)| from == node).map(|&(_, cost)| (goal, cost));
        for (next, cost) in as_gate.chain(as_start.iter().copied()).chain(to_goal) {
            query.offer(context, next, node, record.g + cost);
        }
        query.frontier.counters.scanned += std::mem::take(&mut self.local.scanned);
    }

    fn refine(&mut self, context: &Context, gates: Vec<NodeId>) -> Vec<NodeId> {
        /// How many gates ahead to look for a direct way.
        const LOOKAHEAD: usize = 6;

        let grid = &context.world.grid;
        let mut nodes = vec![gates[0]];
        let mut reached = 0;
        while reached + 1 < gates.len() {
            let mut ahead = (reached + 1..gates.len().min(reached + 1 + LOOKAHEAD)).rev();
            match ahead.find_map(|next| Some((next, direct_bend(grid, gates[reached], gates[next])?))) {
                Some((next, bend)) => {
                    nodes.extend([bend, gates[next]]);
                    reached = next;
                }
                None => {
                    self.local.flood(grid, gates[reached]);
                    reached += 1;
                    nodes.extend(self.local.frontier.trail(gates[reached].0).into_iter().map(NodeId));
                }
            }
        }
        self.local.scanned = 0;
        nodes
    }
}

/// Where a way of one diagonal line and one straight line bends, if there is such a way. None can be shorter.
fn direct_bend(grid: &NavGrid, from: NodeId, to: NodeId) -> Option<NodeId> {
    let offset = grid.nodes[to].cell - grid.nodes[from].cell;
    let diagonal = offset.signum() * offset.abs().min_element();
    let follow = |node: NodeId, line: Cell| {
        (0..line.abs().max_element()).try_fold(node, |node, _| grid.try_step(node, Heading::of(line)))
    };
    [diagonal, offset - diagonal]
        .into_iter()
        .find_map(|first| follow(from, first).filter(|&bend| follow(bend, offset - first) == Some(to)))
}
