//! Makes the file of an open world: its tiles, its sectors, and what merging needs if it is a part.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::conditions::{Changes, Conditions};
use super::layout::{Layout, sector_side};
use crate::bake::{BakeCache, BakeError, CacheUse, parts};
use crate::common::files::LoadError;
use crate::common::geometry::Cell;
use crate::common::progress::Progress;
use crate::common::slices::finish;
use crate::level_types::Level;
use crate::world::wgnav::{Content, IndexedFile, Piece, assemble};
use crate::world::{NavWorld, Surface};

/// A world with no more tiles than this many sectors hold is saved without sectors. They are quick to measure on opening.
const FEW_SECTORS: usize = 4;

/// The share of a bake's time that goes on its tiles, as opposed to its sectors.
const TILES_SHARE: f32 = 0.75;

/// A baked world, and the contents of its `.wgnav` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedFile {
    /// The whole world.
    pub world: NavWorld,
    /// What to save. Unlike [`NavWorld::to_bytes`], it has the sectors that routes are planned over.
    pub bytes: Vec<u8>,
    /// How many tiles of a mesh-only world were baked.
    pub tiles_baked: usize,
    /// How many were taken from the cache instead.
    pub tiles_reused: usize,
}

impl Level {
    /// Bakes the level for an [`OpenWorld`](super::OpenWorld). With bounds, the file is a part that can be
    /// [merged](merge). A mesh-only bake takes the tiles that have not changed from the cache, and adds the others.
    pub fn bake_file(&self, cache: &BakeCache, progress: &Progress) -> Result<BakedFile, BakeError> {
        finish(self.bake_file_in_slices(cache, progress))
    }

    /// [`bake_file`](Self::bake_file), for a task.
    #[doc(hidden)]
    pub async fn bake_file_in_slices(&self, cache: &BakeCache, progress: &Progress) -> Result<BakedFile, BakeError> {
        let (usage, for_part) = (CacheUse::new(cache), CacheUse::new(cache));
        progress.narrow_to(0.0, TILES_SHARE);
        let world = self.baker()?.bake_cached(Some(&usage), progress).await?;
        let (shared, mut pieces) = world.to_pieces().await;
        let of_part = self.part_pieces(&pieces, &for_part, &Progress::default()).await?;
        progress.narrow_to(TILES_SHARE, 1.0);
        pieces.extend(sectors(&world, &shared, &pieces, cache, progress).await.ok_or(BakeError::Cancelled)?);
        pieces.extend(of_part);
        Ok(BakedFile {
            world,
            bytes: assemble(&shared, pieces),
            tiles_baked: usage.baked.load(Relaxed),
            tiles_reused: usage.reused.load(Relaxed),
        })
    }
}

/// Joins the `.wgnav` files of bakes with bounds, which together must cover their level. They may overlap. The result
/// is the same as one bake of the whole level, byte for byte. Parts that do not belong together are refused.
pub fn merge(paths: &[impl AsRef<Path>], progress: &Progress) -> Result<BakedFile, LoadError> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let (world, cache) = (parts::merge(&paths)?, BakeCache::default());
    // The sectors that lie well inside a part are the same in the whole.
    for path in &paths {
        let file = IndexedFile::open(path)?;
        for entry in file.entries.iter().filter(|entry| entry.content == Content::Sector) {
            let (fingerprint, bytes) = file.parse(entry, |bytes| Ok((bytes.clone().u64()?, bytes.rest().to_vec())))?;
            cache.put(fingerprint, bytes);
        }
    }
    let (shared, mut pieces) = finish(world.to_pieces());
    // A cancelled merge leaves the sectors out, and they are then measured when the file is opened.
    pieces.extend(finish(sectors(&world, &shared, &pieces, &cache, progress)).unwrap_or_default());
    Ok(BakedFile { world, bytes: assemble(&shared, pieces), tiles_baked: 0, tiles_reused: 0 })
}

/// Measures the sectors on the tiles as a reader will see them. Returns `None` if the work is cancelled.
async fn sectors(
    world: &NavWorld,
    shared: &[u8],
    tiles: &[Piece],
    cache: &BakeCache,
    progress: &Progress,
) -> Option<Vec<Piece>> {
    let few_tiles = FEW_SECTORS * sector_side(world.grid.tile_cells).pow(2) as usize;
    let is_mesh = |piece: &&Piece| matches!(piece.0, Content::Tile(layer) if layer.surface == Surface::Mesh);
    let file =
        (world.tile_count() > few_tiles).then(|| assemble(shared, tiles.iter().filter(is_mesh).cloned().collect()));
    let Some(Ok(file)) = file.map(IndexedFile::from_bytes) else { return Some(Vec::new()) };
    let (layout, changes) = (Layout::new(Arc::new(file)), Changes::default());
    let conditions = Conditions::new(&layout, &changes, Default::default(), None);
    let piece = |&key: &Cell| {
        let fingerprint = conditions.fingerprint(key);
        let measure = || {
            let bytes = finish(conditions.measure(key)).write();
            cache.put(fingerprint, bytes.clone());
            bytes
        };
        (Content::Sector, key, cache.get(fingerprint).unwrap_or_else(measure))
    };
    progress.map(&layout.sectors(), piece).await
}
