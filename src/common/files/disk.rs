//! Reads a file from the disk, within the limit on its size.

use std::path::Path;

use super::Fault;
use super::limits::{check_bytes, max_bytes};

/// Reads a whole file, unless it is larger than the limit for its extension.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Fault> {
    let bytes = read_at_most(path, max_bytes(&extension(path)))?;
    check_downloaded(&bytes).map(|()| bytes)
}

#[cfg(not(target_family = "wasm"))]
fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Fault> {
    let metadata = path.metadata().map_err(unreadable)?;
    // A device or a pipe might never end.
    if !metadata.is_file() {
        return Err(Fault::new("cannot be read: it is not a file"));
    }
    check_bytes(metadata.len(), limit)?;
    std::fs::read(path).map_err(unreadable)
}

#[cfg(target_family = "wasm")]
fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Fault> {
    let bytes = super::memory::read(path).map_err(unreadable)?;
    check_bytes(bytes.len() as u64, limit).map(|()| bytes)
}

pub(crate) fn unreadable(error: std::io::Error) -> Fault {
    Fault::new(format!("cannot be read: {error}"))
}

/// Refuses what a failed download or an incomplete checkout leaves in place of a file.
fn check_downloaded(bytes: &[u8]) -> Result<(), Fault> {
    if bytes.is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::new("this is only a Git LFS pointer; fetch the file itself with `git lfs pull`"));
    }
    Ok(())
}

/// A file's extension in lower case, or an empty string.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
