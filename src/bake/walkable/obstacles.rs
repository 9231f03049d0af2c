//! Finds the exact positions of the walls and ledges beside a floor, for erosion to measure from.
//!
//! Measuring from whole blocked cells would either shut slanted doors or lose clearance, so this uses the triangles.

use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use smallvec::SmallVec;

use super::headroom::{has_headroom, is_sloping_ceiling};
use super::{Floor, Span, SpanId, TileData};
use crate::bake::heightfield::clip::{NO_EXTENT, part_between, part_in_cell, section, widen};
use crate::bake::heightfield::{Face, Fragment};
use crate::common::geometry::{Cell, CellBounds, UNITS_PER_CELL, cell_at};
use crate::common::settings::{COVER_HEIGHT, HEIGHT_TOLERANCE};
use crate::grid::Side;

/// A segment in plan view that lies within a cell of the floor that found it. Its unit is the cell.
pub(crate) type Segment = [DVec2; 2];

/// The part of a vertical wall that one floor cell touches.
#[derive(Clone, Copy)]
pub(crate) struct WallPiece {
    /// The floor's cell.
    pub(crate) cell: Cell,
    /// The floor's height.
    pub(crate) floor: f32,
    pub(crate) ends: Segment,
}

/// The obstacles beside one span.
#[derive(Default)]
pub(crate) struct Obstacles {
    pub(super) vertical_walls: Vec<Segment>,
    /// Drops, and the outlines of faces that are not vertical.
    pub(super) others: Vec<Segment>,
}

impl Obstacles {
    pub(super) fn clear(&mut self) {
        self.vertical_walls.clear();
        self.others.clear();
    }
}

