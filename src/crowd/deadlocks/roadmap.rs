//! A graph of places to stand, far enough apart for an agent on each.
//!
//! The samples with the most clearance are chosen first. That puts a node in the middle of each junction, and a single
//! file of them along each corridor.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{Vec3, Vec3Swizzles};

use super::samples::Samples;
use crate::common::geometry::nearest_on_segment;
use crate::crowd::plan_view;
use crate::crowd::terrain::Ground;

/// An edge is left out if it passes within this share of the spacing of a third node. A triangular packing just passes.
const EDGE_CLEARANCE: f64 = 0.85;

pub(super) struct Roadmap {
    pub(super) positions: Vec<Vec3>,
    pub(super) neighbours: Vec<Vec<usize>>,
    /// The nearest node to each sample.
    pub(super) owners: Vec<usize>,
}

impl Roadmap {
    pub(super) fn new(samples: &Samples, spacing: f32, ground: &mut Ground) -> Self {
        let all = &samples.all;
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by(|&a, &b| all[b].clearance.total_cmp(&all[a].clearance));
        let (mut positions, mut spots, mut nearest) = (Vec::new(), Vec::new(), vec![(f32::INFINITY, 0); all.len()]);
        for sample in order {
            if nearest[sample].0 < spacing {
                continue;
            }
            // It takes over the samples that are nearer to it than to any other node, without going through a wall.
            let (position, mut open) = (all[sample].position, VecDeque::from([sample]));
            nearest[sample] = (0.0, positions.len());
            while let Some(here) = open.pop_front() {
                for next in all[here].neighbours.iter().map(|&next| next as usize) {
                    let distance = all[next].position.xz().distance(position.xz());
                    if distance < nearest[next].0.min(spacing) {
                        nearest[next] = (distance, positions.len());
                        open.push_back(next);
                    }
                }
            }
            positions.push(position);
            spots.push(all[sample].spot);
        }

        let owners: Vec<usize> = nearest.into_iter().map(|(_, node)| node).collect();
        let mut touching = vec![Vec::new(); positions.len()];
        for (sample, &owner) in all.iter().zip(&owners) {
            for other in sample.neighbours.iter().map(|&other| owners[other as usize]) {
                if other != owner && !touching[owner].contains(&other) {
                    touching[owner].push(other);
                }
            }
        }
        // A node that is in the way of an edge leads to both its ends, so leaving that out disconnects nothing.
        let mut is_clear = |a: usize, b: usize| {
            let ends = [a.min(b), a.max(b)];
            let [from, to] = ends.map(|node| plan_view(positions[node]));
            let thirds = touching[a].iter().filter(|third| touching[b].contains(third)).map(|&third| plan_view(positions[third]));
            let mut between = thirds.filter(|third| third.distance(from).max(third.distance(to)) < from.distance(to)).peekable();
            between.peek().is_none()
                || between.all(|third| nearest_on_segment(from, to, third).distance(third) >= EDGE_CLEARANCE * f64::from(spacing))
                    && ground.query().has_line_of_sight(spots[ends[0]], spots[ends[1]])
        };
        let neighbours = (0..positions.len()).map(|a| touching[a].iter().copied().filter(|&b| is_clear(a, b)).collect());
        Self { neighbours: neighbours.collect(), positions, owners }
    }

    /// The distance to each node from a position by one of them, over the nodes that are allowed.
    pub(super) fn distances(&self, position: Vec3, node: usize, is_allowed: &[bool]) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.positions.len()];
        let first = self.neighbours[node].iter().copied().chain([node]);
        // Floats that are not negative sort like their bits.
        let mut open: BinaryHeap<_> = first.map(|node| Reverse((self.positions[node].distance(position).to_bits(), node))).collect();
        while let Some(Reverse((distance, node))) = open.pop() {
            if is_allowed[node] && distances[node].is_infinite() {
                distances[node] = f32::from_bits(distance);
                let onward = |next: usize| distances[node] + self.positions[node].distance(self.positions[next]);
                open.extend(self.neighbours[node].iter().map(|&next| Reverse((onward(next).to_bits(), next))));
            }
        }
        distances
    }
}

/// Gives each agent a node of its own, from its cost for each. Costs that grow faster than distance keep the agents in
/// their order along a corridor. Returns `None` if some agent has no node.
pub(super) fn assign(costs: &[Vec<f32>]) -> Option<Vec<usize>> {
    let mut nodes: Vec<usize> = Vec::new();
    for own in costs {
        let free = (0..own.len()).filter(|node| own[*node].is_finite() && !nodes.contains(node));
        nodes.push(free.min_by(|&a, &b| own[a].total_cmp(&own[b]))?);
    }
    let pairs = || (0..costs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    while let Some((a, b)) = pairs().find(|&(a, b)| costs[a][nodes[b]] + costs[b][nodes[a]] < costs[a][nodes[a]] + costs[b][nodes[b]]) {
        nodes.swap(a, b);
    }
    Some(nodes)
}
