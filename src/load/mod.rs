//! Opens a level of any kind: a built-in scene, a scene file, another program's format, or a baked world.

use std::path::Path;

use itertools::Itertools;

use crate::common::files::{Fault, LoadError, disk};
use crate::common::settings::{BakeSettings, SettingError};
use crate::common::slices::finish;
use crate::level_types::{Level, LoadOptions, ModelUse, ReadyMade, UpAxis};
use crate::world::{NavWorld, Polygon};
use crate::{formats, scene};

impl Level {
    /// Reads a `.ron`, `.obj`, `.gltf`, `.glb`, `.map`, `.mesh`, `.nav` or `.wgnav` file, or takes the built-in scene
    /// of that name.
    pub fn load(source: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(source, &LoadOptions::default())
    }

    /// Like [`load`](Self::load), for a file that is not in metres with Y up. The options do not apply to a `.wgnav`.
    pub fn load_with(source: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        finish(Self::load_in_slices(source.as_ref(), options))
    }

    /// [`load_with`](Self::load_with), for a task.
    #[doc(hidden)]
    pub async fn load_in_slices(path: &Path, options: &LoadOptions) -> Result<Self, LoadError> {
        let mut level = match disk::extension(path).as_str() {
            "wgnav" => from_baked(NavWorld::load(path)?, options),
            _ => read_unbaked(path, options).await.map_err(|fault| fault.in_file(path))?,
        };
        level.name_after(path);
        Ok(level)
    }

    /// Like [`load_with`](Self::load_with), and then passes the level's settings through `adjust`. A baked world keeps
    /// the settings that it was baked with.
    ///
    /// A level that is too large to bake still loads. [`bake`](Self::bake) refuses it, and
    /// [`diagnose`](Self::diagnose) explains why.
    ///
    /// ```
    /// use wayglass::Level;
    ///
    /// let level = Level::load_to_bake("dust", &Default::default(), |settings| settings.with_cell(0.25))?;
    /// assert_eq!(level.bake()?.settings().cell_size(), 0.25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_to_bake(
        source: impl AsRef<Path>,
        options: &LoadOptions,
        adjust: impl Fn(BakeSettings) -> BakeSettings,
    ) -> Result<Self, LoadError> {
        let mut level = Self::load_with(source, options)?;
        if !level.ready_made.as_ref().is_some_and(ReadyMade::is_baked) {
            level.settings = adjust(level.settings);
        }
        Ok(level)
    }

    /// Reads a scene from its text. Paths to models are relative to the working directory.
    pub fn from_scene(text: &str) -> Result<Self, LoadError> {
        scene::read(text, Path::new("")).and_then(Self::checked).map_err(|fault| fault.in_file(Path::new("scene")))
    }

    /// The names that [`load`](Self::load) takes in place of a path.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        scene::BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// More names that [`load`](Self::load) takes. These are [open worlds](crate::streaming), which take long to bake.
    pub fn open_world_names() -> impl Iterator<Item = &'static str> {
        scene::OPEN_WORLDS.iter().map(|&(name, _)| name)
    }
}

async fn read_unbaked(path: &Path, options: &LoadOptions) -> Result<Level, Fault> {
    let scale = options.scale;
    SettingError::check("scale", scale, scale > 0.0 && scale.is_finite(), "more than 0").map_err(Fault::new)?;
    let mut level = match scene::text_of(path)? {
        Some(text) => scene::read(&text, disk::folder(path))?,
        None if disk::extension(path).is_empty() && !path.exists() => {
            let names = Level::built_in_names().chain(Level::open_world_names()).join(", ");
            let cause = format!("there is no such file or built-in scene; the built-in scenes are: {names}");
            return Err(Fault::new(cause));
        }
        None => {
            let models = vec![ModelUse { part: 0, path: path.into(), is_reversed: false }];
            Level { models, ..formats::read(path).await? }
        }
    };
    if level.ready_made.is_some() && (options.up != UpAxis::Y || options.flip) {
        return Err(Fault::new("this kind of file has an up axis of its own, which cannot be changed or flipped"));
    }
    level.convert(options);
    level.checked()
}

/// A baked world has no source geometry, so its walkable floor stands in for that.
fn from_baked(world: NavWorld, options: &LoadOptions) -> Level {
    let mut level = Level::from_triangles(world.polygons().flat_map(Polygon::surface).collect());
    if *options != LoadOptions::default() {
        level.warnings.push("a baked world is not scaled, turned or flipped again".to_owned());
    }
    level.settings = world.settings;
    level.ready_made = Some(world.into());
    level
}
