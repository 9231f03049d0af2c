//! The mesh's polygons: a tile's of a baked mesh, or all of a ready-made one with its heights.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::extent::Span;
use super::nodes::Runs;
use super::values::Sink;
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{
    Cell, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL, cell_corner, length, ring_pairs, turn,
};
use crate::mesh::{NavMesh, Outline, PolygonId};

/// The tiles that a side can lead into, in the order of their numbers in the file.
const TILES_BEYOND: [Cell; 5] = [Cell::ZERO, Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y];

/// The most corners of a polygon, and the most polygons round a point. Joining polygons takes the square of each.
const MAX_CORNERS: usize = 4096;

/// `heights` has one for each edge, if the mesh is ready-made.
pub(super) fn write(mesh: &NavMesh, key: Cell, origin: Point, heights: Option<&[f32]>, sink: &mut Sink) {
    let polygons = |key: Cell| mesh.tiles.at(key).map_or(0..0, |tile| tile.polygons.clone());
    let around = TILES_BEYOND.map(|offset| polygons(key + offset));
    let number = |beyond: PolygonId| {
        let tile = around.iter().position(|tile| tile.contains(&beyond.0))?;
        Some(1 + tile + TILES_BEYOND.len() * (beyond.0 - around[tile].start) as usize)
    };
    sink.number(polygons(key).len());
    for polygon in polygons(key).map(PolygonId) {
        if heights.is_none() {
            sink.number(mesh.polygons[polygon].region as usize);
            sink.number(mesh.polygons[polygon].area.index());
        }
        sink.number(mesh.sides(polygon).len());
        for (id, edge) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)) {
            (edge.from - origin).to_array().into_iter().for_each(|units| sink.signed(units));
            sink.number(edge.neighbour.and_then(number).unwrap_or(0));
            if let Some(heights) = heights {
                sink.floats(&[heights[id.0 as usize]]);
            }
        }
    }
}

/// A tile's polygons, which must be exactly convex and lie over their regions' nodes.
pub(super) fn read_baked(file: &mut Bytes, key: Cell, side: i32, nodes: &Runs) -> Result<Vec<Outline>, Fault> {
    let (origin, width) = (cell_corner(key * side), i64::from(side) * UNITS_PER_CELL);
    // In halves of a square lattice unit. Polygons do not overlap, and checking them takes time by their area.
    let mut room = (nodes.node_count as i64).saturating_mul(2 * UNITS_PER_CELL * UNITS_PER_CELL);
    let mut regions = 0;
    let outlines = file.list("polygons", |file| {
        let start = file.position();
        let (region, area) = (file.number(nodes.region_count(), "a polygon's region")? as u32, file.area()?);
        let mut corners = file.list("corners", |file| corner(file, key, width))?;
        let points: Vec<Point> = corners.iter().map(|corner| corner.0).collect();
        let refuse = |problem: &str| Err(Fault::new(format!("this polygon {problem}")).at_byte(start));
        if ![region, region + 1].contains(&regions) {
            return refuse("is not in the order of the regions");
        }
        let has_no_length = ring_pairs(&points).any(|(a, b)| a == b);
        if !is_convex(&points, 0.0) || twice_area(&points) <= 0 || has_no_length {
            return refuse("is not convex, or has too few or too many corners");
        }
        (regions, room) = (region + 1, room - twice_area(&points));
        if room < 0 || !rows(&points).all(|(row, columns)| nodes.covers(region, row, columns)) {
            return refuse("does not lie over its region's cells");
        }
        corners.iter_mut().for_each(|corner| corner.0 += origin);
        Ok(Outline { region, area, corners })
    })?;
    if regions as usize != nodes.region_count() {
        return Err(file.fault("the tile that ends here has a region with no polygons"));
    }
    check_fans(&outlines).map_err(|cause| file.fault(cause)).map(|()| outlines)
}

/// The polygons, and the height of each of their corners. They are only as convex as their own file's rounding left
/// them.
pub(super) fn read_ready_made(file: &mut Bytes) -> Result<(Vec<Outline>, Vec<f32>), Fault> {
    let (mut heights, mut span) = (Vec::new(), Span::default());
    let outlines = file.list("polygons", |file| {
        let start = file.position();
        let corners = file.list("corners", |file| {
            let corner = corner(file, Cell::ZERO, MAX_CELLS_FROM_ORIGIN as i64 * UNITS_PER_CELL)?;
            span.include(corner.0).map_err(|cause| file.fault(cause))?;
            file.height().map(|height| heights.push(height)).map(|()| corner)
        })?;
        let points: Vec<Point> = corners.iter().map(|corner| corner.0).collect();
        let farthest = points.iter().map(|point| point.abs().max_element()).max().unwrap_or(0);
        match is_convex(&points, 2e-5 * farthest as f64 + UNITS_PER_CELL as f64 / 64.0) {
            true => Ok(Outline { region: 0, area: AreaType::GROUND, corners }),
            false => Err(Fault::new("this polygon is not convex, or has too few or too many corners").at_byte(start)),
        }
    })?;
    check_fans(&outlines).map_err(|cause| file.fault(cause)).map(|()| (outlines, heights))
}

