//! Traces a region's contours by marching squares, where the distance to the nearest obstacle equals the radius.
//!
//! Each cell adds short edges with its floor on their left. Edges that follow one another are then joined into chains.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::outline::VERTEX_STEP;
use super::{Beyond, Chain, RegionOutline, Regions};
use crate::bake::walkable::{Areas, Clearance, Samples, SpanId, TileFloor};
use crate::common::area::AreaType;
use crate::common::geometry::{UNITS_PER_CELL, turn};
use crate::grid::Side;

/// The distance between two samples, in vertex steps.
const SAMPLE_SPACING: i32 = (UNITS_PER_CELL / VERTEX_STEP / 2) as i32;

struct Edge {
    /// In vertex steps, from the tile's first corner.
    ends: [IVec2; 2],
    sides: (AreaType, Beyond),
}

/// Returns the outline of each region. `radius` is in cells.
pub(crate) fn trace(tile: &TileFloor, areas: &Areas, regions: &Regions, radius: f32) -> Vec<RegionOutline> {
    let beyond = |span: SpanId, side: Side| match tile.connections.get(span, side) {
        // Two areas share one border, which the lesser of them adds.
        Some(next) if regions.of(next) == regions.of(span) => {
            (areas.of(next) > areas.of(span)).then(|| Beyond::Area(areas.of(next)))
        }
        Some(next) if tile.walkable.is_in_mesh(next) => Some(Beyond::Seam),
        _ => Some(Beyond::Wall),
    };
    let mut edges = Vec::new();
    let outline = |members: &Vec<SpanId>| {
        edges.clear();
        for &span in members {
            let (clearance, region) = (tile.walkable.clearance(span), regions.of(span));
            let is_inner = |&next: &SpanId| next != SpanId::NONE && regions.of(next) == region;
            if clearance.clear == Samples::ALL
                && areas.is_all_ground()
                && tile.connections.around(span).iter().all(is_inner)
            {
                continue;
            }
            let corner = (tile.spans.all[span].cell - tile.spans.window.own.min) * 2 * SAMPLE_SPACING;
            let cell = SampledCell { clearance, corner, radius };
            let mut add = |ends: [IVec2; 2], beyond: Beyond| {
                edges.extend((ends[0] != ends[1]).then(|| Edge { ends, sides: (areas.of(span), beyond) }))
            };
            cell.march(|ends| add(ends, Beyond::Wall));
            for side in Side::ALL {
                if let Some(beyond) = beyond(span, side) {
                    cell.clear_parts(side, |ends| add(ends, beyond));
                }
            }
        }
        join(&edges)
    };
    regions.members.iter().map(outline).collect()
}

struct SampledCell<'a> {
    clearance: &'a Clearance,
    /// The position of the first sample.
    corner: IVec2,
    radius: f32,
}

impl SampledCell<'_> {
    /// Gives the contour's edges in each quarter of the cell. Clear samples that touch only diagonally are kept apart.
    fn march(&self, mut add: impl FnMut([IVec2; 2])) {
        if self.clearance.clear == Samples::ALL {
            return;
        }
        for quarter in Side::ALL.map(Side::first_corner) {
            let sample = |corner: usize| quarter + Side::ALL[corner % 4].first_corner();
            let is_clear = |corner: usize| self.clearance.clear.has(sample(corner));
            for last in 4..8 {
                if is_clear(last) && !is_clear(last + 1) {
                    // The edge cuts off one run of clear samples.
                    let first = last - usize::from(is_clear(last - 1)) * (1 + usize::from(is_clear(last - 2)));
                    let from = self.crossing(sample(last), sample(last + 1));
                    add([from, self.crossing(sample(first), sample(first - 1))]);
                }
            }
        }
    }

    /// Gives the parts of a side that are in the mesh.
    fn clear_parts(&self, side: Side, mut add: impl FnMut([IVec2; 2])) {
        let samples @ [first, _, last] = Samples::along(side);
        if self.clearance.clear.has_side(side) {
            return add([self.position(first), self.position(last)]);
        }
        for &[from, to] in samples.array_windows() {
            match [from, to].map(|sample| self.clearance.clear.has(sample)) {
                [true, true] => add([self.position(from), self.position(to)]),
                [true, false] => add([self.position(from), self.crossing(from, to)]),
                [false, true] => add([self.crossing(to, from), self.position(to)]),
                [false, false] => {}
            }
        }
    }

    fn position(&self, sample: IVec2) -> IVec2 {
        self.corner + sample * SAMPLE_SPACING
    }

    /// Where the contour passes between two samples. It may lie on the blocked one, so a wall can be exactly at the radius.
    fn crossing(&self, clear: IVec2, blocked: IVec2) -> IVec2 {
        let [far, near] = [clear, blocked].map(|sample| self.clearance.distance(sample));
        let steps = ((self.radius - near) / (far - near) * SAMPLE_SPACING as f32 + 0.5) as i32;
        self.position(blocked) + (clear - blocked) * steps.clamp(0, SAMPLE_SPACING - 1)
    }
}

/// Joins edges into chains, which end wherever three lines meet or what lies beside them changes.
fn join(edges: &[Edge]) -> RegionOutline {
    // The edge that starts at each point, unless several do.
    let mut leaving = FxHashMap::with_capacity_and_hasher(edges.len(), Default::default());
    for (index, edge) in edges.iter().enumerate() {
        leaving.entry(edge.ends[0]).and_modify(|only| *only = None).or_insert(Some(index));
    }
    let mut nexts: Vec<Option<usize>> = edges.iter().map(|edge| *leaving.get(&edge.ends[1])?).collect();
    let mut arrivals = vec![0; edges.len()];
    nexts.iter().flatten().for_each(|&next| arrivals[next] += 1);
    let mut is_first = vec![true; edges.len()];
    for (edge, next) in edges.iter().zip(&mut nexts) {
        *next = next.filter(|&next| arrivals[next] == 1 && edges[next].sides == edge.sides);
        next.iter().for_each(|&next| is_first[next] = false);
    }

    let mut is_joined = vec![false; edges.len()];
    let mut chains = Vec::new();
    for first in (0..edges.len()).filter(|&edge| is_first[edge]).chain(0..edges.len()) {
        if is_joined[first] {
            continue;
        }
        let end = |edge: usize, end: usize| edges[edge].ends[end].as_i64vec2() * VERTEX_STEP;
        let (mut points, mut next) = (vec![end(first, 0)], Some(first));
        while let Some(edge) = next.filter(|&edge| !std::mem::replace(&mut is_joined[edge], true)) {
            if matches!(points[..], [.., before, last] if turn(before, last, end(edge, 1)) == 0) {
                points.pop();
            }
            points.push(end(edge, 1));
            next = nexts[edge];
        }
        let (is_loop, (area, beyond)) = (!is_first[first], edges[first].sides);
        if is_loop {
            points.pop();
            if turn(points[points.len() - 1], points[0], points[1]) == 0 {
                points.remove(0);
            }
        }
        chains.push(Chain { points, is_loop, area, beyond });
    }
    chains
}
