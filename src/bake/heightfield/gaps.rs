//! Bridges the gaps that a foot would: those in a grating, or between planks.
//!
//! From each edge of the floor, a foot reaches straight out. If it finds more floor within a step's height, the edge is
//! no ledge, and the cells on the way get floor. A gap narrower than a cell leaves no cell empty, so only fine cells
//! need filling.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::clip::part_in_cell;
use super::{Face, Fragment, Heightfield};
use crate::bake::Config;
use crate::common::geometry::Cell;
use crate::common::settings::HEIGHT_TOLERANCE;
use crate::grid::Side;

/// A foot starts this far beyond an edge, so that it does not find the edge's own face. In cells.
const BEYOND_EDGE: f64 = 1e-6;

/// How many feet reach out from the part of an edge that is in one cell. They are then less than half a cell apart.
const FEET_PER_CELL: u32 = 3;

/// Where a foot lands on the far side of a gap.
#[derive(Clone, Copy)]
struct Foothold {
    /// The width of the gap, in cells.
    distance: f64,
    /// The height of the lower side of the gap.
    height: f32,
}

impl Heightfield<'_> {
    /// A copy with floor in the empty cells of each narrow gap, or `None` if there are no such cells.
    pub(crate) fn with_gaps_bridged(&self, config: &Config) -> Option<Self> {
        if !config.foot_spans_cells() {
            return None;
        }
        let (faces, mut bridges) = (self.faces, Vec::new());
        // A cell on the window's border has neighbours that only seem empty.
        for cell in self.window.bounds().grown(-1).cells() {
            let beside = Side::ALL.map(|side| self.column(cell + side.offset()));
            // The top of the stack that a fragment is in, and the lowest point above the fragment.
            let (mut top, mut ceiling) = (f32::INFINITY, f32::INFINITY);
            let mut surrounded = None;
            for fragment in self.column(cell) {
                if ceiling - fragment.high > config.headroom / 2.0 {
                    top = fragment.high;
                }
                ceiling = if fragment.low < ceiling { fragment.low } else { ceiling };
                let heights = [fragment.low, fragment.high];
                // Buried floor needs no bridge, and most floor has floor all round it.
                if top - fragment.high > config.step || surrounded == Some(heights) {
                    continue;
                }
                let Some(face) = fragment.face(faces).filter(|face| face.is_walkable(config)) else { continue };
                if beside.iter().all(|column| is_occupied(column, heights, faces, config)) {
                    surrounded = Some(heights);
                    continue;
                }
                let is_empty = |side: &Side| !is_occupied(beside[*side as usize], heights, faces, config);
                let has_far_side = |side: &Side| {
                    let mut beyond =
                        (2..=config.gap_cells()).flat_map(|cells| self.column(cell + side.offset() * cells));
                    beyond.any(|far| far.high >= fragment.low - config.step && far.low <= fragment.high + config.step)
                };
                for side in Side::ALL.into_iter().filter(is_empty).filter(has_far_side) {
                    let edges =
                        face.edges().into_iter().filter(|&edge| face.outward(edge).dot(side.offset().as_dvec2()) > 0.0);
                    for (edge, part) in edges.filter_map(|edge| Some((edge, part_in_cell(edge, cell)?))) {
                        self.bridge_from(part, face.outward(edge), fragment, config, &mut bridges);
                    }
                }
            }
        }
        // Of the bridges at one place, the highest is kept.
        bridges.sort_by(|(a, first), (b, second)| a.cmp(b).then(second.high.total_cmp(&first.high)));
        bridges.dedup_by(|(column, lower), (kept, higher)| column == kept && higher.high - lower.high <= config.step);
        (!bridges.is_empty()).then(|| self.clone().with_added(&bridges))
    }

    /// Adds the bridges that start from a part of an edge of a fragment's face, each with its column's index.
    fn bridge_from(
        &self,
        [from, to]: [DVec3; 2],
        outward: DVec2,
        fragment: &Fragment,
        config: &Config,
        bridges: &mut Vec<(u32, Fragment)>,
    ) {
        for foot in 0..FEET_PER_CELL {
            let start = from.lerp(to, (f64::from(foot) + 0.5) / f64::from(FEET_PER_CELL));
            let Some(Foothold { distance, height }) = self.foothold(start, outward, config) else { continue };
            let empty = cells_along(start.xz() + outward * BEYOND_EDGE, outward, distance - BEYOND_EDGE)
                .filter(|&cell| !is_occupied(self.column(cell), [height; 2], self.faces, config));
            let bridge = Fragment { low: height, high: height, whole: false, ..*fragment };
            bridges.extend(empty.filter_map(|cell| Some((self.window.column_index(cell)? as u32, bridge))));
        }
    }

    /// Whether a foot bridges the gap beyond a point on an edge. The edge may run along the gap, or be the end of it.
    pub(crate) fn is_bridged(&self, edge: DVec3, outward: DVec2, config: &Config) -> bool {
        let in_gap = edge + (outward * config.foot / 2.0).extend(0.0).xzy();
        let sideways = |side: f64| Some(self.foothold(in_gap, outward.perp() * side, config)?.distance);
        self.foothold(edge, outward, config).is_some()
            || sideways(1.0).is_some_and(|left| sideways(-1.0).is_some_and(|right| left + right <= config.foot))
    }

    /// The floor that a foot finds when it reaches out from a point on an edge. It rests on the highest that it finds.
    fn foothold(&self, edge: DVec3, outward: DVec2, config: &Config) -> Option<Foothold> {
        let (start, level) = (edge.xz() + outward * BEYOND_EDGE, edge.y as f32);
        let (lowest, highest) = (level - config.step, level + config.step);
        let mut best: Option<Foothold> = None;
        for cell in cells_along(start, outward, config.foot) {
            for face in self.faces_between(cell, [lowest, highest]).filter(|face| face.is_walkable(config)) {
                let Some(distance) = face.first_met(start, outward, config.foot) else { continue };
                let height = face.plane_height(start + outward * distance);
                let found = Foothold { distance, height: height.min(level) };
                if (lowest..=highest).contains(&height) && best.is_none_or(|best| found.is_better_than(best)) {
                    best = Some(found);
                }
            }
        }
        best
    }
}

