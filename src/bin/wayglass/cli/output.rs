//! Results go to standard output, and warnings to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use super::Failure;

/// Prints a result as one line of JSON, or for people. A closed pipe is not an error, so `| head` works.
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
    let _ = writeln!(std::io::stderr(), "error: {}", escape_controls(failure));
    2
}

pub fn warn(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "warning: {}", escape_controls(message));
}

/// A message may quote names from a file, and a terminal would obey any control characters in those.
pub fn escape_controls(message: impl Display) -> String {
    let escape =
        |symbol: char| if symbol.is_control() { symbol.escape_default().collect() } else { String::from(symbol) };
    message.to_string().chars().map(escape).collect()
}

/// A number with a noun that takes an "s" in the plural.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
