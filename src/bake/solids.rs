//! Finds the triangles that enclose a solid, so that no floor appears inside a crate.
//!
//! Only a piece whose edges all pair up has an inside. Anything else is a surface: guessing at the inside of open
//! geometry fills rooms that should stay empty. A closed piece that faces inwards is a room, and is left alone unless
//! it lies within a solid, where it is a cavity.

use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

use super::faces::{Face, GRAIN, lattice_point};
use crate::ids::Groups;
use crate::plan::Lattice;

/// Sets [`Face::encloses`].
pub(super) fn mark_skins(faces: &mut [Face], lattice: Lattice) {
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

    let mut pieces: Vec<Option<Piece>> = vec![None; count];
    for (index, face) in faces.iter().enumerate().filter(|&(index, _)| kept[index]) {
        pieces[labels[index] as usize].get_or_insert_with(|| Piece::at(face.corners[0])).add(face.corners);
    }
    unpaired.into_iter().for_each(|face| pieces[labels[face as usize] as usize] = None);

    let solids: Vec<&Piece> = pieces.iter().flatten().filter(|piece| piece.volume > 0.0).collect();
    let is_cavity = |piece: &Piece| piece.volume < 0.0 && solids.iter().any(|solid| solid.surrounds(piece));
    let encloses: Vec<bool> =
        pieces.iter().map(|piece| piece.as_ref().is_some_and(|piece| piece.volume > 0.0 || is_cavity(piece))).collect();
    faces.iter_mut().zip(labels).for_each(|(face, label)| face.encloses = encloses[label as usize]);
}

/// Numbers the corners by position, since files often repeat a vertex for each face.
fn weld(faces: &[Face], lattice: Lattice) -> Vec<[u32; 3]> {
    let mut numbers: FxHashMap<I64Vec3, u32> = FxHashMap::default();
    let mut number = |corner: DVec3| {
        let next = numbers.len() as u32;
        *numbers.entry(lattice_point(corner).extend((corner.y / lattice.metres(GRAIN)).round() as i64)).or_insert(next)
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
        uses.sort_unstable_by_key(|usage| (usage.ends, usage.face));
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
        let mut sides: Vec<Vec<(usize, bool)>> = vec![Vec::new(); self.face_count];
        for (edge, uses) in edges.iter().enumerate() {
            for usage in *uses {
                counts[edge][usize::from(usage.reversed)] += 1;
                sides[usage.face as usize].push((edge, usage.reversed));
            }
        }
        let mut kept: Vec<bool> = sides.iter().map(|sides| !sides.is_empty()).collect();
        let mut open: Vec<usize> = (0..edges.len()).filter(|&edge| counts[edge].contains(&0)).collect();
        while let Some(edge) = open.pop() {
            for usage in edges[edge] {
                if !std::mem::take(&mut kept[usage.face as usize]) {
                    continue;
                }
                for &(edge, reversed) in &sides[usage.face as usize] {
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

/// A closed piece of the level.
#[derive(Clone)]
struct Piece {
    /// A point on it, from which the volume is measured without loss of precision.
    anchor: DVec3,
    /// Positive if it faces outwards.
    volume: f64,
    min: DVec3,
    max: DVec3,
}

impl Piece {
    fn at(anchor: DVec3) -> Self {
        Self { anchor, volume: 0.0, min: anchor, max: anchor }
    }

    fn add(&mut self, [a, b, c]: [DVec3; 3]) {
        self.volume += (a - self.anchor).dot((b - self.anchor).cross(c - self.anchor));
        self.min = self.min.min(a).min(b).min(c);
        self.max = self.max.max(a).max(b).max(c);
    }

    fn surrounds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }
}
