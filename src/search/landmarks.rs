//! Landmarks: true distances from a few far nodes, which make a much better heuristic than a straight line.
//!
//! By the triangle inequality, two nodes are at least as far apart as their distances from any landmark differ. Unlike
//! a straight line, that knows about walls and storeys. The distances treat every link as two-way, which can only
//! shorten them, so the bound holds where links are one-way too.
//!
//! Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

use super::open_list::OpenList;

const COUNT: usize = 16;

/// A row of a large table. It begins a cache line, so that fetching it takes as few lines as it can.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub(super) T);

/// For each node, its distance from each landmark. That is NaN, which bounds nothing, where no landmark reaches.
pub(super) struct Landmarks(Vec<Aligned<[f64; COUNT]>>);

/// The least and the greatest that a goal's distance from each landmark can be taken to be.
#[derive(Clone, Default)]
pub(super) struct Bearings([[f64; COUNT]; 2]);

impl Landmarks {
    /// Puts each as far as possible from those before, on what can be reached from `seed`. `nodes` are those in use,
    /// in the order that settles ties, and all are less than `limit`. Every edge must have its reverse.
    pub(super) fn new<Edges: Iterator<Item = (u32, f64)>>(
        limit: usize,
        nodes: &[u32],
        seed: Option<u32>,
        edges: impl Fn(u32) -> Edges,
        mut open: OpenList,
    ) -> Self {
        let mut table = vec![Aligned([f64::NAN; COUNT]); limit];
        let Some(seed) = seed else { return Self(table) };
        let mut from_nearest = distances(limit, seed, &edges, &mut open);
        let reached: Vec<usize> =
            nodes.iter().map(|&node| node as usize).filter(|&node| from_nearest[node].is_finite()).collect();
        for landmark in 0..COUNT {
            let farthest = reached.iter().max_by(|&&a, &&b| from_nearest[a].total_cmp(&from_nearest[b]));
            let from_this = distances(limit, farthest.map_or(seed, |&node| node as u32), &edges, &mut open);
            for &node in &reached {
                let (row, nearest) = (&mut table[node].0, &mut from_nearest[node]);
                row[landmark] = from_this[node];
                *nearest = if landmark == 0 { from_this[node] } else { nearest.min(from_this[node]) };
            }
        }
        Self(table)
    }

    /// For a goal that is reached from any of some nodes, each at a further cost.
    pub(super) fn bearings(&self, last_legs: impl IntoIterator<Item = (u32, f64)>) -> Bearings {
        let [mut by_nearest, mut by_farthest] = [[f64::INFINITY; COUNT], [f64::NEG_INFINITY; COUNT]];
        for (node, cost) in last_legs {
            for (landmark, distance) in self.0[node as usize].0.iter().enumerate() {
                let (nearest, farthest) = (by_nearest[landmark], by_farthest[landmark]);
                by_nearest[landmark] = if distance + cost < nearest { distance + cost } else { nearest };
                by_farthest[landmark] = larger(distance - cost, farthest);
            }
        }
        Bearings([by_nearest, by_farthest].map(|all| all.map(|one| if one.is_finite() { one } else { f64::NAN })))
    }

    #[inline]
    pub(super) fn least_cost(&self, from: u32, Bearings([by_nearest, by_farthest]): &Bearings) -> f64 {
        let (row, mut least) = (&self.0[from as usize].0, [0.0; 4]);
        for landmark in 0..COUNT {
            let bound = larger(by_nearest[landmark] - row[landmark], row[landmark] - by_farthest[landmark]);
            least[landmark % 4] = larger(bound, least[landmark % 4]);
        }
        least.into_iter().fold(0.0, larger)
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
    while let Some(node) = open.pop() {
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
