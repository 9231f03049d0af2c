//! Reads the geometry of a Wavefront OBJ file. Materials, normals and texture coordinates are ignored.

mod block;
pub(super) mod census;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;

use super::disk;
use super::error::Fault;
use super::intake::{BATCH, Sink};
use super::limits::{self, MAX_MODEL_BYTES};
use super::triangulate::triangulate;
use block::{Block, read_statements};

const BLOCKS_AT_ONCE: usize = 16;

/// Returns warnings.
pub(super) fn read(path: &Path, sink: Sink) -> Result<Vec<String>, Fault> {
    census::check(path)?;
    let (file, length) = disk::open(path, MAX_MODEL_BYTES)?;
    let mut file = BufReader::new(file.take(length));
    disk::check_beginning(file.fill_buf().map_err(disk::unreadable)?)?;
    let mut model = Model::default();
    let mut texts = std::iter::from_fn(|| read_statements(&mut file).transpose()).peekable();
    while texts.peek().is_some() {
        let some: Vec<Vec<u8>> = texts.by_ref().take(BLOCKS_AT_ONCE).collect::<Result<_, _>>()?;
        let blocks: Vec<Block> = some.into_par_iter().map(Block::parse).collect();
        blocks.into_iter().try_for_each(|block| model.add(block, sink))?;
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
}

impl Model {
    fn add(&mut self, block: Block, sink: Sink) -> Result<(), Fault> {
        let first = self.vertices.len();
        self.vertices.extend(block.vertices);
        let (mut numbers, mut corners, mut triangles) = (block.corners.into_iter(), Vec::new(), Vec::new());
        for face in block.faces {
            let known = &self.vertices[..first + face.vertices_before];
            let blame = |fault: Fault| fault.on_line(self.lines + face.line);
            corners.clear();
            for number in numbers.by_ref().take(face.corner_count) {
                corners.push(vertex(known, number).map_err(blame)?);
            }
            match corners[..] {
                [a, b, c] => triangles.push([a, b, c]),
                _ => triangles.extend(triangulate(&corners)),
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
        block.fault.map_or_else(|| sink(&triangles), |fault| Err(fault.on_line(self.lines)))
    }
}

/// A negative number counts back from the latest vertex.
fn vertex(vertices: &[Vec3], number: i64) -> Result<Vec3, Fault> {
    let count = vertices.len();
    let index = if number < 0 { count as i64 + number } else { number - 1 };
    let vertex = usize::try_from(index).ok().and_then(|index| vertices.get(index));
    vertex.copied().ok_or_else(|| {
        Fault::new(format!("the face uses vertex {number}, but only {count} come before it, numbered from 1"))
    })
}
