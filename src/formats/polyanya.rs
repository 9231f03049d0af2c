//! Reads a Polyanya `.mesh`, version 2 or 3. The file's (x, y) is (x, 0, y).
//!
//! In both versions, neighbour k lies across the side that ends at vertex k. Version 3 counts from 1, stores the
//! blocked faces too, and gives a wall the negative of the face behind it.

use glam::{DVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::moving_ai::WALL_HEIGHT;
use super::words::Words;
use crate::common::files::limits::{MAX_NEIGHBOURS, MAX_READY_MADE_CORNERS};
use crate::common::files::{Fault, limits};
use crate::common::geometry::ring_pairs;
use crate::common::settings::BakeSettings;
use crate::level::{GivenOutline, Layout, Level, Part, ReadyMade, fan};

/// The default cell is the finest power of two, from a quarter of a metre, that gives no more nodes than this.
const SAMPLED_NODES: f64 = 1e6;

pub(crate) fn read(text: &str) -> Result<Level, Fault> {
    let mut words = Words::new(text);
    words.keyword("mesh")?;
    let is_third = words.value("the version, 2 or 3", |version: &u32| [2, 3].contains(version))? == 3;
    let (vertex_count, face_count) = (words.count("the number of vertices")?, words.count("the number of polygons")?);
    let vertices: Vec<Vec3> = (0..vertex_count).map(|_| read_vertex(&mut words, is_third)).collect::<Result<_, _>>()?;
    let (mut faces, mut lines, mut tally) = (Vec::new(), Vec::new(), Tally::default());
    for _ in 0..face_count {
        let face = read_face(&mut words, is_third, &vertices, face_count)?;
        face.iter().try_for_each(|outline| tally.add(outline)).map_err(|fault| fault.on_line(words.line()))?;
        faces.push(face);
        lines.push(words.line());
    }
    words.finish()?;
    let outlines = join(&faces, &lines, usize::from(is_third))?;

    let area: f64 = outlines.iter().map(signed_area).sum();
    let cell = (area / SAMPLED_NODES).sqrt().max(0.25).log2().ceil().exp2().min(512.0) as f32;
    let borders = outlines.iter().flat_map(|outline| ring_pairs(outline)).filter(|((_, beyond), _)| beyond.is_none());
    let walls = borders.flat_map(|(&(a, _), &(b, _))| {
        let [c, d] = [b, a].map(|foot| foot.with_y(WALL_HEIGHT / 2.0));
        [[a, b, c], [a, c, d], [a, c, b], [a, d, c]]
    });
    let parts = Part::floor_and_walls(outlines.iter().flat_map(fan).collect(), walls.collect());
    let ready_made = Some(ReadyMade(Layout::Polygons(outlines)));
    Ok(Level { parts, ready_made, settings: BakeSettings::default().with_cell(cell), ..Level::default() })
}

/// Holds the walkable faces to the limits as they come.
#[derive(Default)]
struct Tally {
    corners: usize,
    /// How many meet at each point.
    fans: FxHashMap<[u32; 2], usize>,
}

impl Tally {
    fn add(&mut self, outline: &GivenOutline) -> Result<(), Fault> {
        self.corners += outline.len();
        for (corner, _) in outline {
            let fan = self.fans.entry(corner.xz().to_array().map(f32::to_bits)).or_default();
            *fan += 1;
            limits::check(*fan, MAX_NEIGHBOURS, "polygons round one point")?;
        }
        limits::check(self.corners, MAX_READY_MADE_CORNERS, "corners of walkable polygons")
    }
}

fn read_vertex(words: &mut Words, is_third: bool) -> Result<Vec3, Fault> {
    let mut coordinate = || words.value("a finite coordinate", |number: &f32| number.is_finite());
    let vertex = Vec3::new(coordinate()?, 0.0, coordinate()?);
    if !is_third {
        for _ in 0..words.count("the number of polygons round a vertex")? {
            words.value("a polygon's number", |_: &i64| true)?;
        }
    }
    Ok(vertex)
}

/// `None` if the face is blocked. Its neighbours are numbered among all the faces, from 0.
fn read_face(
    words: &mut Words,
    is_third: bool,
    vertices: &[Vec3],
    face_count: usize,
) -> Result<Option<GivenOutline>, Fault> {
    let first = i64::from(is_third);
    let is_walkable =
        !is_third || words.value("1 for a walkable face or 0 for a blocked one", |&flag: &u8| flag <= 1)? == 1;
    let count = words.count("the number of corners")?;
    limits::check(count, MAX_NEIGHBOURS, "corners in this polygon").map_err(|fault| fault.on_line(words.line()))?;
    let vertex = |words: &mut Words| {
        words.value("the number of a vertex", |&number: &i64| (first..first + vertices.len() as i64).contains(&number))
    };
    let corners: Vec<Vec3> =
        (0..count).map(|_| Ok(vertices[(vertex(words)? - first) as usize])).collect::<Result<_, Fault>>()?;
    let neighbour =
        |words: &mut Words| words.value("the number of a polygon", |&number: &i64| number < first + face_count as i64);
    let arriving = (0..count).map(|_| Ok(u32::try_from(neighbour(words)?.saturating_sub(first)).ok()));
    let arriving: Vec<Option<u32>> = arriving.collect::<Result<_, Fault>>()?;
    if !is_walkable {
        return Ok(None);
    }
    let mut outline: GivenOutline =
        (0..count).map(|corner| (corners[corner], arriving[(corner + 1) % count])).collect();
    if count >= 3 && signed_area(&outline) < 0.0 {
        outline = corners.into_iter().zip(arriving).rev().collect();
    }
    if count < 3 || !is_convex(&outline) {
        return Err(words.fault("this polygon is not convex, or has fewer than three corners"));
    }
    Ok(Some(outline))
}

fn sides(outline: &GivenOutline) -> Vec<DVec2> {
    ring_pairs(outline).map(|(from, to)| to.0.xz().as_dvec2() - from.0.xz().as_dvec2()).collect()
}

fn signed_area(outline: &GivenOutline) -> f64 {
    fan(outline).map(|[a, b, c]| (c - a).xz().as_dvec2().perp_dot((b - a).xz().as_dvec2()) / 2.0).sum()
}

/// Straight corners may be bent a little the wrong way by the rounding in the file.
fn is_convex(outline: &GivenOutline) -> bool {
    let sides = sides(outline);
    let rounding = f64::from(outline[0].0.abs().max_element()).max(1.0) * 1e-5;
    let turning: f64 = ring_pairs(&sides).map(|(a, b)| a.perp_dot(*b).abs().atan2(a.dot(*b))).sum();
    turning < 3.0 * std::f64::consts::PI
        && ring_pairs(&sides).all(|(a, b)| a.perp_dot(*b) >= -rounding * (a.length() + b.length()))
}

/// Drops the blocked faces, and checks that neighbours agree.
fn join(faces: &[Option<GivenOutline>], lines: &[usize], first: usize) -> Result<Vec<GivenOutline>, Fault> {
    let numbers: Vec<u32> =
        faces.iter().scan(0, |next, face| Some(std::mem::replace(next, *next + u32::from(face.is_some())))).collect();
    let walkable = faces.iter().enumerate().filter_map(|(index, face)| Some((index, face.as_ref()?)));
    let renumbered = walkable.map(|(index, outline)| {
        let corners = ring_pairs(outline).map(|(&(from, beyond), &(to, _))| {
            let Some((beyond, other)) =
                beyond.and_then(|beyond| Some((beyond as usize, faces[beyond as usize].as_ref()?)))
            else {
                return Ok((from, None));
            };
            if beyond != index && ring_pairs(other).any(|(a, b)| *a == (to, Some(index as u32)) && b.0 == from) {
                return Ok((from, Some(numbers[beyond])));
            }
            let [own, other] = [index, beyond].map(|face| face + first);
            Err(Fault::new(format!(
                "polygon {own} has {other} beyond one of its sides, but {other} has no such side leading back"
            ))
            .on_line(lines[index]))
        });
        corners.collect()
    });
    renumbered.collect()
}
