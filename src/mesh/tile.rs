//! One tile of the mesh as a value of its own, which refers to no other tile. The bake makes these and files store them.

use std::sync::Arc;

use super::buckets::Buckets;
use super::{Across, Barrier, NavMesh, Outline, PolygonId, TileHeights};
use crate::common::area::AreaTypes;
use crate::common::geometry::Cell;
use crate::common::ids::Island;
use crate::common::link::Link;

#[derive(Clone)]
pub(crate) struct MeshTileData {
    pub(crate) outlines: Vec<Outline>,
    pub(crate) contents: Arc<TileContents>,
    /// The generated links that take off here. They are not among the contents, since a rebake nearby can change them.
    pub(crate) links: Arc<[Link]>,
}

/// What stitching leaves alone. Worlds share it until the tile is rebaked, so comparing addresses detects a rebake.
#[derive(Debug)]
pub(crate) struct TileContents {
    pub(crate) heights: TileHeights,
    pub(crate) barriers: Box<[Barrier]>,
    pub(super) buckets: Buckets,
    pub(super) areas: AreaTypes,
    /// The height of the whole tile, if it is level.
    pub(super) level: Option<f32>,
}

impl MeshTileData {
    /// Returns `None` if there are no polygons.
    pub(crate) fn new(mut outlines: Vec<Outline>, mut heights: TileHeights, barriers: Vec<Barrier>) -> Option<Self> {
        if outlines.is_empty() {
            return None;
        }
        outlines.iter_mut().for_each(Outline::join_seams);
        heights.shrink_to_fit();
        let contents = TileContents {
            buckets: Buckets::new(&outlines.iter().map(Outline::bounds).collect::<Vec<_>>()),
            areas: outlines.iter().fold(AreaTypes::default(), |areas, outline| areas.with(outline.area)),
            level: heights.level(),
            heights,
            barriers: barriers.into(),
        };
        Some(Self { outlines, contents: contents.into(), links: Arc::default() })
    }
}

impl TileContents {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.heights.bytes() + self.buckets.bytes() + size_of_val(&*self.barriers)
    }
}

impl NavMesh {
    /// Takes a copy of a tile back out of the mesh, as it was before stitching.
    pub(crate) fn tile_data(&self, key: Cell) -> Option<MeshTileData> {
        let tile = self.tiles.at(key)?;
        let outline = |polygon: PolygonId| {
            let corners = self.half_edges(self.ring(polygon)).iter().map(|edge| match edge.neighbour() {
                _ if edge.is_seam() => (self.unpack(edge.at), Across::Seam),
                Some(neighbour) => (self.unpack(edge.at), Across::Polygon(neighbour.0 - tile.polygons.start)),
                None => (self.unpack(edge.at), if edge.is_cover() { Across::Cover } else { Across::Wall }),
            });
            let mut outline = Outline { area: self.polygons[polygon].area, corners: corners.collect() };
            outline.join_seams();
            outline
        };
        let outlines = tile.polygons.clone().map(PolygonId).map(outline).collect();
        Some(MeshTileData { outlines, contents: tile.contents.clone(), links: tile.links.clone() })
    }

    /// A copy of a tile with only the polygons of some islands. Its links must be set again.
    pub(crate) fn tile_part(&self, key: Cell, is_kept: impl Fn(Island) -> bool) -> Option<MeshTileData> {
        let (whole, first) = (self.tile_data(key)?, self.tiles.at(key)?.polygons.start);
        let indices = 0..whole.outlines.len() as u32;
        let kept: Vec<u32> = indices.filter(|index| is_kept(self.island(PolygonId(first + index)))).collect();
        if kept.len() == whole.outlines.len() {
            return Some(whole);
        }
        let mut heights = TileHeights::default();
        let outline = |&index: &u32| {
            heights.push(whole.contents.heights.of(index as usize));
            let mut outline = whole.outlines[index as usize].clone();
            for (_, across) in &mut outline.corners {
                if let Across::Polygon(neighbour) = across {
                    *neighbour = kept.partition_point(|other| other < neighbour) as u32;
                }
            }
            outline
        };
        MeshTileData::new(kept.iter().map(outline).collect(), heights, whole.contents.barriers.to_vec())
    }
}