impl TileData<'_> {
    /// Adds the walls and drops on the unconnected sides of a span. Returns whether any is a drop.
    pub(crate) fn add_walls_and_drops(&self, span: SpanId, floor: &Floor, found: &mut Obstacles) -> bool {
        let mut has_drop = false;
        let cell = self.spans.all[span].cell;
        let is_blocked = |side: Side| self.connections.get(span, side).is_none();
        for side in Side::ALL.into_iter().filter(|&side| is_blocked(side)) {
            let (beside, height) = (cell + side.offset(), floor.sides[side as usize]);
            if !self.add_walls(beside, cell, height, found) || !self.has_support(beside, height) {
                found.others.push([side, side.left()].map(|side| (cell + side.first_corner()).as_dvec2()));
                has_drop = true;
            }
            // In an inside corner, the diagonal cell is no floor's direct neighbour, so its walls are added here.
            if is_blocked(side.left()) {
                let diagonal = beside + side.left().offset();
                self.add_walls(diagonal, cell, height.max(floor.sides[side.left() as usize]), found);
            }
        }
        has_drop
    }

    /// All the walls and drops beside a span, and whether a ledge runs through its own cell.
    pub(crate) fn outline_beside(&self, span: SpanId) -> (Vec<Segment>, bool) {
        let (mut found, mut ledges) = (Obstacles::default(), Vec::new());
        let Some(floor) = &self.spans.all[span].floor else { return (ledges, false) };
        self.add_walls_and_drops(span, floor, &mut found);
        // A ledge is where the floor really ends, and the cell's own border is then beyond it.
        let has_ledge = !floor.whole && self.add_ledges(span, floor, &mut ledges);
        let others = if has_ledge { ledges } else { found.others };
        ([found.vertical_walls, others].concat(), has_ledge)
    }

    /// Whether something that would hide a crouching agent stands within some cells of a span's side.
    pub(super) fn has_cover(&self, span: SpanId, side: Side, cells: i32) -> bool {
        let Span { cell, floor: Some(floor), .. } = self.spans.all[span] else { return false };
        let chest = floor.centre + COVER_HEIGHT * self.config.headroom;
        let hides = |fragment: &Fragment| fragment.low <= chest && chest <= fragment.high;
        (1..=cells).any(|distance| self.heightfield.column(cell + side.offset() * distance).iter().any(hides))
    }

    /// Adds the outline of whatever an agent standing in the cell `from` at `height` would hit in a cell. Returns
    /// whether there is anything.
    fn add_walls(&self, cell: Cell, from: Cell, height: f32, found: &mut Obstacles) -> bool {
        let (knee, head) = (height + self.config.step, height + self.config.headroom);
        let column = self.heightfield.column(cell).iter().take_while(|fragment| fragment.high > knee);
        let is_in_the_way =
            |fragment: &&Fragment| fragment.low < head && !self.is_high_over_own_floor(fragment, cell, height);
        let in_the_way: SmallVec<[(&Fragment, &Face); 8]> =
            column.filter(is_in_the_way).filter_map(|fragment| Some((fragment, self.face_of(fragment)?))).collect();

        let (heights, mut has_wall) = ([knee, head].map(f64::from), false);
        let mut add = |list: &mut Vec<Segment>, part: Option<Segment>| {
            part.into_iter().for_each(|part| add_joined(list, part));
            has_wall |= part.is_some();
        };
        let in_plan = |edge: [DVec3; 2]| edge.map(|end| end.xz());
        for &(fragment, face) in &in_the_way {
            if face.plan_area == 0 {
                add(&mut found.vertical_walls, vertical_part(&face.corners, cell, heights));
                continue;
            }
            for edge in face.edges() {
                let is_outline = |_: &[DVec3; 2]| !in_the_way.iter().any(|(_, other)| other.continues(face, edge));
                let part = part_in_cell(edge, cell).filter(is_outline).and_then(|part| part_between(part, heights));
                add(&mut found.others, part.map(in_plan));
            }
            for limit in [knee, head].into_iter().filter(|&limit| fragment.low <= limit && limit <= fragment.high) {
                let cut = section(face.corners, limit.into()).and_then(|cut| part_in_cell(cut, cell));
                add(&mut found.others, cut.map(in_plan));
            }
            // On a slope, a face may be in the way already where the two cells meet.
            let (middle, half) = ((cell + from).as_dvec2() / 2.0 + 0.5, (cell - from).perp().as_dvec2() / 2.0);
            if cell.cmpeq(from).any() && (knee..=head).contains(&face.plane_height(middle)) && face.covers(middle) {
                add(&mut found.others, Some([middle - half, middle + half]));
            }
        }
        has_wall
    }

    /// Whether a fragment is a sloping ceiling with headroom over the floor in its own cell, as it is further down a
    /// staircase. That floor must be within one step of `height`.
    fn is_high_over_own_floor(&self, fragment: &Fragment, cell: Cell, height: f32) -> bool {
        let (faces, config) = (self.heightfield.faces, self.config);
        if fragment.low <= height + config.step || !fragment.face(faces).is_some_and(is_sloping_ceiling) {
            return false;
        }
        let column = self.heightfield.column(cell);
        let below = &column[column.partition_point(|other| other.high > height + config.step)..];
        let is_floor = |other: &Fragment| other.face(faces).is_some_and(|face| face.is_walkable(config));
        below.iter().take_while(|other| other.high >= height - config.step).any(is_floor)
            && has_headroom(std::slice::from_ref(fragment), below, cell, faces, config)
    }

    /// Whether a span's floor ends at one side, with nothing to step on beyond it.
    pub(super) fn is_plain_drop(&self, span: SpanId, side: Side) -> bool {
        let Span { cell, floor: Some(floor), .. } = &self.spans.all[span] else { return false };
        self.connections.get(span, side).is_none()
            && !self.has_support(cell + side.offset(), floor.sides[side as usize])
    }

    fn face_of(&self, fragment: &Fragment) -> Option<&Face> {
        fragment.face(self.heightfield.faces)
    }

    /// Whether a cell has anything solid within one step of `height`, up or down.
    fn has_support(&self, cell: Cell, height: f32) -> bool {
        let step = self.config.step;
        let high_enough = self.heightfield.column_above(cell, height - step).iter();
        high_enough.rev().any(|fragment| fragment.low <= height + step)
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
        let column = self.heightfield.column(cell);
        let column = &column[column.partition_point(|fragment| fragment.high > top)..];
        let surface = column.iter().take_while(|fragment| fragment.high >= lowest);
        let faces = surface.filter_map(|fragment| Some((fragment, self.face_of(fragment)?)));
        let before = found.len();
        for (own, face) in faces.filter(|(_, face)| face.is_walkable(self.config)) {
            for edge in face.edges() {
                let Some([from, to]) = crossing_of_cell(edge, cell) else { continue };
                // The probes below are slow, and most edges have either a neighbour that shares them, or nothing beyond.
                let is_shared = |other: &Face| other.continues(face, edge) && other.is_walkable(self.config);
                let at_edge = column.iter().take_while(|other| other.high >= own.low - HEIGHT_TOLERANCE);
                if at_edge.filter_map(|other| self.face_of(other)).any(is_shared) {
                    continue;
                }
                let outward = face.outward(edge);
                if !self.has_faces_beyond([from, to], outward, self.config.foot.max(ACROSS_GAP)) {
                    add_joined(found, [from.xz(), to.xz()]);
                    continue;
                }
                for part in 0..PARTS {
                    let at = |share: f64| from.lerp(to, (f64::from(part) + share) / f64::from(PARTS));
                    let middle = at(0.5);
                    let has_ground = |reach: f64| self.has_ground(middle.xz() + outward * reach, middle.y as f32);
                    if ![ADJOINING, ACROSS_CRACK, ACROSS_GAP].into_iter().any(has_ground)
                        && !self.heightfield.is_bridged(middle, outward, self.config)
                    {
                        add_joined(found, [at(0.0).xz(), at(1.0).xz()]);
                    }
                }
            }
        }
        found.len() > before
    }

    /// Whether any face that is not vertical reaches past an edge, within a step of its height and `reach` cells of it.
    fn has_faces_beyond(&self, [from, to]: [DVec3; 2], outward: DVec2, reach: f64) -> bool {
        let slack = self.config.step + HEIGHT_TOLERANCE;
        let heights = [from.y.min(to.y) as f32 - slack, from.y.max(to.y) as f32 + slack];
        let (min, max) = (from.xz().min(to.xz()), from.xz().max(to.xz()));
        let (ahead, aside) = (outward * reach, outward.perp().abs() * self.config.foot);
        let [min, max] = [min + ahead.min(DVec2::ZERO) - aside, max + ahead.max(DVec2::ZERO) + aside]
            .map(|corner| cell_at(corner * UNITS_PER_CELL as f64));
        let is_beyond = |face: &Face| {
            face.plan_area != 0 && face.corners.iter().any(|corner| outward.dot(corner.xz() - from.xz()) > 1e-7)
        };
        let mut cells = CellBounds { min, max }.cells();
        cells.any(|cell| self.heightfield.faces_between(cell, heights).any(is_beyond))
    }

    /// Whether a foot at `height` would find a face at a point, within one step up or down.
    fn has_ground(&self, point: DVec2, height: f32) -> bool {
        let step = self.config.step;
        let cell = cell_at(point * UNITS_PER_CELL as f64);
        let mut near = self.heightfield.faces_between(cell, [height - step - HEIGHT_TOLERANCE, height + step]);
        near.any(|face| face.covers(point) && face.plane_height(point) >= height - step)
    }
}

