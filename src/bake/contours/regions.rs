//! Splits a tile's floor into regions that do not overlap themselves in plan view, like Recast's layers.
//!
//! In a region, no two spans share a cell, and spans in adjacent cells are always connected. Regions grow by whole
//! east-west runs of spans, so the seam between two storeys is one straight line.

use std::collections::VecDeque;

use crate::bake::walkable::{SpanId, TileFloor};
use crate::common::geometry::Cell;
use crate::grid::Side;

/// The region of a span that is outside the tile or the mesh.
const NONE: u32 = u32::MAX;
/// The region of a span that is waiting for one.
const UNASSIGNED: u32 = NONE - 1;

pub(crate) struct Regions {
    /// The spans of each region.
    pub(crate) members: Vec<Vec<SpanId>>,
    of_span: Vec<u32>,
}

impl Regions {
    #[inline]
    pub(crate) fn of(&self, span: SpanId) -> u32 {
        self.of_span[span.0 as usize]
    }
}

pub(crate) fn partition(tile: &TileFloor) -> Regions {
    let own = tile.spans.window.own;
    let mut of_span = vec![NONE; tile.spans.all.len()];
    let in_mesh = || tile.spans.within(own).filter(|&span| tile.walkable.is_in_mesh(span));
    in_mesh().for_each(|span| of_span[span.0 as usize] = UNASSIGNED);
    let size = own.max - own.min + 3;
    let mut builder = RegionBuilder {
        tile,
        regions: Regions { members: Vec::new(), of_span },
        origin: own.min - 1,
        width: size.x,
        occupants: vec![(NONE, SpanId(0)); size.element_product() as usize],
    };
    in_mesh().for_each(|seed| {
        if builder.regions.of(seed) == UNASSIGNED {
            builder.grow_from(seed);
        }
    });
    builder.regions
}

struct RegionBuilder<'a> {
    tile: &'a TileFloor,
    regions: Regions,
    /// The first cell of `occupants`, which covers the tile and a border of one cell.
    origin: Cell,
    width: i32,
    /// For each cell, the last region that claimed it, and the span that it claimed there.
    occupants: Vec<(u32, SpanId)>,
}

impl RegionBuilder<'_> {
    fn grow_from(&mut self, seed: SpanId) {
        let region = self.regions.members.len() as u32;
        let (mut members, mut candidates) = (Vec::new(), VecDeque::from([seed]));
        while let Some(candidate) = candidates.pop_front() {
            if self.regions.of(candidate) != UNASSIGNED {
                continue;
            }
            let builder = &*self;
            let along = |from, side| std::iter::successors(Some(from), move |&span| builder.unassigned(span, side));
            let start = members.len();
            members.extend(along(along(candidate, Side::West).last().unwrap_or(candidate), Side::East));
            // A run's cells are consecutive, and so are their places in `occupants`.
            let first = self.index_of(self.tile.spans.all[members[start]].cell);
            if !(first..).zip(&members[start..]).all(|(index, &span)| self.fits(region, index, span)) {
                members.truncate(start);
                continue;
            }
            let mut last_beside = [None; 2];
            for (index, &span) in (first..).zip(&members[start..]) {
                self.regions.of_span[span.0 as usize] = region;
                self.occupants[index] = (region, span);
                for (last, side) in last_beside.iter_mut().zip([Side::North, Side::South]) {
                    // Queue only the first span of each adjacent run.
                    let next = self.unassigned(span, side);
                    let before = std::mem::replace(last, next);
                    let starts_run =
                        |&next: &SpanId| before.is_none() || self.tile.connections.get(next, Side::West) != before;
                    if let Some(next) = next.filter(starts_run) {
                        candidates.push_back(next);
                    }
                }
            }
        }
        self.regions.members.push(members);
    }

    #[inline]
    fn unassigned(&self, span: SpanId, side: Side) -> Option<SpanId> {
        self.tile.connections.get(span, side).filter(|&next| self.regions.of(next) == UNASSIGNED)
    }

    #[inline]
    fn index_of(&self, cell: Cell) -> usize {
        (cell - self.origin).dot(Cell::new(1, self.width)) as usize
    }

    /// Whether a region can take a span without overlapping itself or hiding a wall.
    #[inline]
    fn fits(&self, region: u32, index: usize, span: SpanId) -> bool {
        let is_consistent = |side: Side| {
            let (owner, member) =
                self.occupants[index.wrapping_add_signed(side.offset().dot(Cell::new(1, self.width)) as isize)];
            owner != region || self.tile.connections.get(span, side) == Some(member)
        };
        self.occupants[index].0 != region && Side::ALL.into_iter().all(is_consistent)
    }
}
