//! The drops and jumps that the bake generated. Each belongs to the tile that it takes off from, and is saved, loaded
//! and dropped with that tile.

use rustc_hash::FxHashMap;

use super::{MeshTile, NavMesh, PolygonId};
use crate::common::link::Link;

impl NavMesh {
    /// Every tile's links, tile by tile.
    pub(crate) fn links(&self) -> impl Iterator<Item = Link> {
        self.tiles.iter().flat_map(|(_, tile)| tile.links.iter().copied())
    }

    /// Replaces the links of all the tiles. Each comes with the polygon at its take-off.
    pub(crate) fn set_links(&mut self, links: Vec<(PolygonId, Link)>) {
        let mut by_tile = FxHashMap::<_, Vec<Link>>::default();
        for (polygon, link) in links {
            by_tile.entry(self.polygons.owner(polygon.0)).or_default().push(link);
        }
        let changed = self.tiles.iter().filter_map(|(key, tile)| {
            let links = by_tile.remove(&self.polygons.owner(tile.polygons.start)).unwrap_or_default();
            (links.len() + tile.links.len() > 0).then(|| (key, tile.with_links(links)))
        });
        for (key, tile) in changed.collect::<Vec<(_, MeshTile)>>() {
            self.tiles.insert(key, |_| tile);
        }
    }
}
