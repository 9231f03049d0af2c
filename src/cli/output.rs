//! Results go to standard output, and warnings to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use wayglass::NavWorld;

use super::Failure;

/// Prints a result as one line of JSON, or for people. A reader that has stopped listening is no failure.
pub fn print(result: &(impl serde::Serialize + Display), json: bool) -> Result<(), Failure> {
    let text = if json { serde_json::to_string(result)? } else { result.to_string() };
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot print the result: {error}").into()),
        _ => Ok(()),
    }
}

/// Prints why the program cannot go on, and returns the exit code for that.
pub fn report(failure: impl Display) -> u8 {
    // If even standard error is closed, the exit code is all that can be said.
    let _ = writeln!(std::io::stderr(), "error: {failure}");
    2
}

pub fn warn(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "warning: {message}");
}

pub fn warn_if_empty(world: &NavWorld) {
    if let Some(reason) = world.emptiness() {
        warn(format_args!("nothing is walkable: {reason}"));
    }
}

/// Replaces a file only once its new contents are complete.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    std::fs::write(&partial, contents).and_then(|()| std::fs::rename(&partial, path)).map_err(|error| {
        let _ = std::fs::remove_file(&partial);
        format!("{}: cannot be written: {error}", path.display()).into()
    })
}
