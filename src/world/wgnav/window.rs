//! The tiles of a file that are in memory, as a world of their own. Where a tile is not loaded, the floor simply ends.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::IndexedFile;
use crate::common::geometry::{Cell, cell_at};
use crate::common::link::Link;
use crate::mesh::NavMesh;
use crate::world::{Emptiness, NavWorld};

pub(crate) struct TileWindow {
    file: Arc<IndexedFile>,
    /// One for each agent size.
    meshes: Vec<NavMesh>,
    keys: FxHashSet<Cell>,
}

impl NavWorld {
    /// The key of the tile that a position is in, or would be in.
    pub(crate) fn tile_at(&self, position: Vec3) -> Cell {
        // Any world lies well inside this, and arithmetic on the key cannot overflow.
        self.grid.tile_key(cell_at(self.grid.lattice.units(position)).clamp(Cell::MIN / 4, Cell::MAX / 4))
    }
}

impl TileWindow {
    pub(crate) fn new(file: Arc<IndexedFile>) -> Self {
        let meshes = file.shell.each_size().map(|world| world.mesh.clone()).collect();
        Self { file, meshes, keys: FxHashSet::default() }
    }

    /// Loads the tiles with these keys, and drops the others. Those that stay are not read again.
    pub(crate) fn keep(&mut self, keys: impl IntoIterator<Item = Cell>) {
        let old = std::mem::replace(&mut self.keys, keys.into_iter().collect());
        let changed: Vec<Cell> = old.symmetric_difference(&self.keys).copied().collect();
        for (size, mesh) in self.meshes.iter_mut().enumerate().filter(|_| !changed.is_empty()) {
            let tile = |&key: &Cell| (key, self.keys.contains(&key).then(|| self.file.tile(size, key)).flatten());
            mesh.replace_tiles(changed.par_iter().map(tile).collect());
        }
    }

    /// A given link is left out unless both its ends are loaded, or it might snap to the edge of what is.
    pub(crate) fn world(&self) -> NavWorld {
        let shell = &self.file.shell;
        let is_loaded = |link: &&Link| link.ends().iter().all(|&end| self.keys.contains(&shell.tile_at(end)));
        let with_mesh = |(world, mesh): (&NavWorld, &NavMesh)| NavWorld {
            settings: world.settings.with_mesh_only(true),
            mesh: mesh.clone(),
            emptiness: (mesh.tiles.item_count == 0).then_some(Emptiness::NotLoaded),
            ..world.clone()
        };
        let links: Vec<Link> = shell.given_links.iter().filter(is_loaded).copied().collect();
        NavWorld::of_sizes(shell.each_size().zip(&self.meshes).map(with_mesh)).with_links(&links)
    }
}