/// Adds a segment to a list, or lengthens one that it continues. A wall is often several triangles.
#[inline]
pub(super) fn add_joined(list: &mut Vec<Segment>, ends: Segment) {
    /// How far from a line a point may be and still lie on it, and how far apart two segments may be and still meet.
    const ROUNDING: f64 = 1e-7;
    for other in list.iter_mut() {
        let (along, offsets) = (other[1] - other[0], ends.map(|end| end - other[0]));
        let length = along.length_squared();
        if length > ROUNDING && offsets.iter().all(|&offset| along.perp_dot(offset).abs() <= ROUNDING * length) {
            let [a, b] = offsets.map(|offset| offset.dot(along));
            let [(low, first), (high, last)] =
                if a < b { [(a, ends[0]), (b, ends[1])] } else { [(b, ends[1]), (a, ends[0])] };
            if low <= length + ROUNDING && high >= -ROUNDING {
                *other = [if low < 0.0 { first } else { other[0] }, if high > length { last } else { other[1] }];
                return;
            }
        }
    }
    list.push(ends);
}

/// The part of a vertical triangle that is in a cell and between two heights. It is one segment in plan view.
fn vertical_part(corners @ &[a, b, c]: &[DVec3; 3], cell: Cell, [low, high]: [f64; 2]) -> Option<Segment> {
    let longer = |p: DVec3, q: DVec3| if p.xz().length_squared() > q.xz().length_squared() { p } else { q };
    let along = longer(b - a, c - a).xz();
    // Positions on the line are measured along the axis that it is nearer to.
    let (axis, other) = if along.x.abs() >= along.y.abs() { (0, 1) } else { (1, 0) };
    let mut extent = NO_EXTENT;
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        let (start, end) = (from.xz()[axis], to.xz()[axis]);
        if low <= from.y && from.y <= high {
            extent = widen(extent, start);
        }
        for height in [low, high].into_iter().filter(|&height| (from.y < height) != (to.y < height)) {
            extent = widen(extent, start + (end - start) * ((height - from.y) / (to.y - from.y)));
        }
    }
    let (min, origin, slope) =
        (cell.as_dvec2(), a.xz(), if along == DVec2::ZERO { 0.0 } else { along[other] / along[axis] });
    let (mut first, mut last) = (extent.0.max(min[axis]), extent.1.min(min[axis] + 1.0));
    if slope != 0.0 {
        let [near, far] = [0.0, 1.0].map(|side| origin[axis] + (min[other] + side - origin[other]) / slope);
        (first, last) = (first.max(near.min(far)), last.min(near.max(far)));
    }
    let at = |position: f64| {
        let point = DVec2::new(position, origin[other] + (position - origin[axis]) * slope);
        if axis == 0 { point } else { point.yx() }
    };
    (first <= last).then(|| [at(first), at(last)])
}

/// The part of an edge that runs through the inside of a cell, not merely along its border.
fn crossing_of_cell(edge: [DVec3; 2], cell: Cell) -> Option<[DVec3; 2]> {
    let [from, to] = part_in_cell(edge, cell)?;
    let off_centre = (from.midpoint(to).xz() - cell.as_dvec2() - 0.5).abs().max_element();
    (off_centre < 0.5 - 1e-6).then_some([from, to])
}
