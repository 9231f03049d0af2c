//! Notices when one of the level's files changes on disk.
//!
//! The files are polled. That works on every file system, and for programs that replace a file as well as for those
//! that write into it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;

use super::current::CurrentLevel;

pub const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// A file that has stayed the same for this many polls is taken to be completely written.
const SETTLING_POLLS: u32 = 2;

/// Each file's modification time and length, or `None` if it is missing.
#[derive(Clone, Default, PartialEq)]
pub struct FileStamps(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl FileStamps {
    pub fn of<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        let stamp = |file: &Path| file.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok();
        Self(files.collect::<BTreeSet<_>>().into_iter().map(|file| (file.to_owned(), stamp(file))).collect())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }
}

#[derive(Resource, Default)]
pub struct FileWatcher {
    at_load: FileStamps,
    at_last_poll: FileStamps,
    unchanged_polls: u32,
}

impl FileWatcher {
    /// The stamps from just before the level was read are preferred, so that a change during the read is noticed.
    pub fn new(current: &CurrentLevel, before_load: &FileStamps) -> Self {
        let mut at_load = FileStamps::of(current.files());
        at_load.0.iter_mut().for_each(|(file, stamp)| *stamp = before_load.0.get(file).copied().unwrap_or(*stamp));
        Self { at_last_poll: at_load.clone(), at_load, unchanged_polls: 0 }
    }

    /// Watches a scene that the sandbox has just saved. That does not count as a change, but a model's change does.
    pub fn follow_saved_scene(&mut self, current: &CurrentLevel) {
        self.at_load.0.remove(&current.source);
        *self = Self::new(current, &self.at_load);
    }

    /// Whether the files have changed since they were loaded, and have stopped changing.
    pub fn is_stale(&self) -> bool {
        self.unchanged_polls >= SETTLING_POLLS && self.at_last_poll != self.at_load
    }

    pub fn poll(&mut self) {
        self.record(FileStamps::of(self.at_load.files()));
    }

    fn record(&mut self, now: FileStamps) {
        self.unchanged_polls = if now == self.at_last_poll { self.unchanged_polls.saturating_add(1) } else { 0 };
        self.at_last_poll = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_not_read_while_it_grows() {
        let of_length = |length| FileStamps([("level.obj".into(), Some((SystemTime::UNIX_EPOCH, length)))].into());
        let mut watcher = FileWatcher { at_load: of_length(90), ..default() };
        let polls = [90, 90, 90, 0, 40, 40, 80, 80, 80].map(|length| {
            watcher.record(of_length(length));
            watcher.is_stale()
        });
        assert_eq!(polls.iter().position(|&is_stale| is_stale), Some(8));
    }
}
