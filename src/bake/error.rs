//! Why a bake is refused.

use crate::common::obstacle::ObstacleError;
use crate::common::settings::SettingError;

/// Why a bake gave no result. A level with nothing walkable is not an error: see [`NavWorld::emptiness`].
///
/// [`NavWorld::emptiness`]: crate::NavWorld::emptiness
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),

    /// A corner is NaN or infinite.
    #[error("triangle {triangle} has a corner that is not a finite number")]
    #[non_exhaustive]
    NotFinite {
        /// The triangle's index among those that were given.
        triangle: usize,
    },

    /// The bake would take too much time and memory.
    #[error(
        "the level is {width:.0} by {depth:.0} m, which at a cell size of {cell} m is {needed:.0} {what}, and the limit \
         is {limit:.0}; choose a larger cell (--cell), keep no grid (--mesh-only), bake only a part (--bounds), or scale the level if it is not \
         in metres (--scale)"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The level's extent along X, in metres.
        width: f64,
        /// The level's extent along Z, in metres.
        depth: f64,
        /// The cell size that was asked for, in metres.
        cell: f32,
        /// The quantity that is over its limit, such as "cells".
        what: &'static str,
        /// How much the level needs.
        needed: f64,
        /// How much is allowed.
        limit: f64,
    },

    /// A mover's shape or position makes no sense.
    #[error(transparent)]
    Obstacle(#[from] ObstacleError),

    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("the bake was cancelled")]
    Cancelled,
}
