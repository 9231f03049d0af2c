//! The index at the start of a file, which says where each tile is. With it, one tile can be read and checked alone.

use crate::common::files::{Bytes, Fault};
use crate::common::geometry::Cell;
use crate::world::Surface;

/// The surfaces, in the order of their numbers in the file.
const SURFACES: [Surface; 2] = [Surface::Mesh, Surface::Grid];

/// The length of an entry in the index.
const ENTRY_BYTES: usize = 20;

/// The length of the two counts that come before the entries.
pub(super) const COUNTS_BYTES: usize = 8;

/// Which of a world's surfaces a tile is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layer {
    /// The index of the agent size.
    pub(crate) size: usize,
    pub(crate) surface: Surface,
}

/// What an entry holds. Only tiles are needed to load a world whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Tile(Layer),
    /// The costs of crossing a square of tiles.
    Sector,
    /// In a part of a world, a tile before the bounds, pruning and obstacles changed it.
    WholeTile(Layer),
    /// In a part of a world, everything else that merging needs.
    Recipe,
}

impl Content {
    fn number(self) -> u32 {
        let layer = |Layer { size, surface }| (size * SURFACES.len()) as u32 + u32::from(surface == SURFACES[1]);
        match self {
            Self::Tile(own) => layer(own),
            Self::Sector => 1 << 16,
            Self::WholeTile(own) => 2 << 16 | layer(own),
            Self::Recipe => 3 << 16,
        }
    }

    fn from_number(number: u32) -> Option<Self> {
        let low = number as u16 as usize;
        let layer = Layer { size: low / SURFACES.len(), surface: SURFACES[low % SURFACES.len()] };
        [Self::Tile(layer), Self::Sector, Self::WholeTile(layer), Self::Recipe].get((number >> 16) as usize).copied()
    }
}

/// An entry's content, its key and its bytes.
pub(crate) type Piece = (Content, Cell, Vec<u8>);

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) content: Content,
    pub(crate) key: Cell,
    /// From the start of the file.
    pub(crate) offset: usize,
    pub(crate) length: u32,
    pub(crate) checksum: u32,
}

impl Entry {
    /// `bytes` are those that the entry points at.
    pub(super) fn checked<'a>(&self, bytes: &'a [u8]) -> Result<Bytes<'a>, Fault> {
        if crc32fast::hash(bytes) != self.checksum {
            let cause = "the tile that begins here is corrupt: its checksum does not match; bake the level again";
            return Err(Fault::new(cause).at_byte(self.offset));
        }
        Ok(Bytes::at_offset(bytes, self.offset))
    }

    pub(super) fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.length as usize
    }
}

/// The index, followed by the part that all the tiles share.
pub(super) fn write(pieces: &[Piece], shared: &[u8]) -> Vec<u8> {
    let entry = |(content, key, bytes): &Piece| {
        [content.number(), key.x as u32, key.y as u32, bytes.len() as u32, crc32fast::hash(bytes)]
    };
    let words = [pieces.len() as u32, shared.len() as u32].into_iter().chain(pieces.iter().flat_map(entry));
    words.flat_map(u32::to_le_bytes).chain(shared.iter().copied()).collect()
}

/// The length of the index and the shared part at the start of a file's body.
pub(super) fn length(body: &Bytes) -> Result<usize, Fault> {
    let mut body = body.clone();
    let [count, shared] = [body.u32()?, body.u32()?].map(|number| number as usize);
    Ok(count.saturating_mul(ENTRY_BYTES).saturating_add(shared).saturating_add(COUNTS_BYTES))
}

/// Returns the shared part and the entries, which all lie within the file.
pub(super) fn read<'a>(body: &mut Bytes<'a>, file_length: usize) -> Result<(Bytes<'a>, Vec<Entry>), Fault> {
    let [count, shared] = [body.u32()?, body.u32()?].map(|number| number as usize);
    let mut index = body.part(count.saturating_mul(ENTRY_BYTES))?;
    let shared = body.part(shared)?;
    let (mut entries, mut offset) = (Vec::with_capacity(count), body.position());
    for _ in 0..count {
        let content = Content::from_number(index.u32()?).ok_or_else(|| index.fault("this is no kind of tile"))?;
        let key = Cell::new(index.u32()? as i32, index.u32()? as i32);
        let (length, checksum) = (index.u32()?, index.u32()?);
        entries.push(Entry { content, key, offset, length, checksum });
        offset = offset.saturating_add(length as usize);
    }
    if offset != file_length {
        let cause = format!("the index ends the tiles at byte {offset}, but the file has {file_length}");
        return Err(index.fault(cause));
    }
    Ok((shared, entries))
}
