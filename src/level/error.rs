//! Why a level could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// A level that could not be read. It prints as one line with the file, the line if there is one, and the cause.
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
        self.fault.line
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.fault.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.path.display(), self.fault.cause)
    }
}

impl std::error::Error for LoadError {}

/// What a reader reports. It does not know the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> LoadError {
        LoadError { path: path.to_owned(), fault: self }
    }
}
