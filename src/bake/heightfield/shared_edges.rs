//! Finds the faces that meet at each edge.

use glam::DVec3;

use super::Face;

#[derive(Clone, Copy, Default)]
pub(super) struct EdgeUse {
    /// The two vertices, lower number first.
    pub(super) ends: (u32, u32),
    pub(super) reversed: bool,
    pub(super) face: u32,
    /// Which of the face's edges it is.
    side: u8,
}

impl EdgeUse {
    /// Its ends, in the order that its face runs along it.
    pub(super) fn corners(&self, face: &Face) -> [DVec3; 2] {
        face.edges()[usize::from(self.side)]
    }

    pub(super) fn sign(&self) -> i32 {
        if self.reversed { -1 } else { 1 }
    }
}

/// Every use of an edge by a face, grouped by edge.
pub(super) struct SharedEdges {
    uses: Vec<EdgeUse>,
    face_count: usize,
}

impl SharedEdges {
    pub(super) fn new(faces: &[[u32; 3]]) -> Self {
        let proper = (0..).zip(faces).filter(|&(_, &[a, b, c])| a != b && b != c && c != a);
        let unsorted = proper.flat_map(|(face, &[a, b, c])| {
            let usage =
                |(a, b, side): (u32, u32, u8)| EdgeUse { ends: (a.min(b), a.max(b)), reversed: a > b, face, side };
            [(a, b, 0), (b, c, 1), (c, a, 2)].map(usage)
        });
        // A counting sort by the first vertex leaves only a few edges to compare.
        let mut starts = vec![0u32; faces.as_flattened().iter().max().map_or(0, |&last| last as usize + 2)];
        unsorted.clone().for_each(|usage| starts[usage.ends.0 as usize + 1] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut uses = vec![EdgeUse::default(); starts.last().map_or(0, |&count| count as usize)];
        unsorted.for_each(|usage| {
            let next = &mut starts[usage.ends.0 as usize];
            uses[*next as usize] = usage;
            *next += 1;
        });
        uses.chunk_by_mut(|a, b| a.ends.0 == b.ends.0).for_each(|own| own.sort_by_key(|usage| usage.ends.1));
        Self { uses, face_count: faces.len() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.uses.chunk_by(|a, b| a.ends == b.ends)
    }

    /// Repeatedly removes faces that have an unpaired edge, and returns which faces are left. This separates a crate
    /// from the ground that shares an edge with it.
    pub(super) fn remove_open_surfaces(&self) -> Vec<bool> {
        let edges: Vec<&[EdgeUse]> = self.all().collect();
        // For each edge, how many faces run along it forwards and backwards.
        let mut counts = vec![[0u32; 2]; edges.len()];
        // The edges of each face. One with no area has none, and is not kept.
        let (mut sides, mut kept) = (vec![[(0, false); 3]; self.face_count], vec![false; self.face_count]);
        for (edge, uses) in edges.iter().enumerate() {
            for usage in *uses {
                counts[edge][usize::from(usage.reversed)] += 1;
                sides[usage.face as usize][usize::from(usage.side)] = (edge as u32, usage.reversed);
                kept[usage.face as usize] = true;
            }
        }
        let mut open: Vec<usize> = (0..edges.len()).filter(|&edge| counts[edge].contains(&0)).collect();
        while let Some(edge) = open.pop() {
            for usage in edges[edge] {
                if !std::mem::take(&mut kept[usage.face as usize]) {
                    continue;
                }
                for &(edge, reversed) in &sides[usage.face as usize] {
                    let edge = edge as usize;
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
