//! Removes outlines from a tile of the mesh, or paints them onto it.
//!
//! Each patch of floor is split by itself, so storeys that overlap need no care and a piece keeps its patch's heights.
//! The pieces are then joined again wherever they share a side.

mod cut;
mod patch;
mod snap_rounding;

use rustc_hash::FxHashMap;

pub(crate) use cut::{Cut, Effect};

use super::{Across, Barrier, MeshTileData, NavMesh, Outline, TileHeights};
use crate::common::geometry::{Cell, Point, ring_pairs};
use patch::Patch;
use snap_rounding::HotPixels;

/// A part of a patch. Its portals name patches, and not pieces.
struct Piece {
    patch: u32,
    outline: Outline,
}

impl NavMesh {
    /// A copy of a tile with some cuts made, and some barriers added.
    pub(crate) fn carved_tile(&self, key: Cell, cuts: &[&Cut], barriers: &[Barrier]) -> Option<MeshTileData> {
        let (tile, ids) = (self.tile_data(key)?, &self.tiles.at(key)?.polygons);
        let mut own_cuts = vec![Vec::new(); ids.len()];
        for &cut in cuts {
            let inside = cut.polygons.iter().filter(|polygon| ids.contains(&polygon.0));
            inside.for_each(|polygon| own_cuts[(polygon.0 - ids.start) as usize].push(cut));
        }
        if own_cuts.iter().all(Vec::is_empty) {
            return Some(tile);
        }

        let mut patches = patch::patches(&tile, &own_cuts);
        let is_crossed: Vec<bool> = patches.iter().map(|patch| !patch.visible.is_empty()).collect();
        let crossed = patches.iter().filter(|patch| !patch.visible.is_empty());
        let segments =
            crossed.map(|patch| patch.sides.iter().map(|side| side.0).chain(patch.visible.clone()).collect());
        let pixels: HotPixels = segments.flat_map(snap_rounding::ends_and_crossings).collect();

        let (mut pieces, mut heights) = (Vec::new(), TileHeights::default());
        for (index, patch) in (0u32..).zip(&mut patches) {
            // A side is bent through the hot pixels if a cut crosses the patch on either side of it.
            let count = patch.sides.len();
            for (ends, across) in std::mem::take(&mut patch.sides) {
                let is_crossed_beyond = matches!(across, Across::Polygon(other) if is_crossed[other as usize]);
                match is_crossed[index as usize] || is_crossed_beyond {
                    true => patch.sides.extend(pixels.fragments(ends).map(|ends| (ends, across))),
                    false => patch.sides.push((ends, across)),
                }
            }
            let whole = &tile.outlines[patch.members[0]];
            let outlines = match is_crossed[index as usize] || patch.sides.len() > count {
                true => patch.split(index, whole.area, &pixels),
                false => Vec::from_iter(patch.kept_whole(whole.area)),
            };
            outlines.iter().for_each(|part| heights.push_part(tile.contents.heights.of(patch.members[0]), whole, part));
            pieces.extend(outlines.into_iter().map(|outline| Piece { patch: index, outline }));
        }
        MeshTileData::new(joined(&pieces, &patches), heights, [&tile.contents.barriers, barriers].concat())
    }
}

/// The pieces, with each portal leading to the piece across it. A portal that has none becomes a wall.
fn joined(pieces: &[Piece], patches: &[Patch]) -> Vec<Outline> {
    let mut owners = FxHashMap::default();
    for (index, Piece { patch, outline }) in (0u32..).zip(pieces) {
        owners.extend(ring_pairs(&outline.corners).map(|(from, to)| ((*patch, [from.0, to.0]), index)));
    }
    let resolve = |(&(from, mut across), &(to, _)): (&(Point, Across), &(Point, Across))| {
        // Rounding can flatten the thin end of a patch, and the piece across the portal is then beyond that one.
        for _ in 0..=patches.len() {
            let Across::Polygon(patch) = across else { return (from, across) };
            if let Some(&piece) = owners.get(&(patch, [to, from])) {
                return (from, Across::Polygon(piece));
            }
            across = patches[patch as usize].across([from, to]).unwrap_or(Across::Wall);
        }
        (from, Across::Wall)
    };
    let join = |Piece { outline, .. }: &Piece| Outline {
        corners: ring_pairs(&outline.corners).map(resolve).collect(),
        ..*outline
    };
    pieces.iter().map(join).collect()
}
