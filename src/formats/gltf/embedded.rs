//! Reads a glTF file's JSON without the buffers and images that are embedded in it, which may be nearly all of it.
//!
//! Each long stretch of base64 stays in the file, and a stub with its number stands in the text.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::memmem::Finder;

use crate::common::files::Fault;
use crate::common::files::disk::unreadable;
use crate::common::files::limits::{MEGABYTE, check_bytes};
use crate::formats::text;

/// Without what is left in the file.
const MAX_JSON_BYTES: u64 = 48 * MEGABYTE;

/// Anything shorter stays in the text.
const LONG: u64 = 1024;

const BEFORE_BASE64: &[u8] = b";base64,";

/// JSON allows it in a string, but base64 does not.
const STUB: char = '\u{7f}';
const STUB_DIGITS: usize = 6;
const STUB_BYTES: u64 = 1 + STUB_DIGITS as u64;

/// Where some JSON lies in its file.
pub(super) struct JsonInFile {
    whole: Range<u64>,
    embedded: Vec<Range<u64>>,
}

impl JsonInFile {
    pub(super) fn survey(mut file: &File, whole: Range<u64>) -> Result<Self, Fault> {
        file.seek(SeekFrom::Start(whole.start)).map_err(unreadable)?;
        let reader = BufReader::with_capacity(1 << 17, file.take(whole.end - whole.start));
        let embedded = long_base64(reader, whole.start).map_err(unreadable)?;
        let json = Self { whole, embedded };
        check_bytes(json.text_length(), MAX_JSON_BYTES).map_err(|fault| {
            Fault::new(format!("its JSON is too long: {}; base64 counts if it is escaped or corrupt", fault.cause()))
        })?;
        Ok(json)
    }

    pub(super) fn text_length(&self) -> u64 {
        self.whole.end - self.whole.start - self.embedded.iter().map(left_out).sum::<u64>()
    }

    pub(super) fn text(&self, mut file: &File) -> Result<String, Fault> {
        let mut bytes = Vec::with_capacity(self.text_length() as usize);
        let mut add = |part: Range<u64>, stub: &str| {
            file.seek(SeekFrom::Start(part.start))?;
            file.take(part.end - part.start).read_to_end(&mut bytes).map(|_| bytes.extend(stub.bytes()))
        };
        let mut start = self.whole.start;
        for (number, base64) in self.embedded.iter().enumerate() {
            add(start..base64.start, &format!("{STUB}{number:0STUB_DIGITS$}")).map_err(unreadable)?;
            start = base64.end;
        }
        add(start..self.whole.end, "").map_err(unreadable)?;
        let mut text = text::decode(bytes);
        text.truncate(text.trim_end_matches('\0').len());
        Ok(text)
    }

    /// The letters that a data URI's base64 stands for, if it is a stub with nothing but padding after it.
    pub(super) fn letters(&self, base64: &str) -> Option<Range<u64>> {
        self.behind_stub(base64).filter(|_| base64.trim_end_matches('=').len() as u64 == STUB_BYTES).cloned()
    }

    /// How long a part of the text is in the file.
    pub(super) fn length_in_file(&self, text: &str, part: Range<usize>) -> usize {
        let stubs = text.match_indices(STUB).filter(|(at, _)| part.contains(at));
        part.len() + stubs.filter_map(|(at, _)| self.behind_stub(&text[at..])).map(left_out).sum::<u64>() as usize
    }

    fn behind_stub(&self, text: &str) -> Option<&Range<u64>> {
        self.embedded.get(text.strip_prefix(STUB)?.get(..STUB_DIGITS)?.parse::<usize>().ok()?)
    }
}

fn left_out(base64: &Range<u64>) -> u64 {
    base64.end - base64.start - STUB_BYTES
}

/// Runs of letters that reach the padding or the end. The reader is at `offset` in the file.
fn long_base64(mut reader: impl BufRead, mut offset: u64) -> std::io::Result<Vec<Range<u64>>> {
    let (finder, mut found, mut start) = (Finder::new(BEFORE_BASE64), Vec::new(), None);
    let is_long = |base64: &Range<u64>| base64.end - base64.start >= LONG;
    // It keeps the end of the last read, where a match may have begun.
    let mut window = Vec::new();
    while let more @ [_, ..] = reader.fill_buf()? {
        let length = more.len();
        window.extend_from_slice(more);
        reader.consume(length);
        let mut at = 0;
        let finished = loop {
            if let Some(first) = start {
                let Some(length) = end_of_letters(&window[at..]) else { break window.len() };
                (at, start) = (at + length, None);
                found.extend(matches!(window[at], b'"' | b'=').then_some(first..offset + at as u64).filter(is_long));
            } else {
                let tail = at.max(window.len().saturating_sub(BEFORE_BASE64.len()));
                let Some(length) = finder.find(&window[at..]) else { break tail };
                at += length + BEFORE_BASE64.len();
                start = Some(offset + at as u64);
            }
        };
        window.drain(..finished);
        offset += finished as u64;
    }
    // That the file is cut short should be reported, and not that its JSON is long.
    found.extend(start.map(|first| first..offset).filter(is_long));
    Ok(found)
}

fn end_of_letters(text: &[u8]) -> Option<usize> {
    let is_letter = |&byte: &u8| (byte | 0x20).is_ascii_lowercase() | matches!(byte, b'/'..=b'9') | (byte == b'+');
    // The compiler tests a whole run at once.
    let runs =
        text.as_chunks::<64>().0.iter().take_while(|run| run.iter().fold(true, |all, byte| all & is_letter(byte)));
    let known = 64 * runs.count();
    text[known..].iter().position(|byte| !is_letter(byte)).map(|place| known + place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_is_found_wherever_the_reads_end() {
        let (long, short) = ("A".repeat(1024), "A".repeat(1023));
        let text =
            format!(r#"[";base64,{long}", ";base64,{short}", ";base64,{long}\/", ";base64,{long}=", ";base64,{long}"#);
        let starts: Vec<u64> = text.match_indices(',').step_by(2).map(|(at, _)| at as u64 + 1).collect();
        for capacity in 1..40 {
            let found = long_base64(BufReader::with_capacity(capacity, text.as_bytes()), 0).unwrap();
            assert_eq!(found, [starts[0]..starts[0] + 1024, starts[3]..starts[3] + 1024, starts[4]..starts[4] + 1024]);
        }
    }
}
