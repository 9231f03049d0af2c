//! The models that a scene places. Using one again does not read it again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::format::Model;
use crate::common::files::disk::extension;
use crate::common::files::limits::MEGABYTE;
use crate::common::files::{Fault, disk, limits};
use crate::formats::intake::Sink;
use crate::formats::{files, gltf};
use crate::level::Level;

/// It would take too long to find out whether there is room for the triangles of a longer file.
const LONG_FILE: u64 = 64 * MEGABYTE;

/// Of all of a scene's glTF files, if it has several. The time to read them goes with this, and not with their size.
const MAX_JSON_BYTES: u64 = 16 * MEGABYTE;

/// By path.
#[derive(Clone, Debug, Default)]
pub(super) struct Models(BTreeMap<PathBuf, Arc<Loaded>>);

impl Models {
    pub(super) fn insert(&mut self, path: PathBuf, level: Level) {
        self.0.insert(path, Arc::new(Loaded { triangles: level.triangles(), warnings: level.warnings }));
    }
}

#[derive(Debug)]
pub(super) struct Loaded {
    /// As its file has them.
    pub(super) triangles: Vec<[Vec3; 3]>,
    warnings: Vec<String>,
}

impl Loaded {
    /// `None` if it has more triangles than there is room for.
    fn read(path: &Path, room: usize) -> Result<Option<Self>, Fault> {
        let mut triangles = Vec::new();
        let warnings = files::stream_model(path, &mut |batch| {
            triangles.extend_from_slice(batch);
            limits::check(triangles.len(), room, "triangles")
        });
        if triangles.len() > room { Ok(None) } else { Ok(Some(Self { triangles, warnings: warnings? })) }
    }
}

/// The models as one scene finds them.
pub(super) struct Shelf<'a> {
    folder: &'a Path,
    models: &'a mut Models,
    /// How many more triangles it may hold, if there is a limit.
    room: Option<usize>,
    /// By extension, for the kinds of file that must be read from end to end.
    bytes: BTreeMap<String, u64>,
    json_bytes: u64,
    /// The files that those are of.
    counted: BTreeSet<PathBuf>,
    /// By the path that the scene gives.
    used: BTreeMap<String, Shelved>,
}

#[derive(Clone)]
pub(super) struct Shelved {
    pub(super) path: Arc<Path>,
    /// `None` if there was no room.
    pub(super) loaded: Option<Arc<Loaded>>,
    /// If there was no room, it is 0 until the model has been streamed.
    pub(super) triangle_count: usize,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(folder: &'a Path, models: &'a mut Models, room: Option<usize>) -> Self {
        Self {
            folder,
            models,
            room,
            bytes: BTreeMap::new(),
            json_bytes: 0,
            counted: BTreeSet::new(),
            used: BTreeMap::new(),
        }
    }

    pub(super) fn find(&mut self, model: &Model) -> Result<Shelved, Fault> {
        if !self.used.contains_key(&model.path) {
            let path = self.folder.join(&model.path);
            let loaded = self.load(&path).map_err(|fault| blame(&model.path, &path, fault))?;
            let triangle_count = loaded.as_ref().map_or(0, |loaded| loaded.triangles.len());
            self.used.insert(model.path.clone(), Shelved { path: path.into(), loaded, triangle_count });
        }
        Ok(self.used[&model.path].clone())
    }

    fn load(&mut self, path: &Path) -> Result<Option<Arc<Loaded>>, Fault> {
        if let Some(known) = self.models.0.get(path) {
            return Ok(Some(known.clone()));
        }
        let length = path.metadata().map_or(0, |metadata| metadata.len());
        if path.canonicalize().is_ok_and(|path| self.counted.insert(path)) {
            self.count_bytes(path, length)?;
            self.count_json(path)?;
        }
        let loaded = match self.room {
            Some(room) if room == 0 || length > LONG_FILE => None,
            room => Loaded::read(path, room.unwrap_or(usize::MAX))?.map(Arc::new),
        };
        // Once one has found no room, the scene will be read again anyway.
        self.room = self.room.map(|room| loaded.as_ref().map_or(0, |loaded| room - loaded.triangles.len()));
        self.models.0.extend(loaded.clone().map(|loaded| (path.to_owned(), loaded)));
        Ok(loaded)
    }

    fn count_bytes(&mut self, path: &Path, length: u64) -> Result<(), Fault> {
        let kind = extension(path);
        let limit = limits::max_bytes(&kind);
        // One that is too long by itself is for its reader to refuse.
        if !disk::is_text_model(path) || length > limit {
            return Ok(());
        }
        let total = self.bytes.entry(kind.clone()).or_default();
        *total += length;
        limits::check_bytes(*total, limit).map_err(|fault| {
            Fault::new(format!("with the scene's other .{kind} files, {}; export them as .glb", fault.cause()))
        })
    }

    fn count_json(&mut self, path: &Path) -> Result<(), Fault> {
        if !matches!(extension(path).as_str(), "gltf" | "glb") {
            return Ok(());
        }
        let limit = if self.json_bytes == 0 { u64::MAX } else { MAX_JSON_BYTES };
        self.json_bytes += gltf::json_bytes(path)?;
        limits::check_bytes(self.json_bytes, limit).map_err(|fault| {
            Fault::new(format!("with that of the scene's other glTF files, its JSON is too long: {}", fault.cause()))
        })
    }

    /// Whether there was room for every model so far.
    pub(super) fn holds_all(&self) -> bool {
        self.used.values().all(|shelved| shelved.loaded.is_some())
    }

    /// Hands over the triangles of a model that it does not hold, by the path that the scene gives.
    pub(super) fn stream(&mut self, name: &str, sink: Sink) -> Result<(), Fault> {
        let Some(Shelved { path, triangle_count, .. }) = self.used.get_mut(name) else { return Ok(()) };
        // What the sink refuses is not this model's fault.
        let mut refusal = None;
        let read = files::stream_model(path, &mut |batch| {
            *triangle_count += batch.len();
            sink(batch).inspect_err(|fault| refusal = Some(fault.clone()))
        });
        read.map(drop).map_err(|fault| refusal.unwrap_or_else(|| blame(name, path, fault)))
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let loaded = self.used.iter().filter_map(|(name, shelved)| Some((name, shelved.loaded.as_ref()?)));
        loaded
            .flat_map(|(name, loaded)| loaded.warnings.iter().map(move |warning| format!("{name}: {warning}")))
            .collect()
    }
}

fn blame(name: &str, path: &Path, fault: Fault) -> Fault {
    Fault::new(format!("its model {}", fault.in_file(path))).about(name)
}
