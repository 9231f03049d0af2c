//! Saves the files that the program writes.

use std::io::Write;
use std::path::Path;

use super::Failure;

/// Replaces a file only once its new contents are complete.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    write_atomically_by(path, |file| file.write_all(contents))
}

/// Like [`write_atomically`], for contents that are produced piece by piece.
pub fn write_atomically_by<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<T>,
) -> Result<T, Failure> {
    wayglass::write_atomically(path, write).map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    format!("{}: cannot be written: {error}", path.display()).into()
}

/// Refuses an output that would overwrite an input.
pub fn refuse_to_replace(output: &Path, input: &Path) -> Result<(), Failure> {
    if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output)) {
        let output = output.display();
        return Err(format!("{output}: this is the level itself or another input; choose another name").into());
    }
    Ok(())
}

/// Ignores upper and lower case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
