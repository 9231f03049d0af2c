//! Readers for other programs' file formats: one file or folder each.

pub(crate) mod gltf;
mod moving_ai;
mod obj;
pub(crate) mod points;
mod polyanya;
mod source_nav;
pub(crate) mod text;
mod tokens;

use std::path::Path;

use crate::common::files::{Fault, disk};
use crate::level_types::Level;

const UNKNOWN_KIND: &str =
    "this kind of file cannot be read; a level is a .ron, .obj, .gltf, .glb, .map, .mesh, .nav or .wgnav file";

/// Reads a model or a ready-made grid or mesh, choosing the reader by the file's extension.
pub(crate) async fn read(path: &Path) -> Result<Level, Fault> {
    let level = match disk::extension(path).as_str() {
        "obj" => obj::read(&text::read(path)?).await?,
        "gltf" | "glb" => gltf::read(path)?,
        "map" => moving_ai::read(&text::read(path)?)?,
        "mesh" => polyanya::read(&text::read(path)?)?,
        "nav" => source_nav::read(&disk::read_file(path)?)?,
        "ron" => return Err(Fault::new("a scene cannot be a model, in itself or in another scene")),
        "wgnav" => return Err(Fault::new("a baked world cannot be edited, or used as a model")),
        "fbx" | "blend" | "dae" | "usd" | "usdz" | "stl" | "ply" | "3ds" => {
            return Err(Fault::new(format!("{UNKNOWN_KIND}, so export it as .glb")));
        }
        _ => return Err(Fault::new(UNKNOWN_KIND)),
    };
    if level.parts.iter().all(|part| part.triangles.is_empty()) {
        let reasons: String = level.warnings.iter().map(|warning| format!("; {warning}")).collect();
        return Err(Fault::new(format!("the file holds no triangles{reasons}")));
    }
    Ok(level)
}
