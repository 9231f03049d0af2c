//! Stage 2: finds the floor that an agent fits on. The result, like Recast's compact heightfield, is the navgrid.
//!
//! [`spans`] finds floor with headroom, and [`connections`] joins it to its neighbours. [`erosion`] removes what is too
//! near the [`obstacles`], [`areas`] marks the rest with area types, and [`nodes`] collects it.

pub(super) mod areas;
pub(super) mod connections;
pub(super) mod erosion;
mod headroom;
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
