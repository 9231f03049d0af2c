//! The small types and helpers that every other module uses.

pub(crate) mod area;
pub(crate) mod clock;
pub(crate) mod convex;
pub(crate) mod door;
pub(crate) mod files;
pub(crate) mod filter;
pub(crate) mod fingerprint;
pub(crate) mod flood;
pub(crate) mod geometry;
pub(crate) mod ids;
pub(crate) mod link;
pub(crate) mod math;
#[cfg(feature = "bevy")]
pub(crate) mod nav_geometry;
pub(crate) mod obstacle;
pub(crate) mod paged_arena;
pub(crate) mod progress;
pub(crate) mod saved;
pub(crate) mod settings;
pub(crate) mod slices;
pub(crate) mod solids;
pub(crate) mod sync;
pub(crate) mod tile_map;
pub(crate) mod triangulate;
pub(crate) mod union_find;
pub(crate) mod zone;
