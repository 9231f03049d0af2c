//! The floor that a bake turns down, and why.

use glam::Vec3;
use rayon::prelude::*;

use super::faces::Face;
use super::pipeline::Stage;
use super::spans::touching_stack;
use super::stages::add_box;
use super::voxelise::Voxels;
use super::{BakeError, Baker, HEIGHT_TOLERANCE, Rules};
use crate::common::geometry::{Cell, cell_corner};
use crate::common::progress::Progress;
use crate::common::settings::BakeSettings;

/// Why an agent cannot stand on a surface that faces up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rejection {
    /// It is steeper than the agent's slope.
    TooSteep,
    /// It has less headroom than the agent's height.
    TooLow,
    /// It is nearer to a wall or a drop than the agent's radius.
    TooNarrow,
}

/// A face is a wall, which nobody takes for floor, if its unit normal has less Y than this. That is about 85°.
const LEAST_UPRIGHTNESS: f32 = 0.09;

/// Floor with less headroom than this is merely what something stands on, in metres.
const LEAST_GAP: f32 = 0.05;

/// Bakes, and gives the floor that [`BakeSettings::agent`] cannot use, for an overlay.
///
/// Each box is a row of one or more cells, as its least and greatest corners, and has no thickness. Walls, buried
/// surfaces and whatever is outside [`BakeSettings::bounds`] are left out.
pub fn rejected_floor(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError> {
    settings.validate()?;
    let settings = settings.for_only(settings.agent).with_drop(0.0).with_jump(0.0);
    let (mut baker, rules) = (Baker::new(&settings)?, Rules::new(&settings, settings.agent));
    baker.set_piece(0, triangles);
    let keys = baker.dirty_tiles()?;
    progress.begin(keys.len());
    let tiles = keys.par_iter().map(|&key| progress.part(|| in_tile(&baker, key, &rules)));
    Ok(tiles.collect::<Option<Vec<_>>>().ok_or(BakeError::Cancelled)?.concat())
}

fn in_tile(baker: &Baker, key: Cell, rules: &Rules) -> Vec<([Vec3; 2], Rejection)> {
    let faces = baker.faces_in(key);
    let mut cells = Vec::new();
    baker.bake_faces(key, &faces, |stage| match stage {
        Stage::Voxels(voxels) => cells = steep_or_low(voxels, &faces, rules),
        Stage::Eroded(spans, clear) => {
            // A bevel is steep, but is stepped over.
            let has_floor = |cell: Cell, top: f32| {
                spans.column(cell).map(|id| &spans.all[id]).any(|span| span.top == top && span.floor.is_some())
            };
            cells.retain(|&(cell, top, _)| !has_floor(cell, top));
            let eroded = spans.within(spans.window.own).filter(|&id| !clear.has(id)).map(|id| &spans.all[id]);
            cells.extend(eroded.filter_map(|span| Some((span.cell, span.floor?.centre, Rejection::TooNarrow))));
        }
        _ => {}
    });
    let mut boxes = Vec::new();
    for (cell, height, reason) in cells {
        if rules.bounds.is_none_or(|bounds| bounds.contains(cell, height)) {
            let corners = [cell, cell + 1].map(|cell| rules.lattice.position(cell_corner(cell).as_dvec2(), height));
            add_box(&mut boxes, corners, reason);
        }
    }
    boxes
}

fn steep_or_low(voxels: &Voxels, faces: &[&Face], rules: &Rules) -> Vec<(Cell, f32, Rejection)> {
    let mut found = Vec::new();
    for cell in voxels.window.own.cells() {
        let (mut rest, mut ceiling) = (voxels.column(cell), f32::INFINITY);
        while let Some(top) = rest.first().map(|highest| highest.high) {
            let (stack, bottom) = touching_stack(rest, LEAST_GAP, |_| true);
            let on_top = stack.iter().take_while(|fragment| top - fragment.high <= HEIGHT_TOLERANCE);
            let flattest =
                on_top.filter_map(|fragment| fragment.face(faces)).max_by(|a, b| a.normal.y.total_cmp(&b.normal.y));
            let reason = flattest.filter(|face| face.normal.y >= LEAST_UPRIGHTNESS).and_then(|face| {
                let too_low = (ceiling - top < rules.headroom).then_some(Rejection::TooLow);
                if face.is_walkable(rules) { too_low } else { Some(Rejection::TooSteep) }
            });
            found.extend(reason.map(|reason| (cell, top, reason)));
            (rest, ceiling) = (&rest[stack.len()..], bottom);
        }
    }
    found
}
