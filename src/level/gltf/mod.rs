//! Reads the geometry of a glTF or GLB file's scene. Textures and materials are not needed, and may be missing or broken.

mod accessors;
mod container;
mod document;
mod extensions;
#[cfg(feature = "sandbox")]
pub mod looks;
mod nodes;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use glam::Vec3;

use super::error::Fault;
use super::limits::MAX_TRIANGLES;
use super::{Level, transformed};
use accessors::Accessors;
use container::Container;
use document::{Document, Flaw, Item, Primitive};
use nodes::Placed;

pub(super) fn read(path: &Path) -> Result<Level, Fault> {
    let container = Container::open(path)?;
    let document = container.document()?;
    if let Some(problem) = extensions::compression(document.extensions_required.iter()) {
        return Err(Fault::new(format!("the geometry {problem}")));
    }
    let accessors = Accessors::new(&document, &container);
    let reader = Reader { document: &document, accessors, positions: BTreeMap::new() };
    reader.level().map_err(|flaw| container.fault(flaw))
}

/// How a primitive's vertices make triangles.
#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    /// With the accessor of the positions. It is `None` for lines and points.
    fn of(primitive: &Primitive, mesh: Item) -> Result<Option<(Self, usize)>, Flaw> {
        let topology = match primitive.mode.unwrap_or(4) {
            0..=3 => None,
            4 => Some(Self::List),
            5 => Some(Self::Strip),
            6 => Some(Self::Fan),
            mode => return Err(mesh.flaw(format_args!("has a primitive of the unknown mode {mode}"))),
        };
        Ok(topology.zip(primitive.attributes.position))
    }

    fn triangle_count(self, vertices: usize) -> usize {
        if let Self::List = self { vertices / 3 } else { vertices.saturating_sub(2) }
    }

    fn corners(self, n: usize) -> [usize; 3] {
        match self {
            Self::List => [3 * n, 3 * n + 1, 3 * n + 2],
            Self::Strip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Self::Fan => [n + 1, n + 2, 0],
        }
    }
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    /// By accessor, since primitives often share one.
    positions: BTreeMap<usize, Vec<[f32; 3]>>,
}

impl Reader<'_> {
    fn level(mut self) -> Result<Level, Flaw> {
        let mut placed = nodes::placed_meshes(self.document)?;
        let skipped = self.count(&mut placed)?;
        let (mut triangles, mut meshes) = (Vec::new(), BTreeMap::new());
        for node in placed {
            let own = match meshes.entry(node.mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.mesh(node.mesh)?),
            };
            let first = triangles.len();
            for transform in node.transforms(self.document, &mut self.accessors)? {
                triangles.extend(transformed(own.iter().copied(), transform));
            }
            if !triangles[first..].as_flattened().iter().all(|corner| corner.is_finite()) {
                return Err(node.item.flaw("moves a vertex to where it is not a finite number"));
            }
        }
        let skipped =
            (skipped > 0).then(|| format!("skipped {skipped} primitives of lines or points, which have no area"));
        let warnings = skipped.into_iter().chain(extensions::doubts(&self.document.extensions_required));
        Ok(Level::from_triangles(triangles, warnings.collect()))
    }

    /// Holds the triangles to the limit before any is read, and drops the nodes that have none. Returns how many
    /// primitives are skipped.
    fn count(&self, placed: &mut Vec<Placed>) -> Result<usize, Flaw> {
        let (mut meshes, mut total, mut skipped) = (BTreeMap::new(), 0usize, 0);
        for node in placed.iter() {
            let [own, without_area] = *match meshes.entry(node.mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.count_mesh(node.mesh)?),
            };
            (total, skipped) =
                (total.saturating_add(own.saturating_mul(node.copies(self.document)?)), skipped + without_area);
            if total > MAX_TRIANGLES {
                return Err(node
                    .item
                    .flaw(format_args!("takes the file past {MAX_TRIANGLES} triangles, which is the limit")));
            }
        }
        placed.retain(|node| meshes[&node.mesh][0] > 0);
        Ok(skipped)
    }

    /// A mesh's triangles, and its primitives that have none.
    fn count_mesh(&self, index: usize) -> Result<[usize; 2], Flaw> {
        let (item, mut triangles, mut skipped) = (Item::Mesh(index), 0usize, 0);
        for primitive in &self.document.meshes[index].primitives {
            let Some((topology, positions)) = Topology::of(primitive, item)? else {
                skipped += 1;
                continue;
            };
            let counted =
                Item::Accessor(primitive.indices.unwrap_or(positions)).among(&self.document.accessors, item)?;
            if counted.buffer_view.is_none() {
                extensions::refuse_compression(primitive.extensions.keys(), item)?;
            }
            triangles = triangles.saturating_add(topology.triangle_count(counted.count));
        }
        Ok([triangles, skipped])
    }

    fn mesh(&mut self, index: usize) -> Result<Vec<[Vec3; 3]>, Flaw> {
        let (item, mut triangles) = (Item::Mesh(index), Vec::new());
        for primitive in &self.document.meshes[index].primitives {
            let Some((topology, positions)) = Topology::of(primitive, item)? else { continue };
            let vertices = match self.positions.entry(positions) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.accessors.vectors(positions, item)?),
            };
            let count = vertices.len();
            let order = match primitive.indices {
                Some(accessor) => {
                    let indices = self.accessors.indices(accessor, item)?;
                    if let Some(vertex) = indices.iter().find(|&&vertex| vertex as usize >= count) {
                        return Err(Item::Accessor(accessor)
                            .flaw(format_args!("uses vertex {vertex}, but there are only {count}")));
                    }
                    indices
                }
                None => (0..count as u32).collect(),
            };
            let triangle = |n| topology.corners(n).map(|corner| Vec3::from(vertices[order[corner] as usize]));
            triangles.extend((0..topology.triangle_count(order.len())).map(triangle));
        }
        Ok(triangles)
    }
}
