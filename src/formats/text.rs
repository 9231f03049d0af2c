//! Decodes text files as editors really save them.

use std::path::Path;

use crate::common::files::Fault;
use crate::common::files::disk::read_file;

pub(crate) fn read(path: &Path) -> Result<String, Fault> {
    read_file(path).map(decode)
}

/// UTF-16 in one of its orders of bytes.
#[derive(Clone, Copy)]
pub(crate) struct Utf16 {
    is_big_endian: bool,
}

impl Utf16 {
    /// If a file begins with its mark.
    pub(crate) fn marked_in(bytes: &[u8]) -> Option<Self> {
        matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]).then(|| Self { is_big_endian: bytes[0] == 0xFE })
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> String {
        let unit =
            |&pair: &[u8; 2]| if self.is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let units = bytes.as_chunks().0.iter().map(unit);
        // This is many times quicker, and does for most files.
        if units.clone().fold(0, |all, unit| all | unit) < 0x80 {
            return String::from_utf8(units.map(|unit| unit as u8).collect()).unwrap_or_default();
        }
        char::decode_utf16(units).map(|symbol| symbol.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}

/// Reads UTF-8, UTF-16 with a byte-order mark, or failing those Latin-1. Every kind of line end becomes `\n`.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    let mut text = match Utf16::marked_in(&bytes) {
        Some(order) => order.decode(&bytes[2..]),
        None => {
            bytes.drain(..if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
            String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
        }
    };
    // Marks come in the middle of files that were joined, and no-break spaces with text from a web page.
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{a0}", " ")] {
        if text.contains(odd) {
            text = text.replace(odd, plain);
        }
    }
    // DOS ended its files with this.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

/// Whether a `#`, the first byte of `rest`, begins a comment. It does not in what Windows prints for a NaN, or a
/// spreadsheet for an error.
pub(crate) fn begins_comment(before: &[u8], rest: &[u8]) -> bool {
    const NANS: [&str; 3] = ["#IN", "#QNAN", "#SNAN"];
    const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];
    let values = if before.ends_with(b".") { &NANS[..] } else { &ERRORS };
    !values.iter().any(|value| rest.starts_with(value.as_bytes()))
}

/// A line up to its comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut splits = line.match_indices('#').map(|(at, _)| line.split_at(at));
    splits.find(|(before, rest)| begins_comment(before.as_bytes(), rest.as_bytes())).map_or(line, |(before, _)| before)
}

pub(crate) fn coordinate(word: &str) -> Result<f32, Fault> {
    word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
        let hint = if word.contains(',') { "; use a decimal point, and spaces between numbers" } else { "" };
        Fault::new(format!("the coordinate {:?} is not a finite number{hint}", shortened(word)))
    })
}

/// Enough of a word to know it by.
pub(crate) fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(40)]
}
