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
mod nodes;
mod polygons;
mod storey;
mod surface;
mod values;

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::common::files::disk::read_file;
use crate::common::files::limits::MAX_BAKED_BYTES;
use crate::common::files::{Bytes, Fault, LoadError, limits};
use crate::grid::NavGrid;
use crate::world::NavWorld;
use extent::SizeBudget;
use header::Header;
use surface::ParsedWorld;
use values::Writer;

/// The first bytes of every file. The line ending reveals a transfer that treated the file as text.
const MAGIC: &[u8; 8] = b"WGNAV\0\r\n";
/// The version that is written. Each version so far extends the one before, so one reader handles them all.
const VERSION: u32 = 2;
/// The byte offset of the checksum, for error messages.
const CHECKSUM_OFFSET: usize = 12;
/// The byte offset of the body's length, for error messages.
const LENGTH_OFFSET: usize = 16;

impl NavWorld {
    /// Encodes the world as the contents of a `.wgnav` file, with all its agent sizes, areas, links and costs.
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
        let mut body = Writer::default();
        header::write(self, &mut body);
        self.each_size().for_each(|world| surface::write(world, &mut body));
        let (checksum, length) = (crc32fast::hash(&body.0), body.0.len() as u64);
        [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes(), &body.0].concat()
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

    fn each_size(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.other_sizes.iter().map(Arc::as_ref))
    }
}

fn read(bytes: &[u8]) -> Result<NavWorld, Fault> {
    let mut body = checked_body(bytes)?;
    let Header { kind, settings, costs, links } = header::read(&mut body)?;
    let mut budget = SizeBudget::default();
    let others = settings.sizes().skip(1).map(|agent| settings.for_single_size(agent));
    let sizes = [settings].into_iter().chain(others).map(|own| ParsedWorld::read(&mut body, kind, own, &mut budget));
    let sizes: Vec<ParsedWorld> = sizes.collect::<Result<_, _>>()?;
    body.end()?;

    let mut worlds = sizes.into_iter().map(ParsedWorld::into_world);
    let mut world = worlds.next().transpose()?.unwrap_or_default();
    world.other_sizes = worlds.map(|other| other.map(Arc::new)).collect::<Result<_, _>>()?;
    Ok(world.with_links(&links).with_costs(costs))
}

/// Checks the magic bytes, the version, the length and the checksum, and returns the rest of the file.
fn checked_body(bytes: &[u8]) -> Result<Bytes<'_>, Fault> {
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
    let stated = u64::from(file.u32()?) | u64::from(file.u32()?) << 32;
    let length = file.rest().len();
    if stated != length as u64 {
        let cause = format!("the file is cut short or corrupt: {length} bytes follow its header, which says {stated}");
        return Err(Fault::new(cause).at_byte(LENGTH_OFFSET));
    }
    if crc32fast::hash(file.rest()) != checksum {
        let cause = "the file is corrupt: its checksum does not match; bake the level again";
        return Err(Fault::new(cause).at_byte(CHECKSUM_OFFSET));
    }
    Ok(file)
}
