//! Writes, reads and checks one tile of the mesh, with its heights and links. It refers to no other tile.

use glam::{I16Vec2, U16Vec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::VERSION;
use super::extent::Extent;
use super::header::Kind;
use super::values::Writer;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::{
    Cell, MAX_CELLS_FROM_ORIGIN, Point, UNITS_PER_CELL, cell_corner, length, ring_pairs, turn,
};
use crate::mesh::{Across, Barrier, Heights, MeshTileData, Outline, Plane, TileHeights};

/// The most corners of a polygon, and the most polygons round a point. The time to join polygons is quadratic in each.
const MAX_CORNERS: usize = 4096;

/// How concave a ready-made polygon may be, as a fraction of its distance from the origin. Its own file rounded its
/// corners to a few digits.
const RELATIVE_SLACK: f64 = 2e-5;

/// How concave a ready-made polygon may be besides that, in lattice units, for rounding near the origin.
const ABSOLUTE_SLACK: f64 = UNITS_PER_CELL as f64 / 64.0;

/// The numbers that say what kind of heights a polygon has.
const LEVEL: usize = 0;
const SLOPED: usize = 1;
const TRIANGLES: usize = 2;

/// The space that a tile's corners are given in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frame {
    /// A square tile, with its first corner and its side in lattice units.
    Tile(Point, i64),
    /// The single tile of a ready-made mesh.
    Untiled,
}

impl Frame {
    pub(super) fn new(kind: Kind, key: Cell, tile_cells: i32) -> Self {
        match kind {
            Kind::ReadyMadeMesh => Self::Untiled,
            _ => Self::Tile(cell_corner(key * tile_cells), i64::from(tile_cells) * UNITS_PER_CELL),
        }
    }

    pub(super) fn origin(self) -> Point {
        if let Self::Tile(origin, _) = self { origin } else { Point::ZERO }
    }

    /// How far a corner may be from the origin.
    pub(super) fn width(self) -> i64 {
        if let Self::Tile(_, width) = self { width } else { MAX_CELLS_FROM_ORIGIN as i64 * UNITS_PER_CELL }
    }
}

pub(super) fn write(tile: &MeshTileData, frame: Frame, writer: &mut Writer) {
    // The low bits that every coordinate lacks are left out.
    let points = tile.outlines.iter().flat_map(|outline| &outline.corners).map(|corner| corner.0);
    let shift = points.fold(UNITS_PER_CELL, |bits, point| bits | point.x | point.y).trailing_zeros();
    writer.number(shift as usize);
    writer.number(tile.outlines.len());
    for (index, outline) in tile.outlines.iter().enumerate() {
        writer.number(outline.area.index());
        writer.number(outline.corners.len());
        for &(point, across) in &outline.corners {
            ((point - frame.origin()) >> shift).to_array().into_iter().for_each(|steps| writer.signed(steps));
            writer.number(match across {
                Across::Wall => 0,
                Across::Cover => 1,
                Across::Seam => 2,
                Across::Polygon(index) => 3 + index as usize,
            });
        }
        write_heights(tile.contents.heights.of(index), writer);
    }
    writer.number(tile.contents.barriers.len());
    for Barrier { ends, floors } in &tile.contents.barriers {
        ends.iter().flat_map(I16Vec2::to_array).for_each(|steps| writer.signed(steps.into()));
        writer.floats(floors);
    }
    writer.links(&tile.links);
}

fn write_heights(heights: Heights, writer: &mut Writer) {
    match heights {
        Heights::Plane(Plane { height, slope: Vec2::ZERO }) => {
            writer.number(LEVEL);
            writer.floats(&[height]);
        }
        Heights::Plane(Plane { height, slope }) => {
            writer.number(SLOPED);
            writer.floats(&[height, slope.x, slope.y]);
        }
        Heights::Triangles(triangles) => {
            writer.number(TRIANGLES);
            writer.points(triangles.bounds);
            writer.number(triangles.vertices.len());
            writer.0.extend(triangles.vertices.iter().flat_map(U16Vec3::to_array).flat_map(u16::to_le_bytes));
            writer.number(triangles.indices().count());
            triangles.indices().flatten().for_each(|vertex| writer.number(vertex.into()));
        }
    }
}

