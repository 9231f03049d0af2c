//! Writes, reads and checks polygons: one tile of a baked mesh, or a whole ready-made mesh with its heights.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::extent::Extent;
use super::nodes::NodeRuns;
use super::values::Writer;
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{
    Cell, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL, cell_corner, length, ring_pairs, turn,
};
use crate::mesh::{NavMesh, Outline, PolygonAddress, PolygonId};

/// The offsets of the tiles that a polygon's neighbour can be in, in the order of their numbers in the file.
const NEIGHBOUR_TILES: [Cell; 5] = [Cell::ZERO, Cell::X, Cell::Y, Cell::NEG_X, Cell::NEG_Y];

/// The most corners of a polygon, and the most polygons round a point. The time to join polygons is quadratic in each.
const MAX_CORNERS: usize = 4096;

/// How concave a ready-made polygon may be, as a fraction of its distance from the origin. Its own file rounded its
/// corners to a few digits.
const RELATIVE_SLACK: f64 = 2e-5;

/// How concave a ready-made polygon may be besides that, in lattice units, for rounding near the origin.
const ABSOLUTE_SLACK: f64 = UNITS_PER_CELL as f64 / 64.0;

/// Writes a tile's polygons. For a ready-made mesh, `heights` has one entry for each edge.
pub(super) fn write(mesh: &NavMesh, key: Cell, origin: Point, heights: Option<&[f32]>, writer: &mut Writer) {
    let polygons = |key: Cell| mesh.tiles.at(key).map_or(0..0, |tile| tile.polygons.clone());
    let around = NEIGHBOUR_TILES.map(|offset| polygons(key + offset));
    let number = |neighbour: PolygonId| {
        let tile = around.iter().position(|tile| tile.contains(&neighbour.0))?;
        Some(1 + tile + NEIGHBOUR_TILES.len() * (neighbour.0 - around[tile].start) as usize)
    };
    writer.number(polygons(key).len());
    for polygon in polygons(key).map(PolygonId) {
        if heights.is_none() {
            writer.number(mesh.polygons[polygon].region as usize);
            writer.number(mesh.polygons[polygon].area.index());
        }
        writer.number(mesh.sides(polygon).len());
        for (id, edge) in mesh.edge_ids(polygon).zip(mesh.sides(polygon)) {
            (edge.from - origin).to_array().into_iter().for_each(|units| writer.signed(units));
            writer.number(edge.neighbour.and_then(number).unwrap_or(0));
            if let Some(heights) = heights {
                writer.floats(&[heights[id.0 as usize]]);
            }
        }
    }
}

