//! Stage 2: finds the floor that an agent fits on. The result is the navgrid's nodes.
//!
//! [`spans`] finds floor with headroom, and [`connections`] joins it to its neighbours. [`erosion`] removes what is too
//! near the [`obstacles`], [`areas`] marks the rest with area types, and [`nodes`] collects it.

pub(super) mod areas;
pub(super) mod connections;
pub(super) mod erosion;
pub(super) mod nodes;
mod obstacles;
pub(super) mod spans;
mod tile_data;

pub(super) use tile_data::TileData;
