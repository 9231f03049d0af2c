//! Finds the exact positions of the walls and ledges beside a floor, for erosion to measure from.
//!
//! Measuring from whole blocked cells would either shut slanted doors or lose clearance, so this uses the triangles.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::TileData;
use super::headroom::{has_headroom, is_sloping_ceiling};
use super::spans::{Floor, Span, SpanId};
use crate::bake::config::HEIGHT_TOLERANCE;
use crate::bake::heightfield::Fragment;
use crate::bake::heightfield::clip::{ClipPolygon, X, Y, Z};
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_at, ring_pairs};
use crate::grid::Side;

/// A segment in plan view that lies within one cell. Its unit is the cell.
pub(crate) type Segment = [DVec2; 2];

impl TileData<'_> {
    /// Adds the walls and drops on the unconnected sides of a span. Returns whether any is a drop.
    pub(crate) fn add_walls_and_drops(&self, span: SpanId, floor: &Floor, found: &mut Vec<Segment>) -> bool {
        let cell = self.spans.all[span].cell;
        let is_blocked = |side: Side| self.connections.get(span, side).is_none();
        let mut has_drop = false;
        for side in Side::ALL.into_iter().filter(|&side| is_blocked(side)) {
            let (beside, height) = (cell + side.offset(), floor.sides[side as usize]);
            if !self.add_walls(beside, height, found) || !self.has_support(beside, height) {
                found.push([side, side.left()].map(|side| (cell + side.first_corner()).as_dvec2()));
                has_drop = true;
            }
            // In an inside corner, the diagonal cell is no floor's direct neighbour, so its walls are added here.
            if is_blocked(side.left()) {
                self.add_walls(beside + side.left().offset(), height.max(floor.sides[side.left() as usize]), found);
            }
        }
        has_drop
    }

    /// Adds the outline of whatever an agent standing at `height` would hit in a cell. Returns whether there is
    /// anything.
    fn add_walls(&self, cell: Cell, height: f32, found: &mut Vec<Segment>) -> bool {
        let (knee, head) = (height + self.config.step, height + self.config.headroom);
        let before = found.len();
        let in_the_way =
            self.heightfield.column(cell).iter().filter(|fragment| fragment.high > knee && fragment.low < head);
        let in_the_way = in_the_way.filter(|fragment| !self.is_high_over_own_floor(fragment, cell, height));
        for face in in_the_way.filter_map(|fragment| fragment.face(self.faces)) {
            let min = cell.as_dvec2();
            let clipped = ClipPolygon::new(&face.corners)
                .between::<Z>(min.y, min.y + 1.0)
                .between::<X>(min.x, min.x + 1.0)
                .between::<Y>(knee.into(), head.into());
            let corners = clipped.corners().iter().map(|corner| corner.xz());
            let in_order =
                |a: &DVec2, b: &DVec2| (a.x, a.y).partial_cmp(&(b.x, b.y)).unwrap_or(std::cmp::Ordering::Equal);
            match face.plan_area {
                // A vertical face is one segment in plan view.
                0 => found.extend(corners.clone().min_by(in_order).zip(corners.max_by(in_order)).map(<[_; 2]>::from)),
                _ => found.extend(ring_pairs(clipped.corners()).map(|(from, to)| [from.xz(), to.xz()])),
            }
        }
        found.len() > before
    }

    /// Whether a fragment is a sloping ceiling with headroom over the floor in its own cell, as it is further down a
    /// staircase. That floor must be within one step of `height`.
    fn is_high_over_own_floor(&self, fragment: &Fragment, cell: Cell, height: f32) -> bool {
        let Self { heightfield, faces, config, .. } = *self;
        if fragment.low <= height + config.step || !fragment.face(faces).is_some_and(is_sloping_ceiling) {
            return false;
        }
        let column = heightfield.column(cell);
        let below = &column[column.partition_point(|other| other.high > height + config.step)..];
        let is_floor = |other: &Fragment| other.face(faces).is_some_and(|face| face.is_walkable(config));
        below.iter().take_while(|other| other.high >= height - config.step).any(is_floor)
            && has_headroom(std::slice::from_ref(fragment), below, cell, faces, config)
    }

    /// Whether a cell has anything solid within one step of `height`, up or down.
    fn has_support(&self, cell: Cell, height: f32) -> bool {
        let step = self.config.step;
        let column = self.heightfield.column(cell);
        column.iter().any(|fragment| fragment.high >= height - step && fragment.low <= height + step)
    }

    /// Adds the ledges that run through the span's own cell. Returns whether there are any.
    pub(crate) fn add_ledges(&self, span: SpanId, floor: &Floor, found: &mut Vec<Segment>) -> bool {
        /// Each edge is tested in this many parts, since other floor may cover only some of its length.
        const PARTS: u32 = 3;
        /// Finds floor that directly adjoins an edge, however thin. In cells beyond the edge.
        const ADJOINING: f64 = 1e-6;
        /// Finds floor across a hairline crack. In cells beyond the edge.
        const ACROSS_CRACK: f64 = 0.01;
        /// Finds floor across a gap that is too narrow for the cells to show, however small the foot. In cells beyond the edge.
        const ACROSS_GAP: f64 = 0.5;

        let Span { cell, top, .. } = self.spans.all[span];
        let lowest = floor.sides.into_iter().fold(floor.centre, f32::min) - HEIGHT_TOLERANCE;
        let surface = self.heightfield.column(cell).iter().filter(|fragment| (lowest..=top).contains(&fragment.high));
        let faces = surface.filter_map(|fragment| fragment.face(self.faces));
        let before = found.len();
        for face in faces.filter(|face| face.is_walkable(self.config)) {
            for edge in face.edges() {
                let Some([from, to]) = crossing_of_cell(edge, cell) else { continue };
                let outward = face.outward(edge);
                for part in 0..PARTS {
                    let at = |share: f64| from.lerp(to, (f64::from(part) + share) / f64::from(PARTS));
                    let middle = at(0.5);
                    let has_ground = |reach: f64| self.has_ground(middle.xz() + outward * reach, middle.y as f32);
                    if ![ADJOINING, ACROSS_CRACK, ACROSS_GAP].into_iter().any(has_ground)
                        && !self.heightfield.is_bridged(middle, outward, self.faces, self.config)
                    {
                        found.push([at(0.0).xz(), at(1.0).xz()]);
                    }
                }
            }
        }
        found.len() > before
    }

    /// Whether a foot at `height` would find a face at a point, within one step up or down.
    fn has_ground(&self, point: DVec2, height: f32) -> bool {
        let step = self.config.step;
        let column = self.heightfield.column(cell_at(point * UNITS_PER_CELL as f64)).iter();
        let high_enough = column.take_while(|fragment| fragment.high >= height - step - HEIGHT_TOLERANCE);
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
    // The fractions of the edge's length at which it meets the cell's borders. They are infinite for parallel borders.
    let [first, second] = [min, min + 1.0].map(|border| (border - from) / (to - from));
    let (enters, leaves) = (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
    let [from, to] = (enters <= leaves).then(|| [enters, leaves].map(|share| edge[0].lerp(edge[1], share)))?;
    let off_centre = (from.midpoint(to).xz() - cell.as_dvec2() - 0.5).abs().max_element();
    (off_centre < 0.5 - 1e-6).then_some([from, to])
}
