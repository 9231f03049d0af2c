//! The triangles of a glTF file's meshes, each in its own frame.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use glam::Vec3;

use super::accessors::Accessors;
use super::document::{Document, Flaw, Item, Primitive};
use super::extensions::refuse_compression;
use crate::level::intake::BATCH;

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
    /// How many indices it has, or else vertices.
    length: usize,
}

impl Surface {
    /// Stretches of its length that can each be read alone.
    pub(super) fn windows(&self) -> impl Iterator<Item = Range<usize>> {
        let most = if let Topology::List = self.topology { 3 * BATCH } else { self.length };
        (0..self.length).step_by(most).map(move |start| start..self.length.min(start + most))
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
            if let triangles @ 1.. = topology.triangle_count(counted.count) {
                mesh.triangle_count = mesh.triangle_count.saturating_add(triangles);
                mesh.surfaces.push(Surface { mesh: item, topology, positions, indices, length: counted.count });
            }
        }
        Ok(mesh)
    }
}

/// The positions that have been read, by accessor, since primitives often share one.
#[derive(Default)]
pub(super) struct Vertices(BTreeMap<usize, Vec<[f32; 3]>>);

impl Vertices {
    /// Those of one of a surface's windows.
    pub(super) fn triangles(
        &mut self,
        &Surface { mesh, topology, positions, indices, .. }: &Surface,
        window: Range<usize>,
        accessors: &mut Accessors,
    ) -> Result<impl Iterator<Item = [Vec3; 3]> + use<'_>, Flaw> {
        let vertices = match self.0.entry(positions) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => entry.insert(accessors.vectors(positions, mesh)?),
        };
        let count = vertices.len();
        let order = match indices {
            Some(accessor) => {
                let indices = accessors.indices(accessor, window, mesh)?;
                if let Some(vertex) = indices.iter().find(|&&vertex| vertex as usize >= count) {
                    return Err(
                        Item::Accessor(accessor).flaw(format_args!("uses vertex {vertex}, but there are only {count}"))
                    );
                }
                indices
            }
            None => window.map(|vertex| vertex as u32).collect(),
        };
        let numbers = 0..topology.triangle_count(order.len());
        Ok(numbers.map(move |n| topology.corners(n).map(|corner| Vec3::from(vertices[order[corner] as usize]))))
    }
}
