//! Reloads the level when one of its files changes on disk.
//!
//! It looks at the files a few times a second. That works on every file system, and for programs that replace a file as
//! well as for those that write into it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

use super::editor::Editor;
use super::opening::{OpenLevel, Opening};
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let watch = Watch::of(app.world().resource(), &Stamps::default());
    app.insert_resource(watch).add_systems(Update, look.run_if(on_real_timer(INTERVAL)).in_set(Phase::Show));
}

const INTERVAL: Duration = Duration::from_millis(250);

/// A file that has stayed the same for this many looks is taken to be whole.
const QUIET_LOOKS: u32 = 2;

/// When each file was last written and how long it is, unless it is missing.
#[derive(Clone, Default, PartialEq)]
pub struct Stamps(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl Stamps {
    pub fn of<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        let stamp = |file: &Path| file.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok();
        Self(files.collect::<BTreeSet<_>>().into_iter().map(|file| (file.to_owned(), stamp(file))).collect())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }
}

#[derive(Resource, Default)]
pub struct Watch {
    /// As the files were when they were last read, and at the last look.
    read: Stamps,
    seen: Stamps,
    quiet_looks: u32,
}

impl Watch {
    /// `before` has the stamps from just before the stage was read, so that a change during the reading is noticed.
    pub fn of(stage: &Stage, before: &Stamps) -> Self {
        let mut read = Stamps::of(stage.files());
        read.0.iter_mut().for_each(|(file, stamp)| *stamp = before.0.get(file).copied().unwrap_or(*stamp));
        Self { seen: read.clone(), read, quiet_looks: 0 }
    }

    /// Takes a file as read, because the sandbox has just written it.
    pub fn accept(&mut self, written: &Path) {
        let is_it = |file: &&Path| file.canonicalize().is_ok_and(|file| written.canonicalize().ok() == Some(file));
        let Stamps(stamps) = Stamps::of(self.read.files().filter(is_it));
        self.seen.0.extend(stamps.clone());
        self.read.0.extend(stamps);
    }

    /// Whether the files have changed, and have been left alone since.
    pub fn is_stale(&self) -> bool {
        self.quiet_looks >= QUIET_LOOKS && self.seen != self.read
    }

    fn see(&mut self, now: Stamps) {
        self.quiet_looks = if now == self.seen { self.quiet_looks.saturating_add(1) } else { 0 };
        self.seen = now;
    }
}

fn look(
    mut watch: ResMut<Watch>,
    (stage, editor, opening): (Res<Stage>, Res<Editor>, Res<Opening>),
    mut requests: ResMut<Messages<OpenLevel>>,
) {
    let now = Stamps::of(watch.read.files());
    watch.see(now);
    // Some programs remove a file well before they write it again.
    if watch.is_stale()
        && stage.source.exists()
        && editor.has_nothing_to_lose()
        && opening.under_way.is_none()
        && requests.is_empty()
    {
        requests.write(OpenLevel::again(&stage));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_not_read_while_it_grows() {
        let of_length = |length| Stamps([("level.obj".into(), Some((SystemTime::UNIX_EPOCH, length)))].into());
        let mut watch = Watch { read: of_length(90), ..default() };
        let looks = [90, 90, 90, 0, 40, 40, 80, 80, 80].map(|length| {
            watch.see(of_length(length));
            watch.is_stale()
        });
        assert_eq!(looks.iter().position(|&is_stale| is_stale), Some(8));
    }
}
