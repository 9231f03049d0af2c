//! Finds where, within their cells, the walls and drops beside a floor really are.
//!
//! Measuring to whole blocked cells would either shut slanted doors or lose the clearance, so this goes back to the
//! triangles.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Rules;
use super::clip::{Piece, X, Y, Z};
use super::faces::Face;
use super::link::Links;
use super::spans::{Floor, SpanId, Spans};
use super::voxelise::Voxels;
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_at, ring_pairs};
use crate::grid::Side;

/// A line in plan view that lies within one cell, in cells.
pub(super) type Segment = [DVec2; 2];

/// The results of the earlier stages for one tile.
pub(super) struct Surroundings<'a> {
    pub(super) faces: &'a [&'a Face],
    pub(super) voxels: &'a Voxels,
    pub(super) spans: &'a Spans,
    pub(super) links: &'a Links,
    pub(super) rules: &'a Rules,
}

impl Surroundings<'_> {
    /// Adds whatever keeps an agent from leaving this floor's cell. Returns whether any of it is a drop.
    pub(super) fn add_barriers(&self, span: SpanId, floor: &Floor, found: &mut Vec<Segment>) -> bool {
        let cell = self.spans.all[span].cell;
        let is_shut = |side: Side| self.links.get(span, side).is_none();
        let mut has_drop = false;
        for side in Side::ALL.into_iter().filter(|&side| is_shut(side)) {
            let (beside, height) = (cell + side.offset(), floor.sides[side as usize]);
            if !self.add_walls(beside, height, found) || !self.has_support(beside, height) {
                found.push([side, side.left()].map(|side| (cell + side.first_corner()).as_dvec2()));
                has_drop = true;
            }
            // In an inside corner no floor has the diagonal cell for a direct neighbour.
            if is_shut(side.left()) {
                self.add_walls(beside + side.left().offset(), height.max(floor.sides[side.left() as usize]), found);
            }
        }
        has_drop
    }

    /// Adds the outlines of what an agent standing at `height` would bump into in a cell. Returns whether there is any.
    fn add_walls(&self, cell: Cell, height: f32, found: &mut Vec<Segment>) -> bool {
        let (knee, head) = (height + self.rules.step, height + self.rules.headroom);
        let before = found.len();
        let in_the_way = self.voxels.column(cell).iter().filter(|fragment| fragment.high > knee && fragment.low < head);
        for face in in_the_way.filter_map(|fragment| fragment.face(self.faces)) {
            let min = cell.as_dvec2();
            let piece = Piece::new(&face.corners)
                .between::<Z>(min.y, min.y + 1.0)
                .between::<X>(min.x, min.x + 1.0)
                .between::<Y>(knee.into(), head.into());
            let corners = piece.corners().iter().map(|corner| corner.xz());
            let in_order =
                |a: &DVec2, b: &DVec2| (a.x, a.y).partial_cmp(&(b.x, b.y)).unwrap_or(std::cmp::Ordering::Equal);
            match face.plan_area {
                // An upright face is one line in plan view.
                0 => found.extend(corners.clone().min_by(in_order).zip(corners.max_by(in_order)).map(<[_; 2]>::from)),
                _ => found.extend(ring_pairs(piece.corners()).map(|(from, to)| [from.xz(), to.xz()])),
            }
        }
        found.len() > before
    }

    fn has_support(&self, cell: Cell, height: f32) -> bool {
        let step = self.rules.step;
        self.voxels.column(cell).iter().any(|fragment| fragment.high >= height - step && fragment.low <= height + step)
    }

    /// Adds the places inside a floor's own cell where it ends. Returns whether there are any.
    pub(super) fn add_ledges(&self, span: SpanId, floor: &Floor, found: &mut Vec<Segment>) -> bool {
        /// An edge may be buried under other floor for only part of its length, so it is judged in parts.
        const PARTS: u32 = 3;
        /// How far beyond an edge to feel for more floor, in cells. The first finds the thinnest sliver, and
        /// the others step over cracks.
        const PROBES: [f64; 3] = [1e-6, 0.01, 0.5];

        let cell = self.spans.all[span].cell;
        let lowest = floor.sides.into_iter().fold(floor.centre, f32::min) - super::HEIGHT_TOLERANCE;
        let surface = self
            .voxels
            .column(cell)
            .iter()
            .filter(|fragment| (lowest..=self.spans.all[span].top).contains(&fragment.high));
        let before = found.len();
        for face in surface.filter_map(|fragment| fragment.face(self.faces)).filter(|face| face.is_walkable(self.rules))
        {
            for edge in face.edges() {
                let Some([from, to]) = crossing_of_cell(edge, cell) else { continue };
                let outward = (edge[1] - edge[0]).xz().perp().normalize_or_zero();
                for part in 0..PARTS {
                    let at = |share: f64| from.lerp(to, (f64::from(part) + share) / f64::from(PARTS));
                    let middle = at(0.5);
                    if !PROBES.iter().any(|&reach| self.has_ground(middle.xz() + outward * reach, middle.y as f32)) {
                        found.push([at(0.0).xz(), at(1.0).xz()]);
                    }
                }
            }
        }
        found.len() > before
    }

    /// Whether anything lies over a point, no more than a step below `height`, that a foot would meet.
    fn has_ground(&self, point: DVec2, height: f32) -> bool {
        let step = self.rules.step;
        let column = self.voxels.column(cell_at(point * UNITS_PER_CELL as f64)).iter();
        let high_enough = column.take_while(|fragment| fragment.high >= height - step - super::HEIGHT_TOLERANCE);
        let reachable = high_enough.filter(|fragment| fragment.low <= height + step);
        reachable
            .filter_map(|fragment| fragment.face(self.faces))
            .any(|face| face.covers(point) && face.plane_height(point) >= height - step)
    }
}

/// The part of an edge that runs through the inside of a cell, not merely along its border.
fn crossing_of_cell(edge: [DVec3; 2], cell: Cell) -> Option<[DVec3; 2]> {
    let (min, [from, to]) = (cell.as_dvec2(), edge.map(|end| end.xz()));
    if from.max(to).cmple(min).any() || from.min(to).cmpge(min + 1.0).any() {
        return None;
    }
    // The shares of its length at which it meets the cell's borders. They are infinite for those that it runs beside.
    let [first, second] = [min, min + 1.0].map(|border| (border - from) / (to - from));
    let (enters, leaves) = (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
    let [from, to] = (enters <= leaves).then(|| [enters, leaves].map(|share| edge[0].lerp(edge[1], share)))?;
    let off_centre = (from.midpoint(to).xz() - cell.as_dvec2() - 0.5).abs().max_element();
    (off_centre < 0.5 - 1e-6).then_some([from, to])
}
