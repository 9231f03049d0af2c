//! The second pass over a chain, which moves it as far as its tolerances allow.

use glam::DVec2;

use super::{Rectangle, TileCentre, Tolerance, chains_near};
use crate::bake::contours::outline::VERTEX_STEP;
use crate::bake::contours::{Beyond, Chain};
use crate::common::geometry::{CELL, Point, ROUNDING_SHIFT, cross, nearest_on_segment, segment_contains, turn};

/// How far a sharp corner may stand out from the round one that it replaces. Paths bend round it, so this is small.
const MITRE: f64 = 0.55 * CELL;

/// The area that a collapse sweeps, and in the low bits its rank among equals.
type Cost = u64;

/// The cost of a collapse that is not possible.
const IMPOSSIBLE: Cost = Cost::MAX;

/// A way to take one vertex out of a chain.
#[derive(Clone, Copy)]
enum Collapse {
    /// Joins the vertex's two neighbours.
    Drop,
    /// Extends the edges before and after the one that starts at the vertex, until they meet at this point.
    Mitre(Point),
}

/// Takes vertices out of one chain for as long as any may go, beginning with those that change its area the least.
pub(super) struct Decimation<'a> {
    pub(super) outline: &'a mut [Chain],
    pub(super) bounds: &'a [Rectangle],
    pub(super) index: usize,
    /// The chain's points at the start.
    pub(super) traced: Vec<DVec2>,
    /// For each vertex, the nearest of the traced points.
    pub(super) sources: Vec<usize>,
    /// How far the chain may move to its left, and to its right.
    pub(super) tolerances: [Tolerance; 2],
    pub(super) centre: TileCentre,
}

