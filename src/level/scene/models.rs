//! The models that a scene places. Each is read once, however often it is used, if there is room to hold it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::format::Model;
use crate::level::error::Fault;
use crate::level::intake::{BATCH, Intake, Sink};
use crate::level::{Level, files};

/// A model with no more triangles is held even if there is no room, since it may have very many copies.
const PROP: usize = 100_000;

/// By path: each one's triangles, and what was skipped in reading it.
#[derive(Clone, Debug, Default)]
pub(super) struct Models(BTreeMap<PathBuf, Arc<Loaded>>);

#[derive(Debug)]
pub(super) struct Loaded {
    pub(super) count: usize,
    /// As its file has them, or `None` if there was no room.
    triangles: Option<Vec<[Vec3; 3]>>,
    warnings: Vec<String>,
}

impl From<Level> for Loaded {
    fn from(level: Level) -> Self {
        let triangles = level.triangles();
        Self { count: triangles.len(), triangles: Some(triangles), warnings: level.warnings }
    }
}

impl Loaded {
    fn read(path: &Path, room: &mut Option<usize>) -> Result<Self, Fault> {
        if let Some(room) = room {
            match files::count_model(path)? {
                count if count > PROP.max(*room) => return Ok(Self { count, triangles: None, warnings: Vec::new() }),
                count => *room = room.saturating_sub(count),
            }
        }
        files::read_model(path, &mut Intake::unlimited()).map(Self::from)
    }
}

fn blame(model: &Model, path: &Path) -> impl Fn(Fault) -> Fault {
    move |fault| Fault::new(format!("its model {}", fault.in_file(path))).about(&model.path)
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
    /// How many more triangles it may hold, if there is a limit.
    room: Option<usize>,
    /// By the path that the scene gives.
    used: BTreeMap<String, Arc<Loaded>>,
    paths: BTreeMap<String, Arc<Path>>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(folder: &'a Path, models: &'a mut Models, room: Option<usize>) -> Self {
        Self { folder, models, room, used: BTreeMap::new(), paths: BTreeMap::new() }
    }

    pub(super) fn find(&mut self, model: &Model) -> Result<&Loaded, Fault> {
        let loaded = match self.models.0.entry(self.folder.join(&model.path)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let loaded = Loaded::read(entry.key(), &mut self.room).map_err(blame(model, entry.key()))?;
                entry.insert(Arc::new(loaded))
            }
        };
        Ok(self.used.entry(model.path.clone()).or_insert_with(|| loaded.clone()))
    }

    /// Hands over a model's triangles as its file has them.
    pub(super) fn stream(&mut self, model: &Model, sink: Sink) -> Result<(), Fault> {
        let Loaded { count, ref triangles, .. } = *self.find(model)?;
        if let Some(triangles) = triangles {
            return triangles.chunks(BATCH).try_for_each(sink);
        }
        // What the sink refuses is not this model's fault.
        let (path, mut refusal) = (self.path(model), None);
        let read =
            files::stream_model(&path, &mut |batch| sink(batch).inspect_err(|fault| refusal = Some(fault.clone())));
        let warnings = read.map_err(|fault| refusal.unwrap_or_else(|| blame(model, &path)(fault)))?;
        self.used.insert(model.path.clone(), Arc::new(Loaded { count, triangles: None, warnings }));
        Ok(())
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
