//! Makes a world from a grid or a mesh that a file gives as it is, with no erosion.

mod sampling;

use super::tiles::TileBaker;
use super::{BakeError, Config};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::level_types::{ImportedGrid, ImportedMesh, ReadyMade, ReadyMadeKind};
use crate::world::NavWorld;
#[cfg(feature = "bevy")]
use crate::world::wgnav::TileWindow;

/// The smallest tile that a file's grid is cut into, in cells. The settings' tile may be meant for finer cells, and a
/// tile of less than one cell would be refused.
const MIN_TILE_CELLS: f32 = 4.0;

/// Makes a ready-made world once, and then gives it out with any links and costs.
pub(crate) struct ReadyMadeBaker {
    source: Source,
    pub(super) settings: Box<BakeSettings>,
}

enum Source {
    Grid(Box<TileBaker>),
    Mesh(ImportedMesh),
    Finished(Box<NavWorld>),
    #[cfg(feature = "bevy")]
    Streamed(TileWindow),
}

impl ReadyMadeBaker {
    pub(crate) fn new(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        let mut settings = settings.for_single_size(settings.agent);
        settings.bounds = None;
        let source = match &ready_made.0 {
            ReadyMadeKind::Grid(grid) => Source::Grid(grid_baker(grid, settings)?.into()),
            ReadyMadeKind::Mesh(mesh) => {
                settings.validate()?;
                Source::Mesh(mesh.clone())
            }
            ReadyMadeKind::Baked(world) => {
                let world = NavWorld::clone(&world.0);
                Source::Finished(if settings.mesh_only { world.without_grid() } else { world }.into())
            }
            #[cfg(feature = "bevy")]
            ReadyMadeKind::Streamed(file) => {
                // Whether an island is small or out of reach cannot be told from the tiles that are loaded.
                settings = settings.without_pruning();
                Source::Streamed(TileWindow::new(file.clone()))
            }
        };
        Ok(Self { source, settings: settings.into() })
    }

    #[cfg(feature = "bevy")]
    pub(crate) fn keep_tiles(&mut self, keys: &[crate::common::geometry::Cell]) {
        if let Source::Streamed(window) = &mut self.source {
            window.keep(keys.iter().copied());
        }
    }

    /// `links` are added to the world's own, and `costs` override the world's own.
    pub(crate) async fn bake(
        &mut self,
        links: &[Link],
        costs: Filter,
        progress: &Progress,
    ) -> Result<NavWorld, BakeError> {
        let world = match &mut self.source {
            Source::Grid(baker) => NavWorld { is_ready_made: true, ..baker.bake(None, progress).await? },
            Source::Mesh(mesh) => sampling::bake(mesh, &self.settings, progress).await?,
            Source::Finished(world) => NavWorld::clone(world),
            #[cfg(feature = "bevy")]
            Source::Streamed(window) => window.world(),
        };
        if matches!(self.source, Source::Grid(_) | Source::Mesh(_)) {
            self.source = Source::Finished(world.clone().into());
        }
        let costs = world.costs.overridden_by(costs);
        let all_links = [&world.given_links, links].concat();
        let linked = if links.is_empty() { world } else { world.with_links(&all_links) };
        Ok(linked.with_costs(costs))
    }
}

/// Sets up a bake that keeps exactly the grid's cells.
fn grid_baker(grid: &ImportedGrid, mut settings: BakeSettings) -> Result<TileBaker, BakeError> {
    settings.cell = Some(grid.cell_size);
    settings.tile = Some(settings.tile.unwrap_or(0.0).max(grid.cell_size * MIN_TILE_CELLS));
    let settings = settings.without_generated_links();
    settings.validate_without_erosion()?;
    let mut baker = TileBaker::with_configs(settings, vec![Config::for_exact_cells(&settings)]);
    baker.pieces.set(0, grid.triangles.clone());
    Ok(baker)
}
