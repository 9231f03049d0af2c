//! Reads the geometry of a Wavefront OBJ file. Materials, normals and texture coordinates are ignored.

mod block;
mod cursor;
mod stretches;

use std::iter::once_with;
use std::mem::take;
use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;

use crate::common::files::limits::MAX_VERTICES;
use crate::common::files::{Fault, limits};
use crate::common::triangulate::{INTRICATE, Triangulator};
use crate::formats::intake::{BATCH, Sink};
use block::Block;
use stretches::Stretches;

const STRETCHES_AT_ONCE: usize = 32;

const MAX_INTRICATE_CORNERS: usize = 200_000;

/// Returns warnings.
pub(crate) fn read(path: &Path, sink: Sink) -> Result<Vec<String>, Fault> {
    let (mut file, mut model) = (Stretches::open(path)?, Model::default());
    let mut read_some = || -> Vec<_> { file.by_ref().take(STRETCHES_AT_ONCE).collect() };
    let (mut stretches, mut blocks) = (read_some(), Vec::new());
    // While the pool parses some stretches, this thread reads the next and makes the triangles of the last.
    while !(stretches.is_empty() && blocks.is_empty()) {
        let (unparsed, parsed) = (take(&mut stretches), take(&mut blocks));
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| blocks = unparsed.into_par_iter().map(Block::parse).collect());
            stretches = read_some();
            parsed.into_iter().try_for_each(|block| model.add(block, sink))
        })?;
    }
    let skipped = model.skipped;
    Ok(Vec::from_iter((skipped > 0).then(|| format!("skipped {skipped} lines, points or curves, which have no area"))))
}

/// What the blocks so far come to.
#[derive(Default)]
struct Model {
    vertices: Vec<Vec3>,
    triangle_count: usize,
    lines: usize,
    skipped: usize,
    triangulator: Triangulator,
}

impl Model {
    fn add(&mut self, block: Block, sink: Sink) -> Result<(), Fault> {
        let first = self.vertices.len();
        limits::check(first + block.vertices.len(), MAX_VERTICES, "vertices")
            .map_err(|fault| fault.on_line(self.lines + block.vertex_lines[MAX_VERTICES - first] as usize))?;
        self.vertices.extend(block.vertices);
        let (mut numbers, mut corners, mut triangles) = (&block.corners[..], Vec::new(), Vec::with_capacity(BATCH));
        for face in block.faces {
            let known = &self.vertices[..first + face.vertices_before as usize];
            let blame = |fault: Fault| fault.on_line(self.lines + face.line as usize);
            let own;
            (own, numbers) = numbers.split_at(face.corner_count as usize);
            if let [a, b, c] = *own
                && let (Some(a), Some(b), Some(c)) = (vertex(known, a), vertex(known, b), vertex(known, c))
            {
                // Unlike `push`, this makes room first, and so needs no copy on the stack.
                triangles.extend(once_with(|| [*a, *b, *c]));
            } else {
                corners.clear();
                corners.extend(own.iter().map_while(|&number| vertex(known, number)));
                if let Some(&number) = own.get(corners.len()) {
                    return Err(blame(unknown_vertex(known, number)));
                }
                self.triangulator.split(&corners, &mut triangles);
                check_intricacy(self.triangulator.intricate_corners).map_err(blame)?;
            }
            limits::check_triangles(self.triangle_count + triangles.len()).map_err(blame)?;
            if triangles.len() >= BATCH {
                self.triangle_count += triangles.len();
                sink(&triangles)?;
                triangles.clear();
            }
        }
        self.triangle_count += triangles.len();
        (self.lines, self.skipped) = (self.lines + block.lines, self.skipped + block.skipped);
        block.fault.map_or_else(|| sink(&triangles), |fault| Err(fault.on_line(self.lines + 1)))
    }
}

fn check_intricacy(corners: usize) -> Result<(), Fault> {
    if corners <= MAX_INTRICATE_CORNERS {
        return Ok(());
    }
    Err(Fault::new(format!(
        "the concave faces of over {INTRICATE} corners have more than {MAX_INTRICATE_CORNERS} in all, which is the \
         limit; export it with its faces triangulated"
    )))
}

/// A negative number counts back from the latest vertex.
#[inline]
fn vertex(known: &[Vec3], number: i64) -> Option<&Vec3> {
    let index = if number < 0 { known.len() as i64 + number } else { number - 1 };
    known.get(usize::try_from(index).ok()?)
}

#[cold]
fn unknown_vertex(known: &[Vec3], number: i64) -> Fault {
    Fault::new(format!("the face uses vertex {number}, but only {} come before it, numbered from 1", known.len()))
}
