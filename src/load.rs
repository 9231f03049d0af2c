//! Opens a file of any kind as a level. It stands apart from `level` because one kind, `.wgnav`, holds a baked world.

use std::path::Path;

use crate::level::{Level, LoadError, LoadOptions, extension};
use crate::plan::MAX_CELLS_ACROSS;
use crate::world::NavWorld;

impl Level {
    /// Reads a `.ron`, `.obj`, `.gltf`, `.glb`, `.map`, `.mesh`, `.nav` or `.wgnav` file, or takes the built-in scene
    /// of that name.
    pub fn load(source: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(source, &LoadOptions::default())
    }

    /// Like [`load`](Self::load), for a file that is not in metres with Y up. A `.wgnav` always is.
    pub fn load_with(source: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = source.as_ref();
        let mut level = match extension(path).as_str() {
            "wgnav" => Self::of_baked(NavWorld::load(path)?, options),
            _ => crate::level::read(path, options).map_err(|fault| fault.in_file(path))?,
        };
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
        let mut level = Self::from_triangles(floor.collect(), warning.into_iter().collect());
        level.settings = world.settings;
        level.ready_made = Some(world.into());
        level
    }
}
