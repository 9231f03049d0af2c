//! Opens files, unless they are too large or are not really there.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::Fault;
use super::limits::{check_bytes, max_bytes};

/// The whole of a file, within the limit for its extension.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Fault> {
    let (mut file, length) = open(path)?;
    let bytes = read_next(&mut file, length)?;
    check_beginning(&bytes).map(|()| bytes)
}

/// Enough of a file to know what it is.
pub(crate) fn read_beginning(file: &mut impl Read) -> Result<Vec<u8>, Fault> {
    let bytes = read_next(file, 32)?;
    check_beginning(&bytes).map(|()| bytes)
}

pub(crate) fn read_part(mut file: &File, part: Range<u64>) -> Result<Vec<u8>, Fault> {
    let mut bytes = vec![0; (part.end - part.start) as usize];
    file.seek(SeekFrom::Start(part.start)).and_then(|_| file.read_exact(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

/// Refuses a file whose contents never arrived.
fn check_beginning(bytes: &[u8]) -> Result<(), Fault> {
    if bytes.is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::new("this is only a Git LFS pointer; fetch the file itself with `git lfs pull`"));
    }
    Ok(())
}

/// A file that is within the limit for its extension, and its length.
pub(crate) fn open(path: &Path) -> Result<(File, u64), Fault> {
    open_within(path, max_bytes(&extension(path)))
}

pub(crate) fn open_within(path: &Path, limit: u64) -> Result<(File, u64), Fault> {
    let metadata = path.metadata().map_err(unreadable)?;
    // A device or a pipe might never end.
    if !metadata.is_file() {
        return Err(Fault::new("cannot be read: it is not a file"));
    }
    check_bytes(metadata.len(), limit)?;
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

/// So many bytes, or fewer if the file ends first.
fn read_next(file: &mut impl Read, length: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

pub(crate) fn unreadable(error: std::io::Error) -> Fault {
    Fault::new(format!("cannot be read: {error}"))
}

/// In lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
