//! Finds the solids that are not watertight: those with no bottom, and those with a few faces wound the wrong way.
//!
//! A shell has no bottom if it faces outwards and all its open edges, its rim, lie in one plane that is roughly level.
//! A doorway, a window or the mouth of a tunnel leaves that plane, and a room faces inwards, so none of those counts.
//! Such a shell is filled only in the columns where it stands on something, so a canopy keeps the floor under it.
//!
//! It is weak where a shell has cracks or T-junctions above its rim, which look like windows.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::face::Rim;
use super::shared_edges::{EdgeUse, SharedEdges};
use super::{Enclosure, Face, Fragment, Heightfield};
use crate::common::geometry::{Cell, Lattice};
use crate::common::settings::HEIGHT_TOLERANCE;
use crate::common::union_find::UnionFind;

/// How uneven a rim may be, and how far it may hover over the floor that it stands on, in metres.
const RIM_TOLERANCE: f32 = 0.1;

/// The steepest plane of a rim, as rise over run. A steeper opening is a way in.
const MAX_RIM_GRADIENT: f64 = 1.0;

/// A face is a wall if the Y of its unit normal is less than this, which is steeper than 60°.
const WALL_NORMAL_Y: f32 = 0.5;

/// A shell is wound the way that at least this many times as much of its area is wound as the other way.
const CLEAR_MAJORITY: u64 = 2;

/// A connected set of faces, which are all given the same winding.
#[derive(Clone, Copy, Default)]
struct Patch {
    /// The area of the faces that keep their winding, and of those that are reversed. Whole numbers add up to the same
    /// sum in any order.
    areas: [u64; 2],
    face_count: u32,
    /// A face belongs to it with both windings, as in a Möbius strip.
    is_twisted: bool,
    is_open: bool,
    rim: Option<RimPlane>,
    anchor: Option<DVec3>,
    volume: f64,
}

impl Patch {
    /// Whether the winding that the patch was given is the opposite of its true one, if that is clear.
    fn is_backwards(&self) -> Option<bool> {
        let [kept, reversed] = self.areas;
        let is_clear = kept.max(reversed) / CLEAR_MAJORITY >= kept.min(reversed);
        // No fewer faces than three make a dent in a plane.
        (is_clear && !self.is_twisted && self.face_count >= 3).then_some(reversed > kept)
    }
}

/// For each face, what it encloses. Only the faces for which `is_open` holds are considered.
pub(super) fn find(faces: &[&Face], edges: &SharedEdges, is_open: &[bool], lattice: Lattice) -> Vec<Enclosure> {
    let (labels, loose_edges) = join_faces(faces, edges, is_open);
    // A face's patch, and whether it is reversed there.
    let place = |face: usize| (labels[2 * face].min(labels[2 * face + 1]), labels[2 * face] > labels[2 * face + 1]);
    let in_metres = DVec3::new(lattice.cell_size(), 1.0, lattice.cell_size());
    let open_faces = || faces.iter().enumerate().filter(|&(index, _)| is_open[index]);

    let count = open_faces().map(|(index, _)| place(index).0 as usize + 1).max().unwrap_or(0);
    let mut patches = vec![Patch::default(); count];
    for (index, face) in open_faces() {
        let ((patch, is_reversed), [a, b, c]) = (place(index), face.corners);
        let patch = &mut patches[patch as usize];
        let (normal, anchor) = ((b - a).cross(c - a), *patch.anchor.get_or_insert(a));
        let area = &mut patch.areas[usize::from(is_reversed)];
        *area = area.saturating_add(((normal / in_metres).length() * lattice.cell_size() * 256.0) as u64);
        patch.volume += (a - anchor).dot(if is_reversed { -normal } else { normal });
        patch.face_count += 1;
        patch.is_twisted |= labels[2 * index] == labels[2 * index + 1];
    }

    let open_edge = |usage: EdgeUse| {
        let (patch, is_reversed) = place(usage.face as usize);
        let is_reversed = is_reversed != patches[patch as usize].is_backwards()?;
        Some(OpenEdge { patch, usage, is_reversed })
    };
    let mut open_edges: Vec<OpenEdge> = loose_edges.into_iter().filter_map(open_edge).collect();
    open_edges.par_sort_unstable_by_key(|edge| (edge.patch, edge.usage.ends, edge.usage.face));
    for all in open_edges.chunk_by(|a, b| a.patch == b.patch) {
        // Where a fin is attached to a shell, the shell's own two faces still close the edge.
        let by_edge = all.chunk_by(|a, b| a.usage.ends == b.usage.ends);
        let unpaired = by_edge.filter(|uses| uses.iter().map(OpenEdge::sign).sum::<i32>() != 0).flatten();
        let rim: Vec<RimEdge> = unpaired.map(|edge| edge.on(faces[edge.usage.face as usize])).collect();
        let patch = &mut patches[all[0].patch as usize];
        (patch.is_open, patch.rim) = (!rim.is_empty(), RimPlane::fit(rim, lattice));
    }

    let enclosure = |(index, face): (usize, &&Face)| {
        let (patch, is_reversed) = place(index);
        let patch = patches.get(patch as usize).filter(|_| is_open[index])?;
        let is_backwards = patch.is_backwards()?;
        let is_reversed = is_reversed != is_backwards;
        if !patch.is_open {
            let volume = if is_backwards { -patch.volume } else { patch.volume };
            return (volume > 0.0).then_some(Enclosure::Solid { is_reversed });
        }
        let rim = patch.rim.filter(|_| face.plan_area != 0 && (face.plan_area > 0) == is_reversed)?;
        let is_over_rim = |corner: &DVec3| corner.y > rim.height_at(corner.xz()) + f64::from(2.0 * RIM_TOLERANCE);
        face.corners.iter().any(is_over_rim).then(|| Enclosure::Lid(rim.under(face)))
    };
    faces.iter().enumerate().map(|face| enclosure(face).unwrap_or_default()).collect()
}

