//! A level's geometry in pieces that come and go, and which tiles each change touches.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::BakeError;
use super::bounds::Bounds;
use super::demand::Demand;
use super::faces::Face;
use super::solids::{Shell, find_shells, may_be_closed};
use super::tiles::Cut;
use crate::common::geometry::{Cell, CellBounds, Lattice};

/// Fewer are not worth handing to another thread.
const FACES_FOR_A_THREAD: usize = 1_000;

/// For each tile that has to be baked again, the cells whose geometry has changed.
#[derive(Default)]
pub(super) struct Dirty(pub(super) FxHashMap<Cell, CellBounds>);

impl Dirty {
    pub(super) fn add(&mut self, tile: Cell, cells: CellBounds) {
        self.0.entry(tile).and_modify(|known| *known = known.union(cells)).or_insert(cells);
    }
}

struct Piece {
    faces: Vec<Face>,
    demand: Demand,
    /// The faces in each tile.
    members: FxHashMap<Cell, Vec<u32>>,
    /// Its solids, if it has nothing else. Any other piece may need its neighbours to close it.
    sealed: Option<Vec<Shell>>,
}

impl Piece {
    fn new(triangles: &[[Vec3; 3]], demand: Demand, lattice: Lattice, cut: Cut) -> Self {
        let mut faces: Vec<Face> = triangles
            .par_iter()
            .with_min_len(FACES_FOR_A_THREAD)
            .map(|&triangle| Face::new(triangle, lattice))
            .collect();
        let shells = || may_be_closed(&faces, lattice).then(|| find_shells(&faces.iter().collect::<Vec<_>>(), lattice));
        let (shells, members) = if faces.len() < FACES_FOR_A_THREAD {
            (shells(), cut.share_out(&faces))
        } else {
            rayon::join(shells, || cut.share_out(&faces))
        };
        let sealed = shells.filter(|shells| shells.is_sealed()).map(|shells| shells.solids().cloned().collect());
        faces.iter_mut().for_each(|face| face.encloses = sealed.is_some());
        Self { members, faces, demand, sealed }
    }

    fn faces_in(&self, tile: Cell) -> impl Iterator<Item = &Face> {
        self.members.get(&tile).into_iter().flatten().map(|&index| &self.faces[index as usize])
    }
}

pub(super) struct Pieces {
    lattice: Lattice,
    cut: Cut,
    bounds: Option<Bounds>,
    /// Changes that have yet to be checked. A piece with no triangles is to go.
    pending: BTreeMap<u64, Vec<[Vec3; 3]>>,
    pieces: BTreeMap<u64, Piece>,
    /// The pieces in each tile.
    tiles: FxHashMap<Cell, Vec<u64>>,
    /// Rooms, which become cavities if a solid comes to surround them.
    hollows: Vec<Shell>,
    /// At least what the pieces ask for. It still counts some that have gone, so that an edit need not add up all.
    most_demand: Demand,
}

impl Pieces {
    pub(super) fn new(lattice: Lattice, cut: Cut, bounds: Option<Bounds>) -> Self {
        let (pending, pieces, tiles, hollows) = Default::default();
        Self { lattice, cut, bounds, pending, pieces, tiles, hollows, most_demand: Demand::NONE }
    }

    pub(super) fn set(&mut self, key: u64, triangles: Vec<[Vec3; 3]>) {
        self.pending.insert(key, triangles);
    }

    pub(super) fn all_faces(&self) -> impl Iterator<Item = &Face> {
        self.pieces.values().flat_map(|piece| &piece.faces)
    }

    pub(super) fn tile_keys(&self) -> impl Iterator<Item = Cell> {
        self.tiles.keys().copied()
    }

