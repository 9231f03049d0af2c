//! Finds the tiles that a change reaches, and cuts them again from the source world.

use glam::DVec2;
use rayon::prelude::*;

use super::nodes;
use crate::common::convex;
use crate::common::geometry::{CELL, Cell, CellBounds};
use crate::grid::NavGrid;
use crate::mesh::{Barrier, Cut, NavMesh};
use crate::world::{NavWorld, Surface};

/// The minimum and maximum corners of a box in plan view, in lattice units.
pub(super) type PlanBox = [DVec2; 2];

/// Fewer tiles are quicker to cut than to hand to another thread.
const MIN_TILES_PER_THREAD: usize = 3;

/// A cut of the mesh, with what the grid needs to make the same cut.
pub(super) struct FloorCut {
    pub(super) cut: Cut,
    /// The convex outline that the cut was grown from.
    pub(super) core: Vec<DVec2>,
    /// How far from the core a node's whole shape must be, in lattice units.
    pub(super) clearance: f64,
}

pub(super) trait Cutter: Sync {
    /// Every cut that comes near a box. The order must not depend on the history of edits.
    fn cuts_in(&self, within: PlanBox) -> Vec<FloorCut>;

    /// Whether a tile is to be cut at all.
    fn covers(&self, _key: Cell) -> bool {
        true
    }

    /// The barriers to add to a tile of the mesh.
    fn barriers(&self, _key: Cell) -> Vec<Barrier> {
        Vec::new()
    }
}

pub(super) fn tile_box(world: &NavWorld, key: Cell) -> PlanBox {
    CellBounds::of_tile(key, world.grid.tile_cells).corners()
}

fn mesh_tile_box(world: &NavWorld, key: Cell) -> PlanBox {
    match world.mesh.tile_size {
        Some(_) => tile_box(world, key),
        None => world.mesh.bounds.map(|corner| corner.as_dvec2()),
    }
}

/// Boxes within the tiles that two worlds do not share.
pub(super) fn replaced(old: &NavWorld, new: &NavWorld) -> Vec<PlanBox> {
    if std::ptr::eq(old, new) {
        return Vec::new();
    }
    let in_mesh = new.replaced_tiles(old, Surface::Mesh).into_iter().map(|key| mesh_tile_box(new, key));
    let in_grid = new.replaced_tiles(old, Surface::Grid).into_iter().map(|key| tile_box(new, key));
    in_mesh.chain(in_grid).map(|tile| convex::padded(tile, -1.0)).collect()
}

/// The mesh and the grid of `last`, with the tiles that touch the changed boxes cut again from `source`.
pub(super) fn recut(
    last: &NavWorld,
    source: &NavWorld,
    changed: &[PlanBox],
    cutter: &impl Cutter,
) -> (NavMesh, NavGrid) {
    let is_changed = |within: PlanBox| changed.iter().any(|&other| convex::boxes_meet(within, other));

    let mesh_tile = |key: Cell| {
        let cuts = if cutter.covers(key) { cutter.cuts_in(mesh_tile_box(source, key)) } else { Vec::new() };
        source.mesh.carved_tile(key, &Vec::from_iter(cuts.iter().map(|own| &own.cut)), &cutter.barriers(key))
    };
    let (mut mesh, mut grid) = (last.mesh.clone(), last.grid.clone());
    let of_mesh = last.tiles_where(source, Surface::Mesh, |key| is_changed(mesh_tile_box(source, key)));
    if !of_mesh.is_empty() {
        let of_mesh = of_mesh.into_par_iter().with_min_len(MIN_TILES_PER_THREAD);
        mesh.replace_tiles(of_mesh.map(|key| (key, mesh_tile(key))).collect());
    }
    // A node's moves and links depend on the cells beside it, which may be in the next tile.
    let of_grid =
        last.tiles_where(source, Surface::Grid, |key| is_changed(convex::padded(tile_box(source, key), CELL)));
    if !of_grid.is_empty() {
        let of_grid = of_grid.into_par_iter().with_min_len(MIN_TILES_PER_THREAD);
        grid.replace_tiles(of_grid.map(|key| (key, nodes::cut_tile(source, key, cutter))).collect());
    }
    (mesh, grid)
}
