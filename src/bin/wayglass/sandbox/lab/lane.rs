//! One search's trace, arranged so that any moment of it can be looked up.
//!
//! Step n is the moment when n nodes have been closed and expanded.

use std::collections::HashMap;

use bevy::prelude::*;
use wayglass::{Path, TraceEvent};

/// A node, for as long as it keeps one parent.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Vec3,
    pub parent: Vec3,
    /// The node that it was opened from. That is at `parent`, unless the jump from it bent there.
    origin: Vec3,
    pub g: f32,
    pub h: f32,
    pub interval: Option<[Vec3; 2]>,
    /// It is open from the first of these steps, until the second.
    open: [usize; 2],
}

pub struct Lane {
    pub path: Path,
    nodes: Vec<Node>,
    /// Indices into `nodes`, in the order that they were closed.
    closed: Vec<usize>,
    /// Each with its step, in order. A sight line also has whether it was clear.
    jumps: Vec<(usize, [Vec3; 2])>,
    sights: Vec<(usize, ([Vec3; 2], bool))>,
}

impl Lane {
    pub fn new(path: Path, events: Vec<TraceEvent>) -> Self {
        let mut lane = Self { path, nodes: Vec::new(), closed: Vec::new(), jumps: Vec::new(), sights: Vec::new() };
        let mut latest: HashMap<u32, usize> = HashMap::new();
        for event in events {
            let step = lane.closed.len();
            match event {
                TraceEvent::Opened { node, position, parent, g, h, interval, .. } => {
                    let jump = lane.jumps.last().filter(|&&(jumped, [_, end])| jumped == step && end == position);
                    let (origin, parent) = (parent, jump.map_or(parent, |&(_, [start, _])| start));
                    let new = Node { position, parent, origin, g, h, interval, open: [step, usize::MAX] };
                    match latest.get(&node).map(|&index| &mut lane.nodes[index]) {
                        // Theta* may give a node another parent as it closes it.
                        Some(closed) if closed.open[1] != usize::MAX => *closed = Node { open: closed.open, ..new },
                        old => {
                            if let Some(old) = old {
                                old.open[1] = step;
                            }
                            latest.insert(node, lane.nodes.len());
                            lane.nodes.push(new);
                        }
                    }
                }
                TraceEvent::Closed { node, .. } => {
                    if let Some(&index) = latest.get(&node) {
                        lane.nodes[index].open[1] = step + 1;
                        lane.closed.push(index);
                    }
                }
                TraceEvent::Jump { line, .. } => lane.jumps.push((step, line)),
                TraceEvent::Sight { line, is_clear, .. } => lane.sights.push((step, (line, is_clear))),
                TraceEvent::NextPhase => {
                    for (_, index) in latest.drain() {
                        lane.nodes[index].open[1] = lane.nodes[index].open[1].min(step + 1);
                    }
                }
                _ => {}
            }
        }
        lane
    }

    pub fn steps(&self) -> usize {
        self.closed.len()
    }

    pub fn open_at(&self, step: usize) -> impl Iterator<Item = &Node> {
        let step = step.min(self.steps());
        self.nodes.iter().take_while(move |node| node.open[0] <= step).filter(move |node| step < node.open[1])
    }

    /// Oldest first.
    pub fn closed_at(&self, step: usize) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator {
        self.closed[..step.min(self.steps())].iter().map(|&index| &self.nodes[index])
    }

    /// The positions from the node that was closed last back to the start.
    pub fn trail_at(&self, step: usize) -> Vec<Vec3> {
        let mut closed = self.closed_at(step).rev();
        let mut trail: Vec<Vec3> =
            closed.next().into_iter().flat_map(|node| [node.position, node.parent, node.origin]).collect();
        // A parent was always closed before its child.
        for node in closed {
            if node.interval.is_none() && trail.last().is_some_and(|last| last.distance_squared(node.position) < 1e-6) {
                trail.extend([node.parent, node.origin]);
            }
        }
        trail.dedup();
        trail
    }

    /// Newest first.
    pub fn jumps_at(&self, step: usize) -> impl Iterator<Item = [Vec3; 2]> {
        up_to(&self.jumps, step)
    }

    /// Newest first.
    pub fn sights_at(&self, step: usize) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        up_to(&self.sights, step)
    }
}

fn up_to<T: Copy>(events: &[(usize, T)], step: usize) -> impl Iterator<Item = T> {
    events[..events.partition_point(|event| event.0 <= step)].iter().rev().map(|event| event.1)
}

#[cfg(test)]
mod tests {
    use wayglass::{Algorithm, Level, PathRequest, Pathfinder};

    use super::*;

    #[test]
    fn the_replayed_sets_have_the_sizes_that_the_search_counted() {
        let level = Level::load("classic").unwrap();
        let (pathfinder, start) = (Pathfinder::new(level.bake().unwrap()), level.places["start"]);
        for algorithm in [
            Algorithm::GridAStar,
            Algorithm::GridTheta,
            Algorithm::GridJps,
            Algorithm::Hybrid,
            Algorithm::MeshTheta,
            Algorithm::MeshJps,
        ] {
            let (path, events) =
                pathfinder.trace(&PathRequest::new(start, level.places["goal"]).with_algorithm(algorithm));
            let lane = Lane::new(path, events);
            let peak = (0..=lane.steps()).map(|step| lane.open_at(step).count()).max().unwrap();
            assert_eq!(
                (lane.steps() as u32, peak as u32),
                (lane.path.counters.closed, lane.path.counters.open_peak),
                "{algorithm}"
            );
            assert!(lane.trail_at(lane.steps()).last().unwrap().distance(start) < 0.01, "{algorithm}");
        }
    }
}
