//! Triangles to walkable space.
//!
//! Each stage is one file with one result type. After `faces`, `solids`, `tiles` and `pieces` have prepared the level,
//! every tile goes through `raster` and `voxelise` by itself, on any thread. For each agent size it then goes through `spans`,
//! `link`, `erode`, `areas`, `nodes`, `regions`, `leaps`, `contours`, `borders` and `polygons`. `stitch` joins the
//! tiles.
//!
//! A tile also looks at a margin of cells around it, and computes exactly the same values there as its neighbour does.
//! That is why tile borders leave no mark on what is walkable, and why one tile can be baked again alone.

mod areas;
mod baker;
mod borders;
mod bounds;
mod clip;
mod contours;
mod diagnosis;
mod erode;
mod error;
mod faces;
mod leaps;
mod link;
mod nodes;
mod obstacles;
mod pieces;
mod polygons;
mod raster;
mod ready_made;
mod regions;
mod rejected;
mod rules;
mod solids;
mod spans;
mod stages;
mod stitch;
mod tiles;
mod trial;
mod voxelise;

use glam::Vec3;

pub use baker::Baker;
pub use diagnosis::Diagnosis;
pub use error::BakeError;
pub use rejected::{Rejection, rejected_floor};
pub use stages::{BakeStage, Meaning, bake_stages};

use crate::level::{Level, ReadyMade};
use crate::plan::Cell;
use crate::progress::Progress;
use crate::settings::BakeSettings;
use crate::world::NavWorld;
use faces::Face;
use rules::Rules;
use stitch::{BakedTile, Pattern, Quilt};

/// Heights closer than this are the same height, in metres. A step exactly as high as the limit must pass.
const HEIGHT_TOLERANCE: f32 = 0.002;

/// Bakes a navgrid and a navmesh from triangles, in metres with Y up.
///
/// A triangle is floor only if it faces up, which means anticlockwise seen from above. Every triangle is an obstacle.
/// The work is shared out on rayon's current thread pool, and the result does not depend on the number of threads.
/// For a level that will change, use a [`Baker`].
pub fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<NavWorld, BakeError> {
    bake_with_progress(triangles, settings, &Progress::default())
}

/// Bakes like [`bake`], while another thread watches or cancels through `progress`.
pub fn bake_with_progress(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    let mut baker = Baker::new(settings)?;
    baker.set_piece(0, triangles);
    baker.bake(progress)
}

impl ReadyMade {
    /// Makes a world of it, as [`Baker::ready_made`] describes.
    pub fn bake(&self, settings: &BakeSettings, progress: &Progress) -> Result<NavWorld, BakeError> {
        Baker::ready_made(self, settings)?.bake(progress)
    }
}

impl Level {
    /// Makes the level's world with its own settings: from its ready-made grid or mesh if it has one, and otherwise
    /// from its triangles. It has the level's zones, costs and links, and its doors and movers as they are at first.
    pub fn bake(&self) -> Result<NavWorld, BakeError> {
        self.bake_with_progress(&Progress::default())
    }

    /// Like [`bake`](Self::bake), while another thread watches or cancels.
    pub fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError> {
        self.baker()?.bake(progress)
    }

    /// Its doors and then its movers have the first keys.
    pub(crate) fn baker(&self) -> Result<Baker, BakeError> {
        let mut baker = match &self.ready_made {
            Some(ready_made) => Baker::ready_made(ready_made, &self.settings)?,
            None => Baker::new(&self.settings)?,
        };
        if self.ready_made.is_none() {
            (0..).zip(self.pieces()).for_each(|(key, triangles)| baker.set_piece(key, triangles));
        }
        baker.set_zones(&self.zones);
        baker.set_links(&self.links);
        baker.set_costs(self.costs);
        Ok(baker)
    }
}

/// The result of one of a tile's stages, with the earlier ones that it refers to.
enum Stage<'a> {
    Voxels(&'a voxelise::Voxels),
    Spans(&'a spans::Spans),
    Links(&'a spans::Spans, &'a link::Links),
    Eroded(&'a spans::Spans, &'a erode::Clear),
    Regions(&'a regions::Regions),
    Contours(&'a regions::Regions, &'a [contours::Drawing]),
    Polygons(&'a regions::Regions, &'a [polygons::TilePolygon]),
}

/// Bakes one tile for each agent size. `watch` sees the stages of the first. If the window's own cells are only part of
/// the tile, the nodes of the `rest` are taken from the last bake.
fn bake_tile(
    key: Cell,
    window: tiles::Window,
    faces: &[&Face],
    stencils: &[areas::Stencil],
    sizes: &[Rules],
    rest: Option<&[Quilt]>,
    mut watch: impl FnMut(Stage),
) -> Vec<BakedTile> {
    let voxels = voxelise::voxelise(window, faces);
    watch(Stage::Voxels(&voxels));
    let for_size = |(size, rules): (usize, &Rules)| {
        let mut watch = |stage: Stage| _ = (size == 0).then(|| watch(stage));
        let spans = spans::find_spans(&voxels, faces, rules);
        watch(Stage::Spans(&spans));
        let links = link::link(&spans, rules);
        watch(Stage::Links(&spans, &links));
        let surroundings = obstacles::Surroundings { faces, voxels: &voxels, spans: &spans, links: &links, rules };
        let mut clear = erode::erode(&surroundings);
        rules.bounds.inspect(|bounds| bounds.confine(&spans, &mut clear));
        watch(Stage::Eroded(&spans, &clear));
        let areas = areas::paint(&spans, stencils);
        let mut nodes = nodes::from_spans(&surroundings, &clear, &areas);
        if let Some(quilts) = rest {
            nodes = nodes::splice(&quilts[size].grid, key, window.own, nodes);
        }
        let regions = regions::partition(key, rules.tile_cells, nodes);
        let nodes = nodes::finish(key, rules.tile_cells, &regions);
        let leaps = leaps::find(&surroundings, &clear);
        watch(Stage::Regions(&regions));
        let drawings = contours::trace(&regions, rules);
        watch(Stage::Contours(&regions, &drawings));
        let polygons = polygons::cover(&drawings);
        watch(Stage::Polygons(&regions, &polygons));
        let has_floor = nodes.is_some() || spans.all.iter().any(|span| span.floor.is_some());
        BakedTile { nodes, pattern: Pattern::new(&regions, polygons, leaps, has_floor) }
    };
    sizes.iter().enumerate().map(for_size).collect()
}
