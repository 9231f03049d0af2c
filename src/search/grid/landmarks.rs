//! Landmarks: true distances from a few far nodes, which make a much better heuristic than a straight line.
//!
//! By the triangle inequality, two nodes are at least as far apart as their distances from any landmark differ. Unlike
//! a straight line, that knows about walls and storeys. The distances treat every link as two-way, which can only
//! shorten them, so the bound holds where links are one-way too.
//!
//! Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.

use rustc_hash::FxHashMap;

use super::{hop_cost, move_cost};
use crate::grid::NodeId;
use crate::search::open_list::OpenList;
use crate::world::{HopId, NavWorld};

const COUNT: usize = 8;

/// For each node, its distance from each landmark. They are all 0 for nodes that no landmark reaches.
pub(in crate::search) struct Landmarks(Vec<[f64; COUNT]>);

impl Landmarks {
    /// Puts them on the largest island and what is linked to it, each as far as possible from those before.
    pub(in crate::search) fn new(world: &NavWorld) -> Self {
        let grid = &world.grid;
        let mut table = vec![[0.0; COUNT]; grid.nodes.limit()];
        let mut sizes = vec![0; grid.tiles.island_count];
        grid.node_ids().for_each(|node| sizes[grid.island(node).index()] += 1);
        let Some(seed) = grid.node_ids().max_by_key(|&node| sizes[grid.island(node).index()]) else {
            return Self(table);
        };

        let mut linked: FxHashMap<NodeId, Vec<(NodeId, f64)>> = FxHashMap::default();
        for (id, hop) in (0..).map(HopId).zip(&world.links.hops) {
            let Some([from, to]) = hop.nodes else { continue };
            linked.entry(from).or_default().push((to, hop_cost(world, id)));
            linked.entry(to).or_default().push((from, hop_cost(world, id)));
        }
        let mut from_nearest = distances(world, &linked, seed);
        for landmark in 0..COUNT {
            let reached = grid
                .node_ids()
                .map(|node| (node, &from_nearest[node.0 as usize]))
                .filter(|(_, distance)| distance.is_finite());
            let farthest = reached.max_by(|a, b| a.1.total_cmp(b.1)).map_or(seed, |(node, _)| node);
            let rows = table.iter_mut().zip(&mut from_nearest).zip(distances(world, &linked, farthest));
            for ((row, nearest), distance) in rows.filter(|(_, distance)| distance.is_finite()) {
                row[landmark] = distance;
                *nearest = if landmark == 0 { distance } else { nearest.min(distance) };
            }
        }
        Self(table)
    }

    #[inline]
    pub(super) fn least_cost(&self, from: NodeId, to: NodeId) -> f64 {
        std::iter::zip(&self.0[from.0 as usize], &self.0[to.0 as usize])
            .map(|(from, to)| (from - to).abs())
            .fold(0.0, f64::max)
    }
}

fn distances(world: &NavWorld, linked: &FxHashMap<NodeId, Vec<(NodeId, f64)>>, source: NodeId) -> Vec<f64> {
    let grid = &world.grid;
    let mut distances = vec![f64::INFINITY; grid.nodes.limit()];
    let mut is_closed = vec![false; grid.nodes.limit()];
    let mut open = OpenList::default();
    distances[source.0 as usize] = 0.0;
    open.push(source.0, 0.0, 0.0);
    while let Some(node) = open.pop().map(NodeId) {
        if std::mem::replace(&mut is_closed[node.0 as usize], true) {
            continue;
        }
        let steps = grid.moves(node).map(|heading| (grid.step(node, heading), move_cost(heading)));
        let hops = world.links.is_end(node).then(|| &linked[&node]).into_iter().flatten();
        for (next, cost) in steps.chain(hops.copied()) {
            let distance = distances[node.0 as usize] + cost;
            if distance < distances[next.0 as usize] {
                distances[next.0 as usize] = distance;
                open.push(next.0, distance, 0.0);
            }
        }
    }
    distances
}
