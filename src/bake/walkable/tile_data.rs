//! The early results for one tile, which the later steps read together.

use super::connections::Connections;
use super::spans::Spans;
use crate::bake::config::Config;
use crate::bake::heightfield::Heightfield;
use crate::bake::heightfield::face::Face;

pub(crate) struct TileData<'a> {
    pub(crate) faces: &'a [&'a Face],
    pub(crate) heightfield: &'a Heightfield,
    pub(crate) spans: &'a Spans,
    pub(crate) connections: &'a Connections,
    pub(crate) config: &'a Config,
}