    /// A tile's faces, in an order that owes nothing to the pieces that they came in.
    pub(super) fn faces_in(&self, tile: Cell) -> Vec<&Face> {
        let pieces = self.tiles.get(&tile).into_iter().flatten();
        // Its key is beside each, which saves looking at the faces for most comparisons.
        let mut faces: Vec<_> =
            pieces.flat_map(|key| self.pieces[key].faces_in(tile)).map(|face| (face.corners[0].x, face)).collect();
        let bits = |face: &Face| face.corners.map(|corner| corner.to_array().map(f64::to_bits));
        faces.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| bits(a.1).cmp(&bits(b.1))));
        faces.into_iter().map(|(_, face)| face).collect()
    }

    /// Takes up the pending changes, and notes the tiles that they touch. If they are refused, nothing changes.
    pub(super) fn settle(&mut self, dirty: &mut Dirty) -> Result<(), BakeError> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let cell = self.lattice.cell_size();
        let demands = self.pending.values().map(|triangles| self.demand(triangles));
        let demands: Vec<Demand> = demands.collect::<Result<_, _>>()?;
        let mut most = Demand::sum(demands.iter().copied().chain([self.most_demand]));
        if most.check(cell).is_err() {
            let staying = self.pieces.iter().filter(|(key, _)| !self.pending.contains_key(key));
            most = Demand::sum(staying.map(|(_, piece)| piece.demand).chain(demands.iter().copied()));
            most.check(cell)?;
        }
        self.most_demand = most;
        let is_first = self.pieces.is_empty();

        let mut replaced = Vec::new();
        let mut may_change_skins = false;
        for ((key, triangles), demand) in std::mem::take(&mut self.pending).into_iter().zip(demands) {
            let triangles = self.bounds.map(|bounds| bounds.trim(&triangles)).unwrap_or(triangles);
            let new = (!triangles.is_empty()).then(|| Piece::new(&triangles, demand, self.lattice, self.cut));
            let old = self.replace(key, new);
            may_change_skins |= old.iter().chain(self.pieces.get(&key)).any(|piece| self.bears_on_others(piece));
            replaced.push((key, old));
        }
        if may_change_skins {
            self.mark_skins(dirty, |key| replaced.binary_search_by_key(&key, |&(key, _)| key).is_ok());
        }
        for (key, old) in &replaced {
            let versions = [old.as_ref(), self.pieces.get(key)];
            for &tile in versions.into_iter().flatten().flat_map(|piece| piece.members.keys()) {
                let [old, new] =
                    versions.map(|piece| move || piece.into_iter().flat_map(move |piece| piece.faces_in(tile)));
                let changed = || match is_first {
                    true => Some(self.cut.cells(tile)),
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

    pub(super) fn demand(&self, triangles: &[[Vec3; 3]]) -> Result<Demand, BakeError> {
        let cell = self.lattice.cell_size();
        let whole = Demand::of(triangles, cell)?;
        let Some(bounds) = self.bounds.filter(|bounds| !whole.is_within(bounds.cells)) else { return Ok(whole) };
        let baked = bounds.cut(triangles, self.cut.tile_cells + self.cut.margin);
        Ok(Demand::of(&baked, cell)?.reaching_as_far_as(Demand::of(&bounds.trim(triangles), cell)?))
    }

    fn replace(&mut self, key: u64, new: Option<Piece>) -> Option<Piece> {
        let old = self.pieces.remove(&key);
        for tile in old.iter().flat_map(|old| old.members.keys()) {
            let pieces = self.tiles.entry(*tile).or_default();
            pieces.retain(|&other| other != key);
            if pieces.is_empty() {
                self.tiles.remove(tile);
            }
        }
        if let Some(new) = new {
            new.members.keys().for_each(|&tile| self.tiles.entry(tile).or_default().push(key));
            self.pieces.insert(key, new);
        }
        old
    }

    fn bears_on_others(&self, piece: &Piece) -> bool {
        let holds_a_room = |solid: &Shell| self.hollows.iter().any(|hollow| solid.surrounds(hollow));
        piece.sealed.as_ref().is_none_or(|solids| solids.iter().any(holds_a_room))
    }

    /// Looks for solids among all the open pieces together, since a model is often split by material.
    fn mark_skins(&mut self, dirty: &mut Dirty, is_new: impl Fn(u64) -> bool) {
        let open = self.pieces.values().filter(|piece| piece.sealed.is_none());
        let shells = find_shells(&open.flat_map(|piece| &piece.faces).collect::<Vec<_>>(), self.lattice);
        let solids: Vec<&Shell> = self.pieces.values().filter_map(|piece| piece.sealed.as_ref()).flatten().collect();
        let mut skins = shells.skins(&solids).collect::<Vec<_>>().into_iter();
        self.hollows = shells.hollows().cloned().collect();
        for (&key, piece) in self.pieces.iter_mut().filter(|(_, piece)| piece.sealed.is_none()) {
            let marks = piece.faces.iter_mut().zip(&mut skins);
            let flipped: Vec<bool> =
                marks.map(|(face, skin)| std::mem::replace(&mut face.encloses, skin) != skin).collect();
            if !is_new(key) && flipped.contains(&true) {
                let touched =
                    piece.members.iter().filter(|(_, faces)| faces.iter().any(|&face| flipped[face as usize]));
                touched.for_each(|(&tile, _)| dirty.add(tile, self.cut.cells(tile)));
            }
        }
    }
}
