//! Stage 2: finds the floor that an agent fits on. The navgrid and the navmesh are both made from it.
//!
//! [`spans`] finds floor with headroom, and [`connections`] joins it to its neighbours. [`erosion`] measures its
//! [`clearance`] from the [`obstacles`] unless it is plainly too [`narrow`].
//! [`areas`] marks it with area types, and [`nodes`] collects the grid's cells.

mod areas;
mod clearance;
mod connections;
mod erosion;
mod floor;
mod headroom;
mod narrow;
mod nodes;
mod obstacles;
mod spans;

use super::Config;
use super::heightfield::Heightfield;
pub(super) use areas::{AreaVolume, Areas, mark_areas};
pub(super) use clearance::{Clearance, Samples};
pub(super) use connections::Connections;
pub(super) use erosion::Walkable;
pub(super) use floor::TileFloor;
pub(super) use nodes::grid_tile;
pub(super) use obstacles::WallPiece;
pub(super) use spans::{Floor, Span, SpanId, Spans};

/// The early results for one tile, which the later steps read together.
pub(crate) struct TileData<'a> {
    pub(crate) heightfield: &'a Heightfield<'a>,
    pub(crate) spans: &'a Spans,
    pub(crate) connections: &'a Connections,
    pub(crate) config: &'a Config,
}
