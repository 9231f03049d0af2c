//! Reads the geometry of a glTF or GLB file's scene. Textures and materials are not needed, and may be missing or broken.

mod accessors;
mod buffers;
mod container;
mod document;
mod extensions;
#[cfg(feature = "sandbox")]
pub mod looks;
mod nodes;
mod primitives;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::iter::repeat;
use std::path::Path;

use super::error::Fault;
use super::intake::Sink;
use super::limits::MAX_TRIANGLES;
use super::transformed;
use accessors::Accessors;
use container::Container;
use document::{Document, Flaw};
use nodes::Placed;
use primitives::{Mesh, Vertices};

/// Returns warnings.
pub(super) fn read(path: &Path, sink: Sink) -> Result<Vec<String>, Fault> {
    let container = Container::open(path)?;
    let document = container.document()?;
    let blame = |flaw| container.fault(flaw);
    let Contents { placed, meshes, .. } = Contents::of(&document, &container)?;
    let (mut accessors, mut vertices) = (Accessors::new(&document, &container), Vertices::default());
    for node in placed.iter().filter(|node| meshes[&node.mesh].triangle_count > 0) {
        let surfaces = &meshes[&node.mesh].surfaces;
        for transform in node.transforms(&document, &mut accessors).map_err(blame)? {
            for (surface, batch) in surfaces.iter().flat_map(|surface| repeat(surface).zip(surface.batches())) {
                let own = vertices.triangles(surface, batch, &mut accessors).map_err(blame)?;
                let triangles: Vec<_> = transformed(own, transform).collect();
                if !triangles.as_flattened().iter().all(|corner| corner.is_finite()) {
                    return Err(blame(node.item.flaw("moves a vertex to where it is not a finite number")));
                }
                sink(&triangles)?;
            }
        }
    }
    let skipped: usize = placed.iter().map(|node| meshes[&node.mesh].skipped).sum();
    let skipped = (skipped > 0).then(|| format!("skipped {skipped} primitives of lines or points, which have no area"));
    Ok(skipped.into_iter().chain(extensions::doubts(&document.extensions_required)).collect())
}

/// How many triangles it has.
pub(super) fn count(path: &Path) -> Result<usize, Fault> {
    let container = Container::open(path)?;
    Ok(Contents::of(&container.document()?, &container)?.triangle_count)
}

/// What a file's scene holds, as far as the JSON says.
struct Contents<'a> {
    placed: Vec<Placed<'a>>,
    meshes: BTreeMap<usize, Mesh>,
    triangle_count: usize,
}

impl<'a> Contents<'a> {
    fn of(document: &'a Document, container: &Container) -> Result<Self, Fault> {
        match extensions::compression(document.extensions_required.iter()) {
            Some(problem) => Err(Fault::new(format!("the geometry {problem}"))),
            None => Self::within_limit(document).map_err(|flaw| container.fault(flaw)),
        }
    }

    fn within_limit(document: &'a Document) -> Result<Self, Flaw> {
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
        Ok(Self { placed, meshes, triangle_count: total })
    }
}
