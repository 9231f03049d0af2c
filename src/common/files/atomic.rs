//! Saves a file so that a crash never leaves it half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::disk;

/// A partial file is named `NAME.wayglass-XXXXXX.partial`. The marker keeps users' own files from being taken for one.
const PARTIAL_MARKER: &str = ".wayglass-";
const PARTIAL_SUFFIX: &str = ".partial";

/// Replaces a file with what `fill` writes, once that is complete. The file keeps its permissions.
pub fn write<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        let result = fill(&mut buffered)?;
        buffered.flush().map(|()| result)
    };
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A pipe or a device has no contents to keep, and must not itself be replaced.
        return fill(&File::create(path)?);
    }
    // A symbolic link stays, and its target is replaced.
    let path = &path.canonicalize().or_else(|_| std::path::absolute(path))?;

    // Filling can take minutes, and is often interrupted. A file with no name then leaves nothing behind.
    let mut contents = tempfile::tempfile_in(disk::folder(path))?;
    let result = fill(&contents)?;
    contents.rewind()?;

    let mut partial = create_partial(path)?;
    if let Some(existing) = existing {
        // Some file systems have no permissions to set, and saving must still work there.
        _ = partial.as_file().set_permissions(existing.permissions());
    }
    io::copy(&mut contents, partial.as_file_mut())?;
    // Without this, a power cut could leave the new name on an empty file.
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(result)
}

/// Creates the file that will be renamed to `path`, and removes any that killed saves left behind.
///
/// A partial file is locked for as long as its process lives, which tells a running save from a killed one.
fn create_partial(path: &Path) -> io::Result<NamedTempFile> {
    let prefix = format!("{}{PARTIAL_MARKER}", path.file_name().unwrap_or_default().to_string_lossy());
    let is_partial = |name: &str| name.starts_with(&prefix) && name.ends_with(PARTIAL_SUFFIX);
    let siblings = fs::read_dir(disk::folder(path)).into_iter().flatten().flatten();
    for leftover in siblings.filter(|entry| entry.file_name().to_str().is_some_and(is_partial)) {
        if let Ok(file) = File::open(leftover.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(leftover.path());
        }
    }
    tempfile::Builder::new().prefix(&prefix).suffix(PARTIAL_SUFFIX).make_in(disk::folder(path), |partial| {
        // This gives the usual permissions for a new file. Those of a temporary file would be private.
        let file = File::create_new(partial)?;
        // Where locks are not supported, no other save can lock and remove the file either.
        _ = file.lock();
        // Another save may have removed the file before it was locked. This error makes `tempfile` try a new name.
        if partial.exists() { Ok(file) } else { Err(ErrorKind::AlreadyExists.into()) }
    })
}
