//! The models that a scene places. Each is read once, however often it is used.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::format::Model;
use crate::level::error::Fault;
use crate::level::{Level, files};

/// By path: each one's triangles, and what was skipped in reading it.
#[derive(Clone, Debug, Default)]
pub(super) struct Models(BTreeMap<PathBuf, Arc<Loaded>>);

#[derive(Debug)]
struct Loaded {
    triangles: Vec<[Vec3; 3]>,
    warnings: Vec<String>,
}

impl From<Level> for Loaded {
    fn from(level: Level) -> Self {
        Self { triangles: level.triangles(), warnings: level.warnings }
    }
}

impl Models {
    pub(super) fn insert(&mut self, path: PathBuf, level: Level) {
        self.0.insert(path, Arc::new(level.into()));
    }
}

/// The models as one scene finds them.
pub(super) struct Shelf<'a> {
    folder: &'a Path,
    models: &'a mut Models,
    /// By the path that the scene gives.
    used: BTreeMap<String, Arc<Loaded>>,
    paths: BTreeMap<String, Arc<Path>>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(folder: &'a Path, models: &'a mut Models) -> Self {
        Self { folder, models, used: BTreeMap::new(), paths: BTreeMap::new() }
    }

    /// As its file has them.
    pub(super) fn triangles(&mut self, model: &Model) -> Result<&[[Vec3; 3]], Fault> {
        let loaded = match self.models.0.entry(self.folder.join(&model.path)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let unreadable = |fault: Fault| Fault::new(format!("its model {}", fault.in_file(entry.key())));
                let level = files::read_model(entry.key()).map_err(|fault| unreadable(fault).about(&model.path))?;
                entry.insert(Arc::new(level.into()))
            }
        };
        Ok(&self.used.entry(model.path.clone()).or_insert_with(|| loaded.clone()).triangles)
    }

    /// All copies of a model share it.
    pub(super) fn path(&mut self, model: &Model) -> Arc<Path> {
        self.paths.entry(model.path.clone()).or_insert_with(|| self.folder.join(&model.path).into()).clone()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let each =
            self.used.iter().flat_map(|(path, loaded)| loaded.warnings.iter().map(move |warning| (path, warning)));
        each.map(|(path, warning)| format!("{path}: {warning}")).collect()
    }
}
