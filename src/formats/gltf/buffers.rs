//! The bytes of a glTF file's buffers. Most of a large one may be textures, so only what is asked for is read.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::{FxHashMap, FxHashSet};

use super::container::Container;
use super::document::{Document, Flaw, Item};
use super::extensions::refuse_compression;
use crate::common::files::limits::MAX_GLB_BYTES;
use crate::common::files::{Fault, disk};

/// A system lets a process have only some hundreds.
const MOST_OPEN_FILES: usize = 32;

pub(super) enum Data {
    InMemory(Vec<u8>),
    InFile(File, Range<u64>),
    /// Without its padding.
    Base64InFile(File, Range<u64>),
}

impl Data {
    pub(super) fn of_base64(text: &str) -> Result<Self, Fault> {
        decode(text.trim_end_matches('=').as_bytes()).map(Self::InMemory)
    }

    /// The file may take `limit` bytes.
    pub(super) fn open(path: &Path, limit: u64) -> Result<Self, Fault> {
        let (mut file, length) = disk::open_within(path, limit)?;
        disk::read_beginning(&mut file).map(|_| Self::InFile(file, 0..length))
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::InMemory(bytes) => bytes.len(),
            Self::InFile(_, bytes) => (bytes.end - bytes.start) as usize,
            Self::Base64InFile(_, letters) => (letters.end - letters.start) as usize * 3 / 4,
        }
    }

    /// The range must be within its length.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>, Fault> {
        let [first, end] = [range.start, range.end].map(|place| place as u64);
        match self {
            Self::InMemory(bytes) => Ok(bytes[range].into()),
            Self::InFile(file, bytes) => disk::read_part(file, bytes.start + first..bytes.start + end).map(Cow::from),
            Self::Base64InFile(file, letters) => {
                // Every four letters hold three bytes.
                let needed = letters.start + first / 3 * 4..letters.end.min(letters.start + end.div_ceil(3) * 4);
                let bytes = decode(&disk::read_part(file, needed)?)?;
                Ok(bytes[range.start % 3..][..range.len()].to_vec().into())
            }
        }
    }
}

fn decode(base64: &[u8]) -> Result<Vec<u8>, Fault> {
    STANDARD_NO_PAD.decode(base64).map_err(|error| Fault::new(format!("is not valid base64: {error}")))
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
    /// Those of them that keep a file open, the oldest first.
    in_files: VecDeque<usize>,
    /// Those that have ever been opened.
    counted: FxHashSet<usize>,
    /// How many bytes the others may come to.
    room: u64,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, container: &'a Container) -> Self {
        let (opened, in_files, counted) = Default::default();
        Self { document, container, opened, in_files, counted, room: MAX_GLB_BYTES }
    }

    fn open(&mut self, index: usize, uri: Option<&str>) -> Result<(), Flaw> {
        let is_new = !self.counted.contains(&index);
        let data = self.container.buffer(index, uri, if is_new { self.room } else { MAX_GLB_BYTES })?;
        if is_new {
            self.counted.insert(index);
            self.room = self.room.saturating_sub(data.len() as u64);
        }
        if !matches!(data, Data::InMemory(_)) {
            self.in_files.push_back(index);
        }
        for oldest in self.in_files.drain(..self.in_files.len().saturating_sub(MOST_OPEN_FILES)) {
            self.opened.remove(&oldest);
        }
        self.opened.insert(index, data);
        Ok(())
    }

    /// `user` is the item that refers to it.
    pub(super) fn view(&mut self, index: usize, user: Item) -> Result<View<'_>, Flaw> {
        let item = Item::View(index);
        let view = item.among(&self.document.buffer_views, user)?;
        let buffer = Item::Buffer(view.buffer).among(&self.document.buffers, item)?;
        if !self.opened.contains_key(&view.buffer) {
            // A compressed view may point at a plain copy that is not really there.
            self.open(view.buffer, buffer.uri.as_deref())
                .or_else(|flaw| refuse_compression(view.extensions.keys(), item).and(Err(flaw)))?;
        }
        let data = &self.opened[&view.buffer];
        if view.byte_offset.saturating_add(view.byte_length) > data.len() {
            return Err(item.flaw(format_args!("runs past the end of its buffer, which has {} bytes", data.len())));
        }
        Ok(View { item, data, start: view.byte_offset, length: view.byte_length })
    }
}
