//! Finds the triangles that enclose a solid, so that no floor appears inside a crate.
//!
//! Only a shell whose edges all pair up has an inside. Anything else is a surface: guessing at the inside of open
//! geometry fills rooms that should stay empty. A closed shell that faces inwards is a room, and is left alone unless
//! it lies within a solid, where it is a cavity.

use std::hash::BuildHasher;

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::faces::{Face, GRAIN, lattice_point};
use crate::common::geometry::Lattice;
use crate::common::union_find::Groups;

/// The closed shells among some faces.
pub(super) struct Shells {
    /// For each face, its place in `all`.
    labels: Vec<u32>,
    /// `None` for a group of faces that is not closed.
    all: Vec<Option<Shell>>,
}

impl Shells {
    /// Those that face outwards.
    pub(super) fn solids(&self) -> impl Iterator<Item = &Shell> {
        self.all.iter().flatten().filter(|shell| shell.volume > 0.0)
    }

    /// Those that face inwards.
    pub(super) fn hollows(&self) -> impl Iterator<Item = &Shell> {
        self.all.iter().flatten().filter(|shell| shell.volume < 0.0)
    }

    /// Whether every face is part of a solid, and so needs no other face to tell.
    pub(super) fn is_sealed(&self) -> bool {
        self.solids().count() == self.all.len()
    }

    /// For each face, whether it is the skin of a solid, or of a cavity in one of these or of some other solids.
    pub(super) fn skins(&self, other_solids: &[&Shell]) -> impl Iterator<Item = bool> {
        let solids: Vec<&Shell> = self.solids().chain(other_solids.iter().copied()).collect();
        let is_cavity = |shell: &Shell| shell.volume < 0.0 && solids.iter().any(|solid| solid.surrounds(shell));
        let is_skin =
            |shell: &Option<Shell>| shell.as_ref().is_some_and(|shell| shell.volume > 0.0 || is_cavity(shell));
        let skins: Vec<bool> = self.all.iter().map(is_skin).collect();
        self.labels.iter().map(move |&label| skins[label as usize])
    }
}

/// A quick test that open surfaces all but always fail: along every edge, as many faces run one way as the other.
pub(super) fn may_be_closed(faces: &[Face], lattice: Lattice) -> bool {
    let hash = |from: DVec3, to: DVec3| {
        let [from, to] = [from, to].map(|end| FxBuildHasher.hash_one(welded(end, lattice)));
        from.wrapping_mul(to.rotate_left(32))
    };
    let edges = faces.iter().flat_map(Face::edges);
    edges.fold(0u64, |sum, [from, to]| sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from))) == 0
}

pub(super) fn find_shells(faces: &[&Face], lattice: Lattice) -> Shells {
    let edges = SharedEdges::new(&weld(faces, lattice));
    let kept = edges.peel_open_surfaces();

    let mut groups = Groups::new(faces.len());
    let mut unpaired = Vec::new();
    for uses in edges.all() {
        let mut uses = uses.iter().filter(|usage| kept[usage.face as usize]).peekable();
        let Some(first) = uses.peek().map(|usage| usage.face) else { continue };
        let balance: i32 = uses.inspect(|usage| groups.join(first, usage.face)).map(EdgeUse::sign).sum();
        if balance != 0 {
            unpaired.push(first);
        }
    }
    let (labels, count) = groups.into_labels();

    let mut all: Vec<Option<Shell>> = vec![None; count];
    for (index, face) in faces.iter().enumerate().filter(|&(index, _)| kept[index]) {
        all[labels[index] as usize].get_or_insert_with(|| Shell::at(face.corners[0])).add(face.corners);
    }
    unpaired.into_iter().for_each(|face| all[labels[face as usize] as usize] = None);
    Shells { labels, all }
}

fn welded(corner: DVec3, lattice: Lattice) -> I64Vec3 {
    lattice_point(corner).extend((corner.y / lattice.metres(GRAIN)).round() as i64)
}

