//! The files that the readers see in a browser, which has no disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::common::sync::lock;

static FILES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());

/// Lets [`Level::load`](crate::Level::load) and the other readers open a file in a browser. It replaces any file of
/// that name. The function exists only in a build for the web.
///
/// A browser often knows only a file's name. So a model's `textures/stone.png` is also found as `stone.png`.
pub fn provide_file(path: impl Into<PathBuf>, contents: Vec<u8>) {
    lock(&FILES).insert(path.into(), contents);
}

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let files = lock(&FILES);
    let contents = files.get(path).or_else(|| files.get(Path::new(path.file_name()?)));
    contents.cloned().ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the page was not given this file"))
}
