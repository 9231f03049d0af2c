//! Chooses the reader for a file or a built-in scene.

use std::path::Path;

use super::error::Fault;
use super::{Level, LoadOptions, UpAxis, gltf, map, obj, polyanya, scene, source_nav, text};
use crate::settings::SettingError;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../assets/", $name, ".ron")))),*] };
}

pub(super) const BUILT_IN: &[(&str, &str)] = embedded!(
    "village",
    "dust",
    "tower",
    "classic",
    "open",
    "barnyard",
    "enclosure",
    "maze",
    "field",
    "harbour",
    "doorway",
    "crowd"
);

pub(super) fn read(path: &Path, options: &LoadOptions) -> Result<Level, Fault> {
    let scale = options.scale;
    SettingError::check("scale", scale, scale > 0.0 && scale.is_finite(), "more than 0").map_err(Fault::new)?;
    let mut level = match scene_text(path)? {
        Some(text) => scene::read(&text, folder(path))?,
        None if extension(path).is_empty() && !path.exists() => {
            let names = Level::built_in_names().collect::<Vec<_>>().join(", ");
            return Err(Fault::new(format!(
                "there is no such file or built-in scene; the built-in scenes are: {names}"
            )));
        }
        None => read_model(path)?,
    };
    if level.ready_made.is_some() && (options.up != UpAxis::Y || options.flip) {
        return Err(Fault::new("this kind of file has an up axis of its own, which cannot be changed or flipped"));
    }
    level.convert(options);
    level.checked()
}

/// The text of a built-in scene or of a scene's file. It is `None` for any other kind of level.
pub(super) fn scene_text(path: &Path) -> Result<Option<String>, Fault> {
    Ok(match BUILT_IN.iter().find(|&&(name, _)| path == Path::new(name)) {
        Some(&(_, text)) => Some(text.to_owned()),
        None if extension(path) == "ron" => Some(text::decode(&read_file(path)?)),
        None => None,
    })
}

pub(super) fn read_model(path: &Path) -> Result<Level, Fault> {
    let level = match extension(path).as_str() {
        "obj" => obj::read(&text::decode(&read_file(path)?))?,
        "gltf" | "glb" => gltf::read(&read_file(path)?, folder(path))?,
        "map" => map::read(&text::decode(&read_file(path)?))?,
        "mesh" => polyanya::read(&text::decode(&read_file(path)?))?,
        "nav" => source_nav::read(&read_file(path)?)?,
        "wgnav" => return Err(Fault::new("a baked world cannot be edited, or used as a model")),
        _ => {
            return Err(Fault::new(
                "this kind of file cannot be read; a level is a .ron, .obj, .gltf, .glb, .map, .mesh, .nav or .wgnav file",
            ));
        }
    };
    if level.parts.iter().all(|part| part.triangles.is_empty()) {
        let reasons: String = level.warnings.iter().map(|warning| format!("; {warning}")).collect();
        return Err(Fault::new(format!("the file holds no triangles{reasons}")));
    }
    Ok(level)
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: std::io::Error| Fault::new(format!("cannot be read: {error}"));
    // A device or a pipe might never end.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Fault::new("cannot be read: it is not a file"));
    }
    std::fs::read(path).map_err(unreadable)
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
