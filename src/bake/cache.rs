//! Keeps the results of a bake by the fingerprints of their inputs, so that the next bake redoes only what has changed.
//!
//! Each result is added to the cache's file as soon as it is made. A bake that is killed therefore goes on from there.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::common::files::{Bytes, atomic};
use crate::common::sync::lock;

/// The first bytes of a cache's file. The release follows, since another release may bake differently.
const MAGIC: &[u8] = b"wayglass bake cache ";
const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "\n");

/// Remembers the tiles of mesh-only bakes. The default remembers them only in memory.
#[derive(Default)]
pub struct BakeCache(Mutex<State>);

#[derive(Default)]
struct State {
    /// Each result, and whether it has been used since the file was read.
    results: FxHashMap<u64, (Vec<u8>, bool)>,
    file: Option<(PathBuf, File)>,
    failure: Option<io::Error>,
}

/// A record is the length of the rest, its CRC-32, the fingerprint and the result.
fn record(fingerprint: u64, result: &[u8]) -> Vec<u8> {
    let body = [&fingerprint.to_le_bytes(), result].concat();
    [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

fn read_record<'a>(file: &mut Bytes<'a>) -> Option<(u64, &'a [u8])> {
    let (length, checksum) = (file.u32().ok()?, file.u32().ok()?);
    let mut body = file.part(length as usize).ok().filter(|body| crc32fast::hash(body.rest()) == checksum)?;
    Some((body.u64().ok()?, body.rest()))
}

impl BakeCache {
    /// Opens a cache's file, or starts one. A damaged cache loses its tiles from the damage on. Any other kind of file
    /// is refused, and is left alone.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a file"));
        }
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.read_to_end(&mut bytes)?;
        if !bytes.is_empty() && !bytes.starts_with(MAGIC) {
            return Err(io::Error::other("it is not a bake cache"));
        }
        let (header, mut state) = ([MAGIC, RELEASE.as_bytes()].concat(), State::default());
        let (mut records, mut sound) = (Bytes::new(bytes.strip_prefix(&*header).unwrap_or_default()), 0);
        while let Some((fingerprint, result)) = read_record(&mut records) {
            state.results.insert(fingerprint, (result.to_vec(), false));
            sound = header.len() + records.position();
        }
        File::options().write(true).open(path)?.set_len(sound as u64)?;
        file.write_all(if sound == 0 { &header } else { &[] })?;
        Ok(Self(State { file: Some((path.to_owned(), file)), ..state }.into()))
    }

    pub(crate) fn get(&self, fingerprint: u64) -> Option<Vec<u8>> {
        let mut state = lock(&self.0);
        let (result, is_used) = state.results.get_mut(&fingerprint)?;
        *is_used = true;
        Some(result.clone())
    }

    pub(crate) fn put(&self, fingerprint: u64, result: Vec<u8>) {
        let State { results, file, failure } = &mut *lock(&self.0);
        if let Some(Err(error)) = file.as_mut().map(|(_, file)| file.write_all(&record(fingerprint, &result))) {
            (*file, *failure) = (None, Some(error));
        }
        results.insert(fingerprint, (result, true));
    }

    /// Says whether every tile was written. If most of the file was not used, that part is dropped.
    pub fn close(self) -> io::Result<()> {
        let State { results, file, failure } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let used = || results.iter().filter(|(_, (_, is_used))| *is_used);
        let Some((path, _)) = file.filter(|_| 2 * used().count() < results.len()) else {
            return failure.map_or(Ok(()), Err);
        };
        atomic::write(&path, |file| {
            file.write_all(&[MAGIC, RELEASE.as_bytes()].concat())?;
            used().try_for_each(|(&fingerprint, (result, _))| file.write_all(&record(fingerprint, result)))
        })
    }
}

impl std::fmt::Debug for BakeCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("BakeCache").field("results", &lock(&self.0).results.len()).finish_non_exhaustive()
    }
}
