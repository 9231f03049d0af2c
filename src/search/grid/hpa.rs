//! Hierarchical A* (HPA*): searches between clusters first, and then within them.
//!
//! The grid is cut into square clusters. Where floor runs from one cluster into the next, a few nodes become
//! transitions, and each cluster knows the distances between its own (see `prepared/clusters.rs`). A query joins the
//! start and the goal to their clusters' transitions, and searches this small abstract graph. It then refines the
//! result into moves, and skips transitions where it can.
//!
//! Paths are a little longer than A*'s, because they tend to cross borders only at transitions. Unless the algorithm
//! has been prepared, the first search to reach a cluster pays for building it.
//!
//! Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004.

use super::best_first::{GridAlgorithm, GridQuery};
use crate::common::geometry::Cell;
use crate::grid::{Heading, NavGrid, NodeId};
use crate::search::prepared::ClusterSearch;
use crate::search::support::{Metric, Record};
use crate::search::{Context, Guidance, Observer};

/// How many transitions ahead the refinement looks for a direct way. That is about three clusters. Looking farther
/// would straighten paths a little more, but take longer.
const LOOKAHEAD: usize = 6;

#[derive(Default)]
pub(crate) struct Hpa {
    local: ClusterSearch,
    /// The costs from the start to its cluster's transitions.
    from_start: Vec<(NodeId, f64)>,
    /// The costs to the goal from its cluster's transitions, and from the start if that is in the same cluster.
    to_goal: Vec<(NodeId, f64)>,
}

impl GridAlgorithm for Hpa {
    fn guidance(&self, _: &Context) -> Guidance {
        Guidance::Fixed(Metric::Octile)
    }

    fn begin<O>(&mut self, query: &mut GridQuery<O>, context: &Context) {
        let (world, start, goal) = (context.world, query.start.node, query.goal.node);
        for (end, edges) in [(start, &mut self.from_start), (goal, &mut self.to_goal)] {
            let transitions = context.clusters().transitions(world, end, &mut self.local);
            self.local.flood(&world.grid, end);
            edges.clear();
            edges.extend(self.local.costs(transitions.iter().map(|transition| transition.node).chain([start])));
        }
    }

    fn expand<O: Observer>(&mut self, query: &mut GridQuery<O>, context: &Context, node: NodeId, record: Record) {
        let transitions = context.clusters().transitions(context.world, node, &mut self.local);
        let own_edges = transitions.iter().filter(|own| own.node == node).flat_map(|own| &own.edges);
        let from_start = if node == query.start.node { &self.from_start[..] } else { &[] };
        let goal = query.goal.node;
        let to_goal = self.to_goal.iter().filter(|&&(from, _)| from == node).map(|&(_, cost)| (goal, cost));
        for (next, cost) in own_edges.chain(from_start).copied().chain(to_goal) {
            query.relax(context, next, node, record.g + cost);
        }
        query.nodes.counters.scanned += std::mem::take(&mut self.local.scanned);
    }

    fn refine(&mut self, context: &Context, transitions: &[NodeId], mut visit: impl FnMut(NodeId)) {
        let grid = &context.world.grid;
        visit(transitions[0]);
        let mut reached = 0;
        while reached + 1 < transitions.len() {
            let from = transitions[reached];
            let mut ahead = (reached + 1..transitions.len().min(reached + 1 + LOOKAHEAD)).rev();
            match ahead.find_map(|next| Some((next, bend_of_direct_way(grid, from, transitions[next])?))) {
                Some((next, bend)) => {
                    [bend, transitions[next]].into_iter().for_each(&mut visit);
                    reached = next;
                }
                None => {
                    reached += 1;
                    self.local.flood(grid, transitions[reached]);
                    self.local.nodes.path_back_from(from.0).map(NodeId).for_each(&mut visit);
                }
            }
        }
        // The next query must not be charged for these floods.
        self.local.scanned = 0;
    }
}

/// If one diagonal and one straight line, in either order, lead between two nodes, returns the node where they meet. No
/// path on the grid can be shorter.
fn bend_of_direct_way(grid: &NavGrid, from: NodeId, to: NodeId) -> Option<NodeId> {
    let offset = grid.nodes[to].cell - grid.nodes[from].cell;
    let diagonal = offset.signum() * offset.abs().min_element();
    let follow = |node: NodeId, line: Cell| {
        (0..line.abs().max_element()).try_fold(node, |node, _| grid.try_step(node, Heading::of(line)))
    };
    [diagonal, offset - diagonal]
        .into_iter()
        .find_map(|first| follow(from, first).filter(|&bend| follow(bend, offset - first) == Some(to)))
}
