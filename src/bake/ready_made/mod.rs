//! Makes a world from a grid or a mesh that a file gives as it is, with no erosion.

mod sampling;

use glam::Vec3;

use super::config::Config;
use super::error::BakeError;
use super::tiles::TileBaker;
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;
use crate::level::{GivenOutline, Layout, ReadyMade};
use crate::world::NavWorld;

/// The smallest tile that a file's grid is cut into, in cells. Smaller tiles are refused by the settings' own check.
const MIN_TILE_CELLS: f32 = 4.0;

impl ReadyMade {
    /// Makes a world from the file's grid or mesh.
    ///
    /// A grid keeps its cells, and their exact outline becomes the mesh. A mesh keeps its polygons, and a grid is
    /// sampled from it at the settings' cell size. A world that is already baked ignores the settings.
    pub fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        ReadyMadeBaker::new(self, settings)?.bake(&[], Filter::default(), progress)
    }
}

/// Makes a ready-made world once, and then gives it out with any links and costs.
pub(crate) enum ReadyMadeBaker {
    Grid(Box<TileBaker>),
    Mesh(Vec<GivenOutline>, Box<BakeSettings>),
    Finished(Box<NavWorld>),
}

impl ReadyMadeBaker {
    pub(crate) fn new(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Self, BakeError> {
        let mut settings = settings.for_single_size(settings.agent);
        settings.bounds = None;
        Ok(match &ready_made.0 {
            Layout::Cells { size, triangles } => Self::Grid(grid_baker(*size, triangles, settings)?.into()),
            Layout::Polygons(outlines) => {
                settings.validate()?;
                Self::Mesh(outlines.clone(), settings.into())
            }
            Layout::Baked(world) => Self::Finished(NavWorld::clone(&world.0).into()),
        })
    }

    /// `links` are added to the world's own, and `costs` override the world's own.
    pub(crate) fn bake(&mut self, links: &[Link], costs: Filter, progress: &Progress) -> Result<NavWorld, BakeError> {
        let world = match self {
            Self::Grid(baker) => NavWorld { is_ready_made: true, ..baker.bake(progress)? },
            Self::Mesh(outlines, settings) => sampling::bake(outlines, settings, progress)?,
            Self::Finished(world) => NavWorld::clone(world),
        };
        *self = Self::Finished(world.clone().into());
        let costs = world.costs.overridden_by(costs);
        let all_links = [&world.given_links, links].concat();
        Ok(if links.is_empty() { world } else { world.with_links(&all_links) }.with_costs(costs))
    }
}

/// Sets up a bake that keeps exactly the cells that `triangles` cover.
fn grid_baker(cell: f32, triangles: &[[Vec3; 3]], mut settings: BakeSettings) -> Result<TileBaker, BakeError> {
    settings.cell = Some(cell);
    settings.tile = Some(settings.tile.unwrap_or(0.0).max(cell * MIN_TILE_CELLS));
    let settings = settings.with_drop(0.0).with_jump(0.0);
    settings.validate_without_erosion()?;
    let mut baker = TileBaker::with_configs(settings, vec![Config::for_exact_cells(&settings)]);
    baker.set_piece(0, triangles.to_vec());
    Ok(baker)
}
