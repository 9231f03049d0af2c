//! Reads a Polyanya `.mesh`, version 2 or 3. The file's (x, y) is (x, 0, y).
//!
//! In both versions, neighbour k lies across the side that ends at vertex k. Version 3 counts from 1, stores the
//! blocked faces too, and gives a wall the negative of the face behind it.

use glam::{DVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::moving_ai::WALL_HEIGHT;
use super::tokens::Tokens;
use crate::common::files::limits::MAX_NEIGHBOURS;
use crate::common::files::{Fault, limits};
use crate::common::geometry::ring_pairs;
use crate::common::settings::BakeSettings;
use crate::level_types::{ImportedMesh, ImportedPolygon, Level, Part, ReadyMade, ReadyMadeKind, fan};

/// The default cell is the smallest power of two that gives the sampled grid no more nodes than this.
const MAX_SAMPLED_NODES: f64 = 1e6;

/// The smallest default cell, in metres. It is close to that of a bake for the default agent.
const MIN_CELL: f64 = 0.25;

/// The largest default cell, in metres. It is the largest power of two that the settings accept.
const MAX_CELL: f64 = 512.0;

/// A wall is drawn as a quad that can be seen from both sides.
const TRIANGLES_PER_WALL: usize = 4;

/// How far the rounding in a file may have moved a corner, as a fraction of its distance from the origin.
const ROUNDING: f64 = 1e-5;

pub(crate) fn read(text: &str) -> Result<Level, Fault> {
    let mut tokens = Tokens::new(text);
    tokens.keyword("mesh")?;
    let is_version_3 = tokens.value("the version, 2 or 3", |version: &u32| [2, 3].contains(version))? == 3;
    let (vertex_count, face_count) = (tokens.count("the number of vertices")?, tokens.count("the number of polygons")?);
    let vertices: Vec<Vec3> =
        (0..vertex_count).map(|_| read_vertex(&mut tokens, is_version_3)).collect::<Result<_, _>>()?;
    let (mut faces, mut lines, mut counter) = (Vec::new(), Vec::new(), FaceCounter::default());
    for _ in 0..face_count {
        let face = read_face(&mut tokens, is_version_3, &vertices, face_count)?;
        face.iter().try_for_each(|outline| counter.add(outline)).map_err(|fault| fault.on_line(tokens.line()))?;
        faces.push(face);
        lines.push(tokens.line());
    }
    tokens.finish()?;
    let outlines = join(&faces, &lines, usize::from(is_version_3))?;

    let area: f64 = outlines.iter().map(signed_area).sum();
    let cell = (area / MAX_SAMPLED_NODES).sqrt().max(MIN_CELL).log2().ceil().exp2().min(MAX_CELL) as f32;
    let borders = outlines.iter().flat_map(|outline| ring_pairs(outline)).filter(|((_, beyond), _)| beyond.is_none());
    let walls = borders.flat_map(|(&(a, _), &(b, _))| {
        let [c, d] = [b, a].map(|foot| foot.with_y(WALL_HEIGHT / 2.0));
        [[a, b, c], [a, c, d], [a, c, b], [a, d, c]]
    });
    let parts = Part::floor_and_walls(outlines.iter().flat_map(fan).collect(), walls.collect());
    let ready_made = Some(ReadyMade(ReadyMadeKind::Mesh(ImportedMesh { polygons: outlines })));
    Ok(Level { parts, ready_made, settings: BakeSettings::default().with_cell(cell), ..Level::default() })
}

/// Checks the walkable faces against the limits as they are read.
#[derive(Default)]
struct FaceCounter {
    triangles: usize,
    /// The number of faces that meet at each point.
    faces_at: FxHashMap<[u32; 2], usize>,
}

impl FaceCounter {
    fn add(&mut self, outline: &ImportedPolygon) -> Result<(), Fault> {
        for (corner, _) in outline {
            let faces = self.faces_at.entry(corner.xz().to_array().map(f32::to_bits)).or_default();
            *faces += 1;
            limits::check(*faces, MAX_NEIGHBOURS, "polygons round one point")?;
        }
        let walls = outline.iter().filter(|(_, neighbour)| neighbour.is_none()).count();
        self.triangles += outline.len() - 2 + TRIANGLES_PER_WALL * walls;
        limits::check_triangles(self.triangles)
    }
}

fn read_vertex(tokens: &mut Tokens, is_version_3: bool) -> Result<Vec3, Fault> {
    let mut coordinate = || tokens.value("a finite coordinate", |number: &f32| number.is_finite());
    let vertex = Vec3::new(coordinate()?, 0.0, coordinate()?);
    if !is_version_3 {
        for _ in 0..tokens.count("the number of polygons round a vertex")? {
            tokens.value("a polygon's number", |_: &i64| true)?;
        }
    }
    Ok(vertex)
}

/// Returns `None` for a blocked face. A face's neighbours are indices into all the faces, the blocked ones included.
fn read_face(
    tokens: &mut Tokens,
    is_version_3: bool,
    vertices: &[Vec3],
    face_count: usize,
) -> Result<Option<ImportedPolygon>, Fault> {
    let first = i64::from(is_version_3);
    let is_walkable =
        !is_version_3 || tokens.value("1 for a walkable face or 0 for a blocked one", |&flag: &u8| flag <= 1)? == 1;
    let count = tokens.count("the number of corners")?;
    limits::check(count, MAX_NEIGHBOURS, "corners in this polygon").map_err(|fault| fault.on_line(tokens.line()))?;
    let (mut corners, mut neighbours) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let is_vertex = |number: &i64| (first..first + vertices.len() as i64).contains(number);
        corners.push(vertices[(tokens.value("the number of a vertex", is_vertex)? - first) as usize]);
    }
    for _ in 0..count {
        let number = tokens.value("the number of a polygon", |&number: &i64| number < first + face_count as i64)?;
        neighbours.push(u32::try_from(number.saturating_sub(first)).ok());
    }
    if !is_walkable {
        return Ok(None);
    }
    let mut outline: ImportedPolygon =
        (0..count).map(|corner| (corners[corner], neighbours[(corner + 1) % count])).collect();
    if count >= 3 && signed_area(&outline) < 0.0 {
        outline = corners.into_iter().zip(neighbours).rev().collect();
    }
    if count < 3 || !is_convex(&outline) {
        return Err(tokens.fault("this polygon is not convex, or has fewer than three corners"));
    }
    Ok(Some(outline))
}

