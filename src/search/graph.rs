//! A* and Dijkstra over a game's own graph, such as one of waypoints.
//!
//! ```
//! use wayglass::glam::Vec2;
//! use wayglass::graph::{Graph, astar};
//!
//! struct Waypoints {
//!     places: Vec<Vec2>,
//!     roads: Vec<Vec<usize>>,
//! }
//!
//! impl Graph for Waypoints {
//!     fn node_count(&self) -> usize {
//!         self.places.len()
//!     }
//!
//!     fn edges(&self, from: usize) -> impl Iterator<Item = (usize, f32)> {
//!         self.roads[from].iter().map(move |&to| (to, self.estimate(from, to)))
//!     }
//!
//!     fn estimate(&self, from: usize, goal: usize) -> f32 {
//!         self.places[from].distance(self.places[goal])
//!     }
//! }
//!
//! let town = Waypoints { places: vec![Vec2::ZERO, Vec2::X, Vec2::ONE], roads: vec![vec![1], vec![2], vec![]] };
//! assert_eq!(astar(&town, 0, 2)?.nodes, [0, 1, 2]);
//! # Ok::<(), wayglass::graph::GraphError>(())
//! ```

use super::support::{Counters, NodePool};

/// A directed graph whose nodes are numbered from 0.
pub trait Graph {
    /// How many nodes there are.
    fn node_count(&self) -> usize;

    /// The edges that leave a node, each as its destination and its cost. A cost must not be negative.
    fn edges(&self, from: usize) -> impl Iterator<Item = (usize, f32)>;

    /// The heuristic for A*: an estimate of the cost to the goal. The path is cheapest if the estimate is 0 at the
    /// goal, and never falls along an edge by more than that edge costs. A straight-line distance meets both
    /// conditions.
    fn estimate(&self, _from: usize, _goal: usize) -> f32 {
        0.0
    }
}

/// A path through a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphPath {
    /// The nodes from the start to the goal.
    pub nodes: Vec<usize>,
    /// The sum of the edges' costs.
    pub cost: f32,
    /// How much work the search did.
    pub counters: Counters,
}

/// Why there is no path through a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// No edges lead from the start to the goal.
    #[error("the goal cannot be reached from the start")]
    Unreachable,
    /// The start, the goal or an edge refers to this node, which the graph does not have.
    #[error("the graph has no node {0}")]
    NoSuchNode(usize),
    /// An edge from this node has a cost that is negative or NaN.
    #[error("an edge from node {0} has a cost that is negative or not a number")]
    BadCost(usize),
    /// The graph has more nodes than can be searched.
    #[error("the graph has {0} nodes, and the limit is {MAX_NODES}")]
    TooLarge(usize),
}

/// A search needs 16 bytes for each node, so this limits it to 4 GiB.
const MAX_NODES: usize = 1 << 28;

/// Finds the cheapest path with A*, using the graph's [`estimate`](Graph::estimate) as the heuristic.
pub fn astar(graph: &impl Graph, start: usize, goal: usize) -> Result<GraphPath, GraphError> {
    search(graph, start, goal, |node| graph.estimate(node, goal))
}

/// Finds the cheapest path with Dijkstra's algorithm, which needs no heuristic.
pub fn dijkstra(graph: &impl Graph, start: usize, goal: usize) -> Result<GraphPath, GraphError> {
    search(graph, start, goal, |_| 0.0)
}

fn search(
    graph: &impl Graph,
    start: usize,
    goal: usize,
    estimate: impl Fn(usize) -> f32,
) -> Result<GraphPath, GraphError> {
    let count = graph.node_count();
    if count > MAX_NODES {
        return Err(GraphError::TooLarge(count));
    }
    let checked = |node: usize| if node < count { Ok(node as u32) } else { Err(GraphError::NoSuchNode(node)) };
    let (start, goal) = (checked(start)?, checked(goal)?);
    let mut pool = NodePool::default();
    pool.reset(count);
    pool.relax(start, start, 0.0, || 0.0);
    while let Some((node, record)) = pool.close_best() {
        if node == goal {
            let mut nodes: Vec<usize> = pool.path_back_from(goal).map(|node| node as usize).collect();
            nodes.reverse();
            return Ok(GraphPath { nodes, cost: record.g as f32, counters: pool.counters });
        }
        pool.counters.expanded += 1;
        for (to, cost) in graph.edges(node as usize) {
            if cost.is_nan() || cost < 0.0 {
                return Err(GraphError::BadCost(node as usize));
            }
            pool.relax(checked(to)?, node, record.g + f64::from(cost), || estimate(to).max(0.0).into());
        }
    }
    Err(GraphError::Unreachable)
}
