//! Decodes text files as editors really save them.

use super::error::Fault;

/// Reads UTF-8, UTF-16 with a byte-order mark, or failing those Latin-1. Every kind of line end becomes `\n`.
pub(super) fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => text.to_owned(),
            Err(_) => rest.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    // No-break spaces come with text that was copied from a web page.
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

pub(super) fn coordinate(word: &str) -> Result<f32, Fault> {
    let hint = if word.contains(',') { "; use a decimal point, and spaces between numbers" } else { "" };
    let number = word.parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| Fault::new(format!("the coordinate {word:?} is not a finite number{hint}")))
}