impl Foothold {
    fn is_better_than(self, other: Self) -> bool {
        match (self.height - other.height).abs() <= HEIGHT_TOLERANCE {
            true => self.distance < other.distance,
            false => self.height > other.height,
        }
    }
}

/// Whether a column has floor at these heights, or something in the way just above them.
#[inline(always)]
fn is_occupied(column: &[Fragment], [low, high]: [f32; 2], faces: &[&Face], config: &Config) -> bool {
    let knee = high + config.step;
    for fragment in column {
        if fragment.high < low - HEIGHT_TOLERANCE {
            break;
        }
        if fragment.low <= knee
            && (fragment.high > knee || fragment.face(faces).is_some_and(|face| face.is_walkable(config)))
        {
            return true;
        }
    }
    false
}

/// The cells that a segment passes through, in order. `direction` is a unit vector.
fn cells_along(start: DVec2, direction: DVec2, length: f64) -> impl Iterator<Item = Cell> {
    let first = (length > 0.0).then(|| start.floor().as_ivec2());
    std::iter::successors(first, move |&(mut cell)| {
        let exits = [0, 1].map(|axis| match direction[axis] {
            0.0 => f64::INFINITY,
            towards => (f64::from(cell[axis] + i32::from(towards > 0.0)) - start[axis]) / towards,
        });
        let axis = usize::from(exits[1] < exits[0]);
        cell[axis] += if direction[axis] > 0.0 { 1 } else { -1 };
        (exits[axis] < length).then_some(cell)
    })
}
