//! Triangles to walkable space.
//!
//! Each stage is one file with one result type. After `faces`, `solids` and `tiles` have prepared the level, every tile
//! goes through `voxelise`, `spans`, `link`, `erode`, `regions`, `contours` and `polygons` by itself, on any thread.
//! `stitch` then joins the tiles.
//!
//! A tile also looks at a margin of cells around it, and computes exactly the same values there as its neighbour does.
//! That is why tile borders leave no mark on what is walkable.

mod clip;
mod contours;
mod erode;
mod error;
mod faces;
mod link;
mod obstacles;
mod polygons;
mod ready_made;
mod regions;
mod solids;
mod spans;
mod stages;
mod stitch;
mod tiles;
mod voxelise;

use glam::Vec3;
use rayon::prelude::*;

pub use error::BakeError;
pub use stages::{BakeStage, Meaning, bake_stages};

use crate::level::Level;
use crate::plan::Lattice;
use crate::progress::Progress;
use crate::settings::{AgentSize, BakeSettings};
use crate::world::{Emptiness, NavWorld, Relief};
use faces::Face;
use stitch::BakedTile;
use tiles::{Tile, Window};

/// Bakes a navgrid and a navmesh from triangles, in metres with Y up.
///
/// A triangle is floor only if it faces up, which means anticlockwise seen from above. Every triangle is an obstacle.
/// The work is shared out on rayon's current thread pool, and the result does not depend on the number of threads.
pub fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<NavWorld, BakeError> {
    bake_with_progress(triangles, settings, &Progress::default())
}

/// Bakes like [`bake`], while another thread watches or cancels through `progress`.
pub fn bake_with_progress(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    settings.validate()?;
    bake_by(triangles, settings, &Rules::new(settings), progress)
}

impl Level {
    /// Makes the level's world with its own settings: from its ready-made grid or mesh if it has one, and otherwise
    /// from its triangles. Its links are attached.
    pub fn bake(&self) -> Result<NavWorld, BakeError> {
        self.bake_with_progress(&Progress::default())
    }

    /// Like [`bake`](Self::bake), while another thread watches or cancels.
    pub fn bake_with_progress(&self, progress: &Progress) -> Result<NavWorld, BakeError> {
        let world = match &self.ready_made {
            Some(ready_made) => ready_made.bake(&self.settings, progress),
            None => bake_with_progress(&self.triangles(), &self.settings, progress),
        };
        Ok(world?.with_links(&self.links))
    }
}

fn bake_by(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    rules: &Rules,
    progress: &Progress,
) -> Result<NavWorld, BakeError> {
    let faces = faces::prepare(triangles, rules)?;
    let tiles = tiles::assign(&faces, rules);
    progress.begin(tiles.len());
    let baked = tiles.par_iter().map(|tile| progress.part(|| bake_tile(tile, &faces, rules, |_| {})));
    let baked: Vec<BakedTile> = baked.collect::<Option<_>>().ok_or(BakeError::Cancelled)?;
    let emptiness = baked.iter().all(|tile| tile.regions.nodes.is_empty()).then(|| explain_emptiness(&faces, &baked));
    let (grid, mesh) = stitch::stitch(&baked, rules);
    Ok(NavWorld { emptiness, ..NavWorld::new(*settings, grid, mesh, Relief::Grid) })
}

/// The result of one of a tile's stages, with the earlier ones that it refers to.
enum Stage<'a> {
    Voxels(&'a voxelise::Voxels),
    Spans(&'a spans::Spans),
    Links(&'a spans::Spans, &'a link::Links),
    Eroded(&'a spans::Spans, &'a erode::Clear),
    Regions(&'a regions::Regions),
    Contours(&'a regions::Regions, &'a [Vec<contours::Contour>]),
    Polygons(&'a regions::Regions, &'a [Vec<polygons::TilePolygon>]),
}

fn bake_tile(tile: &Tile, faces: &[Face], rules: &Rules, mut watch: impl FnMut(Stage)) -> BakedTile {
    let voxels = voxelise::voxelise(Window::new(tile.key, rules), faces, &tile.faces);
    watch(Stage::Voxels(&voxels));
    let spans = spans::find_spans(&voxels, faces, rules);
    watch(Stage::Spans(&spans));
    let links = link::link(&spans, rules);
    watch(Stage::Links(&spans, &links));
    let clear = erode::erode(&obstacles::Surroundings { faces, voxels: &voxels, spans: &spans, links: &links, rules });
    watch(Stage::Eroded(&spans, &clear));
    let regions = regions::partition(&spans, &links, &clear);
    watch(Stage::Regions(&regions));
    let contours = contours::trace(&regions, rules);
    watch(Stage::Contours(&regions, &contours));
    let polygons: Vec<_> = contours.iter().map(|contours| polygons::cover(contours)).collect();
    watch(Stage::Polygons(&regions, &polygons));
    BakedTile { regions, polygons, has_floor: spans.all.iter().any(|span| span.floor.is_some()) }
}

fn explain_emptiness(faces: &[Face], tiles: &[BakedTile]) -> Emptiness {
    if faces.is_empty() {
        Emptiness::NoTriangles
    } else if !faces.iter().any(|face| face.walkable) {
        Emptiness::NoLevelGround
    } else if !tiles.iter().any(|tile| tile.has_floor) {
        Emptiness::NoHeadroom
    } else {
        Emptiness::NoRoom
    }
}

/// Heights closer than this are the same height, in metres. A step exactly as high as the limit must pass.
const HEIGHT_TOLERANCE: f32 = 0.002;

/// The settings, in the forms that the stages use.
struct Rules {
    lattice: Lattice,
    tile_cells: i32,
    /// The least Y of a floor's unit normal.
    least_uprightness: f64,
    /// The tallest step that passes, in metres.
    step: f32,
    /// The least headroom that passes, in metres.
    headroom: f32,
    /// How far every point of a node's cell must be from walls and drops, in cells. It is half a cell less than the
    /// radius, so that whole cells keep the radius on average.
    clearance: f64,
    /// The widest bevel that is stepped over, in cells.
    bevel_cells: i32,
    /// Whether contours lose their staircases, or stay the exact outline of the cells.
    straightens: bool,
}

impl Rules {
    fn new(settings: &BakeSettings) -> Self {
        let AgentSize { radius, height, step, slope } = settings.agent;
        let lattice = Lattice::new(settings.cell_size());
        let in_cells = |metres: f32| f64::from(metres) / lattice.cell_size();
        Self {
            lattice,
            tile_cells: settings.tile_cells(),
            least_uprightness: (f64::from(slope) + 0.01).to_radians().cos().max(1e-6),
            step: step + HEIGHT_TOLERANCE,
            headroom: height - HEIGHT_TOLERANCE,
            clearance: in_cells(radius) - 0.5 - 1e-5,
            bevel_cells: ((in_cells(step) - 1e-5).ceil() as i32).min(16),
            straightens: true,
        }
    }

    /// How many cells from its own an obstacle can erode.
    fn erosion_cells(&self) -> i32 {
        self.clearance.ceil().max(0.0) as i32
    }

    /// How far outside a tile something can matter to it: a link leads one cell out, that cell may be eroded from
    /// farther off, by a drop that shows two cells beyond, which depends on whether a bevel is stepped over.
    fn margin_cells(&self) -> i32 {
        1 + self.erosion_cells() + 2 + self.bevel_cells
    }
}
