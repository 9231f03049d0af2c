//! Decodes text files, and reads the comments and numbers that several formats share.

use std::borrow::Cow;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::common::files::{Fault, disk};

/// How Windows prints a NaN or an infinity after the decimal point, as in `1.#INF`.
const WINDOWS_NANS: [&str; 3] = ["#IN", "#QNAN", "#SNAN"];

/// What a spreadsheet saves for a cell whose formula failed.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];

/// How much of a word an error quotes, in bytes: enough to find it in the file.
const QUOTED_BYTES: usize = 40;

/// How many bytes the encoding is guessed from, after any plain ASCII. The guess is too slow for all of a large model.
const SAMPLE_BYTES: usize = 1 << 16;

/// ZBrush ends its files with a NUL, and DOS programs end theirs with Ctrl-Z.
pub(crate) const END_MARKS: [char; 2] = ['\0', '\u{1a}'];

/// Reads a text file in any encoding. Every kind of line end becomes `\n`.
pub(crate) fn read(path: &Path) -> Result<String, Fault> {
    let mut text = decode(&disk::read_file(path)?).trim_end_matches(END_MARKS).to_owned();
    // Files that were joined have byte-order marks in the middle, and text from a web page has no-break spaces.
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{a0}", " ")] {
        if text.contains(odd) {
            text = text.replace(odd, plain);
        }
    }
    Ok(text)
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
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