/// Reads a baked tile's polygons, which must be exactly convex and lie over their regions' nodes.
pub(super) fn read_baked(file: &mut Bytes, key: Cell, side: i32, nodes: &NodeRuns) -> Result<Vec<Outline>, Fault> {
    let (origin, width) = (cell_corner(key * side), i64::from(side) * UNITS_PER_CELL);
    // Checking a polygon takes time in proportion to its area, so the total is limited to that of the tile's nodes.
    let mut twice_area_left = (nodes.node_count as i64).saturating_mul(2 * UNITS_PER_CELL * UNITS_PER_CELL);
    let mut regions = 0;
    let outlines = file.list("polygons", |file| {
        let start = file.position();
        let (region, area) = (file.number(nodes.region_count(), "a polygon's region")? as u32, file.area()?);
        let mut corners = file.list("corners", |file| read_corner(file, key, width))?;
        let points: Vec<Point> = corners.iter().map(|corner| corner.0).collect();
        let refuse = |problem: &str| Err(Fault::new(format!("this polygon {problem}")).at_byte(start));
        if ![region, region + 1].contains(&regions) {
            return refuse("is not in the order of the regions");
        }
        let has_empty_side = ring_pairs(&points).any(|(a, b)| a == b);
        if !is_convex(&points, 0.0) || twice_area(&points) <= 0 || has_empty_side {
            return refuse("is not convex, or has too few or too many corners");
        }
        regions = region + 1;
        twice_area_left -= twice_area(&points);
        if twice_area_left < 0 || !rasterise(&points).all(|(row, columns)| nodes.covers(region, row, columns)) {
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

/// Reads a ready-made mesh's polygons, and the height of each corner. The polygons may be very slightly concave.
pub(super) fn read_ready_made(file: &mut Bytes) -> Result<(Vec<Outline>, Vec<f32>), Fault> {
    let (mut heights, mut extent) = (Vec::new(), Extent::default());
    let outlines = file.list("polygons", |file| {
        let start = file.position();
        let corners = file.list("corners", |file| {
            let corner = read_corner(file, Cell::ZERO, MAX_CELLS_FROM_ORIGIN as i64 * UNITS_PER_CELL)?;
            extent.include(corner.0).map_err(|cause| file.fault(cause))?;
            heights.push(file.height()?);
            Ok(corner)
        })?;
        let points: Vec<Point> = corners.iter().map(|corner| corner.0).collect();
        let farthest = points.iter().map(|point| point.abs().max_element()).max().unwrap_or(0);
        if !is_convex(&points, RELATIVE_SLACK * farthest as f64 + ABSOLUTE_SLACK) {
            return Err(Fault::new("this polygon is not convex, or has too few or too many corners").at_byte(start));
        }
        Ok(Outline { region: 0, area: AreaType::GROUND, corners })
    })?;
    check_fans(&outlines).map_err(|cause| file.fault(cause)).map(|()| (outlines, heights))
}

/// Reads a corner whose coordinates are within `limit`, and the neighbour across the side that starts there.
fn read_corner(file: &mut Bytes, key: Cell, limit: i64) -> Result<(Point, Option<PolygonAddress>), Fault> {
    let point = Point::new(file.signed(limit, "a corner's X")?, file.signed(limit, "a corner's Z")?);
    let neighbour = file.number(u32::MAX as usize, "the polygon beyond a side")?.checked_sub(1);
    let tiles = NEIGHBOUR_TILES.len();
    Ok((point, neighbour.map(|number| (key + NEIGHBOUR_TILES[number % tiles], (number / tiles) as u32))))
}

fn twice_area(points: &[Point]) -> i64 {
    ring_pairs(points).map(|(&a, &b)| turn(points[0], a, b)).sum()
}

/// Whether a polygon never turns right and winds only once, allowing `slack` lattice units at each corner.
fn is_convex(points: &[Point], slack: f64) -> bool {
    let count = points.len();
    let turns_left = |corner: usize| {
        let [a, b, c] = [0, 1, 2].map(|step| points[(corner + step) % count]);
        turn(a, b, c) as f64 >= -slack * (length(b - a) + length(c - b))
    };
    // In the Manhattan metric, a polygon that winds once has the same perimeter as its bounding box.
    let goes_round_once = || {
        let size = points.iter().fold(Point::MIN, |max, &at| max.max(at))
            - points.iter().fold(Point::MAX, |min, &at| min.min(at));
        let perimeter: i64 = ring_pairs(points).map(|(&a, &b)| (b - a).abs().element_sum()).sum();
        (perimeter - 2 * size.element_sum()) as f64 <= slack * count as f64
    };
    (3..=MAX_CORNERS).contains(&count) && (0..count).all(turns_left) && goes_round_once()
}

/// The cells that a convex polygon overlaps, as a range of columns for each row.
fn rasterise(points: &[Point]) -> impl Iterator<Item = (i32, Range<i32>)> {
    let cells = |low: i64, high: i64, unit: i64| low.div_euclid(unit) as i32..-(-high).div_euclid(unit) as i32;
    let (low, high) = points.iter().fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
    let rows = cells(low, high, UNITS_PER_CELL);
    let mut columns = vec![Range { start: i32::MAX, end: i32::MIN }; rows.len()];
    for (&a, &b) in ring_pairs(points).filter(|(a, b)| a.y != b.y) {
        let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
        for row in cells(a.y, b.y, UNITS_PER_CELL) {
            // The X at which the side enters and leaves the row, multiplied by the side's extent in Z to stay an
            // integer.
            let [near, far] = [row, row + 1].map(|border| {
                a.x * (b.y - a.y) + (b.x - a.x) * ((i64::from(border) * UNITS_PER_CELL).clamp(a.y, b.y) - a.y)
            });
            let crossed = cells(near.min(far), near.max(far), UNITS_PER_CELL * (b.y - a.y));
            let all = &mut columns[(row - rows.start) as usize];
            *all = all.start.min(crossed.start)..all.end.max(crossed.end);
        }
    }
    rows.zip(columns)
}

/// Checks that not too many polygons meet at any point.
fn check_fans(outlines: &[Outline]) -> Result<(), String> {
    if outlines.len() <= MAX_CORNERS {
        return Ok(());
    }
    let mut counts: FxHashMap<Point, usize> = FxHashMap::default();
    for &(point, _) in outlines.iter().flat_map(|outline| &outline.corners) {
        *counts.entry(point).or_default() += 1;
    }
    if counts.values().any(|&count| count > MAX_CORNERS) {
        return Err(format!("more than {MAX_CORNERS} polygons meet at one point, which is the limit"));
    }
    Ok(())
}

/// Checks that every portal has a twin in the neighbouring polygon. `tile` looks up a tile's polygons.
pub(super) fn check_portals<'a>(
    key: Cell,
    outlines: &[Outline],
    tile: impl Fn(Cell) -> Option<&'a [Outline]>,
) -> Result<(), &'static str> {
    for (index, outline) in (0..).zip(outlines) {
        for (&(from, neighbour), &(to, _)) in ring_pairs(&outline.corners) {
            let Some((other_key, other_index)) = neighbour else { continue };
            let own_address = Some((key, index));
            let other = tile(other_key).and_then(|tile| tile.get(other_index as usize));
            let leads_back = |(start, end): (&(Point, _), &(Point, _))| *start == (to, own_address) && end.0 == from;
            if neighbour == own_address || !other.is_some_and(|other| ring_pairs(&other.corners).any(leads_back)) {
                return Err("a polygon leads to one that is not there, or does not lead back");
            }
        }
    }
    Ok(())
}
