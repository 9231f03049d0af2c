//! Holds a level's triangles and its baked tiles, and brings the tiles up to date.

use std::sync::Arc;

use super::CacheUse;
use super::layout::TileLayout;
use super::pieces::{DirtyTiles, Pieces, in_fixed_order};
use super::surfaces::{BakedTile, Surfaces};
use crate::bake::heightfield::keep_near_floor;
use crate::bake::links::{self, Run};
use crate::bake::walkable::{AreaVolume, TileFloor};
use crate::bake::{BakeError, Bounds, Config};
use crate::common::fingerprint::Fingerprint;
use crate::common::geometry::{Cell, CellBounds};
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::slices;
use crate::common::tile_map::{row_major, with_neighbours};
use crate::common::zone::Zone;
use crate::world::{Emptiness, NavWorld};

/// A tile's row and column, and the crossings from its ledges.
pub(crate) type TileCrossings = ((i32, i32), Vec<Run>);

/// How many cells of recently edited tiles keep their floor. That is 32 tiles of the default size, and about 25 MB.
const KEPT_FLOOR_CELLS: usize = 1 << 17;

pub(crate) struct TileBaker {
    pub(crate) settings: BakeSettings,
    pub(crate) layout: TileLayout,
    pub(crate) pieces: Pieces,
    pub(super) volumes: Vec<AreaVolume>,
    dirty: DirtyTiles,
    /// One for each agent size.
    pub(super) configs: Vec<Config>,
    /// One for each agent size.
    stitched: Vec<Surfaces>,
    /// The floors of the tiles that were edited last, newest first. Where one thing has moved, it often moves again.
    floors: Vec<(Cell, Vec<TileFloor>)>,
}

impl TileBaker {
    pub(crate) fn new(settings: &BakeSettings) -> Result<Self, BakeError> {
        settings.validate()?;
        Ok(Self::with_configs(*settings, settings.sizes().map(|size| Config::new(settings, size)).collect()))
    }

    pub(crate) fn with_configs(settings: BakeSettings, configs: Vec<Config>) -> Self {
        let layout = TileLayout::new(&configs);
        Self {
            settings,
            layout,
            pieces: Pieces::new(&configs[0], layout),
            volumes: Vec::new(),
            dirty: DirtyTiles::default(),
            stitched: configs.iter().map(Surfaces::new).collect(),
            floors: Vec::new(),
            configs,
        }
    }

