//! Puts the agents that go the same way through a chokepoint in order.
//!
//! Each has its own path and knows different gates, so their distances cannot be compared as they are. Two that share a
//! gate can be compared there, and those comparisons are chained.

use rustc_hash::FxHashMap;

use crate::crowd::Agent;

/// For each agent, how far back in its line it is, in metres. A line is measured from the first of its agents.
pub(super) fn places_in_line(agents: &[&Agent]) -> Vec<f32> {
    let gates_of = |index: usize| {
        let remaining = agents[index].remaining_distance();
        agents[index].passage.gates.iter().map(move |gate| ((gate.id, gate.is_forward), remaining - gate.remaining))
    };
    let mut askers: FxHashMap<_, Vec<(usize, f32)>> = FxHashMap::default();
    for index in 0..agents.len() {
        gates_of(index).for_each(|(gate, distance)| askers.entry(gate).or_default().push((index, distance)));
    }
    let (mut places, mut pending) = (vec![f32::NAN; agents.len()], Vec::new());
    for first in 0..agents.len() {
        if places[first].is_nan() {
            places[first] = gates_of(first).next().map_or(0.0, |(_, distance)| distance);
            pending.push(first);
        }
        while let Some(index) = pending.pop() {
            for (gate, distance) in gates_of(index) {
                for (other, others_distance) in askers.remove(&gate).unwrap_or_default() {
                    if places[other].is_nan() {
                        places[other] = places[index] - distance + others_distance;
                        pending.push(other);
                    }
                }
            }
        }
    }
    places
}
