//! Opens a file of any kind as a level. It stands apart from `level` because it knows of bakes and baked worlds.

use std::path::Path;

use crate::common::files::LoadError;
use crate::common::files::disk::extension;
use crate::common::geometry::MAX_CELLS_ACROSS;
use crate::common::settings::BakeSettings;
use crate::formats::files;
use crate::formats::intake::Intake;
use crate::level::{Level, LoadOptions, ReadyMade};
use crate::scene;
use crate::world::NavWorld;

impl Level {
    /// Reads a `.ron`, `.obj`, `.gltf`, `.glb`, `.map`, `.mesh`, `.nav` or `.wgnav` file, or takes the built-in scene
    /// of that name. An `.obj` is parsed on rayon's current thread pool.
    ///
    /// A heavy level, such as one of more than a million triangles, is read twice: first to see that it is within
    /// the limits.
    pub fn load(source: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(source, &LoadOptions::default())
    }

    /// Like [`load`](Self::load), for a file that is not in metres with Y up. A `.wgnav` always is.
    pub fn load_with(source: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Intake::screened(None, |intake| Self::read(source.as_ref(), options, intake))
    }

    /// Like [`load_with`](Self::load_with), for a level that is of no use unless it bakes. `adjust` turns its own
    /// settings into those that it gets. A baked world keeps its own.
    ///
    /// A heavy level is refused as soon as the triangles that have been read are past a bake's limits, before it fills
    /// the memory. Any other is left to [`bake`](Self::bake) to refuse, and to [`diagnose`](Self::diagnose) to explain.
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

    /// Reads a scene from its text. Paths to models are taken from the working directory.
    pub fn from_scene(text: &str) -> Result<Self, LoadError> {
        let level = Intake::screened(None, |intake| scene::read(text, Path::new(""), intake));
        level.and_then(Self::checked).map_err(|fault| fault.in_file(Path::new("scene")))
    }

    /// The names that [`load`](Self::load) takes in place of a path.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        files::BUILT_IN.iter().map(|&(name, _)| name)
    }

    fn read(path: &Path, options: &LoadOptions, intake: &mut Intake) -> Result<Self, LoadError> {
        let mut level = match extension(path).as_str() {
            "wgnav" => Self::of_baked(NavWorld::load(path)?, options),
            _ => crate::formats::files::read(path, options, intake).map_err(|fault| fault.in_file(path))?,
        };
        intake.finish(&level).map_err(|fault| fault.in_file(path))?;
        level.name_after(path);
        Ok(level)
    }

    fn of_baked(world: NavWorld, options: &LoadOptions) -> Self {
        let is_converted = *options != LoadOptions::default();
        let warning = is_converted.then(|| "a baked world is not scaled, turned or flipped again".to_owned());
        // The geometry is gone, so the floor stands in for it. Finer patches would take longer than the loading.
        let patch = f64::from(world.grid.tile_cells / 8).max(8.0);
        let floor = world.polygons().flat_map(|polygon| {
            polygon.surface_in_patches(if world.is_ready_made { 2.0 * MAX_CELLS_ACROSS } else { patch })
        });
        let mut level = Self::from_triangles(floor.collect());
        level.warnings.extend(warning);
        level.settings = world.settings;
        level.ready_made = Some(world.into());
        level
    }
}
