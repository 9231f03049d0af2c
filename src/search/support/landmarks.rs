//! The landmark (ALT) heuristic, which uses true distances from a few far-apart nodes.
//!
//! By the triangle inequality, two nodes are at least as far apart as their distances from any landmark differ. Unlike
//! a straight line, this bound accounts for walls and storeys. The distances treat every link as two-way, which can
//! only shorten them, so the bound also holds where links are one-way.
//!
//! Each landmark costs one search of the whole graph, so landmarks suit a world that seldom changes.
//!
//! Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

use super::open_list::OpenList;

/// A row of a large table, aligned to a cache line so that reading it fetches as few lines as possible.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct CacheAligned<T>(pub(crate) T);

/// Landmarks are stored in groups of this many, because eight distances fill a cache line.
const GROUP_SIZE: usize = 8;

type Group = [f64; GROUP_SIZE];

/// Each node's distance from each landmark. It is NaN, which bounds nothing, for a node that the landmarks cannot
/// reach.
pub(crate) struct Landmarks {
    table: Vec<CacheAligned<Group>>,
    groups: usize,
}

/// For each group, two bounds on the goal's distance from each landmark: one to use at nodes that are nearer to the
/// landmark than the goal is, and one at nodes that are farther. They are equal if the goal is itself a node.
#[derive(Clone, Default)]
pub(crate) struct GoalDistances(Vec<[Group; 2]>);

impl Landmarks {
    /// Places `count` landmarks among the nodes that `seed` can reach, each as far as possible from the earlier ones.
    ///
    /// The order of `nodes` settles ties, and all are less than `limit`. Every edge must have its reverse.
    pub(crate) fn new<Edges: Iterator<Item = (u32, f64)>>(
        count: usize,
        limit: usize,
        nodes: &[u32],
        seed: Option<u32>,
        edges: impl Fn(u32) -> Edges,
        mut open: OpenList,
    ) -> Self {
        let groups = count.div_ceil(GROUP_SIZE);
        let mut table = vec![CacheAligned([f64::NAN; GROUP_SIZE]); limit * groups];
        let Some(seed) = seed else { return Self { table, groups } };
        // The seed is not a landmark. Its distances only choose the first one.
        let mut from_nearest = dijkstra(limit, seed, &edges, &mut open);
        let reached: Vec<usize> =
            nodes.iter().map(|&node| node as usize).filter(|&node| from_nearest[node].is_finite()).collect();
        for group in 0..groups {
            let from_each: [Vec<f64>; GROUP_SIZE] = std::array::from_fn(|member| {
                let farthest = reached.iter().max_by(|&&a, &&b| from_nearest[a].total_cmp(&from_nearest[b]));
                let from_new = dijkstra(limit, farthest.map_or(seed, |&node| node as u32), &edges, &mut open);
                let is_first = group == 0 && member == 0;
                for (nearest, &new) in from_nearest.iter_mut().zip(&from_new) {
                    *nearest = if is_first { new } else { new.min(*nearest) };
                }
                from_new
            });
            for &node in &reached {
                table[node * groups + group].0 = from_each.each_ref().map(|distances| distances[node]);
            }
        }
        Self { table, groups }
    }

    #[inline]
    fn row(&self, node: u32) -> &[CacheAligned<Group>] {
        &self.table[node as usize * self.groups..][..self.groups]
    }

    /// The bounds for a goal that is reached from any of the given nodes, each at a further cost.
    pub(crate) fn goal_distances(&self, last_edges: impl IntoIterator<Item = (u32, f64)>) -> GoalDistances {
        let mut groups = vec![[[f64::INFINITY; GROUP_SIZE], [f64::NEG_INFINITY; GROUP_SIZE]]; self.groups];
        for (node, cost) in last_edges {
            for ([if_nearer, if_farther], CacheAligned(row)) in groups.iter_mut().zip(self.row(node)) {
                *if_nearer = std::array::from_fn(|i| -fast_max(-row[i] - cost, -if_nearer[i]));
                *if_farther = std::array::from_fn(|i| fast_max(row[i] - cost, if_farther[i]));
            }
        }
        let bounds = groups.as_flattened_mut().as_flattened_mut();
        bounds.iter_mut().filter(|bound| !bound.is_finite()).for_each(|bound| *bound = f64::NAN);
        GoalDistances(groups)
    }

    /// A lower bound on the cost from a node to the goal.
    #[inline]
    pub(crate) fn lower_bound(&self, from: u32, goal: &GoalDistances) -> f64 {
        // Four independent maxima let the compiler use vector instructions.
        let mut lanes = [0.0; 4];
        for ([if_nearer, if_farther], CacheAligned(row)) in goal.0.iter().zip(self.row(from)) {
            for i in 0..GROUP_SIZE {
                lanes[i % 4] = fast_max(fast_max(if_nearer[i] - row[i], row[i] - if_farther[i]), lanes[i % 4]);
            }
        }
        fast_max(fast_max(lanes[0], lanes[2]), fast_max(lanes[1], lanes[3]))
    }
}

/// Unlike `f64::max`, this compiles to one vector instruction. It returns `b` if `a` is NaN.
#[inline(always)]
fn fast_max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The distance from `source` to every node.
fn dijkstra<Edges: Iterator<Item = (u32, f64)>>(
    limit: usize,
    source: u32,
    edges: impl Fn(u32) -> Edges,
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
        edges(node).for_each(|(next, cost)| {
            if g + cost < distances[next as usize] {
                distances[next as usize] = g + cost;
                open.push(next, g + cost, 0.0);
            }
        });
    }
    distances
}
