//! Landmarks: true distances from a few far nodes, which make a much better heuristic than a straight line.
//!
//! By the triangle inequality, two nodes are at least as far apart as their distances from any landmark differ. Unlike
//! a straight line, that knows about walls and storeys. The distances treat every link as two-way, which can only
//! shorten them, so the bound holds where links are one-way too.
//!
//! Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

use super::open_list::OpenList;

/// A row of a large table. It begins a cache line, so that fetching it takes as few lines as it can.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub(super) T);

/// Landmarks come in groups, whose distances fill a cache line.
const GROUP: usize = 8;

/// For each node, its distance from each landmark. That is NaN, which bounds nothing, where no landmark reaches.
pub(super) struct Landmarks {
    table: Vec<Aligned<[f64; GROUP]>>,
    groups: usize,
}

/// The least and the greatest that a goal's distance from each landmark can be taken to be.
#[derive(Clone, Default)]
pub(super) struct Bearings(Vec<[[f64; GROUP]; 2]>);

impl Landmarks {
    /// Puts each as far as possible from those before, on what can be reached from `seed`. `nodes` are those in use,
    /// in the order that settles ties, and all are less than `limit`. Every edge must have its reverse.
    pub(super) fn new<Edges: Iterator<Item = (u32, f64)>>(
        count: usize,
        limit: usize,
        nodes: &[u32],
        seed: Option<u32>,
        edges: impl Fn(u32) -> Edges,
        mut open: OpenList,
    ) -> Self {
        let groups = count.div_ceil(GROUP);
        let mut table = vec![Aligned([f64::NAN; GROUP]); limit * groups];
        let Some(seed) = seed else { return Self { table, groups } };
        let mut from_nearest = distances(limit, seed, &edges, &mut open);
        let reached: Vec<usize> =
            nodes.iter().map(|&node| node as usize).filter(|&node| from_nearest[node].is_finite()).collect();
        for group in 0..groups {
            let from_each: [Vec<f64>; GROUP] = std::array::from_fn(|member| {
                let farthest = reached.iter().max_by(|&&a, &&b| from_nearest[a].total_cmp(&from_nearest[b]));
                let from_this = distances(limit, farthest.map_or(seed, |&node| node as u32), &edges, &mut open);
                for (nearest, &this) in from_nearest.iter_mut().zip(&from_this) {
                    *nearest = if group + member == 0 || this < *nearest { this } else { *nearest };
                }
                from_this
            });
            reached.iter().for_each(|&node| table[node * groups + group].0 = from_each.each_ref().map(|all| all[node]));
        }
        Self { table, groups }
    }

    #[inline]
    fn row(&self, node: u32) -> &[Aligned<[f64; GROUP]>] {
        &self.table[node as usize * self.groups..][..self.groups]
    }

    /// For a goal that is reached from any of some nodes, each at a further cost.
    pub(super) fn bearings(&self, last_legs: impl IntoIterator<Item = (u32, f64)>) -> Bearings {
        let mut groups = vec![[[f64::INFINITY; GROUP], [f64::NEG_INFINITY; GROUP]]; self.groups];
        for (node, cost) in last_legs {
            for ([by_nearest, by_farthest], Aligned(row)) in groups.iter_mut().zip(self.row(node)) {
                *by_nearest = std::array::from_fn(|one| -larger(-row[one] - cost, -by_nearest[one]));
                *by_farthest = std::array::from_fn(|one| larger(row[one] - cost, by_farthest[one]));
            }
        }
        let all = groups.as_flattened_mut().as_flattened_mut();
        all.iter_mut().for_each(|bearing| *bearing = if bearing.is_finite() { *bearing } else { f64::NAN });
        Bearings(groups)
    }

    #[inline]
    pub(super) fn least_cost(&self, from: u32, bearings: &Bearings) -> f64 {
        let mut least = [0.0; 4];
        for ([by_nearest, by_farthest], Aligned(row)) in bearings.0.iter().zip(self.row(from)) {
            for one in 0..GROUP {
                least[one % 4] =
                    larger(larger(by_nearest[one] - row[one], row[one] - by_farthest[one]), least[one % 4]);
            }
        }
        larger(larger(least[0], least[2]), larger(least[1], least[3]))
    }
}

/// In this form it is one vector instruction, and passes over a NaN on the left.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn distances<Edges: Iterator<Item = (u32, f64)>>(
    limit: usize,
    source: u32,
    edges: impl Fn(u32) -> Edges,
    open: &mut OpenList,
) -> Vec<f64> {
    let (mut distances, mut is_closed) = (vec![f64::INFINITY; limit], vec![false; limit]);
    distances[source as usize] = 0.0;
    open.clear();
    open.push(source, 0.0, 0.0);
    while let Some(node) = open.pop_wanted(|node| !is_closed[node as usize]) {
        if std::mem::replace(&mut is_closed[node as usize], true) {
            continue;
        }
        let so_far = distances[node as usize];
        edges(node).for_each(|(next, cost)| {
            if so_far + cost < distances[next as usize] {
                distances[next as usize] = so_far + cost;
                open.push(next, so_far + cost, 0.0);
            }
        });
    }
    distances
}