/// `reach` is the greatest coordinate.
fn corner(file: &mut Bytes, key: Cell, reach: i64) -> Result<(Point, Option<(Cell, u32)>), Fault> {
    let point = Point::new(file.signed(reach, "a corner's X")?, file.signed(reach, "a corner's Z")?);
    let beyond = file.number(u32::MAX as usize, "the polygon beyond a side")?.checked_sub(1);
    let tiles = TILES_BEYOND.len();
    Ok((point, beyond.map(|number| (key + TILES_BEYOND[number % tiles], (number / tiles) as u32))))
}

fn twice_area(points: &[Point]) -> i64 {
    ring_pairs(points).map(|(&a, &b)| turn(points[0], a, b)).sum()
}

/// Whether it never turns right and goes round only once, give or take `slack` lattice units at each corner.
fn is_convex(points: &[Point], slack: f64) -> bool {
    let count = points.len();
    let turns_left = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| points[(corner + step) % count]);
        turn(a, b, c) as f64 >= -slack * (length(b - a) + length(c - b))
    };
    let goes_round_once = || {
        let size = points.iter().fold(Point::MIN, |max, &at| max.max(at))
            - points.iter().fold(Point::MAX, |min, &at| min.min(at));
        let perimeter: i64 = ring_pairs(points).map(|(&a, &b)| (b - a).abs().element_sum()).sum();
        (perimeter - 2 * size.element_sum()) as f64 <= slack * count as f64
    };
    (3..=MAX_CORNERS).contains(&count) && (0..count).all(turns_left) && goes_round_once()
}

/// Each row of cells that a convex polygon reaches into, with the columns that it reaches into there.
fn rows(points: &[Point]) -> impl Iterator<Item = (i32, Range<i32>)> {
    let cells = |low: i64, high: i64, unit: i64| low.div_euclid(unit) as i32..-(-high).div_euclid(unit) as i32;
    let (low, high) = points.iter().fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
    let rows = cells(low, high, UNITS_PER_CELL);
    let mut columns = vec![Range { start: i32::MAX, end: i32::MIN }; rows.len()];
    for (&a, &b) in ring_pairs(points).filter(|(a, b)| a.y != b.y) {
        let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
        for row in cells(a.y, b.y, UNITS_PER_CELL) {
            // Where the side enters and leaves the row, times its own depth, so as to stay whole.
            let [near, far] = [row, row + 1].map(|border| {
                a.x * (b.y - a.y) + (b.x - a.x) * ((i64::from(border) * UNITS_PER_CELL).clamp(a.y, b.y) - a.y)
            });
            let (own, all) = (
                cells(near.min(far), near.max(far), UNITS_PER_CELL * (b.y - a.y)),
                &mut columns[(row - rows.start) as usize],
            );
            *all = all.start.min(own.start)..all.end.max(own.end);
        }
    }
    rows.zip(columns)
}

fn check_fans(outlines: &[Outline]) -> Result<(), String> {
    let mut counts: FxHashMap<Point, usize> = FxHashMap::default();
    let corners = outlines.iter().filter(|_| outlines.len() > MAX_CORNERS).flat_map(|outline| &outline.corners);
    corners.for_each(|corner| *counts.entry(corner.0).or_default() += 1);
    match counts.values().all(|&count| count <= MAX_CORNERS) {
        true => Ok(()),
        false => Err(format!("more than {MAX_CORNERS} polygons meet at one point, which is the limit")),
    }
}

/// Checks that every side that is not a wall has its like in the polygon beyond. `tile` finds a tile's polygons.
pub(super) fn check_portals<'a>(
    key: Cell,
    outlines: &[Outline],
    tile: impl Fn(Cell) -> Option<&'a [Outline]>,
) -> Result<(), &'static str> {
    for (place, outline) in (0..).zip(outlines) {
        for (&(from, beyond), &(to, _)) in ring_pairs(&outline.corners) {
            let Some((other_key, other)) = beyond else { continue };
            let other =
                tile(other_key).and_then(|tile| tile.get(other as usize)).filter(|_| beyond != Some((key, place)));
            let leads_back =
                |(start, end): (&(Point, _), &(Point, _))| *start == (to, Some((key, place))) && end.0 == from;
            if !other.is_some_and(|other| ring_pairs(&other.corners).any(leads_back)) {
                return Err("a polygon leads to one that is not there, or does not lead back");
            }
        }
    }
    Ok(())
}