impl Decimation<'_> {
    pub(super) fn run(mut self) {
        if let Beyond::Area(_) = self.outline[self.index].beyond {
            self.cut_stairs(0, self.sources.len() - 1);
        }
        let mut costs: Vec<_> = (0..self.sources.len()).map(|vertex| self.costs(vertex)).collect();
        loop {
            let all = costs.as_flattened();
            let least = all.iter().fold(IMPOSSIBLE, |least, &cost| least.min(cost));
            let Some(at) = all.iter().position(|&cost| cost == least).filter(|_| least != IMPOSSIBLE) else { return };
            let vertex = at / 2;
            let collapse = if at % 2 == 0 { Some(Collapse::Drop) } else { self.mitre_tip(vertex).map(Collapse::Mitre) };
            if !collapse.is_some_and(|collapse| self.apply(vertex, collapse)) {
                costs[vertex][at % 2] = IMPOSSIBLE;
                continue;
            }
            costs.remove(vertex);
            let count = costs.len();
            for near in (0..4).map(|step| (vertex + 2 * count + step - 2) % count) {
                costs[near] = self.costs(near);
            }
        }
    }

    /// Replaces each staircase between two vertices with one edge. Taking its stairs out one at a time would leave
    /// some, since a part of a staircase seems to run in another direction than the whole.
    fn cut_stairs(&mut self, first: usize, last: usize) {
        let Chain { points, is_loop, .. } = &self.outline[self.index];
        let (ends, is_whole_loop) = ([points[first], points[last]], *is_loop && last - first + 1 == points.len());
        let [from, to] = ends.map(|end| end.as_dvec2());
        let off =
            |at: usize| nearest_on_segment(from, to, points[at].as_dvec2()).distance(points[at].as_dvec2()) as i64;
        let Some(farthest) = (first + 1..last).max_by_key(|&at| (off(at), self.centre.rank(points[at]))) else {
            return;
        };
        if !is_whole_loop
            && self.is_faithful(ends, [self.sources[first], self.sources[last]])
            && self.is_free(&points[first..=last], &ends)
        {
            self.outline[self.index].points.drain(first + 1..last);
            self.sources.drain(first + 1..last);
        } else {
            self.cut_stairs(farthest, last);
            self.cut_stairs(first, farthest);
        }
    }

    /// The index of the vertex that is some steps along the chain from another.
    fn step(&self, vertex: usize, by: isize) -> Option<usize> {
        let (to, count) = (vertex as isize + by, self.sources.len() as isize);
        match self.outline[self.index].is_loop {
            true => (count > 3).then(|| (to + count * (isize::from(to < 0) - isize::from(to >= count))) as usize),
            false => (0..count).contains(&to).then_some(to as usize),
        }
    }

    fn point(&self, vertex: usize, by: isize) -> Option<Point> {
        Some(self.outline[self.index].points[self.step(vertex, by)?])
    }

    /// Where the edges before and after the one that starts at a vertex would meet.
    fn mitre_tip(&self, vertex: usize) -> Option<Point> {
        let point = |by: isize| self.point(vertex, by);
        let (before, at, next, after) = (point(-1)?, point(0)?, point(1)?, point(2)?);
        let (arriving, leaving, edge) = (at - before, after - next, next - at);
        let bends = [cross(arriving, edge), cross(edge, leaving), cross(arriving, leaving)];
        if bends[0] == 0 || bends.iter().any(|bend| bend.signum() != bends[0].signum()) {
            return None;
        }
        let extension = arriving.as_dvec2() * (bends[1] as f64 / bends[2] as f64);
        (extension.length_squared() < (1e3 * CELL).powi(2)).then(|| on_lattice(at.as_dvec2() + extension))
    }

    /// The costs of dropping a vertex, and of a mitre that starts there.
    fn costs(&self, vertex: usize) -> [Cost; 2] {
        let [Some(before), Some(at), Some(next)] = [-1, 0, 1].map(|by| self.point(vertex, by)) else {
            return [IMPOSSIBLE; 2];
        };
        let cost = |from: Point, apex: Point| {
            let area = (turn(from, apex, next).abs() / VERTEX_STEP.pow(2)).min(i32::MAX.into());
            let [x, z] = self.centre.rank(apex).map(|units| (units / VERTEX_STEP).min(u16::MAX.into()));
            (area << 32 | x << 16 | z) as Cost
        };
        [cost(before, at), self.mitre_tip(vertex).map_or(IMPOSSIBLE, |tip| cost(at, tip))]
    }

    /// Makes a collapse if it is allowed, and returns whether it was.
    fn apply(&mut self, vertex: usize, collapse: Collapse) -> bool {
        let vertices = [-1, 0, 1, 2].map(|by| self.step(vertex, by).unwrap_or(vertex));
        let [before, at, next, after] = vertices.map(|vertex| self.outline[self.index].points[vertex]);
        let sources = vertices.map(|vertex| self.sources[vertex]);
        match collapse {
            Collapse::Drop => {
                if !self.may_span([sources[0], sources[2]])
                    || !self.is_faithful([before, next], [sources[0], sources[2]])
                    || !self.is_free(&[before, at, next], &[before, next])
                {
                    return false;
                }
            }
            Collapse::Mitre(tip) => {
                let distance = |source: &usize| self.traced[*source].distance_squared(tip.as_dvec2());
                let nearest = self.between([sources[1], sources[2]]).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let source = nearest.unwrap_or(sources[1]);
                let foot = self.nearest_traced(tip, [sources[0], sources[3]]);
                let offset = tip.as_dvec2() - foot;
                let is_room_corner = turn(before, at, next) > 0;
                // A tip that stands out too far is drawn back, which leans its two edges towards the obstacle.
                let tip = if is_room_corner { tip } else { on_lattice(foot + offset.clamp_length_max(MITRE)) };
                if !self.centre.is_in_tile(tip)
                    || (is_room_corner && offset.length() > self.tolerances[1].across(DVec2::X))
                    || !self.is_faithful([before, tip], [sources[0], source])
                    || !self.is_faithful([tip, after], [source, sources[3]])
                    || !self.is_free(&[before, at, next, after], &[before, tip, after])
                {
                    return false;
                }
                (self.outline[self.index].points[vertices[2]], self.sources[vertices[2]]) = (tip, source);
            }
        }
        self.outline[self.index].points.remove(vertex);
        self.sources.remove(vertex);
        true
    }

    /// Whether an edge may join two traced points. On a wall that follows the cells, it may cut off a stair, but not
    /// the corner of a room or the end of a corridor. So its ends must be corners of the obstacle.
    fn may_span(&self, sources: [usize; 2]) -> bool {
        let (count, Chain { is_loop, beyond, .. }) = (self.traced.len(), &self.outline[self.index]);
        let is_anchor = |source: usize| {
            let [before, at, after] = [count - 1, 0, 1].map(|step| self.traced[(source + step) % count]);
            (!is_loop && (source == 0 || source == count - 1)) || (at - before).perp_dot(after - at) < 0.0
        };
        *beyond != Beyond::Wall
            || !matches!(self.tolerances[0], Tolerance::Staircase)
            || sources.into_iter().all(is_anchor)
    }

    /// The indices of the traced points from one to another. They wrap round in a loop.
    fn between(&self, [first, last]: [usize; 2]) -> impl Iterator<Item = usize> + Clone + use<> {
        let count = self.traced.len();
        (first..=if last < first { last + count } else { last })
            .map(move |index| if index < count { index } else { index - count })
    }

    fn nearest_traced(&self, point: Point, sources: [usize; 2]) -> DVec2 {
        let (point, traced) = (point.as_dvec2(), self.between(sources).map(|source| self.traced[source]));
        let to_edges = traced.clone().zip(traced.skip(1)).map(|(from, to)| nearest_on_segment(from, to, point));
        to_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    /// Whether an edge is near enough to the traced points between its ends.
    fn is_faithful(&self, edge: [Point; 2], sources: [usize; 2]) -> bool {
        let [from, to] = edge.map(|end| end.as_dvec2());
        let [left, right] = self.tolerances.map(|tolerance| tolerance.across(to - from));
        let inner = self.between(sources).skip(1).take_while(|&source| source != sources[1]);
        inner.map(|source| self.traced[source]).all(|point| {
            let limit = if (to - from).perp_dot(point - from) > 0.0 { right } else { left };
            nearest_on_segment(from, to, point).distance_squared(point) <= limit * limit
        })
    }

    /// Whether a stretch of the chain can move to a new course between the same ends, without touching any other edge.
    fn is_free(&self, old: &[Point], new: &[Point]) -> bool {
        let ends = [old[0], old[old.len() - 1]];
        let within = Rectangle::around([Rectangle::around(old).0, Rectangle::around(new).0].as_flattened());
        let is_swept = |point: Point| {
            let edges = old.array_windows().chain(new.array_windows());
            let crosses_ray =
                |&&[a, b]: &&[Point; 2]| (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0) == (b.y > a.y);
            !ends.contains(&point) && edges.filter(crosses_ray).count() % 2 == 1
        };
        let is_in_the_way = |edge: [Point; 2]| {
            within.meets(Rectangle::around(&edge))
                && !old.array_windows().any(|&own| own == edge)
                && (edge.into_iter().any(is_swept) || new.array_windows().any(|&moved| meet(moved, edge, ends)))
        };
        let is_simple = ends[0] != ends[1] && new.array_windows().all(|[from, to]| from != to);
        is_simple && !chains_near(self.outline, self.bounds, within).any(|(_, chain)| chain.edges().any(is_in_the_way))
    }
}

fn on_lattice(point: DVec2) -> Point {
    // In a portable build, `f64::round_ties_even` is a slow function call.
    (point / VERTEX_STEP as f64 + ROUNDING_SHIFT - ROUNDING_SHIFT).as_i64vec2() * VERTEX_STEP
}

/// Whether two segments have any point in common, other than an end that is one of `joints`.
fn meet(first: [Point; 2], second: [Point; 2], joints: [Point; 2]) -> bool {
    let sides = |[a, b]: [Point; 2], ends: [Point; 2]| ends.map(|end| turn(a, b, end).signum());
    let touches = |[a, b]: [Point; 2], ends: [Point; 2]| {
        ends.into_iter().any(|end| segment_contains(a, b, end) && !(joints.contains(&end) && [a, b].contains(&end)))
    };
    let ([a, b], [c, d]) = (sides(first, second), sides(second, first));
    let is_same = first == second || first == [second[1], second[0]];
    (a * b < 0 && c * d < 0) || is_same || touches(first, second) || touches(second, first)
}
