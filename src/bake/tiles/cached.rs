//! Takes the tiles of a mesh-only bake from a cache where it can, and puts the others there.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::surfaces::BakedTile;
use crate::bake::BakeCache;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::Cell;
use crate::world::wgnav::{decode_tile, encode_tile};

/// A cache, and what one bake has made of it.
pub(crate) struct CacheUse<'a> {
    pub(crate) cache: &'a BakeCache,
    pub(crate) baked: AtomicUsize,
    pub(crate) reused: AtomicUsize,
}

impl<'a> CacheUse<'a> {
    pub(crate) fn new(cache: &'a BakeCache) -> Self {
        Self { cache, baked: 0.into(), reused: 0.into() }
    }

    /// One tile for each agent size.
    pub(super) fn tiles(
        &self,
        fingerprint: u64,
        key: Cell,
        side: i32,
        bake: impl FnOnce() -> Vec<BakedTile>,
    ) -> Vec<BakedTile> {
        if let Some(tiles) = self.cache.get(fingerprint).and_then(|bytes| decode(Bytes::new(&bytes), key, side).ok()) {
            self.reused.fetch_add(1, Relaxed);
            return tiles;
        }
        let tiles = bake();
        self.cache.put(fingerprint, tiles.iter().flat_map(|tile| encode(tile, key, side)).collect());
        self.baked.fetch_add(1, Relaxed);
        tiles
    }
}

fn encode(tile: &BakedTile, key: Cell, side: i32) -> Vec<u8> {
    let mesh = tile.mesh.as_ref().map(|mesh| encode_tile(mesh, key, side)).unwrap_or_default();
    [&[tile.has_floor.into()][..], &(mesh.len() as u32).to_le_bytes(), &mesh].concat()
}

fn decode(mut bytes: Bytes, key: Cell, side: i32) -> Result<Vec<BakedTile>, Fault> {
    let mut tiles = Vec::new();
    while !bytes.rest().is_empty() {
        let (has_floor, length) = (bytes.unsigned(1)? == 1, bytes.u32()? as usize);
        let mesh = (length > 0).then(|| decode_tile(bytes.part(length)?, key, side)).transpose()?;
        tiles.push(BakedTile { mesh, grid: None, has_floor });
    }
    Ok(tiles)
}
