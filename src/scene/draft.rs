//! A scene that can be edited and saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Object, Scene, VERSION};
use super::parse::{parse, text_of};
use super::values::{Number, Scale};
use super::{Edit, Models, build, format};
use crate::common::files::{Fault, LoadError, disk};
use crate::formats::files;
use crate::formats::intake::Intake;
use crate::level::{Level, LoadOptions};

/// A scene as its file has it, with prefabs, places and palette, so that it can be edited and saved again.
///
/// A clone is cheap, and keeps the scene as it was. That is all that undo needs.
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
    models: Models,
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
        let source = source.as_ref();
        let mut models = Models::default();
        let scene = match files::scene_text(source) {
            Ok(Some(_)) if *options != LoadOptions::default() => {
                Err(Fault::new("a scene cannot be edited while it is scaled, flipped or has Z up"))
            }
            Ok(Some(text)) => parse(&text).map_err(|fault| fault.found_in(&text)),
            Ok(None) => around_model(source, options, &mut models),
            Err(fault) => Err(fault),
        };
        Ok(Self { scene: Arc::new(scene.map_err(|fault| fault.in_file(source))?), source: source.to_owned(), models })
    }

    /// The level as it now is.
    pub fn level(&mut self) -> Result<Level, LoadError> {
        let folder = disk::folder(&self.source);
        let level = Intake::screened(None, |intake| build(&self.scene, folder, &mut self.models, intake));
        let mut level = level.and_then(Level::checked).map_err(|fault| fault.in_file(&self.source))?;
        level.name_after(&self.source);
        Ok(level)
    }

    /// Makes an edit, and gives the level as it then is. One that would spoil the scene is refused, and changes
    /// nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<Level, LoadError> {
        let before = self.level()?;
        let mut scene = Scene::clone(&self.scene);
        // Reading it back makes every check that opening the saved file will.
        let scene = scene.apply(edit, &before).and_then(|()| parse(&text_of(&scene)).map_err(Fault::without_line));
        let mut edited = Self { scene: Arc::new(scene.map_err(|fault| fault.in_file(&self.source))?), ..self.clone() };
        let level = edited.level()?;
        *self = edited;
        Ok(level)
    }

    /// The text of a scene file that is to be saved in `folder`, from where its models must be found. It has none of
    /// the comments that its source had.
    pub fn to_ron(&self, folder: impl AsRef<Path>) -> String {
        let whole = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
        let (old, new) = (whole(disk::folder(&self.source)), whole(folder.as_ref()));
        let mut scene = Scene::clone(&self.scene);
        let on_tracks = scene.movers.iter_mut().map(|mover| &mut mover.objects);
        let mut lists: Vec<&mut Vec<Object>> =
            scene.prefabs.values_mut().chain(on_tracks).chain([&mut scene.objects]).collect();
        while let Some(objects) = lists.pop() {
            for object in objects {
                match object {
                    Object::Group(format::Group { objects, .. }) | Object::Decor(objects) => lists.push(objects),
                    Object::Model(model) if old != new => {
                        let path = old.join(&model.path);
                        model.path = path.strip_prefix(&new).unwrap_or(&path).to_string_lossy().into_owned();
                    }
                    _ => {}
                }
            }
        }
        text_of(&scene)
    }
}

fn around_model(path: &Path, options: &LoadOptions, models: &mut Models) -> Result<Scene, Fault> {
    let level = Intake::screened(None, |intake| files::read_model(path, intake))?;
    if level.ready_made.is_some() {
        return Err(Fault::new("a ready-made grid or mesh cannot be edited, since it is not baked from geometry"));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    models.insert(disk::folder(path).join(&name), level);
    let model = format::Model {
        path: name.clone(),
        up: options.up,
        flip: options.flip,
        scale: Scale::Even(Number(options.scale)),
        ..Default::default()
    };
    Ok(Scene { version: VERSION, name, objects: vec![Object::Model(model)], ..Scene::default() })
}
