//! Gives each vertex of the visibility graph a label: its distances to a few hubs, such that any two vertices share a
//! hub on the shortest path between them.
//!
//! Every vertex is a hub in turn, the most important first. Dijkstra's algorithm from it adds it to the label of each
//! vertex that it reaches, but stops wherever earlier hubs already give that distance. So most searches end at once.
//!
//! Akiba, Iwata and Yoshida, "Fast Exact Shortest-Path Distance Queries on Large Networks by Pruned Landmark
//! Labeling", 2013. The order is the "significant path" order of Li, U, Yiu and Kou, 2017.

use std::cmp::Reverse;

use super::visibility_graph::SortedEdges;
use super::visibility_scan::Vertices;
use crate::common::slices::pause;
use crate::search::support::{NodePool, mesh_connection_cost};
use crate::world::{ConnectionId, Costs, LinkEnd, NavWorld};

/// Two distances that differ by less than this many lattice units differ only by rounding.
const TOLERANCE: f64 = 1e-4;

/// A vertex in the tree of shortest paths from one hub. The hub is its own parent.
#[derive(Clone, Copy)]
pub(crate) struct TreeNode {
    pub(crate) vertex: u32,
    pub(crate) parent: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Hubs are numbered in order of importance.
    pub(super) hub: u32,
    pub(super) tree_node: u32,
    pub(super) distance: f64,
}

/// The graph as a search in one direction sees it.
pub(super) struct Direction {
    /// The end by which the search enters a link. It is the landing for a search backwards.
    pub(super) entry: LinkEnd,
    pub(super) edges: Vec<SortedEdges>,
    /// For each vertex, the hubs whose searches have reached it.
    pub(super) labels: Vec<Vec<Entry>>,
}

pub(super) struct Labelling<'a> {
    pub(super) world: &'a NavWorld,
    pub(super) costs: &'a Costs,
    pub(super) vertices: &'a Vertices,
    /// Forwards and then backwards. Without links the two are the same, so there is only one.
    pub(super) directions: Vec<Direction>,
    pub(super) trees: Vec<TreeNode>,
}

/// Scratch space for the searches.
struct Scratch {
    nodes: NodePool,
    /// The distance between the current hub and each hub in its own label.
    to_hub: Vec<f64>,
    /// Each vertex's node in the current tree.
    tree_nodes: Vec<u32>,
    is_hub: Vec<bool>,
}

impl Labelling<'_> {
    /// Returns `None` as soon as the labels have more than `max_entries`.
    pub(super) async fn run(&mut self, max_entries: usize) -> Option<()> {
        let count = self.vertices.all.len();
        let mut by_degree: Vec<u32> = (0..count as u32).collect();
        by_degree.sort_by_key(|&vertex| Reverse(self.degree(vertex)));
        let (to_hub, tree_nodes, is_hub) = (vec![f64::INFINITY; count], vec![0; count], vec![false; count]);
        let mut scratch = Scratch { nodes: NodePool::default(), to_hub, tree_nodes, is_hub };
        let (mut by_degree, mut significant) = (by_degree.into_iter(), None);
        for hub in 0..count as u32 {
            let vertex = significant.or_else(|| by_degree.find(|&vertex| !scratch.is_hub[vertex as usize]))?;
            for direction in 0..self.directions.len() {
                let root = self.trees.len();
                self.search(hub, vertex, direction, &mut scratch);
                significant = self.most_significant(root);
            }
            scratch.is_hub[vertex as usize] = true;
            if self.trees.len() > max_entries {
                return None;
            }
            pause().await;
        }
        Some(())
    }

    fn degree(&self, vertex: u32) -> usize {
        self.directions.iter().map(|direction| direction.edges[vertex as usize].all.len()).sum()
    }

    fn search(&mut self, hub: u32, root: u32, direction: usize, scratch: &mut Scratch) {
        let Scratch { nodes, to_hub, tree_nodes, is_hub } = scratch;
        let opposite = self.directions.len() - 1 - direction;
        self.directions[opposite].labels[root as usize].iter().for_each(|own| to_hub[own.hub as usize] = own.distance);

        let (Direction { entry, edges, labels }, vertices) = (&mut self.directions[direction], self.vertices);
        let point = |vertex: u32| vertices.all[vertex as usize].location.point;
        let is_allowed = |&id: &ConnectionId| self.costs.allows(&self.world.links.connections[id]);
        nodes.reset(vertices.all.len());
        nodes.relax(root, root, 0.0, || 0.0);
        while let Some((vertex, record)) = nodes.close_best() {
            let label = &mut labels[vertex as usize];
            if label.iter().any(|other| to_hub[other.hub as usize] + other.distance <= record.g + TOLERANCE) {
                continue;
            }
            tree_nodes[vertex as usize] = self.trees.len() as u32;
            label.push(Entry { hub, tree_node: tree_nodes[vertex as usize], distance: record.g });
            self.trees.push(TreeNode { vertex, parent: tree_nodes[record.parent as usize] });

            let link = vertices.connection_at(vertex, *entry).filter(is_allowed);
            let link = link.map(|id| (vertices.of_link_end(id, entry.other()), mesh_connection_cost(self.world, id)));
            let taut = edges[vertex as usize].taut((point(vertex) - point(record.parent)).as_ivec2());
            for (next, cost) in taut.iter().map(|edge| (edge.to, edge.length())).chain(link) {
                if !is_hub[next as usize] {
                    nodes.relax(next, vertex, record.g + cost, || 0.0);
                }
            }
        }
        self.directions[opposite].labels[root as usize].iter().for_each(|own| to_hub[own.hub as usize] = f64::INFINITY);
    }

    /// The next hub, from the latest tree. The path that leads to most of a tree is likely to be on many more shortest
    /// paths, and above all at the vertex where most of the tree branches off it.
    fn most_significant(&self, root: usize) -> Option<u32> {
        let tree = &self.trees[root..];
        let (mut sizes, mut heaviest_child) = (vec![1; tree.len()], vec![None; tree.len()]);
        for node in (1..tree.len()).rev() {
            let parent = tree[node].parent as usize - root;
            sizes[parent] += sizes[node];
            if heaviest_child[parent].is_none_or(|other: usize| sizes[node] > sizes[other]) {
                heaviest_child[parent] = Some(node);
            }
        }
        let branching_off = |node: usize| sizes[node] - heaviest_child[node].map_or(0, |child| sizes[child]);
        let path = std::iter::successors(*heaviest_child.first()?, |&node| heaviest_child[node]);
        path.max_by_key(|&node| branching_off(node) * self.degree(tree[node].vertex)).map(|node| tree[node].vertex)
    }
}
