//! Decodes text files, and reads the comments and numbers that several formats share.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::common::files::{Fault, disk};

/// How Windows prints a NaN or an infinity after the decimal point, as in `1.#INF`.
const WINDOWS_NANS: [&str; 3] = ["#IN", "#QNAN", "#SNAN"];

/// What a spreadsheet saves for a cell whose formula failed.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];

/// How much of a word an error quotes, in bytes: enough to find it in the file.
const QUOTED_BYTES: usize = 40;

pub(crate) fn read(path: &Path) -> Result<String, Fault> {
    disk::read_file(path).map(decode)
}

/// Decodes text in any encoding. Every kind of line end becomes `\n`.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and ASCII lines tell it nothing. They are nearly all of a large model.
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    let mut text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned();
    drop(bytes);

    // Files that were joined have byte-order marks in the middle, and text from a web page has no-break spaces.
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{a0}", " ")] {
        if text.contains(odd) {
            text = text.replace(odd, plain);
        }
    }
    // DOS programs end their files with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

/// A line without its `#` comment. A broken number that has a `#` in it is kept, so that it gets an error.
pub(crate) fn without_comment(line: &str) -> &str {
    let is_comment = |(before, rest): &(&str, &str)| {
        let broken_numbers = if before.ends_with('.') { &WINDOWS_NANS[..] } else { &SPREADSHEET_ERRORS };
        !broken_numbers.iter().any(|number| rest.starts_with(number))
    };
    line.match_indices('#').map(|(at, _)| line.split_at(at)).find(is_comment).map_or(line, |(before, _)| before)
}

pub(crate) fn coordinate(word: &str) -> Result<f32, Fault> {
    word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
        let hint = if word.contains(',') { "; use a decimal point, and spaces between numbers" } else { "" };
        Fault::new(format!("the coordinate {:?} is not a finite number{hint}", shortened(word)))
    })
}

/// The beginning of a word, for an error message.
pub(crate) fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(QUOTED_BYTES)]
}
