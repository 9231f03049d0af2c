//! A bake that can be brought up to date.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::areas::Stencil;
use super::faces::Face;
use super::pieces::{Dirty, Pieces};
use super::pipeline::{Stage, bake_tile};
use super::stitch::{BakedTile, Quilt};
use super::tiles::Cut;
use super::{BakeError, Rules, ready_made};
use crate::common::filter::Filter;
use crate::common::geometry::{Cell, CellBounds};
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::common::tiling::row_by_row;
use crate::common::zone::Zone;
use crate::level::{Baked, GivenOutline, Layout, ReadyMade};
use crate::world::{Emptiness, NavWorld, Relief, Surface};

/// Keeps a world up to date as its level changes.
///
/// Give it the level in pieces, each under a key of your choice. Each [`bake`](Self::bake) redoes only the tiles that
/// have been touched since the last, and gives just the world that a fresh bake would. Worlds share the tiles that
/// they have in common, and earlier ones stay as they were.
///
/// ```
/// use wayglass::{Baker, Level, Progress};
///
/// let scene = |object| Level::from_scene(&format!("(version: 1, objects: [{object}])"));
/// let mut baker = Baker::new(&Default::default())?;
/// baker.set_piece(0, scene("Ground(size: (100, 100))")?.triangles());
/// let before = baker.bake(&Progress::default())?;
/// baker.set_piece(1, scene("Box(at: (6, 0, 6), size: (2, 2, 2))")?.triangles());
/// let after = baker.bake(&Progress::default())?;
/// assert_eq!(after.changes_since(&before).len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Baker {
    settings: BakeSettings,
    /// For each agent size.
    rules: Vec<Rules>,
    quilts: Vec<Quilt>,
    cut: Cut,
    pub(super) pieces: Pieces,
    stencils: Vec<Stencil>,
    links: Vec<Link>,
    costs: Filter,
    dirty: Dirty,
    ready_made: Option<Given>,
}

/// What a ready-made file gave.
enum Given {
    Cells,
    Polygons(Vec<GivenOutline>),
    World(Box<NavWorld>),
}

impl From<NavWorld> for ReadyMade {
    fn from(world: NavWorld) -> Self {
        let map_cell = (world.is_ready_made && world.source() == Surface::Grid).then(|| world.settings.cell_size());
        Self(Layout::Baked(Baked { world: Arc::new(world), map_cell }))
    }
}

impl Baker {
    /// A baker with nothing in it yet.
    pub fn new(settings: &BakeSettings) -> Result<Self, BakeError> {
        settings.validate()?;
        Ok(Self::with_rules(*settings, settings.sizes().map(|size| Rules::new(settings, size)).collect()))
    }

    /// A baker for a grid or a mesh that a file gives as it is. It takes links and costs, but no pieces, zones or bounds.
    ///
    /// A grid keeps its own cells, and gets their exact outline for a mesh. A mesh is kept as it is, and gets a grid
    /// that is sampled from it at the settings' cell size. A world that is baked already ignores the settings. It keeps
    /// its own links and costs, and those that are set here are laid over them.
    pub fn ready_made(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        let mut settings = settings.for_only(settings.agent);
        settings.bounds = None;
        let (size, triangles) = match &ready_made.0 {
            Layout::Cells { size, triangles } => (size, triangles),
            Layout::Polygons(outlines) => {
                return Ok(Self { ready_made: Some(Given::Polygons(outlines.clone())), ..Self::new(&settings)? });
            }
            Layout::Baked(baked) => {
                let world = baked.world.downcast_ref::<NavWorld>().cloned().unwrap_or_default();
                return Ok(Self {
                    ready_made: Some(Given::World(world.into())),
                    ..Self::new(&BakeSettings::default())?
                });
            }
        };
        (settings.cell, settings.tile) = (Some(*size), Some(settings.tile.unwrap_or(0.0).max(*size * 4.0)));
        (settings.drop, settings.jump) = (0.0, 0.0);
        settings.validate_without_erosion()?;
        let rules = Rules { clearance: -0.5, straightens: false, ..Rules::new(&settings, settings.agent) };
        let mut baker = Self::with_rules(settings, vec![rules]);
        baker.set_piece(0, triangles.clone());
        Ok(Self { ready_made: Some(Given::Cells), ..baker })
    }

