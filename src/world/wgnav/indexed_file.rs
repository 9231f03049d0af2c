//! A file that is read one entry at a time. Only its index and its shared part are kept in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{self, Header, Kind};
use super::index::{self, COUNTS_BYTES, Content, Entry, Layer};
use super::surface::ParsedWorld;
use super::{BODY_OFFSET, FIRST_INDEXED_VERSION, LinkGroup, MAGIC, checked_body, decode_tile, each_size_of};
use crate::common::files::disk::unreadable;
use crate::common::files::{Bytes, Fault, LoadError};
use crate::common::geometry::Cell;
use crate::common::settings::BakeSettings;
use crate::common::sync::lock;
use crate::mesh::MeshTileData;
use crate::world::{NavWorld, Surface};

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(crate) struct IndexedFile {
    path: PathBuf,
    source: Mutex<Box<dyn Source>>,
    pub(crate) entries: Vec<Entry>,
    /// For each agent size, the entry of each tile of the mesh.
    tiles: Vec<FxHashMap<Cell, u32>>,
    /// The world with its settings, costs and given links, but no tiles.
    pub(crate) shell: NavWorld,
    pub(crate) link_groups: Vec<LinkGroup>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    /// The keys of the tiles that have been read.
    read: FxHashSet<Cell>,
    /// What is wrong with each damaged entry, by its offset.
    damage: BTreeMap<usize, LoadError>,
}

