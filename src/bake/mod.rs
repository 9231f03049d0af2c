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
mod regions;
mod solids;
mod spans;
mod stitch;
mod tiles;
mod voxelise;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

pub use error::BakeError;

use crate::plan::Lattice;
use crate::settings::{AgentSize, BakeSettings};
use crate::world::{Emptiness, NavWorld};
use faces::Face;
use stitch::BakedTile;
use tiles::{Tile, Window};

/// Bakes a navgrid and a navmesh from triangles, in metres with Y up.
///
/// A triangle is floor only if it faces up, which means anticlockwise seen from above. Every triangle is an obstacle.
/// The work is shared out on rayon's current thread pool, and the result does not depend on the number of threads.
pub fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<NavWorld, BakeError> {
    bake_with_progress(triangles, settings, &BakeProgress::default())
}

/// Bakes like [`bake`], while another thread watches or cancels through `progress`.
pub fn bake_with_progress(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &BakeProgress,
) -> Result<NavWorld, BakeError> {
    settings.validate()?;
    let rules = Rules::new(settings);
    let faces = faces::prepare(triangles, &rules)?;
    let tiles = tiles::assign(&faces, &rules);
    progress.done.store(0, Relaxed);
    progress.total.store(tiles.len(), Relaxed);
    let baked = tiles.par_iter().map(|tile| {
        if progress.cancelled.load(Relaxed) {
            return Err(BakeError::Cancelled);
        }
        let baked = bake_tile(tile, &faces, &rules);
        progress.done.fetch_add(1, Relaxed);
        Ok(baked)
    });
    let baked: Vec<BakedTile> = baked.collect::<Result<_, _>>()?;
    let emptiness = baked.iter().all(|tile| tile.regions.nodes.is_empty()).then(|| explain_emptiness(&faces, &baked));
    let (grid, mesh) = stitch::stitch(&baked, &rules);
    Ok(NavWorld { settings: *settings, grid, mesh, emptiness })
}

fn bake_tile(tile: &Tile, faces: &[Face], rules: &Rules) -> BakedTile {
    let window = Window::new(tile.key, rules);
    let voxels = voxelise::voxelise(window, faces, &tile.faces);
    let spans = spans::find_spans(&voxels, faces, rules);
    let links = link::link(&spans, rules);
    let clear = erode::erode(&obstacles::Surroundings { faces, voxels: &voxels, spans: &spans, links: &links, rules });
    let regions = regions::partition(&spans, &links, &clear);
    let contours = contours::trace(&regions);
    let polygons = contours.iter().map(|contours| polygons::cover(contours)).collect();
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

/// Lets one thread watch and cancel a bake that runs on another.
#[derive(Debug, Default)]
pub struct BakeProgress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl BakeProgress {
    /// The share of the tiles that are finished, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    /// Makes the bake return [`BakeError::Cancelled`] instead of starting another tile.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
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
