//! Options that change how the searches work, and what they do to each algorithm's guarantee.

use std::fmt;
use std::sync::Arc;

use derive_more::Display;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::algorithm::Algorithm;
use crate::common::settings::SettingError;

/// Which moves a search on the grid may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Neighbours {
    /// Across the sides of a cell.
    Four,
    /// Across the sides of a cell, and diagonally where that cuts no corner.
    #[default]
    Eight,
}

/// The estimate of the cost from a node to the goal.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Heuristic {
    /// The tightest built-in heuristic that never overestimates for the algorithm and its moves.
    #[default]
    Automatic,
    /// The distance in eight directions.
    Octile,
    /// The distance in a straight line.
    Euclidean,
    /// The distance in four directions.
    Manhattan,
    /// No estimate, so the search spreads evenly.
    None,
    /// Your own estimate, in metres, from a position to the goal. A negative or NaN result counts as 0. It cannot be
    /// serialised.
    #[serde(skip)]
    Custom(Arc<dyn Fn(Vec3, Vec3) -> f32 + Send + Sync>),
}

impl Heuristic {
    /// The name that the command line uses, such as `octile`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Automatic => "auto",
            Self::Octile => "octile",
            Self::Euclidean => "euclidean",
            Self::Manhattan => "manhattan",
            Self::None => "none",
            Self::Custom(_) => "custom",
        }
    }

    /// Every heuristic except [`Custom`](Self::Custom).
    pub fn built_in() -> impl Iterator<Item = Self> {
        [Self::Automatic, Self::Octile, Self::Euclidean, Self::Manhattan, Self::None].into_iter()
    }
}

impl fmt::Debug for Heuristic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl PartialEq for Heuristic {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Custom(a), Self::Custom(b)) => Arc::ptr_eq(a, b),
            _ => self.name() == other.name(),
        }
    }
}

/// How a [`Pathfinder`](crate::Pathfinder) searches. Not every algorithm supports every option: see
/// [`caveats`](Self::caveats).
///
/// ```
/// let mut options = wayglass::SearchOptions::default();
/// options.weight = 1.5;
/// assert!(!options.caveats(wayglass::Algorithm::GridAStar).is_empty());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Whether searches on the grid move in four directions or eight.
    pub neighbours: Neighbours,
    /// The estimate of the cost to the goal.
    pub heuristic: Heuristic,
    /// A multiplier on the heuristic. Above 1 the search is quicker, but its path may cost up to that many times as
    /// much as the cheapest.
    pub weight: f32,
    /// The extra cost of each metre climbed or descended, so that paths prefer flat ground.
    pub climb_cost: f32,
    /// A positive value makes paths avoid walls. It is the extra cost of each metre right beside a wall, and fades to
    /// nothing 2 m away. A negative value makes paths hug walls, and its size is the extra cost of each metre in the
    /// open.
    pub wall_cost: f32,
    /// Whether to drop every waypoint whose neighbours can see each other.
    pub smooth: bool,
    /// Whether `mesh-astar` pulls its path taut. If not, the path runs from polygon centre to polygon centre.
    pub funnel: bool,
    /// Whether a slanted sight line on the grid needs each 2×2 block along it to be free. Agents then line up with a
    /// narrow door before they go through it.
    pub cautious: bool,
    /// The most memory that `mesh-labels` may take, in bytes. If it needs more, `mesh-polyanya` runs in its place.
    pub label_budget: usize,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            neighbours: Neighbours::Eight,
            heuristic: Heuristic::Automatic,
            weight: 1.0,
            climb_cost: 0.0,
            wall_cost: 0.0,
            smooth: false,
            funnel: true,
            cautious: false,
            label_budget: 256_000_000,
        }
    }
}