fn read_range(source: &mut dyn Source, range: Range<usize>) -> Result<Vec<u8>, Fault> {
    let mut bytes = vec![0; range.len()];
    source.seek(SeekFrom::Start(range.start as u64)).and_then(|_| source.read_exact(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

impl IndexedFile {
    pub(crate) fn open(path: &Path) -> Result<Self, LoadError> {
        let open = || match path.metadata()?.is_file() {
            true => std::fs::File::open(path),
            // Opening a pipe might never end.
            false => Err(io::Error::other("it is not a file")),
        };
        open().map_err(unreadable).and_then(|file| Self::new(Box::new(file), path)).map_err(|fault| fault.in_file(path))
    }

    pub(crate) fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, LoadError> {
        let path = Path::new("baked world");
        Self::new(Box::new(Cursor::new(bytes)), path).map_err(|fault| fault.in_file(path))
    }

    fn new(mut source: Box<dyn Source>, path: &Path) -> Result<Self, Fault> {
        let length = source.seek(SeekFrom::End(0)).map_err(unreadable)?.try_into().unwrap_or(usize::MAX);
        let start = read_range(&mut *source, 0..length.min(BODY_OFFSET + COUNTS_BYTES))?;
        let bytes_from = |offset: usize| Bytes::new(start.get(offset..).unwrap_or_default());
        let is_indexed = bytes_from(MAGIC.len()).u32().is_ok_and(|version| version >= FIRST_INDEXED_VERSION);
        let covered = index::length(&bytes_from(BODY_OFFSET)).ok().filter(|_| is_indexed).unwrap_or(length);
        let front = read_range(&mut *source, 0..covered.saturating_add(BODY_OFFSET).min(length))?;
        let (version, mut body) = checked_body(&front, length)?;
        if !is_indexed {
            return Err(Fault::new("it is of an old version that can only be loaded whole; load it and save it again"));
        }
        let (mut shared, entries) = index::read(&mut body, length)?;
        let Header { kind, settings, costs, links, link_costs, link_groups } = header::read(&mut shared, version)?;
        if kind == Kind::ReadyMadeMesh {
            return Err(Fault::new("it is a ready-made mesh, which has no tiles and can only be loaded whole"));
        }

        let (mut tiles, mut worlds) = (Vec::new(), Vec::new());
        for (size, settings) in each_size_of(settings).enumerate() {
            let mut parsed = ParsedWorld::begin(&mut shared, kind, settings)?;
            let content = Content::Tile(Layer { size, surface: Surface::Mesh });
            let own = || (0..).zip(&entries).filter(|(_, entry)| entry.content == content);
            parsed.check_keys(own().map(|(_, entry)| (entry.key, entry.offset)))?;
            tiles.push(own().map(|(index, entry)| (entry.key, index)).collect());
            worlds.push(NavWorld {
                given_links: links.as_slice().into(),
                link_costs: link_costs.clone().into(),
                costs,
                is_ready_made: kind != Kind::Triangles,
                ..NavWorld::without_tiles(settings)
            });
        }
        shared.end()?;
        let shell = NavWorld::of_sizes(worlds);
        Ok(Self { path: path.into(), source: source.into(), entries, tiles, shell, link_groups, log: Mutex::default() })
    }

    pub(crate) fn settings(&self) -> &BakeSettings {
        &self.shell.settings
    }

    /// Reads an entry, checks it and parses it. A fault is also kept for [`damage`](Self::damage).
    pub(crate) fn parse<T>(
        &self,
        entry: &Entry,
        parse: impl FnOnce(Bytes) -> Result<T, Fault>,
    ) -> Result<T, LoadError> {
        let bytes = read_range(&mut **lock(&self.source), entry.range());
        let parsed = bytes.and_then(|bytes| parse(entry.checked(&bytes)?)).map_err(|fault| fault.in_file(&self.path));
        parsed.inspect_err(|error| _ = lock(&self.log).damage.insert(entry.offset, error.clone()))
    }

    /// The entry of a tile of the first size's mesh, unless there is none or it is known to be damaged.
    pub(crate) fn sound_entry(&self, key: Cell) -> Option<&Entry> {
        self.entry(0, key).filter(|entry| !lock(&self.log).damage.contains_key(&entry.offset))
    }

    fn entry(&self, size: usize, key: Cell) -> Option<&Entry> {
        Some(&self.entries[*self.tiles[size].get(&key)? as usize])
    }

    /// The keys of the first size's tiles, in no order.
    pub(crate) fn keys(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.tiles[0].keys().copied()
    }

    /// A damaged tile is as good as none.
    pub(super) fn tile(&self, size: usize, key: Cell) -> Option<MeshTileData> {
        let entry = self.entry(size, key)?;
        lock(&self.log).read.insert(key);
        let (side, metres) = (self.settings().tile_cells(), self.settings().tile_size());
        let corner = key.as_vec2() * metres;
        let explain = |fault: Fault| {
            let place =
                format!("the floor from x {:.0}, z {:.0} to {metres:.0} m beyond is left out", corner.x, corner.y);
            Fault::new(format!("{place}: {}", fault.cause())).at_byte(entry.offset).in_file(&self.path)
        };
        let parsed = self.parse(entry, |bytes| decode_tile(bytes, key, side));
        parsed.inspect_err(|error| _ = lock(&self.log).damage.insert(entry.offset, explain(error.fault().clone()))).ok()
    }

    /// About the memory that a key's tiles take once they are loaded, in bytes. It errs on the high side.
    #[cfg(feature = "bevy")]
    pub(crate) fn loaded_bytes(&self, key: Cell) -> usize {
        const BYTES_PER_TILE: usize = 600;
        const BYTES_PER_STORED_BYTE: usize = 8;

        let entries = (0..self.tiles.len()).filter_map(|size| self.entry(size, key));
        entries.map(|entry| BYTES_PER_TILE + BYTES_PER_STORED_BYTE * entry.length as usize).sum()
    }

    pub(crate) fn index_bytes(&self) -> usize {
        size_of_val(&*self.entries)
            + self.tiles.iter().map(|own| own.capacity() * size_of::<(Cell, u32)>()).sum::<usize>()
    }

    pub(crate) fn tiles_read(&self) -> usize {
        lock(&self.log).read.len()
    }

    /// What is wrong with the entries that have been read so far.
    pub(crate) fn damage(&self) -> Vec<LoadError> {
        lock(&self.log).damage.values().cloned().collect()
    }
}

impl std::fmt::Debug for IndexedFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("IndexedFile").field("path", &self.path).finish_non_exhaustive()
    }
}

impl PartialEq for IndexedFile {
    /// A file is equal only to itself.
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
