//! Decodes text files as editors really save them.

use std::path::Path;

use super::disk::read_file;
use super::error::Fault;

pub(super) fn read(path: &Path) -> Result<String, Fault> {
    read_file(path).map(decode)
}

pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// Reads UTF-8, UTF-16 with a byte-order mark, or failing those Latin-1. Every kind of line end becomes `\n`.
pub(super) fn decode(mut bytes: Vec<u8>) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let mut text = match &bytes[..] {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => {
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

/// A line up to its comment. The `#` in what Windows prints for a NaN, or a spreadsheet for an error, begins none.
pub(super) fn without_comment(line: &str) -> &str {
    const NANS: [&str; 3] = ["#IN", "#QNAN", "#SNAN"];
    const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];
    let is_value = |at: usize| {
        let values = if line[..at].ends_with('.') { &NANS[..] } else { &ERRORS };
        values.iter().any(|value| line[at..].starts_with(value))
    };
    line.match_indices('#').find(|&(at, _)| !is_value(at)).map_or(line, |(at, _)| &line[..at])
}

pub(super) fn coordinate(word: &str) -> Result<f32, Fault> {
    word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
        let hint = if word.contains(',') { "; use a decimal point, and spaces between numbers" } else { "" };
        Fault::new(format!("the coordinate {:?} is not a finite number{hint}", shortened(word)))
    })
}

/// Enough of a word to know it by.
pub(super) fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(40)]
}