/// Joins faces across the edges that they close. Returns two labels for each face, as it is wound and then reversed, and
/// the uses of edges that are left open.
fn join_faces(faces: &[&Face], edges: &SharedEdges, is_open: &[bool]) -> (Vec<u32>, Vec<EdgeUse>) {
    let mut sides = UnionFind::new(2 * faces.len());
    let mut join = |a: &EdgeUse, b: &EdgeUse, is_opposed: bool| {
        sides.join(2 * a.face, 2 * b.face + u32::from(is_opposed));
        sides.join(2 * a.face + 1, 2 * b.face + u32::from(!is_opposed));
    };
    let (mut loose, mut uses) = (Vec::new(), Vec::new());
    for all in edges.all() {
        uses.clear();
        uses.extend(all.iter().filter(|usage| is_open[usage.face as usize]));
        // A wall that stands on a seam in the floor is not part of that floor.
        let is_crowded = uses.len() > 2;
        let stands_on_edge = |usage: &EdgeUse| {
            let face = faces[usage.face as usize];
            let [from, to] = usage.corners(face).map(|corner| corner.y);
            let tolerance = f64::from(HEIGHT_TOLERANCE);
            (from - to).abs() <= tolerance && face.corners.iter().any(|corner| corner.y > from.max(to) + tolerance)
        };
        if is_crowded {
            uses.sort_by_key(stands_on_edge);
        }
        for group in uses.chunk_by(|a, b| !is_crowded || stands_on_edge(a) == stands_on_edge(b)) {
            match group {
                [a, b] if !is_crowded => join(a, b, a.reversed == b.reversed),
                [first, rest @ ..] if group.iter().map(EdgeUse::sign).sum::<i32>() == 0 => {
                    rest.iter().for_each(|other| join(first, other, false));
                }
                _ => loose.extend_from_slice(group),
            }
        }
    }
    (sides.into_labels().0, loose)
}

struct OpenEdge {
    patch: u32,
    usage: EdgeUse,
    /// Whether its face is wound against its patch.
    is_reversed: bool,
}

impl OpenEdge {
    fn sign(&self) -> i32 {
        if self.is_reversed { -self.usage.sign() } else { self.usage.sign() }
    }

    fn on(&self, face: &Face) -> RimEdge {
        let [from, to] = self.usage.corners(face);
        let ends = if self.is_reversed { [to, from] } else { [from, to] };
        RimEdge { ends, is_wall: face.normal.y.abs() < WALL_NORMAL_Y }
    }
}

