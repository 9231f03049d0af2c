//! The materials and textures of the glTF files that the level is made of.
//!
//! Levels are drawn flat-shaded, with PNG or JPEG textures and no normal maps.

mod convert;
mod textures;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wayglass::level::looks::{Face, Looks};
use wayglass::slices::pause;

use convert::{materials, to_bevy};
use textures::Textures;

use crate::sandbox::prelude::*;

/// By each file's path.
#[derive(Default)]
pub struct GltfMaterials(HashMap<Arc<Path>, (Looks, Textures)>);

impl GltfMaterials {
    /// This decodes every texture, so it is too slow to run within a frame.
    pub async fn load(level: &Level) -> Self {
        let models = level.models.iter();
        let triangle_counts: HashMap<_, _> =
            models.filter_map(|model| Some((&model.path, level.parts.get(model.part)?.triangles.len()))).collect();
        let mut files = HashMap::new();
        for (path, triangles) in triangle_counts {
            pause().await;
            if let Some(mut looks) = Looks::load(path, triangles) {
                let textures = Textures::decode(&mut looks).await;
                files.insert(path.clone(), (looks, textures));
            }
        }
        Self(files)
    }

    /// The material, texture coordinates and colours of each of a file's triangles.
    pub fn faces(&self, path: &Path) -> Option<&[Face]> {
        Some(&self.0.get(path)?.0.faces)
    }

    /// The buffers and textures that are files of their own.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.values().flat_map(|(looks, _)| &looks.files).map(PathBuf::as_path)
    }

    pub fn missing_textures(&self) -> usize {
        self.0.values().map(|(_, textures)| textures.missing).sum()
    }

    /// Each file's materials, in order. The textures move into `images`, so this works only once.
    pub fn take_materials(
        &mut self,
        images: &mut Assets<Image>,
    ) -> impl Iterator<Item = (Arc<Path>, Vec<StandardMaterial>)> {
        self.0.iter_mut().map(|(path, (looks, textures))| {
            let handles = textures.move_into(images);
            (path.clone(), materials(&looks.json).map(|material| to_bevy(material, &handles)).collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn load(edit: impl FnOnce(&mut Value)) -> (Level, GltfMaterials) {
        let mut json: Value = serde_json::from_str(include_str!("../../../../../../assets/courtyard.gltf")).unwrap();
        edit(&mut json);
        let file = tempfile::NamedTempFile::with_suffix(".gltf").unwrap();
        std::fs::write(&file, json.to_string()).unwrap();
        let level = Level::load(file.path()).unwrap();
        let materials = wayglass::slices::finish(GltfMaterials::load(&level));
        (level, materials)
    }

    #[test]
    fn a_texture_stays_in_place_on_a_mirrored_node() {
        let (level, materials) = load(|file| file["nodes"][0]["scale"][0] = json!(-24));
        let faces = materials.faces(&level.models[0].path).unwrap();
        assert_eq!((faces.len(), faces[0].material, faces[12].material), (84, Some(0), Some(1)));
        for (triangle, face) in level.parts[0].triangles.iter().zip(faces).take(12) {
            assert_eq!(triangle.map(|corner| Vec2::new(12.0 - corner.x, corner.z + 8.0) / 4.0), face.uvs);
        }
    }

    #[test]
    fn a_broken_material_or_texture_does_not_stop_the_geometry() {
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
                let (level, mut materials) = load(|file| *file.pointer_mut(place).unwrap() = wrong.clone());
                let files = materials.take_materials(&mut default()).count();
                assert_eq!((level.triangles().len(), files), (84, 1), "{place}");
            }
        }
    }
}
