//! Options that change how the searches work, and what they do to each algorithm's guarantee.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::Algorithm;
use crate::common::settings::SettingError;

/// Which moves a search on the grid may make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Neighbours {
    /// Across the sides of a cell.
    Four,
    /// Diagonally too, where that cuts no corner.
    #[default]
    Eight,
}

/// The estimate of the cost from a node to the goal.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Heuristic {
    /// The closest of the others that never overestimates for the algorithm and its moves.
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
    /// Your own estimate, in metres, from a position to the goal. One that is negative or NaN counts as 0.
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

    /// All but [`Custom`](Self::Custom).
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

/// How a [`Pathfinder`](crate::Pathfinder) searches. [`caveats`](Self::caveats) says what they mean for an algorithm.
///
/// ```
/// let mut options = wayglass::SearchOptions::default();
/// options.weight = 1.5;
/// assert!(!options.caveats(wayglass::Algorithm::GridAStar).is_empty());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Four or eight.
    pub neighbours: Neighbours,
    /// The estimate of the cost to the goal.
    pub heuristic: Heuristic,
    /// A factor on the heuristic. Above 1 the search is quicker, and its path may cost up to that many times the least.
    pub weight: f32,
    /// The extra cost of each metre climbed or descended, so that paths prefer flat ground.
    pub climb_cost: f32,
    /// Positive to avoid walls: the extra cost of each metre right beside one, fading to none 2 m away. Negative to hug
    /// them: the extra cost of each metre in the open.
    pub wall_cost: f32,
    /// Whether to skip every waypoint whose neighbours can see each other.
    pub smooth: bool,
    /// Whether `mesh-astar` pulls its path taut. Without that, the path runs from polygon centre to polygon centre.
    pub funnel: bool,
    /// Whether a slanted sight line on the grid needs each 2×2 block along it to be free. Agents then square up to a
    /// narrow door before they go through.
    pub cautious: bool,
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
        }
    }
}

/// Something that the user of an algorithm should know about an option. Each names the option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// The algorithm cannot use it, and runs as if it were not set.
    Ignored(&'static str),
    /// The algorithm uses it, and no longer keeps to its usual guarantee.
    LosesGuarantee(&'static str),
}

impl fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ignored(option) => write!(formatter, "cannot use {option}, and runs without"),
            Self::LosesGuarantee(option) => write!(formatter, "loses its guarantee with {option}"),
        }
    }
}

impl SearchOptions {
    /// Names the first option that makes no sense.
    pub fn validate(&self) -> Result<(), SettingError> {
        let Self { weight, climb_cost, wall_cost, .. } = *self;
        SettingError::check("weight", weight, (0.0..=1e3).contains(&weight), "from 0 to 1000")?;
        SettingError::check("climb cost", climb_cost, (0.0..=1e3).contains(&climb_cost), "from 0 to 1000")?;
        SettingError::check("wall cost", wall_cost, (-1e3..=1e3).contains(&wall_cost), "from -1000 to 1000")
    }

    /// The options that an algorithm cannot use, and those that take away its guarantee.
    pub fn caveats(&self, algorithm: Algorithm) -> Vec<Caveat> {
        use Algorithm::*;
        let is = |group: &[Algorithm]| group.contains(&algorithm);
        let is_steerable = is(&[GridAStar, GridJps, GridTheta, Hybrid, MeshAStar, MeshTheta]);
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
            _ if !is_steerable => "a heuristic of your choice",
            Heuristic::Custom(_) => "a custom heuristic, if that overestimates",
            _ => "a heuristic that overestimates",
        };
        let weighs_costs = is(&[GridDijkstra, GridAStar]);
        // Its name, whether it is set, whether the algorithm uses it, and whether it then breaks the guarantee.
        let options = [
            ("four neighbours", is_four, is(&[GridDijkstra, GridAStar, GridTheta]), false),
            (heuristic, self.heuristic != Heuristic::Automatic, is_steerable, overestimates),
            ("a weight on the heuristic", self.weight != 1.0, is_steerable, self.weight > 1.0),
            ("the cost of climbing", self.climb_cost != 0.0, weighs_costs, false),
            ("the cost of walls", self.wall_cost != 0.0, weighs_costs, false),
            ("smoothing, which is blind to walls and climbs", self.smooth, true, weighs_costs && self.has_costs()),
            ("the choice of funnel", !self.funnel, algorithm == MeshAStar, false),
            (
                "cautious sight lines",
                self.cautious,
                is_any_angle || (self.smooth && !algorithm.is_on_mesh()),
                is_any_angle,
            ),
        ];
        let caveat = |(name, is_set, is_used, breaks): (&'static str, bool, bool, bool)| match is_used {
            true => (is_set && breaks && has_guarantee).then_some(Caveat::LosesGuarantee(name)),
            false => is_set.then_some(Caveat::Ignored(name)),
        };
        options.into_iter().filter_map(caveat).collect()
    }

    /// Whether an algorithm is exact, and stays so with these options.
    pub(crate) fn keeps_exact(&self, algorithm: Algorithm) -> bool {
        let takes_guarantee = |caveat: &Caveat| matches!(caveat, Caveat::LosesGuarantee(_));
        algorithm.is_exact() && (*self == Self::default() || !self.caveats(algorithm).iter().any(takes_guarantee))
    }

    pub(super) fn has_costs(&self) -> bool {
        self.climb_cost != 0.0 || self.wall_cost != 0.0
    }
}