pub(super) fn read(mut file: Bytes, frame: Frame) -> Result<MeshTileData, Fault> {
    let shift = file.number(UNITS_PER_CELL.ilog2() as usize + 1, "the shift of the corners")?;
    let mut heights = TileHeights::default();
    let outlines = file.list("polygons", |file| {
        let area = file.area()?;
        let corners = file.list("corners", |file| {
            let limit = frame.width() >> shift;
            let steps = Point::new(file.signed(limit, "a corner's X")?, file.signed(limit, "a corner's Z")?);
            let across = match file.number(u32::MAX as usize, "what lies across a side")? {
                0 => Across::Wall,
                1 => Across::Cover,
                2 => Across::Seam,
                number => Across::Polygon(number as u32 - 3),
            };
            Ok((frame.origin() + (steps << shift as u32), across))
        })?;
        read_heights(file, &mut heights).map(|()| Outline { area, corners })
    })?;
    let barriers = file.list("barriers", |file| {
        let mut steps = || Ok::<_, Fault>(file.signed(i16::MAX.into(), "the end of a barrier")? as i16);
        let ends = [I16Vec2::new(steps()?, steps()?), I16Vec2::new(steps()?, steps()?)];
        Ok(Barrier { ends, floors: [file.height()?, file.height()?] })
    })?;
    let links = file.links(VERSION)?.into();
    file.end()?;
    let refuse = |cause: &str| file.fault(format_args!("in the tile that ends here, {cause}"));
    check_polygons(&outlines, frame).map_err(|cause| refuse(&cause))?;
    let tile = MeshTileData::new(outlines, heights, barriers).ok_or_else(|| refuse("there are no polygons"))?;
    Ok(MeshTileData { links, ..tile })
}

fn read_heights(file: &mut Bytes, heights: &mut TileHeights) -> Result<(), Fault> {
    match file.number(TRIANGLES + 1, "the kind of a polygon's heights")? {
        LEVEL => heights.push_level(file.height()?),
        SLOPED => heights
            .push(Heights::Plane(Plane { height: file.height()?, slope: Vec2::new(file.height()?, file.height()?) })),
        _ => {
            let mut corner = || Ok::<_, Fault>(Vec3::new(file.height()?, file.height()?, file.height()?));
            let (bounds, step) = ([corner()?, corner()?], |file: &mut Bytes| Ok::<_, Fault>(file.unsigned(2)? as u16));
            let vertices = file.list("vertices", |file| Ok(U16Vec3::new(step(file)?, step(file)?, step(file)?)))?;
            let count = vertices.len().min(u16::MAX.into());
            let vertex = |file: &mut Bytes| Ok(file.number(count, "a triangle's vertex")? as u16);
            let triangles = file.list("triangles", |file| Ok([vertex(file)?, vertex(file)?, vertex(file)?]))?;
            if triangles.is_empty() {
                return Err(file.fault("the polygon that ends here has no triangles"));
            }
            heights.push_packed(bounds, vertices.into_iter(), triangles.into_iter());
        }
    }
    Ok(())
}

/// Checks the rules that the searches rely on. A ready-made mesh's polygons may be very slightly concave.
pub(super) fn check_polygons(outlines: &[Outline], frame: Frame) -> Result<(), String> {
    let mut extent = Extent::default();
    for outline in outlines {
        let points = outline.points();
        points.iter().try_for_each(|&point| extent.include(point))?;
        let is_well_shaped = match frame {
            Frame::Tile(..) => {
                is_convex(&points, 0.0) && twice_area(outline) > 0 && ring_pairs(&points).all(|(a, b)| a != b)
            }
            Frame::Untiled => {
                let farthest = points.iter().map(|point| point.abs().max_element()).max().unwrap_or(0);
                is_convex(&points, RELATIVE_SLACK * farthest as f64 + ABSOLUTE_SLACK)
            }
        };
        if !is_well_shaped {
            return Err("a polygon is not convex, or has too few or too many corners".into());
        }
        if frame != Frame::Untiled && points.iter().any(|point| point.cmplt(frame.origin()).any()) {
            return Err("a polygon lies outside the tile".into());
        }
    }
    check_fans(outlines)?;
    check_portals(outlines, frame).map_err(String::from)
}

pub(super) fn twice_area(Outline { corners, .. }: &Outline) -> i64 {
    ring_pairs(corners).map(|(a, b)| turn(corners[0].0, a.0, b.0)).sum()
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

/// Checks that every portal has a twin in the neighbouring polygon, and that every seam runs along an axis.
fn check_portals(outlines: &[Outline], frame: Frame) -> Result<(), &'static str> {
    for (index, outline) in (0..).zip(outlines) {
        for (&(from, across), &(to, _)) in ring_pairs(&outline.corners) {
            let leads_back =
                |(start, end): (&(Point, _), &(Point, _))| *start == (to, Across::Polygon(index)) && end.0 == from;
            let has_twin = |other: u32| {
                outlines.get(other as usize).is_some_and(|other| ring_pairs(&other.corners).any(leads_back))
            };
            match across {
                Across::Polygon(other) if other == index || !has_twin(other) => {
                    return Err("a polygon leads to one that is not there, or does not lead back");
                }
                Across::Seam if frame == Frame::Untiled || from.cmpne(to).all() => {
                    return Err("a polygon has a seam where there can be none");
                }
                _ => {}
            }
        }
    }
    Ok(())
}