    fn with_rules(settings: BakeSettings, rules: Vec<Rules>) -> Self {
        let margin = rules.iter().map(Rules::margin_cells).max().unwrap_or(0);
        let (tile_cells, bounds) = (settings.tile_cells(), rules[0].bounds);
        let keys = bounds.map_or(CellBounds { min: Cell::MIN, max: Cell::MAX }, |bounds| bounds.tiles(tile_cells));
        let cut = Cut { tile_cells, margin, keys };
        let (pieces, quilts) = (Pieces::new(rules[0].lattice, cut, bounds), rules.iter().map(Quilt::new).collect());
        let (stencils, links, costs, dirty, ready_made) = Default::default();
        Self { settings, rules, quilts, cut, pieces, stencils, links, costs, dirty, ready_made }
    }

    /// Adds a piece, or replaces the one with this key. Its triangles are as for [`bake`](crate::bake()).
    pub fn set_piece(&mut self, key: u64, triangles: impl Into<Vec<[Vec3; 3]>>) {
        if self.ready_made.is_none() {
            self.pieces.set(key, triangles.into());
        }
    }

    /// Removes the piece with this key, if there is one.
    pub fn remove_piece(&mut self, key: u64) {
        self.set_piece(key, []);
    }

    /// Replaces the zones. Where two overlap, the later one holds.
    pub fn set_zones(&mut self, zones: &[Zone]) {
        let lattice = self.rules[0].lattice;
        let zones = zones.iter().filter(|_| self.ready_made.is_none());
        let old = std::mem::replace(&mut self.stencils, zones.filter_map(|zone| Stencil::new(zone, lattice)).collect());
        let new = &self.stencils;
        let head = std::iter::zip(&old, new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        for changed in old[head..old.len() - tail].iter().chain(&new[head..new.len() - tail]) {
            let reached = self.pieces.tile_keys().filter(|&key| changed.reaches(self.cut.window(key)));
            reached.for_each(|key| self.dirty.add(key, self.cut.cells(key)));
        }
    }

    /// Replaces the links, as [`NavWorld::with_links`] does. Those that the settings generate are added to them.
    pub fn set_links(&mut self, links: &[Link]) {
        self.links = links.to_vec();
    }

    /// Replaces the costs, as [`NavWorld::with_costs`] does.
    pub fn set_costs(&mut self, costs: Filter) {
        self.costs = costs;
    }

    /// The world as it now is. The work is shared out on rayon's current thread pool.
    ///
    /// A bake that is refused or cancelled loses nothing: the next one takes up the same changes.
    pub fn bake(&mut self, progress: &Progress) -> Result<NavWorld, BakeError> {
        if let Some(Given::Polygons(outlines)) = &self.ready_made {
            self.ready_made = Some(Given::World(ready_made::bake(outlines, &self.settings, progress)?.into()));
        }
        if let Some(Given::World(given)) = &self.ready_made {
            let world = NavWorld::clone(given).with_costs(given.costs.under(self.costs));
            let links = [&given.given_links, &self.links[..]].concat();
            return Ok(if self.links.is_empty() { world } else { world.with_links(&links) });
        }
        let keys = self.dirty_tiles()?;
        progress.begin(keys.len());
        let baked = keys.par_iter().with_max_len(1).map(|&key| progress.part(|| self.bake_tile(key, |_| {})));
        let baked = baked.collect::<Option<_>>().ok_or(BakeError::Cancelled)?;
        Ok(self.stitch(&keys, baked).with_links(&self.links).with_costs(self.costs))
    }

    /// Row by row.
    pub(super) fn dirty_tiles(&mut self) -> Result<Vec<Cell>, BakeError> {
        self.pieces.settle(&mut self.dirty)?;
        let mut keys: Vec<Cell> = self.dirty.0.keys().copied().collect();
        keys.sort_unstable_by_key(|&key| row_by_row(key));
        Ok(keys)
    }

    /// One for each agent size. `watch` sees the stages of the first.
    pub(super) fn bake_tile(&self, key: Cell, watch: impl FnMut(Stage)) -> Vec<BakedTile> {
        let faces = self.faces_in(key);
        if !self.rules.iter().any(|rules| faces.iter().any(|face| face.is_walkable(rules))) {
            return self.rules.iter().map(|_| BakedTile::default()).collect();
        }
        self.bake_changed_part(key, &faces).unwrap_or_else(|| self.bake_faces(key, &faces, watch))
    }

    /// It is `None` if the whole tile has to be baked. Leaps are spaced along a whole tile, and only a whole one can say
    /// why it has no nodes.
    fn bake_changed_part(&self, key: Cell, faces: &[&Face]) -> Option<Vec<BakedTile>> {
        let whole = self.cut.cells(key);
        let changed = self.dirty.0.get(&key)?.grown(self.cut.margin).overlap(whole);
        let has_rest = self.quilts.iter().all(|quilt| quilt.grid.tiles.at(key).is_some());
        if !has_rest || changed == whole || changed.is_empty() || self.rules[0].makes_links() {
            return None;
        }
        let window = self.cut.window_round(changed);
        let sizes = bake_tile(key, window, faces, &self.stencils, &self.rules, Some(&self.quilts), |_| {});
        sizes.iter().all(|tile| tile.nodes.is_some()).then_some(sizes)
    }

    pub(super) fn faces_in(&self, key: Cell) -> Vec<&Face> {
        self.pieces.faces_in(key)
    }

    /// Like [`bake_tile`](Self::bake_tile), even if none of the tile's faces is floor.
    pub(super) fn bake_faces(&self, key: Cell, faces: &[&Face], watch: impl FnMut(Stage)) -> Vec<BakedTile> {
        bake_tile(key, self.cut.window(key), faces, &self.stencils, &self.rules, None, watch)
    }

    pub(super) fn stitch(&mut self, keys: &[Cell], mut baked: Vec<Vec<BakedTile>>) -> NavWorld {
        for (size, quilt) in self.quilts.iter_mut().enumerate().filter(|_| !keys.is_empty()) {
            quilt.replace(keys.iter().copied().zip(baked.iter_mut().map(|sizes| std::mem::take(&mut sizes[size]))));
        }
        self.dirty = Dirty::default();
        let world = |size: usize, settings: BakeSettings| {
            let quilt = &self.quilts[size];
            NavWorld {
                emptiness: (quilt.grid.tiles.item_count == 0).then(|| self.explain_emptiness(size)),
                leaps: quilt.leaps().copied().collect(),
                is_ready_made: self.ready_made.is_some(),
                ..NavWorld::new(settings, quilt.grid.clone(), quilt.mesh.clone(), Relief::Grid)
            }
        };
        let others = self.settings.sizes().enumerate().skip(1);
        let others = others.map(|(size, agent)| Arc::new(world(size, self.settings.for_only(agent))));
        NavWorld { other_sizes: others.collect(), ..world(0, self.settings) }
    }

    fn explain_emptiness(&self, size: usize) -> Emptiness {
        if self.settings.bounds.is_some() {
            Emptiness::NoneInBounds
        } else if self.pieces.all_faces().next().is_none() {
            Emptiness::NoTriangles
        } else if !self.pieces.all_faces().any(|face| face.is_walkable(&self.rules[size])) {
            Emptiness::NoLevelGround
        } else if !self.quilts[size].has_floor() {
            Emptiness::NoHeadroom
        } else {
            Emptiness::NoRoom
        }
    }
}

impl std::fmt::Debug for Baker {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Baker").field("settings", &self.settings).finish_non_exhaustive()
    }
}
