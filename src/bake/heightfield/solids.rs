//! Finds the triangles that enclose a solid, so that no floor appears inside a crate.
//!
//! A shell is a connected set of faces, and is closed if its edges all pair up. A closed shell that faces inwards is
//! a room, unless it lies within a solid, where it is a cavity. Guessing at the inside of open geometry would fill
//! rooms, so [`open_solids`] takes only the few open shells that are plainly solid.

use std::hash::BuildHasher;

use glam::{DVec3, I64Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::shared_edges::{EdgeUse, SharedEdges};
use super::{Enclosure, Face, SNAP_UNITS, lattice_point, open_solids};
use crate::common::geometry::{Lattice, floor};
use crate::common::slices::{pause, pause_rarely};
use crate::common::union_find::UnionFind;

/// The closed shells among some faces.
pub(crate) struct Shells {
    /// For each face, the index of its shell in `all`.
    labels: Vec<u32>,
    /// `None` for a group of faces that is not closed.
    all: Vec<Option<Shell>>,
    edges: SharedEdges,
    lattice: Lattice,
}

impl Shells {
    /// The closed shells that face outwards.
    pub(crate) fn solids(&self) -> impl Iterator<Item = &Shell> {
        self.all.iter().flatten().filter(|shell| shell.volume > 0.0)
    }

    /// The closed shells that face inwards.
    pub(crate) fn inward_shells(&self) -> impl Iterator<Item = &Shell> {
        self.all.iter().flatten().filter(|shell| shell.volume < 0.0)
    }

    /// Whether every face is part of a solid. If so, no other geometry can change the result.
    pub(crate) fn is_all_solids(&self) -> bool {
        self.solids().count() == self.all.len()
    }

    /// For each of the faces that these shells were found in, what it encloses. A cavity may also lie in one of
    /// `other_solids`.
    pub(crate) fn enclosures(&self, faces: &[&Face], other_solids: &[&Shell]) -> Vec<Enclosure> {
        let solids: Vec<&Shell> = self.solids().chain(other_solids.iter().copied()).collect();
        let is_cavity = |shell: &Shell| shell.volume < 0.0 && solids.iter().any(|solid| solid.surrounds(shell));
        let bounds_solid =
            |shell: &Option<Shell>| shell.as_ref().is_some_and(|shell| shell.volume > 0.0 || is_cavity(shell));
        let solid_faces: Vec<bool> = self.all.iter().map(bounds_solid).collect();
        let is_open: Vec<bool> = self.labels.iter().map(|&label| self.all[label as usize].is_none()).collect();
        let mut enclosures = open_solids::find(faces, &self.edges, &is_open, self.lattice);
        for (enclosure, _) in enclosures.iter_mut().zip(&self.labels).filter(|&(_, &label)| solid_faces[label as usize])
        {
            *enclosure = Enclosure::SOLID;
        }
        enclosures
    }
}

/// A quick test by hashing: in a closed shell, each edge is used equally often in both directions. Open surfaces nearly
/// always fail it.
pub(crate) fn may_be_closed(faces: &[Face], lattice: Lattice) -> bool {
    let hash = |from: DVec3, to: DVec3| {
        let [from, to] = [from, to].map(|end| FxBuildHasher.hash_one(welded(end, lattice)));
        // The product must depend on the order, even where a hash has only 32 bits.
        from.wrapping_mul(to).wrapping_mul(to)
    };
    let edges = faces.iter().flat_map(Face::edges);
    edges.fold(0u64, |sum, [from, to]| sum.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from))) == 0
}

pub(crate) async fn find_shells(faces: &[&Face], lattice: Lattice) -> Shells {
    let edges = SharedEdges::new(&weld(faces, lattice).await);
    pause().await;
    let kept = edges.remove_open_surfaces();
    pause().await;

    let mut groups = UnionFind::new(faces.len());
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
    Shells { labels, all, edges, lattice }
}

fn welded(corner: DVec3, lattice: Lattice) -> I64Vec3 {
    lattice_point(corner).extend(floor(corner.y / lattice.metres(SNAP_UNITS) + 0.5))
}

/// Numbers the corners by position, since files often repeat a vertex for each face.
async fn weld(faces: &[&Face], lattice: Lattice) -> Vec<[u32; 3]> {
    let mut numbers: FxHashMap<I64Vec3, u32> = FxHashMap::with_capacity_and_hasher(faces.len(), FxBuildHasher);
    let mut number = |corner: DVec3| {
        let next = numbers.len() as u32;
        *numbers.entry(welded(corner, lattice)).or_insert(next)
    };
    let mut welded = Vec::with_capacity(faces.len());
    for face in faces {
        pause_rarely(welded.len()).await;
        welded.push(face.corners.map(&mut number));
    }
    welded
}

/// The volume and the bounding box of a closed shell.
#[derive(Clone)]
pub(crate) struct Shell {
    /// A point on the shell. Measuring the volume from here keeps precision far from the origin.
    anchor: DVec3,
    /// Positive if the shell faces outwards.
    volume: f64,
    /// In cells along X and Z, and in metres along Y.
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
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

    pub(crate) fn surrounds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }
}
