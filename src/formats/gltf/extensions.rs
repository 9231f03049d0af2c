//! Which of glTF's extensions stand in the way of the geometry.

use super::document::{Flaw, Item};

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

const UNDERSTOOD: [&str; 2] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];

/// An extension with one of these in its name cannot change a triangle.
const LOOKS: [&str; 8] = ["material", "texture", "light", "image", "technique", "animation", "audio", "xmp"];

/// Why geometry with these extensions cannot be read, if one of them compresses it.
pub(super) fn compression<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    names.find(|name| COMPRESSIONS.contains(&name.as_str())).map(|name| {
        format!(
            "is compressed with {name}, which cannot be read; export it again without compression, or unpack it with \
             `gltf-transform copy`"
        )
    })
}

pub(super) fn refuse_compression<'a>(names: impl Iterator<Item = &'a String>, item: Item) -> Result<(), Flaw> {
    compression(names).map_or(Ok(()), |problem| Err(item.flaw(problem)))
}

/// A warning of the required extensions that may bear on the geometry, and are ignored.
pub(super) fn doubts(required: &[String]) -> Option<String> {
    let is_harmless = |name: &str| UNDERSTOOD.contains(&name) || LOOKS.iter().any(|word| name.contains(word));
    let unknown: Vec<&str> = required.iter().map(String::as_str).filter(|name| !is_harmless(name)).collect();
    (!unknown.is_empty()).then(|| format!("ignored the required extensions {}", unknown.join(", ")))
}
