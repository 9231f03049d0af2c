//! Measures how far floor is from the walls and drops that erode it, and how wide a passage is between two of them.

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bake::{Config, SurfaceId, SurfaceMap};
use crate::common::convex;
use crate::common::geometry::{CELL, Cell, CellBounds, nearest_on_segment};

/// Two edges are the sides of a passage if the cosine between the directions to them is below this. The walls of a
/// square corner have 0.
const OPPOSITE: f64 = -0.3;

/// Two edges are on the same side of a point if that cosine is above this.
const SAME_SIDE: f64 = 0.2;

/// In cells.
const ROUNDING: f64 = 1e-6;

/// How far inside a ledge a cell is measured from if its centre is over the drop, in cells.
const INSET: f64 = 0.05;

/// A piece of wall or ledge in plan view. Its unit is the cell.
type Segment = [DVec2; 2];

/// The walls and ledges, each with the height of the floor beside it, in square buckets.
#[derive(Clone)]
pub(super) struct Edges {
    /// The side of a bucket, and the greatest distance that is measured, in cells.
    reach: f64,
    buckets: FxHashMap<Cell, Vec<(Segment, f32)>>,
}

impl Edges {
    pub(super) fn new(config: &Config) -> Self {
        Self { reach: 2.0 * f64::from(config.radius) + 2.0, buckets: FxHashMap::default() }
    }

    fn bucket(&self, point: DVec2) -> Cell {
        (point / self.reach).floor().as_ivec2()
    }

    pub(super) fn add(&mut self, segments: &[Segment], height: f32) {
        for &segment in segments {
            self.buckets.entry(self.bucket(segment[0].midpoint(segment[1]))).or_default().push((segment, height));
        }
    }
}

impl SurfaceMap {
    /// The edges within reach of a point, on its own storey.
    fn edges_near(&mut self, point: DVec2, height: f32) -> Vec<Segment> {
        let [min, max] = [-1.0, 1.0].map(|sign| self.tile_of((point + sign * self.edges.reach).floor().as_ivec2()));
        CellBounds { min, max }.cells().for_each(|key| self.ensure_tile(key));
        let buckets = CellBounds::of(self.edges.bucket(point)).grown(1).cells();
        let near = buckets.filter_map(|bucket| self.edges.buckets.get(&bucket)).flatten();
        let is_near = |&&(segment, beside): &&(Segment, f32)| {
            (beside - height).abs() <= self.strict.headroom / 2.0
                && offset(point, segment).length() < self.edges.reach - 1.0
        };
        near.filter(is_near).map(|&(segment, _)| segment).collect()
    }

    /// The distance from a position to the nearest wall or drop in metres, if there is one within about a body's width.
    pub(crate) fn clearance_at(&mut self, position: Vec3) -> Option<f32> {
        let point = self.strict.lattice.units(position) / CELL;
        let edge = nearest(point, self.edges_near(point, position.y))?;
        Some(offset(point, edge).length() as f32 * self.cell_size())
    }

    /// The width of the passage that a surface lies in, in metres, if it is at most about the agent's.
    pub(crate) fn width_at(&mut self, id: SurfaceId) -> Option<f32> {
        let surface = Some(self.surfaces[id]).filter(|surface| surface.is_floor)?;
        let mut point = surface.cell.as_dvec2() + 0.5;
        let edges = self.edges_near(point, surface.height);
        let first = nearest(point, edges.iter().copied())?;
        if surface.overhangs {
            point += offset(point, first) + offset(point, first).normalize_or_zero() * INSET;
        }
        let towards = |edge: Segment| offset(point, edge).normalize_or_zero();
        // A wall that runs away from a corner has pieces on the far side too, but each has a nearer piece beside it.
        let is_nearest_piece = |edge: Segment| {
            let is_nearer = |other: Segment| offset(point, other).length() < offset(point, edge).length() - ROUNDING;
            !edges.iter().any(|&other| is_nearer(other) && towards(other).dot(towards(edge)) > SAME_SIDE)
        };
        let opposite = edges.iter().copied().filter(|&edge| towards(edge).dot(towards(first)) < OPPOSITE);
        let second = nearest(point, opposite.filter(|&edge| is_nearest_piece(edge)))?;
        Some(convex::distance(&first, &second) as f32 * self.cell_size())
    }
}

fn offset(point: DVec2, [from, to]: Segment) -> DVec2 {
    nearest_on_segment(from, to, point) - point
}

fn nearest(point: DVec2, segments: impl IntoIterator<Item = Segment>) -> Option<Segment> {
    let distance = |segment: &Segment| offset(point, *segment).length_squared();
    segments.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