fn sides(outline: &ImportedPolygon) -> Vec<DVec2> {
    ring_pairs(outline).map(|(from, to)| to.0.xz().as_dvec2() - from.0.xz().as_dvec2()).collect()
}

fn signed_area(outline: &ImportedPolygon) -> f64 {
    fan(outline).map(|[a, b, c]| (c - a).xz().as_dvec2().perp_dot((b - a).xz().as_dvec2()) / 2.0).sum()
}

/// Allows for the file's rounding, which can bend a straight corner slightly the wrong way.
fn is_convex(outline: &ImportedPolygon) -> bool {
    let sides = sides(outline);
    let rounding = f64::from(outline[0].0.abs().max_element()).max(1.0) * ROUNDING;
    let turning: f64 = ring_pairs(&sides).map(|(a, b)| a.perp_dot(*b).abs().atan2(a.dot(*b))).sum();
    // A convex outline turns through 2π, and a star through at least 4π.
    turning < 3.0 * std::f64::consts::PI
        && ring_pairs(&sides).all(|(a, b)| a.perp_dot(*b) >= -rounding * (a.length() + b.length()))
}

/// Drops the blocked faces, renumbers the rest, and checks that neighbours agree. For errors, `lines` has each face's
/// line, and `first` is the number that the file gives its first face.
fn join(faces: &[Option<ImportedPolygon>], lines: &[usize], first: usize) -> Result<Vec<ImportedPolygon>, Fault> {
    let numbers: Vec<u32> =
        faces.iter().scan(0, |next, face| Some(std::mem::replace(next, *next + u32::from(face.is_some())))).collect();
    let mut joined = Vec::new();
    for (index, outline) in faces.iter().enumerate().filter_map(|(index, face)| Some((index, face.as_ref()?))) {
        let corners = ring_pairs(outline).map(|(&(from, beyond), &(to, _))| {
            let Some(beyond) = beyond.map(|beyond| beyond as usize) else { return Ok((from, None)) };
            let Some(other) = &faces[beyond] else { return Ok((from, None)) };
            if beyond != index && ring_pairs(other).any(|(a, b)| *a == (to, Some(index as u32)) && b.0 == from) {
                return Ok((from, Some(numbers[beyond])));
            }
            let [own, other] = [index, beyond].map(|face| face + first);
            let cause =
                format!("polygon {own} has {other} beyond one of its sides, but {other} has no such side leading back");
            Err(Fault::new(cause).on_line(lines[index]))
        });
        joined.push(corners.collect::<Result<_, _>>()?);
    }
    Ok(joined)
}
