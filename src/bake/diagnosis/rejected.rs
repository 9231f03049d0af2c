//! Finds the floor that a bake rejects, and the reason for each cell.

use glam::Vec3;

use super::add_box;
use crate::bake::heightfield::{Face, Heightfield, top_stack};
use crate::bake::tiles::{Stage, TileBaker};
use crate::bake::{BakeError, Config};
use crate::common::geometry::{Cell, cell_corner};
use crate::common::progress::Progress;
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};
use crate::common::slices::finish;

/// Why an agent cannot stand on a surface that faces up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rejection {
    /// The surface is steeper than the agent's slope.
    TooSteep,
    /// The surface has less headroom than the agent's height.
    TooLow,
    /// The surface is nearer to a wall or a drop than the agent's radius.
    TooNarrow,
}

/// A face whose unit normal has less Y than this is steeper than about 85°. It is plainly a wall, and is not reported.
const MIN_NORMAL_Y: f32 = 0.09;

/// Floor with less headroom than this is covered by an object that stands on it, and is not reported. In metres.
const MIN_GAP: f32 = 0.05;

/// Bakes the triangles, and returns the floor that [`BakeSettings::agent`] cannot use, for drawing as an overlay.
///
/// Each box is a flat row of one or more cells, given by its least and greatest corners. Walls, buried surfaces and
/// anything outside [`BakeSettings::bounds`] are left out.
pub fn rejected_floor(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError> {
    finish(rejected_floor_in_slices(triangles, settings, progress))
}

pub(crate) async fn rejected_floor_in_slices(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError> {
    settings.validate()?;
    let settings = settings.for_single_size(settings.agent).with_drop(0.0).with_jump(0.0);
    let (mut baker, config) = (TileBaker::new(&settings)?, Config::new(&settings, settings.agent));
    baker.pieces.set(0, triangles.to_vec());
    let keys = baker.dirty_tiles().await?;
    let tiles = progress.map(&keys, |&key| in_tile(&baker, key, &config)).await;
    Ok(tiles.ok_or(BakeError::Cancelled)?.concat())
}

fn in_tile(baker: &TileBaker, key: Cell, config: &Config) -> Vec<([Vec3; 2], Rejection)> {
    let mut cells = Vec::new();
    baker.bake_tile(key, |stage| match stage {
        Stage::Heightfield(heightfield) => cells = steep_or_low(heightfield, config),
        Stage::Eroded(spans, walkable) => {
            // A bevel is steep, but is stepped over.
            let has_floor = |cell: Cell, top: f32| {
                spans.column(cell).map(|id| &spans.all[id]).any(|span| span.top == top && span.floor.is_some())
            };
            cells.retain(|&(cell, top, _)| !has_floor(cell, top));
            let eroded = spans.within(spans.window.own).filter(|&id| !walkable.is_in_mesh(id)).map(|id| &spans.all[id]);
            cells.extend(eroded.filter_map(|span| Some((span.cell, span.floor?.centre, Rejection::TooNarrow))));
        }
        _ => {}
    });
    let mut boxes = Vec::new();
    for (cell, height, reason) in cells {
        if config.bounds.is_none_or(|bounds| bounds.contains(cell, height)) {
            let corners = [cell, cell + 1].map(|cell| config.lattice.position(cell_corner(cell).as_dvec2(), height));
            add_box(&mut boxes, corners, reason);
        }
    }
    boxes
}

fn steep_or_low(heightfield: &Heightfield, config: &Config) -> Vec<(Cell, f32, Rejection)> {
    let (faces, mut found) = (heightfield.faces, Vec::new());
    for cell in heightfield.window.own.cells() {
        let (mut rest, mut ceiling) = (heightfield.column(cell), f32::INFINITY);
        while let Some(top) = rest.first().map(|highest| highest.high) {
            let (stack, bottom) = top_stack(rest, |gap, _| gap < MIN_GAP, |_| true);
            let on_top = stack.iter().take_while(|fragment| top - fragment.high <= HEIGHT_TOLERANCE);
            let normal_y = |face: &Face| face.floor_normal_y(config) as f32;
            let flattest =
                on_top.filter_map(|fragment| fragment.face(faces)).max_by(|a, b| normal_y(a).total_cmp(&normal_y(b)));
            let reason = flattest.filter(|face| normal_y(face) >= MIN_NORMAL_Y).and_then(|face| {
                let too_low = (ceiling - top < config.headroom).then_some(Rejection::TooLow);
                if face.is_walkable(config) { too_low } else { Some(Rejection::TooSteep) }
            });
            found.extend(reason.map(|reason| (cell, top, reason)));
            (rest, ceiling) = (&rest[stack.len()..], bottom);
        }
    }
    found
}
