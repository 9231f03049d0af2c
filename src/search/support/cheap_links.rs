//! Keeps a heuristic admissible where a link, such as a teleport, costs less than the distance that it spans.
//!
//! A path either reaches the goal without a cheap link, or first walks to the take-off of one. So the heuristic is the
//! least of the estimate straight to the goal, and the estimate to each take-off plus the least cost from there on.

use glam::DVec2;

/// With more cheap links than this, trying each one for every node is too slow, so one bound replaces them all.
const MAX_TAKEOFFS: usize = 24;

/// A connection that has a cost of its own.
pub(crate) struct PricedLink {
    pub(crate) takeoff: DVec2,
    pub(crate) landing: DVec2,
    pub(crate) cost: f64,
}

#[derive(Clone, Default)]
pub(crate) struct CheapLinks {
    /// Each take-off that might help, with a lower bound on the cost from there to the goal.
    takeoffs: Vec<(DVec2, f64)>,
    /// The least of those bounds, if there are too many take-offs to list. The heuristic never exceeds it.
    cap: Option<f64>,
}

impl CheapLinks {
    /// `walk` gives a lower bound on the cost of walking between two points.
    pub(crate) fn new(
        goal: DVec2,
        links: impl Iterator<Item = PricedLink>,
        walk: impl Fn(DVec2, DVec2) -> f64,
    ) -> Self {
        let cheap = links.filter(|link| link.cost < walk(link.takeoff, link.landing));
        let mut open: Vec<(f64, PricedLink)> = cheap.map(|link| (link.cost + walk(link.landing, goal), link)).collect();
        if open.len() > MAX_TAKEOFFS {
            return Self { takeoffs: Vec::new(), cap: open.iter().map(|&(to_goal, _)| to_goal).reduce(f64::min) };
        }
        // One cheap link may lead to another, so this runs Dijkstra's algorithm over them, backwards from the goal.
        let mut takeoffs = Vec::new();
        while let Some(best) = (0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)) {
            let (to_goal, PricedLink { takeoff, .. }) = open.swap_remove(best);
            if to_goal < walk(takeoff, goal) {
                takeoffs.push((takeoff, to_goal));
                for (other_to_goal, other) in &mut open {
                    *other_to_goal = other_to_goal.min(other.cost + walk(other.landing, takeoff) + to_goal);
                }
            }
        }
        Self { takeoffs, cap: None }
    }

    /// Whether no link can beat a straight walk to the goal.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.takeoffs.is_empty() && self.cap.is_none()
    }

    /// A lower bound on the cost to the goal, given the bounds for walking to the goal and to any other point.
    #[inline]
    pub(crate) fn lower_bound(&self, walk_to_goal: f64, walk_to: impl Fn(DVec2) -> f64) -> f64 {
        let direct = self.cap.map_or(walk_to_goal, |cap| walk_to_goal.min(cap));
        self.takeoffs.iter().fold(direct, |least, &(takeoff, to_goal)| least.min(walk_to(takeoff) + to_goal))
    }
}
