//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be read. It prints as one line with the file, the line or byte if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {}", printable(&path.to_string_lossy()), fault.location, printable(&fault.cause))]
pub struct LoadError {
    path: PathBuf,
    fault: Fault,
}

impl LoadError {
    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The line at fault, counted from 1, if the cause is on one line of a text file.
    pub fn line(&self) -> Option<usize> {
        if let Location::Line(line) = self.fault.location { Some(line) } else { None }
    }

    /// The byte at fault, counted from 0, if the cause is in one part of a binary file.
    pub fn byte(&self) -> Option<usize> {
        if let Location::Byte(byte) = self.fault.location { Some(byte) } else { None }
    }
}

/// How much of each end of a long message is kept, in bytes. A message may quote a name of any length.
const KEPT_BYTES: usize = 400;

/// Makes text from a file safe to print: one line, with control characters escaped and a very long middle left out.
pub(crate) fn printable(text: &str) -> String {
    let head = text.floor_char_boundary(KEPT_BYTES);
    let tail = text.ceil_char_boundary(text.len().saturating_sub(KEPT_BYTES));
    let parts = if head < tail { [&text[..head], " … ", &text[tail..]] } else { [text, "", ""] };
    let mut line = String::new();
    for symbol in parts.into_iter().flat_map(str::chars) {
        let changes_direction = matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if symbol.is_control() || changes_direction { line.extend(symbol.escape_default()) } else { line.push(symbol) }
    }
    line
}

/// A reader's error: a cause, and perhaps a location. [`in_file`](Self::in_file) adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    location: Location,
    cause: String,
}

/// It prints as what follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
enum Location {
    #[display("")]
    Unknown,
    #[display(", line {_0}")]
    Line(usize),
    #[display(", byte {_0}")]
    Byte(usize),
    /// The line that holds this text. A parsed scene has no line numbers, so [`Fault::locate_in`] searches for it.
    #[display("")]
    Text(String),
}

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { location: Location::Unknown, cause: cause.to_string() }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { location: Location::Line(line), ..self }
    }

    pub(crate) fn at_byte(self, byte: usize) -> Self {
        Self { location: Location::Byte(byte), ..self }
    }

    /// Points at the line that uses this name in quotes, unless the fault has a location already.
    pub(crate) fn at_name(self, name: &str) -> Self {
        self.at_field(&format!("{name:?}"))
    }

    /// Points at the line that sets this field, unless the fault has a location already.
    pub(crate) fn at_field(self, field: &str) -> Self {
        match self.location {
            Location::Unknown => Self { location: Location::Text(field.to_owned()), ..self },
            _ => self,
        }
    }

    /// Turns a name or a field into a line number, by searching the scene's text.
    pub(crate) fn locate_in(self, text: &str) -> Self {
        let Location::Text(sought) = &self.location else { return self };
        let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with("//"));
        // A colon follows a field where it is set, but follows a name only where it is defined, not where it is used.
        let wants_colon = !sought.starts_with('"');
        let is_use = |after: &str| after.trim_start().starts_with(':') == wants_colon;
        let found = lines()
            .find(|(_, line)| line.split(sought.as_str()).skip(1).any(is_use))
            .or_else(|| lines().find(|(_, line)| line.contains(sought.as_str())));
        match found {
            Some((line, _)) => self.on_line(line),
            None => self,
        }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn without_line(self) -> Self {
        Self { location: Location::Unknown, ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.to_owned(), fault: self }
    }
}