/// Numbers the corners by position, since files often repeat a vertex for each face.
fn weld(faces: &[&Face], lattice: Lattice) -> Vec<[u32; 3]> {
    let mut numbers: FxHashMap<I64Vec3, u32> = FxHashMap::default();
    let mut number = |corner: DVec3| {
        let next = numbers.len() as u32;
        *numbers.entry(welded(corner, lattice)).or_insert(next)
    };
    faces.iter().map(|face| face.corners.map(&mut number)).collect()
}

#[derive(Clone, Copy)]
struct EdgeUse {
    /// The two vertices, lower number first.
    ends: (u32, u32),
    reversed: bool,
    face: u32,
}

impl EdgeUse {
    fn sign(&self) -> i32 {
        if self.reversed { -1 } else { 1 }
    }
}

/// Every face's use of every edge, grouped by edge.
struct SharedEdges {
    uses: Vec<EdgeUse>,
    face_count: usize,
}

impl SharedEdges {
    fn new(faces: &[[u32; 3]]) -> Self {
        let proper = (0..).zip(faces).filter(|&(_, &[a, b, c])| a != b && b != c && c != a);
        let mut uses: Vec<EdgeUse> = proper
            .flat_map(|(face, &[a, b, c])| {
                [(a, b), (b, c), (c, a)].map(|(a, b)| EdgeUse { ends: (a.min(b), a.max(b)), reversed: a > b, face })
            })
            .collect();
        uses.par_sort_unstable_by_key(|usage| (u64::from(usage.ends.0) << 32 | u64::from(usage.ends.1), usage.face));
        Self { uses, face_count: faces.len() }
    }

    fn all(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.uses.chunk_by(|a, b| a.ends == b.ends)
    }

    /// Removes faces with an edge that nothing pairs with, again and again, and says which faces are left. Ground that
    /// shares an edge with a crate goes, and the crate stays.
    fn peel_open_surfaces(&self) -> Vec<bool> {
        let edges: Vec<&[EdgeUse]> = self.all().collect();
        // For each edge, how many faces run along it forwards and backwards.
        let mut counts = vec![[0u32; 2]; edges.len()];
        // A face has three edges, or none if it has no area.
        let mut sides = vec![([(0, false); 3], 0); self.face_count];
        for (edge, uses) in edges.iter().enumerate() {
            for usage in *uses {
                counts[edge][usize::from(usage.reversed)] += 1;
                let (all, count) = &mut sides[usage.face as usize];
                all[*count] = (edge, usage.reversed);
                *count += 1;
            }
        }
        let mut kept: Vec<bool> = sides.iter().map(|&(_, count)| count > 0).collect();
        let mut open: Vec<usize> = (0..edges.len()).filter(|&edge| counts[edge].contains(&0)).collect();
        while let Some(edge) = open.pop() {
            for usage in edges[edge] {
                if !std::mem::take(&mut kept[usage.face as usize]) {
                    continue;
                }
                for &(edge, reversed) in &sides[usage.face as usize].0 {
                    counts[edge][usize::from(reversed)] -= 1;
                    if counts[edge][usize::from(reversed)] == 0 {
                        open.push(edge);
                    }
                }
            }
        }
        kept
    }
}

/// Faces that close up.
#[derive(Clone)]
pub(super) struct Shell {
    /// A point on it, from which the volume is measured without loss of precision.
    anchor: DVec3,
    /// Positive if it faces outwards.
    volume: f64,
    min: DVec3,
    max: DVec3,
}

impl Shell {
    fn at(anchor: DVec3) -> Self {
        Self { anchor, volume: 0.0, min: anchor, max: anchor }
    }

    fn add(&mut self, [a, b, c]: [DVec3; 3]) {
        self.volume += (a - self.anchor).dot((b - self.anchor).cross(c - self.anchor));
        self.min = self.min.min(a).min(b).min(c);
        self.max = self.max.max(a).max(b).max(c);
    }

    /// In cells along X and Z, and in metres along Y.
    pub(super) fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub(super) fn surrounds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }
}
