//! Stage 3: splits a tile's floor into regions, traces the contours of each region, and simplifies them.

mod outline;
mod regions;
mod simplify;
mod trace;

pub(super) use outline::{Beyond, Chain, RegionOutline};
pub(super) use regions::{Regions, partition};
pub(super) use simplify::simplify;
pub(super) use trace::trace;
