//! Stage 3: splits a tile's floor into regions, traces the contours of each region, and simplifies them.

pub(super) mod outline;
pub(super) mod regions;
mod simplify;
mod trace;

pub(super) use simplify::simplify;
pub(super) use trace::trace;
