//! Cuts an OBJ file into stretches of whole statements, so that it is never all in memory.

use std::fs::File;
use std::io::{Read, Take};
use std::path::Path;

use super::cursor::Cursor;
use crate::common::files::limits::MEGABYTE;
use crate::common::files::{Fault, disk};
use crate::formats::text::Utf16;

const STRETCH_BYTES: u64 = 1 << 16;

/// Each is in UTF-8 or Latin-1. A fault is the last item.
pub(super) struct Stretches {
    file: Take<File>,
    utf16: Option<Utf16>,
    /// What has been read beyond the last stretch.
    ahead: Vec<u8>,
}

impl Stretches {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let (file, length) = disk::open(path)?;
        let mut file = file.take(length);
        let first = disk::read_beginning(&mut file)?;
        let utf16 = Utf16::marked_in(&first);
        Ok(Self { file, utf16, ahead: utf16.map(|order| order.decode(&first).into_bytes()).unwrap_or(first) })
    }

    fn read(&mut self) -> Result<Vec<u8>, Fault> {
        let mut bytes = std::mem::take(&mut self.ahead);
        while self.file.limit() > 0 {
            if bytes.len() as u64 > MEGABYTE {
                return Err(Fault::new(
                    "the statement that begins here takes more than 1 MB, which is the limit; the file may be corrupt",
                ));
            }
            let old = bytes.len();
            bytes.resize(old + STRETCH_BYTES.min(self.file.limit()) as usize, 0);
            self.file.read_exact(&mut bytes[old..]).map_err(disk::unreadable)?;
            if let Some(text) = self.utf16.map(|order| order.decode(&bytes[old..])) {
                bytes.truncate(old);
                bytes.extend(text.as_bytes());
            }
            if let Some(length) = whole_statements(&bytes, old) {
                self.ahead = bytes.split_off(length);
                break;
            }
        }
        Ok(bytes)
    }
}

impl Iterator for Stretches {
    type Item = Result<Vec<u8>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.read().inspect_err(|_| self.file.set_limit(0)) {
            Ok(stretch) if stretch.is_empty() => None,
            stretch => Some(stretch),
        }
    }
}

/// How many bytes they take, if the last ends within the new part of the text.
fn whole_statements(text: &[u8], old: usize) -> Option<usize> {
    let line_start = |before: usize| memchr::memrchr2(b'\n', b'\r', &text[..before]).map(|end| end + 1);
    // A carriage return at the very end may yet be followed by a line feed.
    let mut end = line_start(text.len().checked_sub(1)?)?;
    end += usize::from(text[end - 1..].starts_with(b"\r\n"));
    loop {
        let start = line_start(end - if text[..end].ends_with(b"\r\n") { 2 } else { 1 });
        if !Cursor::is_continued(&text[start.unwrap_or(0)..end]) {
            return Some(end);
        }
        end = start.filter(|&start| start >= old)?;
    }
}
