//! Reads each of a scene's model files once, however often it is placed and however often a draft is rebuilt.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use crate::common::files::Fault;
use crate::common::slices::finish;
use crate::formats;
use crate::level_types::Level;

/// The solid geometry of a model file, in the file's own coordinates.
#[derive(Debug, Default)]
pub(super) struct Model {
    pub(super) triangles: Vec<[Vec3; 3]>,
    /// The runs of triangles that are floor on both sides.
    pub(super) two_sided: Vec<Range<usize>>,
    /// What the reader skipped.
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ModelCache(BTreeMap<PathBuf, Arc<Model>>);

impl ModelCache {
    /// The model that a scene in `folder` calls `name`.
    pub(super) fn get(&mut self, folder: &Path, name: &str) -> Result<Arc<Model>, Fault> {
        let path = folder.join(name);
        if !self.0.contains_key(&path) {
            let level = finish(formats::read(&path))
                .map_err(|fault| Fault::new(format!("its model {}", fault.in_file(&path))).at_name(name))?;
            self.insert(path.clone(), level);
        }
        Ok(self.0[&path].clone())
    }

    /// Keeps the solid triangles of a file that has been read.
    pub(super) fn insert(&mut self, path: PathBuf, level: Level) {
        let mut model = Model { warnings: level.warnings, ..Model::default() };
        for part in level.parts.into_iter().filter(|part| part.solid) {
            let first = model.triangles.len();
            model.two_sided.extend(part.two_sided.iter().map(|run| first + run.start..first + run.end));
            model.triangles.extend(part.triangles);
        }
        self.0.insert(path, Arc::new(model));
    }
}
