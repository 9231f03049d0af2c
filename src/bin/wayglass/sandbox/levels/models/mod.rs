//! The materials of the glTF files that the level is made of.

mod materials;
mod textures;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use wayglass::Level;
use wayglass::level::looks::{Face, Looks};

use textures::Textures;

/// By each file's path.
#[derive(Default)]
pub struct Models(HashMap<Arc<Path>, Model>);

pub struct Model {
    /// One for each of its triangles.
    pub faces: Vec<Face>,
    looks: Looks,
    textures: Textures,
}

impl Models {
    /// It decodes every texture, so it should run off the frame.
    pub fn load(level: &Level) -> Self {
        let uses =
            level.models.iter().filter_map(|model| Some((&model.path, level.parts.get(model.part)?.triangles.len())));
        let load = |(path, triangles): (&Arc<Path>, usize)| {
            let mut looks = Looks::load(path, triangles)?;
            let textures = Textures::decode(&mut looks);
            Some((path.clone(), Model { faces: std::mem::take(&mut looks.faces), looks, textures }))
        };
        Self(uses.collect::<HashMap<_, _>>().into_iter().filter_map(load).collect())
    }

    pub fn get(&self, path: &Path) -> Option<&Model> {
        self.0.get(path)
    }

    /// Their buffers and textures, where those are files of their own.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.values().flat_map(|model| &model.looks.files).map(PathBuf::as_path)
    }

    pub fn missing_textures(&self) -> usize {
        self.0.values().map(|model| model.textures.missing).sum()
    }

    /// Each file's materials, in order. The textures are handed over, so this is for once only.
    pub fn take_materials(
        &mut self,
        images: &mut Assets<Image>,
    ) -> impl Iterator<Item = (Arc<Path>, Vec<StandardMaterial>)> {
        self.0.iter_mut().map(|(path, Model { looks, textures, .. })| {
            let handles = textures.hand_over(images);
            (path.clone(), materials::all(&looks.json).map(|material| materials::convert(material, &handles)).collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn load(name: &str, edit: impl FnOnce(&mut Value)) -> (Level, Models) {
        let mut file: Value = serde_json::from_str(include_str!("../../../../../../assets/courtyard.gltf")).unwrap();
        edit(&mut file);
        let path = std::env::temp_dir().join(format!("wayglass-{}-{name}.gltf", std::process::id()));
        std::fs::write(&path, file.to_string()).unwrap();
        let level = Level::load(&path).unwrap();
        let models = Models::load(&level);
        std::fs::remove_file(path).unwrap();
        (level, models)
    }

    #[test]
    fn a_texture_stays_in_place_on_a_mirrored_node() {
        let (level, models) = load("mirrored", |file| file["nodes"][0]["scale"][0] = json!(-24));
        let faces = &models.get(&level.models[0].path).unwrap().faces;
        assert_eq!((faces.len(), faces[0].material, faces[12].material), (84, Some(0), Some(1)));
        for (triangle, face) in level.parts[0].triangles.iter().zip(faces).take(12) {
            assert_eq!(triangle.map(|corner| Vec2::new(12.0 - corner.x, corner.z + 8.0) / 4.0), face.uvs);
        }
    }

    #[test]
    fn nothing_that_is_wrong_with_the_looks_stops_the_geometry() {
        let places = [
            "/materials",
            "/materials/0",
            "/materials/0/pbrMetallicRoughness/baseColorTexture/index",
            "/materials/1/pbrMetallicRoughness/baseColorFactor",
            "/meshes/0/primitives/0/material",
            "/meshes/0/primitives/0/attributes/TEXCOORD_0",
            "/textures/0/source",
            "/images/0",
            "/images/0/uri",
        ];
        let cut_short = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAACAAAAAg";
        for wrong in
            [json!(3), json!(u64::MAX), json!(-1), json!(null), json!([[]]), json!({"bufferView": 0}), json!(cut_short)]
        {
            for place in places {
                let (level, mut models) = load("wrong", |file| *file.pointer_mut(place).unwrap() = wrong.clone());
                assert_eq!(
                    (level.triangles().len(), models.take_materials(&mut default()).count()),
                    (84, 1),
                    "{place}"
                );
            }
        }
    }
}
