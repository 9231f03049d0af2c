//! A `.gltf` or `.glb` file: its JSON, and the buffers that it has or names.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::buffers::Data;
use super::document::{Document, Flaw, Header, Item};
use crate::level::limits::{self, MAX_MODEL_BYTES};
use crate::level::{Bytes, Fault, disk, text};

/// Each takes a hundred bytes or so of memory, however few it has in the file.
const MAX_OBJECTS: usize = 2_000_000;

/// Where a GLB file's JSON begins.
const GLB_JSON: u64 = 20;

pub(super) struct Container<'a> {
    path: &'a Path,
    pub(super) json: String,
    /// In a GLB file, the bytes of its own buffer. They are read only once the JSON is known to be within the limits.
    blob: Option<Range<u64>>,
}

impl<'a> Container<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Fault> {
        let (mut file, length) = disk::open(path, MAX_MODEL_BYTES)?;
        let header = disk::read_next(&mut file, GLB_JSON)?;
        let mut header = Bytes::new(&header);
        if header.take(4).ok() != Some(b"glTF") {
            return Ok(Self { path, json: text::read(path)?, blob: None });
        }
        let version = header.u32()?;
        if version != 2 {
            return Err(header.fault(format_args!("this is GLB version {version}, but only version 2 can be read")));
        }
        let stated = u64::from(header.u32()?);
        if !(GLB_JSON..=length).contains(&stated) {
            return Err(header.fault(format_args!(
                "the file is cut short or corrupt: it has {length} bytes, but its header says {stated}"
            )));
        }
        let json = chunk(header.rest(), b"JSON", GLB_JSON, stated)?;
        let text = text::decode(disk::read_next(&mut file, json.end - json.start)?);
        let next = disk::read_next(&mut file, (stated - json.end).min(8))?;
        let blob = if next.ends_with(b"BIN\0") { chunk(&next, b"BIN\0", json.end + 8, stated)? } else { 0..0 };
        Ok(Self { path, json: text.trim_end_matches('\0').to_owned(), blob: Some(blob) })
    }

    pub(super) fn document(&self) -> Result<Document<'_>, Fault> {
        limits::check(
            self.json.bytes().filter(|byte| b"{[".contains(byte)).count() / 2,
            MAX_OBJECTS,
            "objects in the JSON",
        )?;
        let document = serde_json::from_str::<Document>(&self.json);
        // Another version may not parse at all, and then its number explains more than the first odd field does.
        let header = document.is_err().then(|| serde_json::from_str::<Header>(&self.json).ok()).flatten();
        if let Some(asset) =
            document.as_ref().ok().map(|document| &document.asset).or(header.as_ref().map(|header| &header.asset))
        {
            let needed = asset.min_version.as_ref().filter(|&version| version != "2.0");
            if let Some(version) = Some(&asset.version).filter(|version| !version.starts_with("2.")).or(needed) {
                let cause = format!("this is glTF {version:?}, but only version 2.0 can be read");
                return Err(self.place(Fault::new(cause), self.json.find("\"asset\"")));
            }
        }
        document.map_err(|error| {
            let line: usize = self.json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            self.place(Fault::new(format!("not valid glTF: {error}")), Some(line + error.column().saturating_sub(1)))
        })
    }

    pub(super) fn fault(&self, flaw: Flaw) -> Fault {
        self.place(Fault::new(flaw.cause), flaw.item.offset_in(&self.json))
    }

    fn place(&self, fault: Fault, offset: Option<usize>) -> Fault {
        match offset {
            Some(offset) if self.blob.is_some() => fault.at_byte(GLB_JSON as usize + offset),
            Some(offset) => fault.on_line(1 + self.json.bytes().take(offset).filter(|&byte| byte == b'\n').count()),
            None => fault,
        }
    }

    /// `room` is how many bytes the buffers may still take.
    pub(super) fn buffer<'b>(&self, index: usize, uri: Option<&'b str>, room: u64) -> Result<Data<'b>, Flaw> {
        let item = Item::Buffer(index);
        let in_file = |path: &Path, fault: Fault| item.flaw(format_args!("is in {}", fault.in_file(path)));
        match (uri, &self.blob) {
            (None, Some(blob)) if index == 0 && !blob.is_empty() => {
                Data::open(self.path, Some(blob.clone()), MAX_MODEL_BYTES).map_err(|fault| in_file(self.path, fault))
            }
            (None, _) => Err(item.flaw("has no data")),
            (Some(uri), _) if uri.starts_with("data:") => {
                Data::embedded(uri.split_once(',').unwrap_or_default().1).map_err(|fault| item.flaw(fault.cause()))
            }
            (Some(uri), _) => {
                let path = self.file(uri);
                Data::open(&path, None, room).map_err(|fault| in_file(&path, fault))
            }
        }
    }

    pub(super) fn file(&self, uri: &str) -> PathBuf {
        disk::folder(self.path).join(percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
    }
}

/// The bytes of the chunk that has this header, and whose data begins at `start`.
fn chunk(header: &[u8], kind: &[u8; 4], start: u64, file_length: u64) -> Result<Range<u64>, Fault> {
    let length = header.strip_suffix(kind).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
    let bytes = length.map(|length| start..start + u64::from(length)).filter(|bytes| bytes.end <= file_length);
    let corrupt = || Fault::new("the file is cut short or corrupt: this chunk is of the wrong kind, or does not fit");
    bytes.ok_or_else(|| corrupt().at_byte(start as usize - 8))
}