struct RimEdge {
    ends: [DVec3; 2],
    is_wall: bool,
}

/// The plane of a whole rim, in the units of a [`Face`].
#[derive(Clone, Copy)]
struct RimPlane {
    point: DVec3,
    gradient: DVec2,
    has_walls: bool,
}

impl RimPlane {
    /// The plane of the edges, if they have one that is level enough and they run round a surface that faces up.
    fn fit(mut edges: Vec<RimEdge>, lattice: Lattice) -> Option<Self> {
        // The sums must not depend on the order of the level's triangles.
        edges.sort_unstable_by_key(|edge| edge.ends.map(|end| end.to_array().map(f64::to_bits)));
        let point = edges.first()?.ends[0];
        let normal: DVec3 = edges.iter().map(|edge| (edge.ends[0] - point).cross(edge.ends[1] - point)).sum();
        if normal.y <= 0.0 || normal.xz().length() > normal.y * MAX_RIM_GRADIENT * lattice.cell_size() {
            return None;
        }
        let length = |edge: &RimEdge| edge.ends[0].xz().distance(edge.ends[1].xz());
        let walls_less_others: f64 =
            edges.iter().map(|edge| if edge.is_wall { length(edge) } else { -length(edge) }).sum();
        let plane = Self { point, gradient: -normal.xz() / normal.y, has_walls: walls_less_others > 0.0 };
        let offsets = edges.iter().map(|edge| edge.ends[0].y - plane.height_at(edge.ends[0].xz()));
        let (low, high) = offsets.fold((0.0, 0.0), super::clip::widen);
        (high - low <= RIM_TOLERANCE.into()).then_some(Self { point: point + DVec3::Y * low, ..plane })
    }

    fn height_at(self, point: DVec2) -> f64 {
        self.point.y + self.gradient.dot(point - self.point.xz())
    }

    fn under(self, face: &Face) -> Rim {
        let height = self.height_at(face.corners[0].xz()) as f32;
        Rim { height, gradient: self.gradient.as_vec2(), has_walls: self.has_walls }
    }
}

impl Heightfield<'_> {
    /// The insides of the solids that have no bottom, each with its column's index.
    pub(super) fn insides_under_lids(&self) -> Vec<(u32, Fragment)> {
        let (faces, mut insides) = (self.faces, Vec::new());
        for ((index, cell), column) in (0..).zip(self.window.bounds().cells()).zip(self.columns()) {
            let Some(lowest) = column.last() else { continue };
            for (place, fragment) in column.iter().enumerate().filter(|(_, fragment)| fragment.low > lowest.high) {
                let inside = fragment.face(faces).and_then(|lid| inside_under(lid, &column[place + 1..], cell, faces));
                insides.extend(inside.map(|[low, high]| (index, Fragment::interior(low, high.min(fragment.high)))));
            }
        }
        insides
    }
}

/// The heights that are solid under a face, at the centre of a cell.
fn inside_under(lid: &Face, beneath: &[Fragment], cell: Cell, faces: &[&Face]) -> Option<[f32; 2]> {
    let (Enclosure::Lid(rim), centre) = (lid.enclosure, cell.as_dvec2() + 0.5) else { return None };
    if !lid.covers(centre) {
        return None;
    }
    let (top, base) = (lid.plane_height(centre), rim.height_under(lid, centre) - RIM_TOLERANCE);
    let (mut floor, mut ceiling) = (f32::INFINITY, f32::NEG_INFINITY);
    for face in beneath.iter().filter_map(|fragment| fragment.face(faces)).filter(|face| face.covers(centre)) {
        let (height, looks_up) = (face.plane_height(centre), face.plan_area < 0);
        if height < base {
            // A shell with no walls, over more than one storey, may be the roof of a loft that stairs lead up to.
            if looks_up && !rim.has_walls {
                return None;
            }
        } else if height < top - HEIGHT_TOLERANCE {
            if looks_up {
                floor = floor.min(height);
            } else if face.enclosure == Enclosure::Nothing {
                // This is the shell's own overhang, or the ceiling of a room or a cave within it.
                ceiling = ceiling.max(height);
            }
        }
    }
    [ceiling, floor].into_iter().find(|height| height.is_finite()).map(|bottom| [bottom, top])
}
