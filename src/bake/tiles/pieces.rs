//! Holds a level's geometry as pieces that can be added and removed, and finds the tiles that each change touches.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Workload;
use super::crop::{KEPT_CELLS, crop};
use super::layout::TileLayout;
use crate::bake::heightfield::{Enclosure, Face, SNAP_UNITS, Shell, find_shells, lattice_point, may_be_closed};
use crate::bake::{BakeError, Config};
use crate::common::geometry::{Cell, CellBounds, Lattice};
use crate::common::slices::pause;

/// For each tile that has to be baked again, the cells whose geometry has changed.
#[derive(Default)]
pub(crate) struct DirtyTiles(pub(crate) FxHashMap<Cell, CellBounds>);

impl DirtyTiles {
    pub(crate) fn add(&mut self, tile: Cell, cells: CellBounds) {
        self.0.entry(tile).and_modify(|known| *known = known.union(cells)).or_insert(cells);
    }
}

struct Piece {
    faces: Vec<Face>,
    workload: Workload,
    faces_by_tile: FxHashMap<Cell, Vec<u32>>,
    /// The piece's solids, if it consists of nothing else. Any other piece may form solids together with other pieces.
    closed_solids: Option<Vec<Shell>>,
}

impl Piece {
    async fn new(triangles: &[[Vec3; 3]], workload: Workload, lattice: Lattice, layout: TileLayout) -> Self {
        let mut faces = Face::from_triangles(triangles, lattice).await;
        let faces_by_tile = layout.assign_faces(&faces).await;
        let shells = match may_be_closed(&faces, lattice) {
            true => Some(find_shells(&faces.iter().collect::<Vec<_>>(), lattice).await),
            false => None,
        };
        let closed_solids =
            shells.filter(|shells| shells.is_all_solids()).map(|shells| shells.solids().cloned().collect());
        if closed_solids.is_some() {
            faces.iter_mut().for_each(|face| face.enclosure = Enclosure::SOLID);
        }
        Self { faces_by_tile, faces, workload, closed_solids }
    }

    fn faces_in(&self, tile: Cell) -> impl Iterator<Item = &Face> {
        self.faces_by_tile.get(&tile).into_iter().flatten().map(|&index| &self.faces[index as usize])
    }
}

pub(crate) struct Pieces {
    /// Of any agent size. The settings that are read here are the same for all.
    config: Config,
    layout: TileLayout,
    /// Changes that have not been applied yet. A piece with no triangles is to be removed.
    pending: BTreeMap<u64, Vec<[Vec3; 3]>>,
    pieces: BTreeMap<u64, Piece>,
    /// For each tile, the keys of the pieces that overlap it.
    tiles: FxHashMap<Cell, Vec<u64>>,
    /// Closed shells that face inwards. Such a shell becomes a cavity if a solid is added around it.
    inward_shells: Vec<Shell>,
    /// An upper bound on the workload of all pieces. Removed pieces still count, so that an edit need not add up the
    /// whole level.
    workload_bound: Workload,
}

impl Pieces {
    pub(crate) fn new(config: &Config, layout: TileLayout) -> Self {
        let (pending, pieces, tiles, inward_shells) = Default::default();
        Self { config: config.clone(), layout, pending, pieces, tiles, inward_shells, workload_bound: Workload::NONE }
    }

    pub(crate) fn set(&mut self, key: u64, triangles: Vec<[Vec3; 3]>) {
        self.pending.insert(key, triangles);
    }

    pub(crate) fn all_faces(&self) -> impl Iterator<Item = &Face> {
        self.pieces.values().flat_map(|piece| &piece.faces)
    }

    pub(crate) fn tile_keys(&self) -> impl Iterator<Item = Cell> {
        self.tiles.keys().copied()
    }

    pub(crate) fn faces_in(&self, tile: Cell) -> Vec<&Face> {
        in_fixed_order(self.unsorted_faces_in(tile))
    }

    pub(crate) fn unsorted_faces_in(&self, tile: Cell) -> Vec<&Face> {
        let pieces = self.tiles.get(&tile).into_iter().flatten();
        pieces.flat_map(|key| self.pieces[key].faces_in(tile)).collect()
    }

    /// The faces of the tiles with keys in a rectangle, in no order.
    pub(crate) fn faces_within(&self, keys: CellBounds) -> Vec<&Face> {
        let mut faces: Vec<&Face> = keys.cells().flat_map(|key| self.unsorted_faces_in(key)).collect();
        faces.sort_unstable_by_key(|&face| std::ptr::from_ref(face));
        faces.dedup_by(|a, b| std::ptr::eq(*a, *b));
        faces
    }

    /// Applies the pending changes, and marks the tiles that they touch. If they exceed a limit, nothing changes.
    pub(crate) async fn apply_pending(&mut self, dirty: &mut DirtyTiles) -> Result<(), BakeError> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let Config { lattice, bounds, has_grid, .. } = self.config;
        let workloads = self.pending.values().map(|triangles| self.workload(triangles));
        let workloads: Vec<Workload> = workloads.collect::<Result<_, _>>()?;
        let mut total = Workload::sum(workloads.iter().copied().chain([self.workload_bound]));
        if total.check(lattice.cell_size(), has_grid).is_err() {
            let staying = self.pieces.iter().filter(|(key, _)| !self.pending.contains_key(key));
            total = Workload::sum(staying.map(|(_, piece)| piece.workload).chain(workloads.iter().copied()));
            total.check(lattice.cell_size(), has_grid)?;
        }
        self.workload_bound = total;
        let is_first = self.pieces.is_empty();

