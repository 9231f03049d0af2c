//! Chooses the reader for a file or a built-in scene.

use std::path::Path;

use super::intake::{BATCH, Intake, Sink};
use super::{gltf, moving_ai, obj, polyanya, source_nav, text};
use crate::common::files::Fault;
use crate::common::files::disk::{extension, folder, read_file};
use crate::common::settings::{BakeSettings, SettingError};
use crate::level::{Level, LoadOptions, ModelUse, UpAxis};
use crate::scene;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../assets/", $name, ".ron")))),*] };
}

pub(crate) const BUILT_IN: &[(&str, &str)] = embedded!(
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

const UNKNOWN_KIND: &str =
    "this kind of file cannot be read; a level is a .ron, .obj, .gltf, .glb, .map, .mesh, .nav or .wgnav file";

/// Reads any kind of level but a baked world.
pub(crate) fn read(path: &Path, options: &LoadOptions, intake: &mut Intake) -> Result<Level, Fault> {
    let scale = options.scale;
    SettingError::check("scale", scale, scale > 0.0 && scale.is_finite(), "more than 0").map_err(Fault::new)?;
    let mut level = match scene_text(path)? {
        Some(text) => scene::read(&text, folder(path), intake)?,
        None if extension(path).is_empty() && !path.exists() => {
            let names = Level::built_in_names().collect::<Vec<_>>().join(", ");
            return Err(Fault::new(format!(
                "there is no such file or built-in scene; the built-in scenes are: {names}"
            )));
        }
        None => {
            let models = vec![ModelUse { part: 0, path: path.into(), is_reversed: false }];
            intake.begin(BakeSettings::default());
            Level { models, ..read_model(path, intake)? }
        }
    };
    if level.ready_made.is_some() && (options.up != UpAxis::Y || options.flip) {
        return Err(Fault::new("this kind of file has an up axis of its own, which cannot be changed or flipped"));
    }
    level.convert(options);
    level.checked()
}

/// The text of a built-in scene or of a scene's file. It is `None` for any other kind of level.
pub(crate) fn scene_text(path: &Path) -> Result<Option<String>, Fault> {
    Ok(match BUILT_IN.iter().find(|&&(name, _)| path == Path::new(name)) {
        Some(&(_, text)) => Some(text.to_owned()),
        None if extension(path) == "ron" => Some(text::read(path)?),
        None => None,
    })
}

/// Hands over a model's triangles, and returns warnings.
pub(crate) fn stream_model(path: &Path, sink: Sink) -> Result<Vec<String>, Fault> {
    let mut count = 0;
    let mut counted = |triangles: &[_]| {
        count += triangles.len();
        sink(triangles)
    };
    let warnings = match extension(path).as_str() {
        "obj" => obj::read(path, &mut counted)?,
        "gltf" | "glb" => gltf::read(path, &mut counted)?,
        _ => {
            let level = read_ready_made(path)?;
            return level.triangles().chunks(BATCH).try_for_each(sink).map(|()| level.warnings);
        }
    };
    if count == 0 { Err(no_triangles(&warnings)) } else { Ok(warnings) }
}

pub(crate) fn read_model(path: &Path, intake: &mut Intake) -> Result<Level, Fault> {
    if !matches!(extension(path).as_str(), "obj" | "gltf" | "glb") {
        return read_ready_made(path);
    }
    let mut level = Level::from_triangles(Vec::new());
    level.warnings = stream_model(path, &mut |triangles| intake.add(&mut level.parts[0], triangles))?;
    Ok(level)
}

fn read_ready_made(path: &Path) -> Result<Level, Fault> {
    let level = match extension(path).as_str() {
        "map" => moving_ai::read(&text::read(path)?)?,
        "mesh" => polyanya::read(&text::read(path)?)?,
        "nav" => source_nav::read(&read_file(path)?)?,
        "ron" => return Err(Fault::new("a scene cannot be a model, in itself or in another scene")),
        "fbx" | "blend" | "dae" | "usd" | "usdz" | "stl" | "ply" | "3ds" => {
            return Err(Fault::new(format!("{UNKNOWN_KIND}, so export it as .glb")));
        }
        "wgnav" => return Err(Fault::new("a baked world cannot be edited, or used as a model")),
        _ => return Err(Fault::new(UNKNOWN_KIND)),
    };
    if level.parts.iter().all(|part| part.triangles.is_empty()) {
        Err(no_triangles(&level.warnings))
    } else {
        Ok(level)
    }
}

fn no_triangles(warnings: &[String]) -> Fault {
    let reasons: String = warnings.iter().map(|warning| format!("; {warning}")).collect();
    Fault::new(format!("the file holds no triangles{reasons}"))
}
