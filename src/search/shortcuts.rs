//! Keeps a heuristic sound where a link costs less than the straight line that it spans, as a teleport does.
//!
//! A path either goes to the goal without such a shortcut, or goes to the take-off of one first. So the estimate is the
//! least over the goal and those take-offs, each with the least that can remain from there.

use glam::DVec2;

/// With more than this many, one bound stands for all of them: it would take too long to try each for every node.
const MOST_TRIED: usize = 24;

/// A connection's take-off and landing, and its cost.
pub(super) type Priced = ([DVec2; 2], f64);

#[derive(Clone, Default)]
pub(super) struct Shortcuts {
    /// Each take-off that might help, with the least cost from there to the goal.
    takeoffs: Vec<(DVec2, f64)>,
    /// The least cost from any take-off, if there are too many to list.
    ceiling: Option<f64>,
}

impl Shortcuts {
    /// `least` is the least that the floor between two points can cost.
    pub(super) fn new(
        goal: DVec2,
        connections: impl Iterator<Item = Priced>,
        least: impl Fn(DVec2, DVec2) -> f64,
    ) -> Self {
        let cheap = connections.filter(|&([takeoff, landing], cost)| cost < least(takeoff, landing));
        let mut open: Vec<(Priced, f64)> =
            cheap.map(|connection| (connection, connection.1 + least(connection.0[1], goal))).collect();
        if open.len() > MOST_TRIED {
            return Self { takeoffs: Vec::new(), ceiling: open.iter().map(|&(_, rest)| rest).reduce(f64::min) };
        }
        // Dijkstra's algorithm, backwards from the goal, since one shortcut may lead to another.
        let mut takeoffs = Vec::new();
        while let Some(best) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (([takeoff, _], _), rest) = open.swap_remove(best);
            if rest < least(takeoff, goal) {
                takeoffs.push((takeoff, rest));
                for (([_, landing], cost), other) in &mut open {
                    *other = other.min(*cost + least(*landing, takeoff) + rest);
                }
            }
        }
        Self { takeoffs, ceiling: None }
    }

    /// Whether a straight line to the goal is sure to be the cheapest way there.
    #[inline]
    pub(super) fn are_none(&self) -> bool {
        self.takeoffs.is_empty() && self.ceiling.is_none()
    }

    /// The least cost to the goal, given the least without shortcuts and the least to any point.
    #[inline]
    pub(super) fn bound(&self, direct: f64, least_to: impl Fn(DVec2) -> f64) -> f64 {
        let direct = self.ceiling.map_or(direct, |ceiling| direct.min(ceiling));
        self.takeoffs.iter().fold(direct, |least, &(takeoff, rest)| least.min(least_to(takeoff) + rest))
    }
}