/// A warning about using an option with an algorithm. Each variant names the option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[non_exhaustive]
pub enum Caveat {
    /// The algorithm does not support the option, and runs as if it were not set.
    #[display("cannot use {_0}, and runs without")]
    Ignored(&'static str),
    /// The algorithm uses the option, but loses its usual guarantee about the path's length.
    #[display("loses its guarantee with {_0}")]
    LosesGuarantee(&'static str),
}

impl SearchOptions {
    /// Checks that every option is in range. The error names the first that is not.
    pub fn validate(&self) -> Result<(), SettingError> {
        /// The limit on every factor. It is far above any useful value, and keeps a path's cost well within an `f32`.
        const MAX: f32 = 1000.0;

        let Self { weight, climb_cost, wall_cost, .. } = *self;
        SettingError::check("weight", weight, (0.0..=MAX).contains(&weight), "from 0 to 1000")?;
        SettingError::check("climb cost", climb_cost, (0.0..=MAX).contains(&climb_cost), "from 0 to 1000")?;
        SettingError::check("wall cost", wall_cost, (-MAX..=MAX).contains(&wall_cost), "from -1000 to 1000")
    }

    /// Lists the options that an algorithm ignores, and those that take away its guarantee.
    pub fn caveats(&self, algorithm: Algorithm) -> Vec<Caveat> {
        self.each_caveat(algorithm).collect()
    }

    fn each_caveat(&self, algorithm: Algorithm) -> impl Iterator<Item = Caveat> + use<> {
        use Algorithm::*;
        let is = |group: &[Algorithm]| group.contains(&algorithm);
        let takes_heuristic = is(&[GridAStar, GridJps, GridTheta, Hybrid, MeshAStar, MeshTheta]);
        let is_any_angle = is(&[GridTheta, Hybrid]);
        let has_guarantee = !is(&[MeshAStar, MeshTheta]);
        let is_four = self.neighbours == Neighbours::Four;
        let overestimates = match self.heuristic {
            Heuristic::Octile => is_any_angle,
            Heuristic::Manhattan => !(is_four && algorithm == GridAStar),
            Heuristic::Custom(_) => true,
            Heuristic::Automatic | Heuristic::Euclidean | Heuristic::None => false,
        };
        let heuristic = match self.heuristic {
            _ if !takes_heuristic => "a heuristic of your choice",
            Heuristic::Custom(_) => "a custom heuristic, if that overestimates",
            _ => "a heuristic that overestimates",
        };
        let takes_surcharges = is(&[GridDijkstra, GridAStar]);
        let adds_surcharges = takes_surcharges && self.has_surcharges();
        let tests_grid_lines = is_any_angle || (self.smooth && !algorithm.is_on_mesh());
        // Each row has an option's name, whether it is set, whether the algorithm uses it, and whether that breaks the
        // guarantee.
        let options = [
            ("four neighbours", is_four, is(&[GridDijkstra, GridAStar, GridTheta]), false),
            (heuristic, self.heuristic != Heuristic::Automatic, takes_heuristic, overestimates),
            ("a weight on the heuristic", self.weight != 1.0, takes_heuristic, self.weight > 1.0),
            ("the cost of climbing", self.climb_cost != 0.0, takes_surcharges, false),
            ("the cost of walls", self.wall_cost != 0.0, takes_surcharges, false),
            ("smoothing, which is blind to walls and climbs", self.smooth, true, adds_surcharges),
            ("the choice of funnel", !self.funnel, algorithm == MeshAStar, false),
            ("cautious sight lines", self.cautious, tests_grid_lines, is_any_angle),
        ];
        let caveat = move |(name, is_set, is_used, breaks): (&'static str, bool, bool, bool)| match is_used {
            true => (is_set && breaks && has_guarantee).then_some(Caveat::LosesGuarantee(name)),
            false => is_set.then_some(Caveat::Ignored(name)),
        };
        options.into_iter().filter_map(caveat)
    }

    /// Whether an algorithm still always finds the cheapest path with these options.
    pub(crate) fn keeps_exact(&self, algorithm: Algorithm) -> bool {
        let loses_guarantee = |caveat: Caveat| matches!(caveat, Caveat::LosesGuarantee(_));
        algorithm.is_exact() && (*self == Self::default() || !self.each_caveat(algorithm).any(loses_guarantee))
    }

    /// Whether climbing or walls cost extra.
    pub(super) fn has_surcharges(&self) -> bool {
        self.climb_cost != 0.0 || self.wall_cost != 0.0
    }
}
