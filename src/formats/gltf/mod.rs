//! Reads the geometry of a glTF or GLB file's scene. Textures and materials are not needed, and may be missing or broken.

mod accessors;
mod buffers;
mod container;
mod document;
mod embedded;
mod extensions;
mod held;
#[cfg(feature = "sandbox")]
pub mod looks;
mod nodes;
mod primitives;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::iter::repeat;
use std::path::Path;

use crate::common::files::Fault;
use crate::common::files::limits::MAX_TRIANGLES;
use crate::formats::intake::Sink;
use crate::level::{are_finite, transformed};
use accessors::Accessors;
use container::Container;
use document::{Document, Flaw};
use nodes::Placed;
use primitives::{Mesh, Vertices};

/// Returns warnings.
pub(crate) fn read(path: &Path, sink: Sink) -> Result<Vec<String>, Fault> {
    let container = Container::open(path)?;
    let document = container.document()?;
    if let Some(problem) = extensions::compression(document.extensions_required.iter()) {
        return Err(Fault::new(format!("the geometry {problem}")));
    }
    let outcome = Contents::within_limits(&document)
        .map_err(Stop::from)
        .and_then(|contents| contents.hand_over(&container, sink).map(|()| contents.warnings()));
    outcome.map_err(|stop| match stop {
        Stop::Flaw(flaw) => container.fault(flaw),
        Stop::Refusal(fault) => fault,
    })
}

/// Why the reading ended early. A flaw's place in the file is looked up only once the vertices are freed.
enum Stop {
    Flaw(Flaw),
    Refusal(Fault),
}

impl From<Flaw> for Stop {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(flaw)
    }
}

/// What a file's scene holds, as far as the JSON says.
struct Contents<'a> {
    document: &'a Document,
    placed: Vec<Placed<'a>>,
    meshes: BTreeMap<usize, Mesh>,
}

impl<'a> Contents<'a> {
    fn within_limits(document: &'a Document) -> Result<Self, Flaw> {
        let (placed, mut meshes, mut total) = (nodes::placed_meshes(document)?, BTreeMap::new(), 0usize);
        for node in &placed {
            let mesh = match meshes.entry(node.mesh) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(Mesh::of(document, node.mesh)?),
            };
            total = total.saturating_add(mesh.triangle_count.saturating_mul(node.copies(document)?));
            if total > MAX_TRIANGLES {
                return Err(node
                    .item
                    .flaw(format_args!("takes the file past {MAX_TRIANGLES} triangles, which is the limit")));
            }
        }
        Ok(Self { document, placed, meshes })
    }

    fn hand_over(&self, container: &Container, sink: Sink) -> Result<(), Stop> {
        let (mut accessors, mut vertices) = (Accessors::new(self.document, container), Vertices::default());
        let nodes = self.placed.iter().map(|node| (node, &self.meshes[&node.mesh].surfaces));
        let nodes = nodes.filter(|(_, surfaces)| !surfaces.is_empty());
        for (node, surfaces) in nodes.clone() {
            if let copies @ 1.. = node.copies(self.document)? {
                surfaces.iter().for_each(|surface| vertices.expect(surface, copies));
            }
        }
        for (node, surfaces) in nodes {
            let transforms = node.transforms(self.document, &mut accessors)?;
            for (transform, surface) in transforms.flat_map(|transform| repeat(transform).zip(surfaces)) {
                for batch in surface.batches() {
                    let own = vertices.triangles(surface, batch, &mut accessors)?;
                    let triangles: Vec<_> = transformed(own, transform).collect();
                    if !are_finite(&triangles) {
                        return Err(node.item.flaw("moves a vertex to where it is not a finite number").into());
                    }
                    sink(&triangles).map_err(Stop::Refusal)?;
                }
                vertices.release(surface);
            }
        }
        Ok(())
    }

    fn warnings(&self) -> Vec<String> {
        let skipped: usize = self.placed.iter().map(|node| self.meshes[&node.mesh].skipped).sum();
        let skipped =
            (skipped > 0).then(|| format!("skipped {skipped} primitives of lines or points, which have no area"));
        skipped.into_iter().chain(extensions::doubts(&self.document.extensions_required)).collect()
    }
}
