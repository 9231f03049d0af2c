//! Replaces a file only once its new contents are complete. The library and the program both compile this file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) fn write<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    static WRITES: AtomicUsize = AtomicUsize::new(0);
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        // A pipe or a device has no contents to keep, and must not itself be replaced.
        let mut stream = BufWriter::new(File::create(path)?);
        return fill(&mut stream).and_then(|result| stream.flush().map(|()| result));
    }
    // A link is written through.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let partial = path.with_added_extension(format!("{}-{}.partial", std::process::id(), WRITES.fetch_add(1, Relaxed)));
    let attempt = || {
        let mut file = BufWriter::new(File::create(&partial)?);
        let result = fill(&mut file)?;
        // Otherwise a power cut could leave the new name on an empty file.
        file.into_inner()?.sync_all()?;
        std::fs::rename(&partial, path).map(|()| result)
    };
    attempt().inspect_err(|_| _ = std::fs::remove_file(&partial))
}
