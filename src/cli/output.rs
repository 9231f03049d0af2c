//! Results go to standard output, and warnings to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use wayglass::{Level, NavWorld};

use super::Failure;

/// Prints a result as one line of JSON, or for people. A reader that has stopped listening is no failure.
pub fn print(result: &impl serde::Serialize, for_people: impl Display, json: bool) -> Result<(), Failure> {
    let text = if json { serde_json::to_string(result)? } else { for_people.to_string() };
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

/// Says where a world falls short of its level.
pub fn warn_about(world: &NavWorld, level: &Level) {
    if let Some(reason) = world.emptiness() {
        warn(format_args!("nothing is walkable: {reason}"));
    }
    if world.links().len() < level.links.len() {
        warn(format_args!(
            "{} links have an end with no floor near it, and are left out",
            level.links.len() - world.links().len()
        ));
    }
    if world.settings().cell_size() != level.settings.cell_size() {
        warn(format_args!("a .map keeps its own cells, of {} m", world.settings().cell_size()));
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
