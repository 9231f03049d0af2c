//! Bakes a level tile by tile, and rebakes only the tiles that a change touches.
//!
//! Each tile also looks at a margin of cells around it, and computes the same values there as its neighbour does. So
//! tile borders do not affect what is walkable, and any tile can be baked again alone.

mod cached;
mod crop;
mod layout;
mod pieces;
mod pipeline;
mod surfaces;
mod tile_baker;
mod workload;

pub(crate) use cached::CacheUse;
pub(super) use pipeline::Stage;
pub(crate) use tile_baker::{TileBaker, TileCrossings};
pub(super) use workload::Workload;
