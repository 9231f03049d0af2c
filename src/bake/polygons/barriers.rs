//! Picks the walls that a point could snap through, and joins them into the straight barriers that a mesh tile holds.
//!
//! Beside most walls, the nearest mesh is on the same side anyway. Only in a niche or a crevice can the mesh behind the
//! wall be nearer, so only those walls are kept.

use std::collections::VecDeque;
use std::iter::successors;

use glam::DVec2;

use crate::bake::Config;
use crate::bake::walkable::{SpanId, TileFloor, WallPiece};
use crate::common::geometry::Cell;
use crate::grid::Side;
use crate::mesh::Barrier;

/// A shorter barrier is left out, in cells. No point is hidden behind it, and rough geometry would give very many.
const MIN_LENGTH: f64 = 0.5;

/// Pieces that are this near one another on a line are joined, in cells.
const MAX_GAP: f64 = 0.01;

/// The walking distance of floor from which the mesh cannot be reached.
const CUT_OFF: u8 = u8::MAX;

pub(crate) fn find(floor: &TileFloor, config: &Config) -> Vec<Barrier> {
    let TileFloor { spans, connections, walkable, .. } = floor;
    let (own, known) = (spans.window.own, spans.window.own.grown(config.known_cells()));
    // From beside a plain wall at any angle, this many moves along one of the axes reach the mesh.
    let band = config.clear_distance() as usize;
    let faces_mesh = |span: SpanId| {
        let is_inside = |&span: &SpanId| own.grown(1).contains(spans.all[span].cell);
        let ahead = |side: Side| successors(Some(span), move |&span| connections.get(span, side).filter(is_inside));
        Side::ALL.into_iter().any(|side| ahead(side).take(band + 1).any(|span| walkable.is_in_mesh(span)))
    };
    let distances = std::cell::LazyCell::new(|| distances_to_mesh(floor, 4 * band));
    let may_mislead = |&WallPiece { cell, floor: height, .. }: &WallPiece| {
        let mut column = spans.column(cell);
        let span = column.find(|&span| spans.all[span].floor.is_some_and(|floor| floor.centre == height));
        span.filter(|&span| !faces_mesh(span) && distances[span.0 as usize] != CUT_OFF).is_some_and(|span| {
            // Floor behind the wall matters if the mesh on it could be nearer than the mesh on this side.
            let thickest = (0.75 * f32::from(distances[span.0 as usize]) + 3.0 - config.radius) as i32;
            let is_floor = |other: SpanId| {
                spans.all[other].floor.is_some_and(|floor| (floor.centre - height).abs() < config.headroom / 2.0)
            };
            let blocked = Side::ALL.into_iter().filter(|&side| connections.get(span, side).is_none());
            let mut behind = blocked.flat_map(|side| (1..=thickest).map(move |cells| cell + side.offset() * cells));
            behind.any(|cell| !known.contains(cell) || spans.column(cell).any(is_floor))
        })
    };
    let by_span = floor.walls.chunk_by(|a, b| (a.cell, a.floor) == (b.cell, b.floor));
    joined(by_span.filter(|pieces| may_mislead(&pieces[0])).flatten(), own.min, 2.0 * config.step)
}

/// For each span of the tile, the number of moves to the mesh. An eroded one that leads out of the tile may be the way
/// there, and counts as `unknown` moves from it.
fn distances_to_mesh(TileFloor { spans, connections, walkable, .. }: &TileFloor, unknown: usize) -> Vec<u8> {
    let (own, mut distances) = (spans.window.own, vec![CUT_OFF; spans.all.len()]);
    let is_eroded = |span: SpanId| !walkable.is_in_mesh(span) && own.contains(spans.all[span].cell);
    let beside = |span: SpanId| Side::ALL.into_iter().filter_map(move |side| connections.get(span, side));
    spans.within(own).filter(|&span| walkable.is_in_mesh(span)).for_each(|span| distances[span.0 as usize] = 0);
    let (mut pending, mut leading_out) = (VecDeque::new(), VecDeque::new());
    spans.within(own).filter(|&span| !walkable.is_in_mesh(span)).for_each(|span| {
        if beside(span).any(|next| walkable.is_in_mesh(next)) {
            pending.push_back((span, 1));
        } else if !beside(span).all(is_eroded) {
            leading_out.push_back((span, unknown.min(64) as u8));
        }
    });
    while let Some((span, distance)) = pending.pop_front().or_else(|| leading_out.pop_front()) {
        if distances[span.0 as usize] == CUT_OFF && distance != CUT_OFF {
            distances[span.0 as usize] = distance;
            let open = beside(span).filter(|&next| distances[next.0 as usize] == CUT_OFF && is_eroded(next));
            open.for_each(|next| pending.push_back((next, distance + 1)));
        }
    }
    distances
}

/// Joins the pieces that lie on one line, beside floor that rises by at most `rise` metres from one to the next.
fn joined<'a>(pieces: impl Iterator<Item = &'a WallPiece>, first_cell: Cell, rise: f32) -> Vec<Barrier> {
    let on_line = |piece: &WallPiece| {
        let [a, b] = piece.ends.map(|end| end - first_cell.as_dvec2());
        let along = Some(b - a).filter(|along| along.abs().max_element() > MAX_GAP)?;
        let axis = usize::from(along.y.abs() > along.x.abs() * 1.001);
        let slope = along[1 - axis] / along[axis];
        // Rounding the line's numbers lets the triangles of one wall agree on them.
        let [slope_key, offset_key] =
            [slope * 4096.0, (a[1 - axis] - slope * a[axis]) * 64.0].map(|key| (key + 1e6 + 0.3) as u64);
        let line = slope_key << 32 | offset_key << 1 | axis as u64;
        let [first, last] = if along[axis] > 0.0 { [a, b] } else { [b, a] };
        let extent = [first[axis], last[axis]];
        Some((line, Stretch { ends: [first, last], extent, floors: [piece.floor; 2], latest: piece.floor }))
    };
    let mut sorted: Vec<(u64, Stretch)> = pieces.filter_map(on_line).collect();
    sorted.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| a.1.order().partial_cmp(&b.1.order()).unwrap_or(std::cmp::Ordering::Equal))
    });

    let (mut stretches, mut open) = (Vec::new(), Vec::<Stretch>::new());
    for line in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, piece) in line {
            let continues = |last: &&mut Stretch| {
                piece.extent[0] <= last.extent[1] + MAX_GAP && (piece.latest - last.latest).abs() <= rise
            };
            match open.iter_mut().rev().find(continues) {
                Some(last) => last.extend(piece),
                None => open.push(piece),
            }
        }
        stretches.extend(open.drain(..).filter(|stretch| stretch.ends[0].distance(stretch.ends[1]) >= MIN_LENGTH));
    }
    stretches.iter().map(|stretch| Barrier::new(stretch.ends, stretch.floors)).collect()
}

#[derive(Clone, Copy)]
struct Stretch {
    ends: [DVec2; 2],
    /// The ends' coordinates on the axis that the line is nearer to.
    extent: [f64; 2],
    floors: [f32; 2],
    /// The floor beside the piece that was added last.
    latest: f32,
}

impl Stretch {
    fn order(&self) -> ([f64; 2], f32) {
        (self.extent, self.latest)
    }

    fn extend(&mut self, next: Self) {
        if next.extent[1] > self.extent[1] {
            (self.ends[1], self.extent[1]) = (next.ends[1], next.extent[1]);
        }
        (self.floors, self.latest) = ([self.floors[0].min(next.latest), self.floors[1].max(next.latest)], next.latest);
    }
}
