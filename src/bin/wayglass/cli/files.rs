//! The files that the program writes, and their names.

use std::io::Write;
use std::path::Path;

use super::Failure;

/// Replaces a file only once its new contents are complete.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    write_atomically_by(path, |file| file.write_all(contents))
}

/// Like [`write_atomically`], for contents that come a little at a time.
pub fn write_atomically_by<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<T>,
) -> Result<T, Failure> {
    super::atomic::write(path, write).map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    format!("{}: cannot be written: {error}", path.display()).into()
}

pub fn refuse_to_replace(output: &Path, input: &Path) -> Result<(), Failure> {
    match output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output)) {
        true => {
            Err(format!("{}: this is the level itself or another input; choose another name", output.display()).into())
        }
        false => Ok(()),
    }
}

/// In either case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
