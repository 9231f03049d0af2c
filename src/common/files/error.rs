//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be read. It prints as one line with the file, the line or byte if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    path: PathBuf,
    fault: Fault,
}

impl LoadError {
    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1, if the cause is on one line of a text file.
    pub fn line(&self) -> Option<usize> {
        if let Place::Line(line) = self.fault.place { Some(line) } else { None }
    }

    /// The byte at fault, counted from 0, if the cause is in one part of a binary file.
    pub fn byte(&self) -> Option<usize> {
        if let Place::Byte(byte) = self.fault.place { Some(byte) } else { None }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.fault.place {
            Place::Line(line) => format!(", line {line}"),
            Place::Byte(byte) => format!(", byte {byte}"),
            Place::Nowhere | Place::Wherever(_) => String::new(),
        };
        let path = self.path.to_string_lossy();
        write!(formatter, "{}{place}: {}", printable(&path), printable(&self.fault.cause))
    }
}

impl std::error::Error for LoadError {}

/// Text from a file as one line that cannot command a terminal, with the middle left out if it is very long.
pub(crate) fn printable(text: &str) -> String {
    const KEPT: usize = 400;
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len().saturating_sub(KEPT)));
    let parts = if head < tail { [&text[..head], " … ", &text[tail..]] } else { [text, "", ""] };
    let mut line = String::new();
    for symbol in parts.into_iter().flat_map(str::chars) {
        let reverses = matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if symbol.is_control() || reverses { line.extend(symbol.escape_default()) } else { line.push(symbol) }
    }
    line
}

/// What a reader reports. It does not know the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    place: Place,
    cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Nowhere,
    Line(usize),
    Byte(usize),
    /// On the line that has this text, which has yet to be found.
    Wherever(String),
}

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { place: Place::Nowhere, cause: cause.to_string() }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { place: Place::Line(line), ..self }
    }

    pub(crate) fn at_byte(self, byte: usize) -> Self {
        Self { place: Place::Byte(byte), ..self }
    }

    /// Blames the line that uses this name in quotes, unless it is known already what to blame.
    pub(crate) fn about(self, name: &str) -> Self {
        self.about_field(&format!("{name:?}"))
    }

    /// The same, for a word without quotes.
    pub(crate) fn about_field(self, field: &str) -> Self {
        if self.place == Place::Nowhere { Self { place: Place::Wherever(field.to_owned()), ..self } } else { self }
    }

    /// Finds the line that it is [`about`](Self::about). A name before a colon is being defined, and not used.
    pub(crate) fn found_in(self, text: &str) -> Self {
        let Place::Wherever(sought) = &self.place else { return self };
        let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with("//"));
        let is_name = sought.starts_with('"');
        let uses =
            |line: &str| line.split(sought.as_str()).skip(1).any(|rest| rest.trim_start().starts_with(':') != is_name);
        let found =
            lines().find(|(_, line)| uses(line)).or_else(|| lines().find(|(_, line)| line.contains(sought.as_str())));
        match found {
            Some((line, _)) => self.on_line(line),
            None => self,
        }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn without_line(self) -> Self {
        Self { place: Place::Nowhere, ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.to_owned(), fault: self }
    }
}
