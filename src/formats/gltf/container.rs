//! A `.gltf` or `.glb` file: its JSON, and the buffers that it has or names.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::buffers::Data;
use super::document::{Document, Flaw, Header, Item};
use super::embedded::JsonInFile;
use crate::common::files::{Bytes, Fault, disk, limits};

/// Each takes a hundred bytes or so of memory, however few it has in the file.
const MAX_OBJECTS: usize = 300_000;

/// Where a GLB file's JSON begins.
const GLB_JSON: u64 = 20;

pub(super) struct Container<'a> {
    path: &'a Path,
    file: File,
    json: JsonInFile,
    /// In a GLB file, the bytes of its own buffer.
    blob: Option<Range<u64>>,
}

impl<'a> Container<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, Fault> {
        let (mut file, length) = disk::open(path)?;
        let header = disk::read_beginning(&mut file)?;
        let mut header = Bytes::new(&header);
        if header.take(4).ok() != Some(b"glTF") {
            return Ok(Self { path, json: JsonInFile::survey(&file, 0..length)?, file, blob: None });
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
        let json = chunk(header.take(8)?, b"JSON", GLB_JSON, stated)?;
        let next = disk::read_part(&file, json.end..stated.min(json.end + 8))?;
        let blob = if next.ends_with(b"BIN\0") { chunk(&next, b"BIN\0", json.end + 8, stated)? } else { 0..0 };
        Ok(Self { path, json: JsonInFile::survey(&file, json)?, file, blob: Some(blob) })
    }

    /// It is read anew each time, to leave the memory to the vertices.
    pub(super) fn json(&self) -> Result<String, Fault> {
        self.json.text(&self.file)
    }

    pub(super) fn document(&self) -> Result<Document, Fault> {
        let json = self.json()?;
        limits::check(object_count(json.as_bytes()), MAX_OBJECTS, "objects in the JSON")?;
        let document = serde_json::from_str::<Document>(&json);
        // Another version may not parse at all, and then its number explains more than the first odd field does.
        let header = document.is_err().then(|| serde_json::from_str::<Header>(&json).ok()).flatten();
        if let Some(asset) =
            document.as_ref().ok().map(|document| &document.asset).or(header.as_ref().map(|header| &header.asset))
        {
            let needed = asset.min_version.as_ref().filter(|&version| version != "2.0");
            if let Some(version) = Some(&asset.version).filter(|version| !version.starts_with("2.")).or(needed) {
                let cause = format!("this is glTF {version:?}, but only version 2.0 can be read");
                return Err(self.place(Fault::new(cause), &json, json.find("\"asset\"")));
            }
        }
        document.map_err(|error| self.invalid(&json, &error))
    }

    fn invalid(&self, json: &str, error: &serde_json::Error) -> Fault {
        let (line, column) = (error.line(), error.column());
        let start: usize = json.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let column_in_file = self.json.length_in_file(json, start..start + column);
        let cause = format!("not valid glTF: {error}")
            .replace(&format!("line {line} column {column}"), &format!("line {line} column {column_in_file}"));
        self.place(Fault::new(cause), json, Some(start + column.saturating_sub(1)))
    }

    pub(super) fn fault(&self, flaw: Flaw) -> Fault {
        let json = self.json().unwrap_or_default();
        self.place(Fault::new(flaw.cause), &json, flaw.item.offset_in(&json))
    }

    fn place(&self, fault: Fault, json: &str, offset: Option<usize>) -> Fault {
        match offset {
            Some(offset) if self.blob.is_some() => {
                fault.at_byte(GLB_JSON as usize + self.json.length_in_file(json, 0..offset))
            }
            Some(offset) => fault.on_line(1 + json.bytes().take(offset).filter(|&byte| byte == b'\n').count()),
            None => fault,
        }
    }

    /// `room` is how many bytes the buffers may still take.
    pub(super) fn buffer(&self, index: usize, uri: Option<&str>, room: u64) -> Result<Data, Flaw> {
        let item = Item::Buffer(index);
        let own_file = || self.file.try_clone().map_err(disk::unreadable);
        let data = match (uri, &self.blob) {
            (None, Some(blob)) if index == 0 && !blob.is_empty() => {
                own_file().map(|file| Data::InFile(file, blob.clone()))
            }
            (None, _) => Err(Fault::new("has no data")),
            (Some(uri), _) if uri.starts_with("data:") => {
                let base64 = uri.split_once(',').unwrap_or_default().1;
                match self.json.letters(base64) {
                    Some(letters) => own_file().map(|file| Data::Base64InFile(file, letters)),
                    None => Data::of_base64(base64),
                }
            }
            (Some(uri), _) => {
                let path = self.file(uri);
                Data::open(&path, room).map_err(|fault| Fault::new(format!("is in {}", fault.in_file(&path))))
            }
        };
        data.map_err(|fault| item.flaw(fault.cause()))
    }

    pub(super) fn file(&self, uri: &str) -> PathBuf {
        disk::folder(self.path).join(percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
    }
}

/// The parser takes a list within a list for an object too.
fn object_count(json: &[u8]) -> usize {
    let is_object = |&at: &usize| json[at] == b'{' || matches!(json[..at].trim_ascii_end(), [.., b'[' | b',']);
    memchr::memchr2_iter(b'{', b'[', json).filter(is_object).count()
}

/// The bytes of the chunk that has this header, and whose data begins at `start`.
fn chunk(header: &[u8], kind: &[u8; 4], start: u64, file_length: u64) -> Result<Range<u64>, Fault> {
    let length = header.strip_suffix(kind).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
    let bytes = length.map(|length| start..start + u64::from(length)).filter(|bytes| bytes.end <= file_length);
    let corrupt = || Fault::new("the file is cut short or corrupt: this chunk is of the wrong kind, or does not fit");
    bytes.ok_or_else(|| corrupt().at_byte(start as usize - 8))
}
