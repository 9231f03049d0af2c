//! Writes a navmesh as RecastDemo saves one: a header, and then Detour's tiles, version 7, with 32-bit references.
//!
//! Detour joins an off-mesh connection only within a tile or to the next one. So the tiles are as large as its 16-bit
//! indices allow, and most levels get just one.

mod bounding_tree;
mod polygons;
mod tile;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::{Export, ExportError};
use crate::world::NavWorld;
use polygons::Piece;
use tile::Tile;

/// The highest bit of a neighbour's index marks a side of the tile, and vertices have 16-bit indices.
const MAX_POLYGONS: usize = 0x7fff;
const MAX_VERTICES: usize = 0xffff;

/// The bits of a reference that the tile and the polygon share. Detour keeps at least ten for a salt.
const ADDRESS_BITS: u32 = 22;

/// Square tiles, whose borders are borders of the world's own tiles.
#[derive(Clone, Copy)]
struct Layout {
    origin: Vec2,
    side: f32,
}

impl Layout {
    fn tile_at(self, point: Vec3) -> IVec2 {
        ((point.xz() - self.origin) / self.side).floor().as_ivec2()
    }
}

/// Little-endian values.
#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn shorts(&mut self, values: impl IntoIterator<Item = u16>) {
        self.0.extend(values.into_iter().flat_map(u16::to_le_bytes));
    }

    fn words(&mut self, values: impl IntoIterator<Item = u32>) {
        self.0.extend(values.into_iter().flat_map(u32::to_le_bytes));
    }

    fn floats(&mut self, values: impl IntoIterator<Item = f32>) {
        self.words(values.into_iter().map(f32::to_bits));
    }
}

pub(super) fn write(world: &NavWorld) -> Result<Export, ExportError> {
    let pieces = polygons::split(world);
    let corners = || pieces.iter().flat_map(|piece| &piece.corners).map(|corner| corner.xz());
    let unit = world.settings().tile_size();
    let origin = (corners().fold(Vec2::MAX, Vec2::min) / unit).floor() * unit;
    let count = ((corners().fold(Vec2::MIN, Vec2::max) - origin).max_element() / unit) as u32 + 1;
    // An imported mesh has no tile borders to cut along.
    let counts =
        std::iter::successors(Some(count), |&count| (count > 1 && !world.is_ready_made).then(|| count.div_ceil(2)));
    let mut layouts = counts.map(|count| Layout { origin, side: count as f32 * unit });
    layouts.find_map(|layout| write_with(layout, world, &pieces)).ok_or(ExportError::TooLarge)
}

/// `None` if the tiles are too large or too many.
fn write_with(layout: Layout, world: &NavWorld, pieces: &[Piece]) -> Option<Export> {
    let mut tiles: BTreeMap<[i32; 2], Tile> = BTreeMap::new();
    let mut addresses = Vec::new();
    for piece in pieces {
        let key = layout.tile_at(piece.corners.iter().sum::<Vec3>() / piece.corners.len() as f32);
        let tile = tiles.entry(key.into()).or_insert_with(|| Tile { key, ..Tile::default() });
        addresses.push((key, tile.pieces.len()));
        tile.pieces.push(piece);
    }
    let mut left_out = FxHashSet::default();
    for link in world.links.connections.iter().map(|connection| connection.link) {
        let [from, to] = link.ends().map(|end| layout.tile_at(end));
        match tiles.get_mut(&from.to_array()) {
            Some(tile) if (to - from).abs().max_element() <= 1 && !link.kind.needs_game() => tile.links.push(link),
            _ => _ = left_out.insert(link.id()),
        }
        tiles.entry(to.into()).and_modify(|tile| tile.landings += 1);
    }
    let most = tiles.values().map(|tile| tile.pieces.len() + tile.links.len()).max()?;
    let [tile_bits, polygon_bits] = [tiles.len(), most].map(|count| count.next_power_of_two().ilog2());
    (most <= MAX_POLYGONS && tile_bits + polygon_bits <= ADDRESS_BITS).then_some(())?;

    let mut file = Writer::default();
    file.words([u32::from_be_bytes(*b"MSET"), 1, tiles.len() as u32]);
    file.floats([layout.origin.x, 0.0, layout.origin.y, layout.side, layout.side]);
    file.words([1 << tile_bits, 1 << polygon_bits]);
    for (index, tile) in (0..).zip(tiles.values()) {
        let data = tile.write(layout, world, &addresses)?;
        // The tile's reference has a salt of 1, its index, and polygon 0.
        file.words([((1 << tile_bits) | index) << polygon_bits, data.len() as u32]);
        file.0.extend(data);
    }
    let links_left_out = world.links().iter().filter(|link| left_out.contains(&link.id())).count();
    Some(Export { bytes: file.0, links_left_out })
}
