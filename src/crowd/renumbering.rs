//! Converts between the ids of polygons and edges, which depend on how a world was edited, and their places in the
//! world's order, which do not. A saved crowd holds the places.

use rustc_hash::FxHashMap;

use super::terrain::Terrain;
use crate::mesh::{EdgeId, PolygonId};
use crate::world::NavWorld;

/// For each world of a terrain, the new number of each polygon, and of each edge.
pub(super) struct Renumbering(Vec<[FxHashMap<u32, u32>; 2]>);

impl Renumbering {
    pub(super) fn to_places(terrain: &Terrain) -> Self {
        Self::new(terrain, |id, place| (id, place))
    }

    pub(super) fn to_ids(terrain: &Terrain) -> Self {
        Self::new(terrain, |id, place| (place, id))
    }

    fn new(terrain: &Terrain, entry: fn(u32, u32) -> (u32, u32)) -> Self {
        let tables = |NavWorld { mesh, .. }: &NavWorld| {
            let polygons = mesh.polygon_ids().zip(0..).map(|(id, place)| entry(id.0, place));
            let edges = mesh.polygon_ids().flat_map(|polygon| mesh.edge_ids(polygon));
            [polygons.collect(), edges.zip(0..).map(|(id, place)| entry(id.0, place)).collect()]
        };
        Self(terrain.sizes().map(|size| size.map(|(_, world)| tables(world)).unwrap_or_default()).collect())
    }

    pub(super) fn polygon(&self, size: usize, polygon: &mut PolygonId) {
        polygon.0 = self.0[size][0].get(&polygon.0).copied().unwrap_or(polygon.0);
    }

    pub(super) fn edge(&self, size: usize, edge: &mut EdgeId) {
        edge.0 = self.0[size][1].get(&edge.0).copied().unwrap_or(edge.0);
    }
}

impl NavWorld {
    /// A checksum of the mesh and the links. Where two worlds share it, a place means the same polygon in both.
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for polygon in self.polygons() {
            hasher.update(&[polygon.area_type().index() as u8]);
            let corners = polygon.sides().flat_map(|side| side.ends()[0].to_array());
            corners.for_each(|coordinate| hasher.update(&coordinate.to_le_bytes()));
        }
        self.links().iter().for_each(|link| hasher.update(&link.id().0.to_le_bytes()));
        hasher.finalize()
    }
}
