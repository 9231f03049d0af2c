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

use super::open_list::OpenList;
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
        mut open: OpenList,
    ) -> Self {
        let mut table = vec![Distances([0; COUNT]); limit];
        let Some(seed) = seed else { return Self { table, step: 1.0 } };
        let mut distances_from = |source, round: &dyn Fn(f64) -> f64| dijkstra(limit, source, &edges, round, &mut open);
        let from_seed = distances_from(seed, &|cost| cost);
        let reached: Vec<usize> =
            nodes.iter().map(|&node| node as usize).filter(|&node| from_seed[node].is_finite()).collect();
        let farthest = |distances: &[f64]| {
            reached.iter().copied().max_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(seed as usize)
        };
        // No two nodes are farther apart than twice the farthest from the seed.
        let mut landmark = farthest(&from_seed);
        let scale = choose_scale(f64::from(u16::MAX) / (2.0 * from_seed[landmark]).max(1.0));
        let mut from_nearest = vec![f64::INFINITY; limit];
        for index in 0..COUNT {
            let distances = distances_from(landmark as u32, &|cost| f64::from((cost * scale) as u32) / scale);
            for &node in &reached {
                table[node].0[index] = (distances[node] * scale + 0.5) as u16;
                from_nearest[node] = from_nearest[node].min(distances[node]);
            }
            landmark = farthest(&from_nearest);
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

/// The distance from `source` to every node, with each edge's cost rounded.
fn dijkstra<Edges: Iterator<Item = (u32, f64)>>(
    limit: usize,
    source: u32,
    edges: impl Fn(u32) -> Edges,
    round: &dyn Fn(f64) -> f64,
    open: &mut OpenList,
) -> Vec<f64> {
    let (mut distances, mut is_closed) = (vec![f64::INFINITY; limit], vec![false; limit]);
    distances[source as usize] = 0.0;
    open.clear();
    open.push(source, 0.0, 0.0);
    while let Some(node) = open.pop_pruning(|node| !is_closed[node as usize]) {
        if std::mem::replace(&mut is_closed[node as usize], true) {
            continue;
        }
        let g = distances[node as usize];
        edges(node).filter(|&(next, _)| !is_closed[next as usize]).for_each(|(next, cost)| {
            let g = g + round(cost);
            if g < distances[next as usize] {
                distances[next as usize] = g;
                open.push(next, g, 0.0);
            }
        });
    }
    distances
}
