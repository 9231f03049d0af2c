//! The real walls round a tile's niches. The mesh's border is a radius away from them, so it cannot tell on its own
//! which side of a thin wall a point is on.

use glam::{DVec2, I16Vec2};

use super::{MeshTile, NavMesh};
use crate::common::geometry::{CellBounds, Point, UNITS_PER_CELL, rounded};

/// A barrier's ends are multiples of this many lattice units from the origin.
const STEP: i64 = UNITS_PER_CELL / 32;

/// A straight stretch of wall, in plan view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Barrier {
    /// In steps from the tile's first corner.
    pub(crate) ends: [I16Vec2; 2],
    /// The lowest and the highest floor at its foot, in metres.
    pub(crate) floors: [f32; 2],
}

impl Barrier {
    /// `ends` are in cells from the tile's first corner.
    pub(crate) fn new(ends: [DVec2; 2], floors: [f32; 2]) -> Self {
        Self { ends: ends.map(|end| rounded(end * (UNITS_PER_CELL / STEP) as f64).as_i16vec2()), floors }
    }
}

impl NavMesh {
    /// How many barriers stand between a point at some height and another point. `limits` are how far below and how far above
    /// that height their floor may be.
    pub(crate) fn barriers_between(&self, ends: [Point; 2], height: f32, limits: [f32; 2]) -> usize {
        let Some(size) = self.tile_size else { return 0 };
        // A tile has the walls beside its own cells, which may stand in the next tile.
        let corners = [ends[0].min(ends[1]) - UNITS_PER_CELL, ends[0].max(ends[1]) + UNITS_PER_CELL];
        let [min, max] = corners.map(|corner| corner.div_euclid(Point::splat(size)).as_ivec2());
        let tiles = self.tiles.within(CellBounds { min, max });
        let in_tile = |tile: &MeshTile| {
            let origin = tile.contents.buckets.bounds[0].div_euclid(Point::splat(size)) * size;
            crossed(&tile.contents.barriers, ends.map(|end| (end - origin).as_dvec2() / STEP as f64), height, limits)
        };
        tiles.map(in_tile).sum()
    }
}

fn crossed(barriers: &[Barrier], [from, to]: [DVec2; 2], height: f32, [below, above]: [f32; 2]) -> usize {
    let is_between = |Barrier { ends, floors: [low, high] }: &&Barrier| {
        let [a, b] = ends.map(|end| end.as_dvec2());
        // A point that is within a step of the line is on it, since the ends are rounded.
        let [here, there] = [from, to].map(|point| (b - a).perp_dot(point - a));
        let is_across = here * there < 0.0 && here.abs() > a.distance(b);
        let is_in_span = (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) <= 0.0;
        is_across && is_in_span && low - above <= height && height <= high + below
    };
    barriers.iter().filter(is_between).count()
}