    /// Returns whether they have changed.
    pub(crate) fn set_zones(&mut self, zones: &[Zone]) -> bool {
        let new: Vec<_> = zones.iter().filter_map(|zone| AreaVolume::new(zone, self.configs[0].lattice)).collect();
        let old = &self.volumes;
        // Volumes that the two lists share at their start and at their end have not changed.
        let head = std::iter::zip(old, &new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        for changed in old[head..old.len() - tail].iter().chain(&new[head..new.len() - tail]) {
            for key in self.pieces.tile_keys().filter(|&key| changed.reaches(self.layout.window(key))) {
                self.dirty.add(key, self.layout.cells(key));
            }
        }
        std::mem::replace(&mut self.volumes, new) != self.volumes
    }

    /// Bakes the dirty tiles in parallel. The world has no links or costs yet.
    pub(crate) async fn bake(
        &mut self,
        cache: Option<&CacheUse<'_>>,
        progress: &Progress,
    ) -> Result<NavWorld, BakeError> {
        let keys = self.dirty_tiles().await?;
        let most_kept = KEPT_FLOOR_CELLS / self.settings.tile_cells().pow(2) as usize;
        let is_edit = keys.len() <= most_kept && self.stitched[0].has_floor();
        let cache = cache.filter(|_| self.settings.mesh_only).map(|cache| (cache, self.shared_fingerprint()));
        let bake = |&key: &Cell| {
            let mut floors = Vec::new();
            let mut bake = || {
                let tiles;
                (tiles, floors) = self.bake_changed_cells(key).into_iter().unzip();
                tiles
            };
            let tiles = match &cache {
                Some((cache, shared)) => cache.tiles(self.fingerprint(key, shared), key, self.layout.tile_cells, bake),
                None => bake(),
            };
            (tiles, (key, if is_edit { floors } else { Vec::new() }))
        };
        let baked = progress.map(&keys, bake).await.ok_or(BakeError::Cancelled)?;
        let (baked, mut floors): (Vec<_>, Vec<_>) = baked.into_iter().unzip();
        floors.extend(self.floors.drain(..).filter(|(key, _)| !self.dirty.0.contains_key(key)));
        self.floors.extend(floors.into_iter().filter(|(_, floors)| !floors.is_empty()).take(most_kept));
        Ok(self.stitch(&keys, baked).await)
    }

    /// The settings that every tile depends on.
    fn shared_fingerprint(&self) -> Fingerprint {
        let mut settings = self.settings.without_pruning().without_generated_links();
        settings.bounds = None;
        Fingerprint::default().debug(settings).clone()
    }

    /// Everything that a tile depends on. Bounds count only if they cut it, so that parts of a level share tiles.
    fn fingerprint(&self, key: Cell, shared: &Fingerprint) -> u64 {
        let (mut fingerprint, window, faces) = (shared.clone(), self.layout.window(key), self.pieces.faces_in(key));
        fingerprint.numbers(key.to_array());
        faces.iter().for_each(|face| face.add_to(&mut fingerprint));
        self.volumes.iter().filter(|volume| volume.reaches(window)).for_each(|volume| _ = fingerprint.debug(volume));
        let corners = [window.min, window.min + window.size];
        let is_inside = |bounds: &Bounds| {
            let mut heights = faces.iter().flat_map(|face| face.corners).map(|corner| corner.y as f32);
            heights.all(|height| corners.iter().all(|&cell| bounds.contains(cell, height)))
        };
        if self.configs[0].bounds.is_some_and(|bounds| !is_inside(&bounds)) {
            fingerprint.debug(self.settings.bounds);
        }
        fingerprint.finish()
    }

    /// For each agent size, the crossings from the ledges of some tiles, by their keys in row-major order.
    pub(crate) fn crossings_in(&self, keys: CellBounds) -> Vec<Vec<TileCrossings>> {
        let of_size = |stitched: &Surfaces| {
            let own =
                stitched.crossings.iter().filter(|((z, x), runs)| keys.contains(Cell::new(*x, *z)) && !runs.is_empty());
            own.map(|(&key, runs)| (key, runs.clone())).collect()
        };
        self.stitched.iter().map(of_size).collect()
    }

    /// How many cells beyond a tile must be baked, for the tile and its generated links to be as in the whole level.
    pub(crate) fn influence(&self) -> i32 {
        let linking = self.configs.iter().filter(|config| config.makes_auto_links());
        self.layout.margin + 2 + linking.map(|config| (link_reach(config) + 1) * config.tile_cells).max().unwrap_or(0)
    }

    /// Applies the changed pieces, and returns the keys of the tiles to bake, row by row.
    pub(crate) async fn dirty_tiles(&mut self) -> Result<Vec<Cell>, BakeError> {
        self.pieces.apply_pending(&mut self.dirty).await?;
        Ok(with_neighbours(&Vec::from_iter(self.dirty.0.keys().copied()), &[]))
    }

    /// Bakes a tile for each agent size, or for none if nothing in it could be floor. If its floor was kept, only the
    /// cells near the change are rasterised and eroded again.
    fn bake_changed_cells(&self, key: Cell) -> Vec<(BakedTile, TileFloor)> {
        let (mut faces, whole) = (self.pieces.unsorted_faces_in(key), self.layout.window(key));
        if !self.configs.iter().any(|config| faces.iter().any(|face| face.is_walkable(config))) {
            return Vec::new();
        }
        keep_near_floor(&mut faces, whole, self.layout.margin, &self.configs);
        let faces = in_fixed_order(faces);
        // A tile knows a little about the cells beyond its border, and that changes too.
        let known = whole.own.grown(self.configs.iter().map(Config::known_cells).max().unwrap_or(0));
        let changed = self.dirty.0.get(&key).map_or(known, |cells| cells.grown(self.layout.margin).overlap(known));
        let part = self.layout.window_around(changed).clipped_to(whole);
        let is_partial = !changed.is_empty() && part.column_count() < whole.column_count();
        let kept = self.floors.iter().find(|(other, _)| is_partial && *other == key).map(|(_, floors)| &**floors);
        self.bake_window(key, if kept.is_some() { part } else { whole }, &faces, kept, |_| {})
    }

    /// Puts freshly baked tiles in place of the old ones. `baked` has, for each key, a tile for each agent size,
    /// or none.
    pub(crate) async fn stitch(&mut self, keys: &[Cell], mut baked: Vec<Vec<BakedTile>>) -> NavWorld {
        if !keys.is_empty() {
            for (size, stitched) in self.stitched.iter_mut().enumerate() {
                let tiles = baked.iter_mut().map(|sizes| sizes.get_mut(size).map(std::mem::take).unwrap_or_default());
                stitched.replace(keys.iter().copied().zip(tiles)).await;
                find_crossings(stitched, keys, &self.pieces, &self.configs[size]).await;
            }
        }
        self.dirty = DirtyTiles::default();
        let others = self.settings.sizes().enumerate().skip(1);
        let others = others.map(|(size, agent)| Arc::new(self.world(size, self.settings.for_single_size(agent))));
        NavWorld { other_sizes: others.collect(), ..self.world(0, self.settings) }
    }

    fn world(&self, size: usize, settings: BakeSettings) -> NavWorld {
        let stitched = &self.stitched[size];
        let mut world = NavWorld::new(settings, stitched.grid.clone(), stitched.mesh.clone());
        world.emptiness = (stitched.mesh.tiles.item_count == 0).then(|| self.explain_emptiness(size));
        let runs = stitched.crossings.values().flatten();
        world.set_generated_links(links::into_links(runs, &world, &self.configs[size]));
        world
    }

    fn explain_emptiness(&self, size: usize) -> Emptiness {
        if self.settings.bounds.is_some() {
            Emptiness::NoneInBounds
        } else if self.pieces.all_faces().next().is_none() {
            Emptiness::NoTriangles
        } else if !self.pieces.all_faces().any(|face| face.is_walkable(&self.configs[size])) {
            Emptiness::NoLevelGround
        } else if !self.stitched[size].has_floor() {
            Emptiness::NoHeadroom
        } else {
            Emptiness::NoRoom
        }
    }
}

/// How many tiles away the level can affect a tile's generated links.
fn link_reach(config: &Config) -> i32 {
    (f64::from(links::reach(config)) / (f64::from(config.tile_cells) * config.lattice.cell_size())).ceil() as i32
}

/// Looks for drops and jumps again, from every tile that is within reach of the changed ones.
async fn find_crossings(stitched: &mut Surfaces, changed: &[Cell], pieces: &Pieces, config: &Config) {
    if !config.makes_auto_links() {
        return;
    }
    let reach = link_reach(config);
    let mut keys: Vec<Cell> = stitched.mesh.tiles.iter().map(|(key, _)| key).collect();
    if changed.len() < keys.len() {
        let near = with_neighbours(changed, &CellBounds::of(Cell::ZERO).grown(reach).cells().collect::<Vec<_>>());
        keys.retain(|key| near.binary_search_by_key(&row_major(*key), |&other| row_major(other)).is_ok());
    }
    let find = |&key: &Cell| {
        let faces = pieces.faces_within(CellBounds::of(key).grown(reach));
        (row_major(key), links::find_in_tile(key, &stitched.mesh, &faces, config))
    };
    let found = slices::map(&keys, 1, find).await;
    stitched.crossings.extend(found);
}
