//! Finds the polygons across each seam, and splits the seam so that neighbours share whole sides.
//!
//! Only the tiles' own polygons and heights are used. So tiles join up wherever they came from, and in any order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::outline::{Across, PolygonAddress, StitchedSide};
use super::{Heights, MeshTileData};
use crate::common::geometry::{Cell, Point, ring_pairs};
use crate::common::tile_map::SIDE_OFFSETS;

/// The line that a seam lies on, with its direction: the seam's unit direction, and its coordinate on the other axis.
type Line = (Point, i64);

struct Seam<'a> {
    line: Line,
    /// The coordinates that it covers along the line.
    extent: Range<i64>,
    polygon: PolygonAddress,
    heights: Heights<'a>,
    /// The least corner of the polygon's bounding box.
    anchor: Point,
    /// The polygon's lowest and highest points.
    height_range: [f32; 2],
}

impl Seam<'_> {
    fn point(&self, along: i64) -> Point {
        let (direction, across) = self.line;
        if direction.x == 0 { Point::new(across, along) } else { Point::new(along, across) }
    }

    fn height(&self, along: i64) -> f32 {
        self.heights.at((self.point(along) - self.anchor).as_dvec2())
    }
}

pub(super) struct Stitcher<'a> {
    /// Each tile's seams, in the order of its polygons and their sides.
    seams: FxHashMap<Cell, Vec<Seam<'a>>>,
    /// Floors that are farther apart than this are on different storeys, in metres.
    storey_gap: f32,
}

impl<'a> Stitcher<'a> {
    /// `tiles` must include the neighbours of every tile that will be stitched.
    pub(super) fn new(tiles: impl Iterator<Item = (Cell, &'a MeshTileData)>, storey_gap: f32) -> Self {
        Self { seams: tiles.map(|(key, tile)| (key, seams_of(key, tile))).collect(), storey_gap }
    }

    /// The sides of each of a tile's polygons.
    pub(super) fn stitch(&self, key: Cell, tile: &MeshTileData) -> Vec<Vec<StitchedSide>> {
        let keys = SIDE_OFFSETS.into_iter().chain([Cell::ZERO]).map(|offset| key + offset);
        let mut near: Vec<&Seam> = keys.filter_map(|key| self.seams.get(&key)).flatten().collect();
        let order = |(direction, across): Line| (direction.to_array(), across);
        near.sort_by_key(|seam| order(seam.line));
        let mut own = self.seams[&key].iter();
        let stitch_polygon = |corners: &[(Point, Across)]| {
            let mut sides = Vec::with_capacity(corners.len());
            for &(from, across) in corners {
                match across {
                    Across::Wall | Across::Cover => sides.push(StitchedSide { from, neighbour: None, across }),
                    Across::Polygon(index) => sides.push(StitchedSide { from, neighbour: Some((key, index)), across }),
                    Across::Seam => {
                        let seam = own.next().expect("every seam was listed");
                        let facing = order((-seam.line.0, seam.line.1));
                        let after = &near[near.partition_point(|other| order(other.line) < facing)..];
                        let facing = after.iter().copied().take_while(|other| order(other.line) == facing);
                        self.split(seam, facing, &mut sides);
                    }
                }
            }
            sides
        };
        tile.outlines.iter().map(|outline| &*outline.corners).map(stitch_polygon).collect()
    }

    /// Adds one side for each polygon across a seam, and one for each stretch that has none.
    fn split<'b>(&self, seam: &Seam, facing: impl Iterator<Item = &'b Seam<'b>>, sides: &mut Vec<StitchedSide>) {
        let [low, high] = seam.height_range;
        let near =
            facing.filter(|other| (other.height_range[0] - high).max(low - other.height_range[1]) <= self.storey_gap);
        let overlaps = near.filter_map(|other| {
            let shared = seam.extent.start.max(other.extent.start)..seam.extent.end.min(other.extent.end);
            let middle = shared.start.midpoint(shared.end);
            (!shared.is_empty()).then(|| ((seam.height(middle) - other.height(middle)).abs(), shared, other.polygon))
        });
        // Where several storeys cross the line, the one that is nearest in height takes the stretch.
        let mut overlaps: Vec<_> = overlaps.filter(|&(rise, ..)| rise <= self.storey_gap).collect();
        overlaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut taken: Vec<(Range<i64>, PolygonAddress)> = Vec::new();
        for (_, shared, polygon) in overlaps {
            if taken.iter().all(|(other, _)| other.end <= shared.start || shared.end <= other.start) {
                taken.push((shared, polygon));
            }
        }

        // Multiplying by the sign makes the coordinates rise in the seam's direction.
        let sign = seam.line.0.element_sum();
        let directed = |range: &Range<i64>| if sign > 0 { range.clone() } else { -range.end..-range.start };
        taken.sort_by_key(|(shared, _)| directed(shared).start);
        let mut add = |start: i64, neighbour| {
            sides.push(StitchedSide { from: seam.point(start * sign), neighbour, across: Across::Seam })
        };
        let Range { start: mut reached, end } = directed(&seam.extent);
        for (shared, polygon) in taken {
            let shared = directed(&shared);
            if reached < shared.start {
                add(reached, None);
            }
            add(shared.start, Some(polygon));
            reached = shared.end;
        }
        if reached < end {
            add(reached, None);
        }
    }
}

fn seams_of(key: Cell, tile: &MeshTileData) -> Vec<Seam<'_>> {
    let mut seams = Vec::new();
    for (index, outline) in tile.outlines.iter().enumerate() {
        let mut measured = None;
        for (&(from, _), &(to, _)) in ring_pairs(&outline.corners).filter(|(corner, _)| corner.1 == Across::Seam) {
            let heights = tile.contents.heights.of(index);
            let (anchor, height_range) = *measured.get_or_insert_with(|| {
                let [min, max] = outline.bounds();
                (min, heights.range((max - min).as_dvec2()))
            });
            let (along, across) = if from.x == to.x { ([from.y, to.y], from.x) } else { ([from.x, to.x], from.y) };
            let (line, extent) = (((to - from).signum(), across), along[0].min(along[1])..along[0].max(along[1]));
            seams.push(Seam { line, extent, polygon: (key, index as u32), heights, anchor, height_range });
        }
    }
    seams
}
