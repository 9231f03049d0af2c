//! The triangles of a glTF file's meshes, each in its own frame.

use std::ops::Range;

use glam::Vec3;

use super::accessors::Accessors;
use super::document::{Document, Flaw, Item, Primitive};
use super::extensions::refuse_compression;
use super::held::Held;
use crate::formats::intake::BATCH;

/// The indices of so few triangles are not worth going back to the file for, copy after copy.
const FEW: usize = 256;

/// How a primitive's vertices make triangles.
#[derive(Clone, Copy)]
pub(super) enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    /// With the accessor of the positions. It is `None` for lines and points.
    pub(super) fn of(primitive: &Primitive, mesh: Item) -> Result<Option<(Self, usize)>, Flaw> {
        let topology = match primitive.mode.unwrap_or(4) {
            0..=3 => None,
            4 => Some(Self::List),
            5 => Some(Self::Strip),
            6 => Some(Self::Fan),
            mode => return Err(mesh.flaw(format_args!("has a primitive of the unknown mode {mode}"))),
        };
        Ok(topology.zip(primitive.attributes.position))
    }

    pub(super) fn triangle_count(self, vertices: usize) -> usize {
        if let Self::List = self { vertices / 3 } else { vertices.saturating_sub(2) }
    }

    pub(super) fn corners(self, n: usize) -> [usize; 3] {
        match self {
            Self::List => [3 * n, 3 * n + 1, 3 * n + 2],
            Self::Strip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Self::Fan => [n + 1, n + 2, 0],
        }
    }
}

/// A primitive that has triangles.
pub(super) struct Surface {
    mesh: Item,
    topology: Topology,
    positions: usize,
    indices: Option<usize>,
    /// The buffer view of its indices, if they are read anew for each batch and not held.
    streamed_view: Option<usize>,
    triangle_count: usize,
}

impl Surface {
    /// The numbers of its triangles, some at a time.
    pub(super) fn batches(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.triangle_count).step_by(BATCH).map(|first| first..self.triangle_count.min(first + BATCH))
    }
}

/// What a mesh holds, as far as the JSON says.
#[derive(Default)]
pub(super) struct Mesh {
    pub(super) surfaces: Vec<Surface>,
    pub(super) triangle_count: usize,
    /// Primitives of lines or points.
    pub(super) skipped: usize,
}

impl Mesh {
    pub(super) fn of(document: &Document, index: usize) -> Result<Self, Flaw> {
        let (item, mut mesh) = (Item::Mesh(index), Self::default());
        for primitive in &document.meshes[index].primitives {
            let Some((topology, positions)) = Topology::of(primitive, item)? else {
                mesh.skipped += 1;
                continue;
            };
            let indices = primitive.indices;
            let counted = Item::Accessor(indices.unwrap_or(positions)).among(&document.accessors, item)?;
            if counted.buffer_view.is_none() {
                refuse_compression(primitive.extensions.keys(), item)?;
            }
            if let triangle_count @ 1.. = topology.triangle_count(counted.count) {
                let is_long_list = matches!(topology, Topology::List) && triangle_count > FEW;
                let streamed_view = counted.buffer_view.filter(|_| is_long_list && counted.sparse.is_none());
                mesh.triangle_count = mesh.triangle_count.saturating_add(triangle_count);
                mesh.surfaces.push(Surface { mesh: item, topology, positions, indices, streamed_view, triangle_count });
            }
        }
        Ok(mesh)
    }
}

/// The elements of accessors, each from its first use to its last, since primitives and their copies share them.
#[derive(Default)]
pub(super) struct Vertices {
    positions: Held<[f32; 3]>,
    indices: Held<u32>,
}

impl Vertices {
    /// Every use must be announced before any triangles are made.
    pub(super) fn expect(&mut self, surface: &Surface, copies: usize) {
        self.positions.expect(surface.positions, copies);
        surface.indices.into_iter().for_each(|indices| self.indices.expect(indices, copies));
    }

    /// After one copy of a surface.
    pub(super) fn release(&mut self, surface: &Surface) {
        self.positions.release(surface.positions);
        surface.indices.into_iter().for_each(|indices| self.indices.release(indices));
    }

    /// Those of one of a surface's batches.
    pub(super) fn triangles(
        &mut self,
        &Surface { mesh, topology, positions, indices, streamed_view, .. }: &Surface,
        batch: Range<usize>,
        accessors: &mut Accessors,
    ) -> Result<Vec<[Vec3; 3]>, Flaw> {
        let vertices = self.positions.get(positions, accessors, |accessors| accessors.vectors(positions, mesh))?;
        let Some(accessor) = indices else {
            return Ok(batch.map(|n| topology.corners(n).map(|corner| vertices[corner].into())).collect());
        };
        let (order, numbers): (&[u32], _) = match streamed_view {
            Some(view) => {
                (&accessors.some_indices(accessor, view, 3 * batch.start..3 * batch.end, mesh)?, 0..batch.len())
            }
            None => (self.indices.get(accessor, accessors, |accessors| accessors.indices(accessor, mesh))?, batch),
        };
        let corners = numbers.map(|number| topology.corners(number).map(|corner| order[corner] as usize));
        let count = vertices.len();
        if let Some(last) = corners.clone().flatten().max().filter(|&last| last >= count) {
            return Err(Item::Accessor(accessor).flaw(format_args!("uses vertex {last}, but there are only {count}")));
        }
        Ok(corners.map(|[a, b, c]| [vertices[a].into(), vertices[b].into(), vertices[c].into()]).collect())
    }
}
