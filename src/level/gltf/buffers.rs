//! The bytes of a glTF file's buffers. Most of a large one may be textures, so only what is asked for is read.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::FxHashMap;

use super::container::Container;
use super::document::{Document, Flaw, Item};
use super::extensions::refuse_compression;
use crate::level::limits::MAX_MODEL_BYTES;
use crate::level::{Fault, disk};

/// A buffer up to this size is read whole, so that few files are open at once.
const SMALL: u64 = 4 << 20;

pub(super) enum Data<'a> {
    InMemory(Vec<u8>),
    InFile(File, Range<u64>),
    /// Without its padding.
    Base64(&'a [u8]),
}

impl<'a> Data<'a> {
    pub(super) fn embedded(base64: &'a str) -> Result<Self, Fault> {
        let text = base64.trim_end_matches('=').as_bytes();
        if text.len() as u64 > SMALL { Ok(Self::Base64(text)) } else { decode(text).map(Self::InMemory) }
    }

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
            Self::Base64(text) => text.len() * 3 / 4,
        }
    }

    /// The range must be within its length.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Cow<'_, [u8]>, Fault> {
        match *self {
            Self::InMemory(ref bytes) => Ok(bytes[range].into()),
            Self::InFile(ref file, Range { start, .. }) => {
                let (mut file, mut bytes) = (file, vec![0; range.len()]);
                file.seek(SeekFrom::Start(start + range.start as u64)).map_err(disk::unreadable)?;
                file.read_exact(&mut bytes).map_err(disk::unreadable).map(|()| bytes.into())
            }
            Self::Base64(text) => {
                // Every four letters hold three bytes.
                let bytes = decode(&text[range.start / 3 * 4..text.len().min(range.end.div_ceil(3) * 4)])?;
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
    data: &'a Data<'a>,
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
    document: &'a Document<'a>,
    container: &'a Container<'a>,
    /// Each is opened when it is first needed, so one that holds only textures may be missing.
    opened: FxHashMap<usize, Data<'a>>,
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
                let data = self.container.buffer(view.buffer, buffer.uri.as_ref().map(|uri| &*uri.0), self.room);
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
