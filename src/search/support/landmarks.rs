//! The landmark (ALT) heuristic, which uses true distances from a few far-apart nodes.
//!
//! By the triangle inequality, two nodes are at least as far apart as their distances from any landmark differ. Unlike
//! a straight line, this bound accounts for walls and storeys. The distances treat every link as two-way, which can
//! only shorten them, so the bound also holds where links are one-way.
//!
//! A distance takes 16 bits. Rounding the distances themselves would make the heuristic inconsistent, so each edge's
//! cost is rounded down to whole steps instead, and the distances are exact sums of those.
//!
//! Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

use super::node_pool::NodePool;
use crate::common::slices::pause;

/// The number of landmarks on a grid, where they are stored for every cell. Their distances fill half a cache line.
pub(crate) const ON_GRID: usize = 16;
/// A mesh has far fewer corners than a grid has cells, so it can afford a tighter bound.
pub(crate) const ON_MESH: usize = 32;

/// A node's distance from each landmark, in steps. They are all zero for a node that the landmarks cannot reach.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Distances<const COUNT: usize>([u16; COUNT]);

pub(crate) struct Landmarks<const COUNT: usize> {
    table: Vec<Distances<COUNT>>,
    /// The cost of one step.
    step: f64,
}

/// Two bounds on the goal's distance from each landmark: one to use at nodes that are nearer to the landmark than the
/// goal is, and one at nodes that are farther. They are equal if the goal is itself a node.
#[derive(Clone, Copy)]
pub(crate) struct GoalDistances<const COUNT: usize>([Distances<COUNT>; 2]);

impl<const COUNT: usize> Landmarks<COUNT> {
    /// Places the landmarks among the nodes that `seed` can reach, each as far as possible from the earlier ones.
    ///
    /// The order of `nodes` settles ties, and all are less than `limit`. Every edge must have its reverse. Given the
    /// most steps that one unit of cost can have, `choose_scale` returns how many it has.
    pub(crate) async fn new<Edges: Iterator<Item = (u32, f64)>>(
        limit: usize,
        nodes: &[u32],
        seed: Option<u32>,
        edges: impl Fn(u32) -> Edges,
        choose_scale: impl Fn(f64) -> f64,
        mut pool: NodePool,
    ) -> Self {
        let mut table = vec![Distances([0; COUNT]); limit];
        let Some(seed) = seed else { return Self { table, step: 1.0 } };
        pool.flood(limit, seed, &edges);
        let reached: Vec<u32> = nodes.iter().copied().filter(|&node| pool.is_closed(node)).collect();
        let mut landmark = reached.iter().copied().max_by(|&a, &b| pool.g(a).total_cmp(&pool.g(b))).unwrap_or(seed);
        // No two nodes are farther apart than twice the farthest from the seed.
        let scale = choose_scale(f64::from(u16::MAX) / (2.0 * pool.g(landmark)).max(1.0));
        let rounded = |(next, cost): (u32, f64)| (next, f64::from((cost * scale) as u32) / scale);
        let mut from_nearest = vec![f64::INFINITY; reached.len()];
        for index in 0..COUNT {
            pool.flood(limit, landmark, |node| edges(node).map(rounded));
            for (&node, nearest) in reached.iter().zip(&mut from_nearest) {
                table[node as usize].0[index] = (pool.g(node) * scale + 0.5) as u16;
                *nearest = nearest.min(pool.g(node));
            }
            let farthest = reached.iter().zip(&from_nearest).max_by(|a, b| a.1.total_cmp(b.1));
            landmark = farthest.map_or(seed, |(&node, _)| node);
            pause().await;
        }
        Self { table, step: 1.0 / scale }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.table)
    }

    /// The bounds for a goal that is reached from any of the given nodes, each at a further cost.
    pub(crate) fn goal_distances(&self, last_edges: impl IntoIterator<Item = (u32, f64)>) -> GoalDistances<COUNT> {
        let [mut if_nearer, mut if_farther] = [u16::MAX, 0].map(|bound| Distances([bound; COUNT]));
        for (node, cost) in last_edges {
            let (row, steps) = (&self.table[node as usize].0, (cost / self.step) as u16);
            if_nearer.0 = std::array::from_fn(|i| if_nearer.0[i].min(row[i].saturating_add(steps)));
            if_farther.0 = std::array::from_fn(|i| if_farther.0[i].max(row[i].saturating_sub(steps)));
        }
        GoalDistances([if_nearer, if_farther])
    }

    /// A lower bound on the cost from a node to the goal.
    #[inline]
    pub(crate) fn lower_bound(&self, from: u32, GoalDistances([if_nearer, if_farther]): &GoalDistances<COUNT>) -> f64 {
        let row = &self.table[from as usize].0;
        let bound = |i: usize| if_nearer.0[i].saturating_sub(row[i]).max(row[i].saturating_sub(if_farther.0[i]));
        f64::from((0..COUNT).map(bound).fold(0, u16::max)) * self.step
    }
}
