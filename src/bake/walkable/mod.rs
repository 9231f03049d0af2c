//! Stage 2: finds the floor that an agent fits on. The navgrid and the navmesh are both made from it.
//!
//! [`spans`] finds floor with headroom, and [`connections`] joins it to its neighbours. [`erosion`] measures its
//! [`clearance`] from the [`obstacles`] unless it is plainly too [`narrow`].
//! [`areas`] marks it with area types, and [`nodes`] collects the grid's cells.

pub(super) mod areas;
pub(super) mod clearance;
pub(super) mod connections;
pub(super) mod erosion;
pub(super) mod floor;
mod headroom;
mod narrow;
pub(super) mod nodes;
mod obstacles;
pub(super) mod spans;

use super::config::Config;
use super::heightfield::Heightfield;
use super::heightfield::face::Face;
use connections::Connections;
use spans::Spans;

/// The early results for one tile, which the later steps read together.
pub(crate) struct TileData<'a> {
    pub(crate) faces: &'a [&'a Face],
    pub(crate) heightfield: &'a Heightfield,
    pub(crate) spans: &'a Spans,
    pub(crate) connections: &'a Connections,
    pub(crate) config: &'a Config,
}
