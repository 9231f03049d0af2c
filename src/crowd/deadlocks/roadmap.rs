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

/// An edge may pass within this share of the spacing of another node, since an agent there can lean away. One in a
/// corner cannot.
const EDGE_CLEARANCE: f64 = 0.8;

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
        let mut neighbours = vec![Vec::new(); positions.len()];
        for (sample, &owner) in all.iter().zip(&owners) {
            for other in sample.neighbours.iter().map(|&other| owners[other as usize]) {
                if other != owner && !neighbours[owner].contains(&other) {
                    neighbours[owner].push(other);
                }
            }
        }
        let mut roadmap = Self { positions, neighbours, owners };
        roadmap.drop_blocked_edges(spacing.into(), |a, b| ground.query().has_line_of_sight(spots[a], spots[b]));
        roadmap
    }

    /// Drops each side of a triangle that an agent on the third corner would block. Its ends stay joined by that corner.
    fn drop_blocked_edges(&mut self, spacing: f64, mut sees: impl FnMut(usize, usize) -> bool) {
        let edges = (0..self.positions.len()).flat_map(|a| self.neighbours[a].iter().map(move |&b| [a, b]));
        let mut edges: Vec<_> = edges.filter(|[a, b]| a < b).collect();
        let length = |[a, b]: [usize; 2]| self.positions[a].distance(self.positions[b]);
        edges.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
        let is_cornered: Vec<bool> = self.neighbours.iter().map(|own| own.len() == 2).collect();
        for [a, b] in edges {
            let mut thirds = self.neighbours[a].iter().filter(|third| self.neighbours[b].contains(third));
            let is_blocked = thirds.any(|&third| {
                let [from, to, at] = [a, b, third].map(|node| plan_view(self.positions[node]));
                let room = nearest_on_segment(from, to, at).distance(at) / spacing;
                let is_at_corner = is_cornered[a] || is_cornered[b];
                if is_cornered[third] {
                    room < 1.0 || !sees(a, b)
                } else {
                    !is_at_corner && (room < EDGE_CLEARANCE || !sees(a, b))
                }
            });
            if is_blocked {
                self.neighbours[a].retain(|&other| other != b);
                self.neighbours[b].retain(|&other| other != a);
            }
        }
    }

    /// The distance to each node from a position by one of them, over the nodes that are allowed.
    pub(super) fn distances(&self, position: Vec3, node: usize, is_allowed: &[bool]) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.positions.len()];
        let first = self.neighbours[node].iter().copied().chain([node]);
        // Floats that are not negative sort like their bits.
        let mut open: BinaryHeap<_> =
            first.map(|node| Reverse((self.positions[node].distance(position).to_bits(), node))).collect();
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
    while let Some((a, b)) =
        pairs().find(|&(a, b)| costs[a][nodes[b]] + costs[b][nodes[a]] < costs[a][nodes[a]] + costs[b][nodes[b]])
    {
        nodes.swap(a, b);
    }
    Some(nodes)
}
