//! Saves and loads baked worlds as `.wgnav` files. `docs/wgnav.md` gives the format byte by byte.
//!
//! The file describes cells, storeys and corners. It holds no ids and no acceleration structures, so the layout in
//! memory is free to change. Saved files must open in every later release: raise [`VERSION`] only together with a
//! reader for the old versions.
//!
//! A checksum detects damage, but not a crafted file. The searches assume a well-formed world, so the reader checks
//! everything that they rely on.

mod extent;
mod header;
mod index;
mod indexed_file;
mod legacy;
mod link_groups;
mod nodes;
mod polygons;
mod storey;
mod surface;
mod values;
mod window;

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::common::files::disk::read_file;
use crate::common::files::limits::MAX_BAKED_BYTES;
use crate::common::files::{Bytes, Fault, LoadError, limits};
use crate::common::geometry::{Cell, Lattice};
use crate::common::settings::BakeSettings;
use crate::common::slices::finish;
use crate::grid::NavGrid;
use crate::mesh::{MeshTileData, NavMesh};
use crate::world::{Emptiness, NavWorld, Surface};
use extent::SizeBudget;
use header::{Header, Kind};
pub(crate) use index::{Content, Entry, Layer, Piece};
pub(crate) use indexed_file::IndexedFile;
use legacy::LegacyWorld;
pub(crate) use link_groups::LinkGroup;
use polygons::Frame;
use surface::ParsedWorld;
use values::Writer;
pub(crate) use window::TileWindow;

/// The first bytes of every file. The line ending reveals a transfer that treated the file as text.
const MAGIC: &[u8; 8] = b"WGNAV\0\r\n";
/// The version that is written.
const VERSION: u32 = 3;
/// The first version that keeps its tiles behind an index.
const FIRST_INDEXED_VERSION: u32 = 3;
/// The byte offset of the checksum, for error messages.
const CHECKSUM_OFFSET: usize = 12;
/// The byte offset of the body's length, for error messages.
const LENGTH_OFFSET: usize = 16;
/// The byte offset of the body.
const BODY_OFFSET: usize = 24;

impl NavWorld {
    /// Encodes the world as the contents of a `.wgnav` file, with all its agent sizes, areas, links and costs.
    /// Its floor is saved as it has been carved, for good. Platforms are not saved.
    ///
    /// ```
    /// use wayglass::{Level, NavWorld};
    ///
    /// let baked = Level::load("harbour")?.bake()?;
    /// let loaded = NavWorld::from_bytes(&baked.to_bytes())?;
    /// assert_eq!((loaded.area(), loaded.links()), (baked.area(), baked.links()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let (shared, tiles) = finish(self.to_pieces());
        assemble(&shared, tiles)
    }

    /// The shared part of the world's file, and its tiles.
    pub(crate) async fn to_pieces(&self) -> (Vec<u8>, Vec<Piece>) {
        let mut shared = Writer::default();
        header::write(self, &mut shared);
        let mut tiles = Vec::new();
        for (size, world) in self.each_size().enumerate().collect::<Vec<_>>() {
            tiles.extend(surface::write(world, size, &mut shared).await);
        }
        (shared.0, tiles)
    }

    /// A world with no links, from tiles that are in the order of a file.
    pub(crate) fn from_tiles(settings: BakeSettings, tiles: Vec<Piece>) -> Result<Self, Fault> {
        let of_size = |(size, settings): (usize, BakeSettings)| {
            let has_floor = tiles.iter().any(|tile| tile.0 == Content::Tile(Layer { size, surface: Surface::Mesh }));
            Self { emptiness: (!has_floor).then_some(Emptiness::NoRoom), ..Self::without_tiles(settings) }
        };
        let (shared, _) = finish(Self::of_sizes(each_size_of(settings).enumerate().map(of_size)).to_pieces());
        read(&assemble(&shared, tiles))
    }

    fn without_tiles(settings: BakeSettings) -> Self {
        let grid = NavGrid::empty(Lattice::new(settings.cell_size()), settings.tile_cells());
        Self::new(settings, grid, NavMesh::empty(Some(settings.tile_cells()), settings.agent.storey_gap()))
    }

    fn of_sizes(worlds: impl IntoIterator<Item = Self>) -> Self {
        let mut worlds = worlds.into_iter();
        let first = worlds.next().unwrap_or_default();
        Self { other_sizes: worlds.map(Arc::new).collect(), ..first }
    }

    /// Decodes what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one. The world gives the same
    /// paths as the one that was saved. Damaged data gives an error.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        read(bytes).map_err(|fault| fault.in_file(Path::new("baked world")))
    }

    /// Writes a `.wgnav` file. An existing file is replaced only once the new one is complete. A world that is too
    /// large to load again gives an error.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut budget = SizeBudget::default();
        for NavGrid { tiles, tile_cells, .. } in self.each_size().map(|world| &world.grid) {
            budget.spend(tiles.item_count, tiles.iter().count(), *tile_cells).map_err(io::Error::other)?;
        }
        let bytes = self.to_bytes();
        limits::check_bytes(bytes.len() as u64, MAX_BAKED_BYTES).map_err(|fault| io::Error::other(fault.cause()))?;
        crate::common::files::atomic::write(path.as_ref(), |file| file.write_all(&bytes))
    }

    /// Reads a `.wgnav` file, as [`from_bytes`](Self::from_bytes) does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        read_file(path).and_then(|bytes| read(&bytes)).map_err(|fault| fault.in_file(path))
    }
}

