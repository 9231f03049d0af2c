//! The index at the start of a file, which says where each tile is. With it, one tile can be read and checked alone.

use crate::common::files::{Bytes, Fault};
use crate::common::geometry::Cell;
use crate::world::Surface;

/// The surfaces, in the order of their numbers in the file.
const SURFACES: [Surface; 2] = [Surface::Mesh, Surface::Grid];

/// The length of an entry in the index.
const ENTRY_BYTES: usize = 20;

/// What a tile is part of, and where in it.
#[derive(Clone, Copy)]
pub(super) struct TileName {
    /// The index of the agent size.
    pub(super) size: usize,
    pub(super) surface: Surface,
    pub(super) key: Cell,
}

/// A tile's bytes, which have not been checked yet.
#[derive(Clone)]
pub(super) struct StoredTile<'a> {
    pub(super) name: TileName,
    checksum: u32,
    bytes: Bytes<'a>,
}

impl<'a> StoredTile<'a> {
    pub(super) fn checked(&self) -> Result<Bytes<'a>, Fault> {
        if crc32fast::hash(self.bytes.rest()) != self.checksum {
            let cause = "the tile that begins here is corrupt: its checksum does not match; bake the level again";
            return Err(Fault::new(cause).at_byte(self.bytes.position()));
        }
        Ok(self.bytes.clone())
    }
}

/// The index, followed by the part that all the tiles share.
pub(super) fn write(tiles: &[(TileName, Vec<u8>)], shared: &[u8]) -> Vec<u8> {
    let entry = |(TileName { size, surface, key }, bytes): &(TileName, Vec<u8>)| {
        let part = size * SURFACES.len() + usize::from(*surface == SURFACES[1]);
        [part as u32, key.x as u32, key.y as u32, bytes.len() as u32, crc32fast::hash(bytes)]
    };
    let words = [tiles.len() as u32, shared.len() as u32].into_iter().chain(tiles.iter().flat_map(entry));
    words.flat_map(u32::to_le_bytes).chain(shared.iter().copied()).collect()
}

/// The length of the index and the shared part at the start of a file's body.
pub(super) fn length(body: &Bytes) -> Result<usize, Fault> {
    let mut body = body.clone();
    let [count, shared] = [body.u32()?, body.u32()?].map(|number| number as usize);
    Ok(count.saturating_mul(ENTRY_BYTES).saturating_add(shared).saturating_add(2 * size_of::<u32>()))
}

/// Returns the shared part and the tiles.
pub(super) fn read<'a>(body: &mut Bytes<'a>) -> Result<(Bytes<'a>, Vec<StoredTile<'a>>), Fault> {
    let [count, shared] = [body.u32()?, body.u32()?].map(|number| number as usize);
    let mut entries = body.part(count.saturating_mul(ENTRY_BYTES))?;
    let shared = body.part(shared)?;
    let tile = |_| {
        let (part, key) = (entries.u32()? as usize, Cell::new(entries.u32()? as i32, entries.u32()? as i32));
        let name = TileName { size: part / SURFACES.len(), surface: SURFACES[part % SURFACES.len()], key };
        let (length, checksum) = (entries.u32()? as usize, entries.u32()?);
        Ok(StoredTile { name, checksum, bytes: body.part(length)? })
    };
    let tiles = (0..count).map(tile).collect::<Result<_, Fault>>()?;
    body.end().map(|()| (shared, tiles))
}
