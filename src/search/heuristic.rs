//! The heuristic for one query, in the units of its surface: cells on the grid, and lattice units on the mesh.
//!
//! So that it does not overestimate, it is scaled to the cheapest area, and allows for links that cost less than their length.

use glam::{DVec2, Vec3};

use super::context::Context;
use super::options::Heuristic;
use super::support::{Metric, Targets, Ways};
use crate::world::{Location, NavWorld, Surface};

/// How an algorithm chooses its metric.
#[derive(Clone, Copy)]
pub(super) enum Guidance {
    /// It ignores the search options.
    Fixed(Metric),
    /// It takes the heuristic and the weight from the options, and has this metric for `Heuristic::Automatic`.
    FromOptions(Metric),
}

#[derive(Default)]
pub(super) struct Estimator {
    metric: Metric,
    /// The least that one unit of the metric can cost.
    scale: f64,
    weight: f64,
    /// The first goal.
    pub(super) goal: DVec2,
    /// The first goal and the length of a unit in metres, for a custom heuristic.
    in_metres: (Vec3, f64),
    /// Whether there is one goal, and no link can beat a straight walk to it. `targets` are then not used.
    pub(super) is_direct: bool,
    pub(super) targets: Targets,
}

impl Estimator {
    pub(super) fn begin(&mut self, context: &Context, guidance: Guidance, start: Location, goals: &[Location]) {
        let Context { world, options, costs, .. } = *context;
        (self.metric, self.weight) = match guidance {
            Guidance::Fixed(metric) => (metric, 1.0),
            Guidance::FromOptions(automatic) => (metric_of(&options.heuristic, automatic), options.weight.into()),
        };
        let (metric, surface) = (self.metric, if start.on_grid().is_some() { Surface::Grid } else { Surface::Mesh });
        // A link at an angle is shorter than its octile or Manhattan distance, so those are scaled down to match.
        let undercut = match (surface, metric) {
            (Surface::Grid, Metric::Octile) => world.links.undercuts[0],
            (Surface::Grid, Metric::Manhattan) => world.links.undercuts[1],
            _ => 0.0,
        };
        let scale = costs.cheapest * (1.0 - undercut);
        (self.scale, self.goal) = (scale, goals.first().map_or(DVec2::ZERO, |&goal| coordinates(world, goal)));
        if metric == Metric::Custom {
            let lattice = world.grid.lattice;
            let unit = if surface == Surface::Grid { lattice.cell_size() } else { lattice.metres(1.0) };
            let goal = goals[0].on_grid().map_or_else(|| world.position(goals[0]), |at| world.node_position(at.node));
            self.in_metres = (goal, unit);
        }
        self.is_direct = goals.len() == 1 && world.links.priced.is_empty();
        if !self.is_direct && !goals.is_empty() {
            let metric = if metric == Metric::None { Metric::Euclidean } else { metric };
            let ways = Ways { world, costs, index: context.link_index(surface), metric, scale };
            let goals = goals.iter().map(|&goal| coordinates(world, goal));
            self.is_direct = !self.targets.find(coordinates(world, start), goals, &ways);
        }
    }

    /// The estimated cost from a point to the nearest goal. Only the case of one goal and the `usual` metric is inlined.
    #[inline(always)]
    pub(super) fn at(&self, context: &Context, usual: Metric, point: DVec2, position: impl Fn() -> Vec3) -> f64 {
        if self.is_direct && self.metric == usual {
            return self.weight * self.scale * usual.distance(self.goal - point);
        }
        self.in_general(context, point, &position)
    }

    /// The target that looks best from a point.
    pub(super) fn most_promising(&self, point: DVec2) -> DVec2 {
        self.targets.best_from(point, |to| self.scale * point.distance(to)).unwrap_or(point)
    }

    fn in_general(&self, context: &Context, point: DVec2, position: &dyn Fn() -> Vec3) -> f64 {
        let walk_to = |to: DVec2| self.scale * self.metric.distance(to - point);
        let via_targets = || self.targets.lower_bound([point; 2], 0.0, walk_to);
        let estimate = match (self.metric, &context.options.heuristic) {
            (Metric::None, _) => 0.0,
            (Metric::Custom, Heuristic::Custom(custom)) => {
                let own = (f64::from(custom(position(), self.in_metres.0)) / self.in_metres.1).max(0.0);
                if self.is_direct { own } else { own.min(via_targets()) }
            }
            _ if self.is_direct => walk_to(self.goal),
            _ => via_targets(),
        };
        // An infinite estimate with no weight gives NaN.
        (self.weight * estimate).max(0.0)
    }
}

fn metric_of(heuristic: &Heuristic, automatic: Metric) -> Metric {
    match heuristic {
        Heuristic::Automatic => automatic,
        Heuristic::Octile => Metric::Octile,
        Heuristic::Euclidean => Metric::Euclidean,
        Heuristic::Manhattan => Metric::Manhattan,
        Heuristic::None => Metric::None,
        Heuristic::Custom(_) => Metric::Custom,
    }
}

fn coordinates(world: &NavWorld, location: Location) -> DVec2 {
    match location {
        Location::Grid(location) => world.grid.nodes[location.node].cell.as_dvec2(),
        Location::Mesh(location) => location.point.as_dvec2(),
    }
}