/// The contents of a file.
pub(crate) fn assemble(shared: &[u8], pieces: Vec<Piece>) -> Vec<u8> {
    let index = index::write(&pieces, shared);
    let length = index.len() + pieces.iter().map(|(.., bytes)| bytes.len()).sum::<usize>();
    let checksum = crc32fast::hash(&index);
    let mut file =
        [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &(length as u64).to_le_bytes(), &index].concat();
    file.reserve_exact(length - index.len());
    pieces.into_iter().for_each(|(.., bytes)| file.extend(bytes));
    file
}

/// One tile of a tiled mesh, as a file holds it.
pub(crate) fn encode_tile(tile: &MeshTileData, key: Cell, tile_cells: i32) -> Vec<u8> {
    let mut writer = Writer::default();
    polygons::write(tile, Frame::new(Kind::Triangles, key, tile_cells), &mut writer);
    writer.0
}

pub(crate) fn decode_tile(bytes: Bytes, key: Cell, tile_cells: i32) -> Result<MeshTileData, Fault> {
    polygons::read(bytes, Frame::new(Kind::Triangles, key, tile_cells))
}

/// The settings of the world of each agent size.
fn each_size_of(settings: BakeSettings) -> impl Iterator<Item = BakeSettings> {
    let others: Vec<_> = settings.sizes().skip(1).map(|agent| settings.for_single_size(agent)).collect();
    [settings].into_iter().chain(others)
}

fn read(bytes: &[u8]) -> Result<NavWorld, Fault> {
    let (version, mut body) = checked_body(bytes, bytes.len())?;
    let (mut shared, entries) =
        if version < FIRST_INDEXED_VERSION { (body, Vec::new()) } else { index::read(&mut body, bytes.len())? };
    let checked = surface::in_parallel(&entries, |entry| entry.checked(&bytes[entry.range()]))?;
    let tile = |(entry, bytes): (&Entry, _)| {
        if let Content::Tile(layer) = entry.content { Some((layer, entry.key, bytes)) } else { None }
    };
    let tiles: Vec<_> = entries.iter().zip(checked).filter_map(tile).collect();
    let Header { kind, settings, costs, links, link_costs, .. } = header::read(&mut shared, version)?;
    if tiles.iter().any(|tile| tile.0.size >= settings.sizes().count()) {
        return Err(shared.fault("the index lists a tile for an agent size that the settings do not have"));
    }
    let mut budget = SizeBudget::default();
    let sizes = each_size_of(settings);
    // Every size is parsed before any is expanded, so that the budget refuses a huge world before it takes any memory.
    let worlds: Vec<NavWorld> = if version < FIRST_INDEXED_VERSION {
        let parsed = sizes.map(|own| LegacyWorld::read(&mut shared, version, kind, own, &mut budget));
        parsed.collect::<Result<Vec<_>, _>>()?.into_iter().map(LegacyWorld::into_world).collect::<Result<_, _>>()?
    } else {
        let parsed = sizes.enumerate().map(|(size, own)| {
            let mut parsed = ParsedWorld::begin(&mut shared, kind, own)?;
            let own_tiles: Vec<_> = tiles.iter().filter(|tile| tile.0.size == size).collect();
            parsed.read_tiles(&own_tiles, &mut budget).map(|()| parsed)
        });
        let expand = |parsed: ParsedWorld| parsed.grid().and_then(|grid| parsed.into_world(grid));
        parsed.collect::<Result<Vec<_>, _>>()?.into_iter().map(expand).collect::<Result<_, _>>()?
    };
    shared.end()?;

    Ok(NavWorld::of_sizes(worlds).with_link_costs(&link_costs.into()).with_links(&links).with_costs(costs))
}

/// Checks the magic bytes, the length and the checksum, and returns the version and the rest of the file. The tiles
/// behind an index have checksums of their own, so `bytes` may end before them.
fn checked_body(bytes: &[u8], file_length: usize) -> Result<(u32, Bytes<'_>), Fault> {
    let mut file = Bytes::new(bytes);
    if file.take(MAGIC.len())? != MAGIC {
        return Err(file.fault("this is not a baked world: it does not begin with WGNAV"));
    }
    let version = file.u32()?;
    if !(1..=VERSION).contains(&version) {
        return Err(file.fault(format_args!(
            "the file has version {version}, but this release of wayglass reads 1 to {VERSION}; update wayglass, or \
             bake the level again"
        )));
    }
    let checksum = file.u32()?;
    let stated = file.u64()?;
    let length = file_length - file.position();
    if stated != length as u64 {
        let cause = format!("the file is cut short or corrupt: {length} bytes follow its header, which says {stated}");
        return Err(Fault::new(cause).at_byte(LENGTH_OFFSET));
    }
    let covered = if version < FIRST_INDEXED_VERSION { length } else { index::length(&file)?.min(length) };
    if crc32fast::hash(&file.rest()[..covered]) != checksum {
        let cause = "the file is corrupt: its checksum does not match; bake the level again";
        return Err(Fault::new(cause).at_byte(CHECKSUM_OFFSET));
    }
    Ok((version, file))
}
