//! A scene that can be edited and saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::build;
use super::models::ModelCache;
use super::parse::{parse, to_text};
use super::schema::{Object, Scene, VERSION};
use super::values::{Number, Scale};
use super::{Edit, Item, Pose, schema};
use crate::common::files::{Fault, LoadError, disk};
use crate::common::slices::finish;
use crate::formats;
use crate::level_types::{Level, LoadOptions};

/// A scene that keeps its prefabs, places and palette, so that it can be edited and saved again.
///
/// A clone is cheap and does not see later edits, so undo can simply keep clones.
///
/// ```
/// use wayglass::level::{Draft, Edit, Obstacle};
/// use wayglass::{Level, glam::Vec3};
///
/// let mut draft = Draft::open("open", &Default::default())?;
/// let level = draft.apply(Edit::AddObstacle { shape: Obstacle::Box(Vec3::ONE), at: Vec3::ZERO })?;
/// assert_eq!(Level::from_scene(&draft.to_ron("."))?, level);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Draft {
    scene: Arc<Scene>,
    source: PathBuf,
    models: ModelCache,
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) || self.scene == other.scene
    }
}

impl Draft {
    /// Opens a scene, or starts one with a model in it. It takes what [`Level::load_with`] does, but refuses
    /// ready-made grids and meshes, and scenes that would be scaled or turned.
    pub fn open(source: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        finish(Self::open_in_slices(source.as_ref(), options))
    }

    /// [`open`](Self::open), for a task.
    #[doc(hidden)]
    pub async fn open_in_slices(source: &Path, options: &LoadOptions) -> Result<Self, LoadError> {
        let mut models = ModelCache::default();
        let scene = match super::text_of(source) {
            Ok(Some(_)) if *options != LoadOptions::default() => {
                Err(Fault::new("a scene cannot be edited while it is scaled, flipped or has Z up"))
            }
            Ok(Some(text)) => parse(&text).map_err(|fault| fault.locate_in(&text)),
            Ok(None) => scene_with_model(source, options, &mut models).await,
            Err(fault) => Err(fault),
        };
        Ok(Self { scene: Arc::new(scene.map_err(|fault| fault.in_file(source))?), source: source.to_owned(), models })
    }

    /// Builds the level, with all edits so far.
    pub fn level(&mut self) -> Result<Level, LoadError> {
        let folder = disk::folder(&self.source);
        let level = build(&self.scene, folder, &mut self.models);
        let mut level = level.and_then(Level::checked).map_err(|fault| fault.in_file(&self.source))?;
        level.name_after(&self.source);
        Ok(level)
    }

    /// Makes an edit, and returns the new level. An edit that would make the scene invalid is refused, and changes
    /// nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<Level, LoadError> {
        let before = self.level()?;
        let (resized, mut edited) = (if let Edit::Resize(item, _) = edit { Some(item) } else { None }, self.clone());
        let mut level = edited.apply_to(&before, edit)?;
        // Shapes grow from different points, so a resized one is put back afterwards.
        if let Some(item) = resized
            && let Some((old, new)) = self.pose(item, &before).zip(edited.pose(item, &level))
        {
            let shift = old.position - new.position;
            level = edited.apply_to(&level, Edit::Move { item, pivot: new.position, turn: 0.0, shift })?;
        }
        *self = edited;
        Ok(level)
    }

    /// An item's place and size, if there is such an item. `level` must be the level of this draft.
    pub fn pose(&self, item: Item, level: &Level) -> Option<Pose> {
        self.scene.pose(item, level)
    }

    /// An item's name or kind, for a list. `level` must be the level of this draft.
    pub fn label(&self, item: Item, level: &Level) -> Option<String> {
        self.scene.label(item, level)
    }

    fn apply_to(&mut self, before: &Level, edit: Edit) -> Result<Level, LoadError> {
        let mut scene = Scene::clone(&self.scene);
        // Parsing the edited scene again runs every check that opening the saved file would.
        let scene = scene.apply(edit, before).and_then(|()| parse(&to_text(&scene)).map_err(Fault::without_line));
        self.scene = Arc::new(scene.map_err(|fault| fault.in_file(&self.source))?);
        self.level()
    }

    /// The text of the scene, with the paths of its models adjusted for saving in `folder`. The comments of the
    /// original file are lost.
    pub fn to_ron(&self, folder: impl AsRef<Path>) -> String {
        let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
        let (old, new) = (absolute(disk::folder(&self.source)), absolute(folder.as_ref()));
        let mut scene = Scene::clone(&self.scene);
        let in_movers = scene.movers.iter_mut().map(|mover| &mut mover.objects);
        let mut lists: Vec<&mut Vec<Object>> =
            scene.prefabs.values_mut().chain(in_movers).chain([&mut scene.objects]).collect();
        while let Some(objects) = lists.pop() {
            for object in objects {
                match object {
                    Object::Group(schema::Group { objects, .. }) | Object::Decor(objects) => lists.push(objects),
                    Object::Model(model) if old != new => {
                        let path = old.join(&model.path);
                        model.path = path.strip_prefix(&new).unwrap_or(&path).to_string_lossy().into_owned();
                    }
                    _ => {}
                }
            }
        }
        to_text(&scene)
    }
}

/// A new scene that holds only this model.
async fn scene_with_model(path: &Path, options: &LoadOptions, models: &mut ModelCache) -> Result<Scene, Fault> {
    let level = formats::read(path).await?;
    if level.ready_made.is_some() {
        return Err(Fault::new("a ready-made grid or mesh cannot be edited, since it is not baked from geometry"));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    models.insert(disk::folder(path).join(&name), level);
    let scale = Scale::Even(Number(options.scale));
    let model = schema::Model { path: name, up: options.up, flip: options.flip, scale, ..Default::default() };
    Ok(Scene { version: VERSION, objects: vec![Object::Model(model)], ..Scene::default() })
}
