//! The bytes of a glTF file's buffers. Most of a large one may be textures, so only what is asked for is read.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::container::Container;
use super::document::{Document, Flaw, Item};
use super::extensions::refuse_compression;
use crate::level::limits::MAX_MODEL_BYTES;
use crate::level::{Fault, disk};

/// A buffer up to this size is read whole, so that few files are open at once.
const SMALL: u64 = 4 << 20;

pub(super) enum Data {
    InMemory(Vec<u8>),
    InFile(File, Range<u64>),
}

impl Data {
    /// A part of a file, or all of it. The file may take `limit` bytes.
    pub(super) fn open(path: &Path, part: Option<Range<u64>>, limit: u64) -> Result<Self, Fault> {
        let (file, length) = disk::open(path, limit)?;
        let data = Self::InFile(file, part.unwrap_or(0..length));
        if data.len() as u64 > SMALL {
            return Ok(data);
        }
        let bytes = data.read(0..data.len())?.into_owned();
        disk::check_beginning(&bytes).map(|()| Self::InMemory(bytes))
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::InMemory(bytes) => bytes.len(),
            Self::InFile(_, bytes) => (bytes.end - bytes.start) as usize,
        }
    }

    /// The range must be within its length.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>, Fault> {
        let (mut file, start) = match self {
            Self::InMemory(bytes) => return Ok(bytes[range].into()),
            Self::InFile(file, bytes) => (file, bytes.start + range.start as u64),
        };
        let mut bytes = vec![0; range.len()];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).map_err(disk::unreadable)?;
        Ok(bytes.into())
    }
}

/// A buffer view that is known to lie within its buffer.
pub(super) struct View<'a> {
    item: Item,
    data: &'a Data,
    start: usize,
    pub(super) length: usize,
}

impl<'a> View<'a> {
    /// The range must be within its length.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Cow<'a, [u8]>, Flaw> {
        self.data.read(self.start + range.start..self.start + range.end).map_err(|fault| self.item.flaw(fault.cause()))
    }
}

pub(super) struct Buffers<'a> {
    document: &'a Document,
    container: &'a Container<'a>,
    /// Each is opened when it is first needed, so one that holds only textures may be missing.
    opened: FxHashMap<usize, Data>,
    /// How many bytes the others may come to.
    room: u64,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, container: &'a Container) -> Self {
        Self { document, container, opened: FxHashMap::default(), room: MAX_MODEL_BYTES }
    }

    /// `user` is the item that refers to it.
    pub(super) fn view(&mut self, index: usize, user: Item) -> Result<View<'_>, Flaw> {
        let item = Item::View(index);
        let view = item.among(&self.document.buffer_views, user)?;
        let buffer = Item::Buffer(view.buffer).among(&self.document.buffers, item)?;
        let data = match self.opened.entry(view.buffer) {
            Entry::Occupied(opened) => opened.into_mut(),
            Entry::Vacant(entry) => {
                let data = self.container.buffer(view.buffer, buffer, self.room);
                // A compressed view may point at a plain copy that is not really there.
                let data = data.or_else(|flaw| refuse_compression(view.extensions.keys(), item).and(Err(flaw)))?;
                self.room = self.room.saturating_sub(data.len() as u64);
                entry.insert(data)
            }
        };
        if view.byte_offset.saturating_add(view.byte_length) > data.len() {
            return Err(item.flaw(format_args!("runs past the end of its buffer, which has {} bytes", data.len())));
        }
        Ok(View { item, data, start: view.byte_offset, length: view.byte_length })
    }
}
