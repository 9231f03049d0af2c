//! Reads the geometry of a glTF or GLB file's scene. Of a material, only `doubleSided` is read, so materials and
//! textures may be missing or broken.
//!
//! The `gltf` crate gives the schema. Its `Document` is not used: validating one refuses any Draco file, and panics on a
//! bad index of positions, and its accessors trust the file's counts and strides. Instead, [`document`] parses and checks
//! each item when the geometry needs it.

mod accessors;
mod buffers;
mod container;
mod document;
mod draco;
#[cfg(feature = "sandbox")]
pub mod looks;
mod meshopt;
mod nodes;
mod primitives;
mod skins;
mod triangles;

use std::ops::Range;
use std::path::Path;

use crate::common::files::{Fault, disk};
use crate::level_types::{Level, Part};
use buffers::Buffers;
use container::Container;
use document::{Document, Error};

/// The extensions that bear on geometry, and are supported.
const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "KHR_mesh_quantization",
    nodes::INSTANCING,
    nodes::VISIBILITY,
    draco::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
];

/// An extension with one of these words in its name cannot change a triangle.
const HARMLESS_WORDS: [&str; 8] = ["material", "texture", "light", "image", "technique", "animation", "audio", "xmp"];

pub(crate) fn read(path: &Path) -> Result<Level, Fault> {
    let bytes = disk::read_file(path)?;
    let container = Container::parse(&bytes)?;
    read_level(&container, disk::folder(path)).map_err(|error| container.locate(error))
}

fn read_level(container: &Container, folder: &Path) -> Result<Level, Error> {
    let document = Document::parse(container.json())?;
    let (buffers, materials) = (Buffers::new(&document, container.binary, folder), document.field("materials"));
    let materials = materials.as_array().into_iter().flatten();
    let is_two_sided: Vec<bool> = materials.map(|material| material["doubleSided"] == true).collect();
    let (mut index, mut two_sided) = (0, Vec::<Range<usize>>::new());
    let (triangles, mut warnings) = triangles::collect(&buffers, |primitive, _, corners| {
        if primitive.material.and_then(|material| is_two_sided.get(material)) == Some(&true) {
            match two_sided.last_mut() {
                Some(run) if run.end == index => run.end += 1,
                _ => two_sided.push(index..index + 1),
            }
        }
        index += 1;
        corners
    })?;
    warnings.extend(unsupported_extensions(&document));
    Ok(Level { parts: vec![Part { two_sided, ..Part::new(triangles, None, true) }], warnings, ..Level::default() })
}

/// A warning about the required extensions that are ignored, but might bear on the geometry.
fn unsupported_extensions(document: &Document) -> Option<String> {
    let required: Vec<String> = serde_json::from_value(document.field("extensionsRequired")).ok()?;
    let is_safe =
        |name: &str| SUPPORTED_EXTENSIONS.contains(&name) || HARMLESS_WORDS.iter().any(|word| name.contains(word));
    let unknown: Vec<&str> = required.iter().map(String::as_str).filter(|name| !is_safe(name)).collect();
    (!unknown.is_empty()).then(|| format!("ignored the required extensions {}", unknown.join(", ")))
}