        let mut replaced = Vec::new();
        let mut may_change_solids = false;
        for ((key, triangles), workload) in std::mem::take(&mut self.pending).into_iter().zip(workloads) {
            let triangles = bounds.map(|bounds| crop(&triangles, bounds, KEPT_CELLS)).unwrap_or(triangles);
            let new = match triangles.is_empty() {
                true => None,
                false => Some(Piece::new(&triangles, workload, lattice, self.layout).await),
            };
            let old = self.replace(key, new);
            may_change_solids |=
                old.iter().chain(self.pieces.get(&key)).any(|piece| self.may_affect_other_pieces(piece));
            replaced.push((key, old));
        }
        if may_change_solids {
            self.mark_solid_faces(dirty, |key| replaced.binary_search_by_key(&key, |&(key, _)| key).is_ok()).await;
        }
        for (key, old) in &replaced {
            let versions = [old.as_ref(), self.pieces.get(key)];
            for &tile in versions.into_iter().flatten().flat_map(|piece| piece.faces_by_tile.keys()) {
                let [old, new] =
                    versions.map(|piece| move || piece.into_iter().flat_map(move |piece| piece.faces_in(tile)));
                let changed = || match is_first {
                    true => Some(self.layout.cells(tile)),
                    false => old().chain(new()).map(Face::cells).reduce(CellBounds::union),
                };
                if old().ne(new())
                    && let Some(cells) = changed()
                {
                    dirty.add(tile, cells);
                }
            }
        }
        Ok(())
    }

    /// Only geometry near the bounds counts as work, but all that is kept must be in the range of exact arithmetic.
    fn workload(&self, triangles: &[[Vec3; 3]]) -> Result<Workload, BakeError> {
        let cell = self.config.lattice.cell_size();
        let whole = Workload::of(triangles, cell)?;
        let Some(bounds) = self.config.bounds.filter(|bounds| !whole.is_within(bounds.cells)) else { return Ok(whole) };
        let baked = crop(triangles, bounds, self.layout.tile_cells + self.layout.margin);
        Ok(Workload::of(&baked, cell)?.with_range_of(Workload::of(&crop(triangles, bounds, KEPT_CELLS), cell)?))
    }

    fn replace(&mut self, key: u64, new: Option<Piece>) -> Option<Piece> {
        let old = self.pieces.remove(&key);
        for tile in old.iter().flat_map(|old| old.faces_by_tile.keys()) {
            let pieces = self.tiles.entry(*tile).or_default();
            pieces.retain(|&other| other != key);
            if pieces.is_empty() {
                self.tiles.remove(tile);
            }
        }
        if let Some(new) = new {
            new.faces_by_tile.keys().for_each(|&tile| self.tiles.entry(tile).or_default().push(key));
            self.pieces.insert(key, new);
        }
        old
    }

    fn may_affect_other_pieces(&self, piece: &Piece) -> bool {
        let holds_inward_shell = |solid: &Shell| self.inward_shells.iter().any(|shell| solid.surrounds(shell));
        piece.closed_solids.as_ref().is_none_or(|solids| solids.iter().any(holds_inward_shell))
    }

    /// Looks for solids among all the open pieces together, since a model is often split by material.
    async fn mark_solid_faces(&mut self, dirty: &mut DirtyTiles, is_new: impl Fn(u64) -> bool) {
        let open = self.pieces.values().filter(|piece| piece.closed_solids.is_none());
        let faces: Vec<&Face> = open.flat_map(|piece| &piece.faces).collect();
        let shells = find_shells(&faces, self.config.lattice).await;
        pause().await;
        let solids: Vec<&Shell> =
            self.pieces.values().filter_map(|piece| piece.closed_solids.as_ref()).flatten().collect();
        let mut enclosures = shells.enclosures(&faces, &solids).into_iter();
        self.inward_shells = shells.inward_shells().cloned().collect();
        for (&key, piece) in self.pieces.iter_mut().filter(|(_, piece)| piece.closed_solids.is_none()) {
            let flags = piece.faces.iter_mut().zip(&mut enclosures);
            let flipped: Vec<bool> =
                flags.map(|(face, new)| std::mem::replace(&mut face.enclosure, new) != new).collect();
            if !is_new(key) && flipped.contains(&true) {
                let touched =
                    piece.faces_by_tile.iter().filter(|(_, faces)| faces.iter().any(|&face| flipped[face as usize]));
                touched.for_each(|(&tile, _)| dirty.add(tile, self.layout.cells(tile)));
            }
        }
    }
}

/// Sorts faces so that a bake does not depend on how the level was split into pieces. The highest come first, which
/// leaves a column's fragments nearly in order.
pub(crate) fn in_fixed_order(faces: Vec<&Face>) -> Vec<&Face> {
    let bits = |face: &Face| face.corners.map(|corner| corner.to_array().map(f64::to_bits));
    // One number settles nearly every comparison: the height, and then the position.
    let rank = |face: &Face| {
        let (height, centre) = ((-face.heights().1 as f32).to_bits() as i32, face.corners.iter().sum::<DVec3>());
        let place = (lattice_point(centre) / SNAP_UNITS as i64).as_u16vec2();
        (i64::from(height ^ (height >> 31 & i32::MAX)) << 32) | i64::from(place.y) << 16 | i64::from(place.x)
    };
    let mut ranked: Vec<_> = faces.into_iter().map(|face| (rank(face), face)).collect();
    ranked.sort_unstable_by_key(|&(rank, _)| rank);
    ranked.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| tied.sort_unstable_by_key(|(_, face)| bits(face)));
    ranked.into_iter().map(|(_, face)| face).collect()
}
