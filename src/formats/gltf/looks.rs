//! What a glTF file's triangles look like. This is for the sandbox alone, and is no part of the library's interface.
//!
//! It is read apart from the geometry, so a bake never pays for it, and nothing that is wrong here can stop one.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;

use super::accessors::Accessors;
use super::container::Container;
use super::document::{Document, Item, Primitive};
use super::nodes::placed_meshes;
use super::primitives::Topology;
use crate::common::files::disk::extension;

/// Images past this many bytes in all are left out.
const MOST_IMAGE_BYTES: usize = 512 << 20;

/// The materials of a glTF file, and which triangles have each.
pub struct Looks {
    /// One for each of the model's triangles.
    pub faces: Vec<Face>,
    /// The whole file's, with its materials, textures and samplers.
    pub json: Value,
    /// The encoded bytes of each image that could be found.
    pub images: Vec<Option<Vec<u8>>>,
    /// The buffers and images that are files of their own.
    pub files: Vec<PathBuf>,
}

/// The looks of one triangle.
#[derive(Clone, Copy)]
pub struct Face {
    /// Its place among the materials.
    pub material: Option<usize>,
    /// Where its corners are in the textures.
    pub uvs: [Vec2; 3],
    /// Its corners' own colours, in linear RGBA.
    pub colours: Option<[Vec4; 3]>,
}

impl Looks {
    /// `None` unless the file is glTF, and still has this many triangles.
    pub fn load(path: &Path, triangles: usize) -> Option<Self> {
        ["gltf", "glb"].contains(&&*extension(path)).then_some(())?;
        let container = Container::open(path).ok()?;
        let (document, json) = (container.document().ok()?, serde_json::from_str(&container.json().ok()?).ok()?);
        let accessors = Accessors::new(&document, &container);
        let mut reader = Reader { container: &container, document: &document, json: &json, accessors };
        let faces = reader.faces(triangles)?;
        let items = |list: &str| json[list].as_array().into_iter().flatten();
        let mut room = MOST_IMAGE_BYTES;
        let images =
            items("images").map(|image| reader.image(image, room).inspect(|bytes| room -= bytes.len())).collect();
        let uris = items("buffers").chain(items("images")).filter_map(|item| item["uri"].as_str());
        let files = uris.filter(|uri| !uri.starts_with("data:")).map(|uri| container.file(uri)).collect();
        Some(Self { faces, json, images, files })
    }
}

struct Reader<'a> {
    container: &'a Container<'a>,
    document: &'a Document,
    json: &'a Value,
    accessors: Accessors<'a>,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

impl Reader<'_> {
    /// In the order of the level's triangles.
    fn faces(&mut self, count: usize) -> Option<Vec<Face>> {
        let (mut faces, mut meshes) = (Vec::new(), vec![None; self.document.meshes.len()]);
        for node in placed_meshes(self.document).ok()? {
            let own: &Vec<Face> = meshes[node.mesh].get_or_insert_with(|| self.mesh(node.mesh));
            if own.is_empty() {
                continue;
            }
            for transform in node.transforms(self.document, &mut self.accessors).ok()? {
                let is_mirrored = transform.matrix3.determinant() < 0.0;
                faces.extend(own.iter().map(|&face| if is_mirrored { face.reversed() } else { face }));
                (faces.len() <= count).then_some(())?;
            }
        }
        (faces.len() == count).then_some(faces)
    }

    fn mesh(&mut self, mesh: usize) -> Vec<Face> {
        let (json, primitives) = (&self.json["meshes"][mesh]["primitives"], &self.document.meshes[mesh].primitives);
        let faces = |(number, primitive)| self.primitive(primitive, &json[number], Item::Mesh(mesh));
        primitives.iter().enumerate().filter_map(faces).flatten().collect()
    }

    fn primitive(&mut self, primitive: &Primitive, json: &Value, mesh: Item) -> Option<Vec<Face>> {
        let (topology, positions) = Topology::of(primitive, mesh).ok()??;
        let order = match primitive.indices {
            Some(indices) => self.accessors.indices(indices, mesh).ok()?,
            None => (0..self.accessors.vectors::<3>(positions, mesh).ok()?.len() as u32).collect(),
        };
        let material = index(&json["material"]);
        let uv_set = material.and_then(|material| {
            index(&self.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"])
        });
        let uvs =
            self.attribute(json, &format!("TEXCOORD_{}", uv_set.unwrap_or(0)), mesh, Vec2::from).unwrap_or_default();
        let colours = self.attribute(json, "COLOR_0", mesh, Vec4::from_array);
        let colours =
            colours.or_else(|| self.attribute(json, "COLOR_0", mesh, |rgb| Vec3::from_array(rgb).extend(1.0)));
        let face = |number| {
            let vertices = topology.corners(number).map(|corner| order[corner] as usize);
            let colours =
                colours.as_ref().map(|colours| vertices.map(|vertex| *colours.get(vertex).unwrap_or(&Vec4::ONE)));
            Face { material, uvs: vertices.map(|vertex| *uvs.get(vertex).unwrap_or(&Vec2::ZERO)), colours }
        };
        Some((0..topology.triangle_count(order.len())).map(face).collect())
    }

    fn attribute<const WIDTH: usize, T>(
        &mut self,
        primitive: &Value,
        name: &str,
        mesh: Item,
        convert: fn([f32; WIDTH]) -> T,
    ) -> Option<Vec<T>> {
        let vectors = self.accessors.vectors(index(&primitive["attributes"][name])?, mesh).ok()?;
        Some(vectors.into_iter().map(convert).collect())
    }

    fn image(&mut self, image: &Value, room: usize) -> Option<Vec<u8>> {
        let Some(uri) = image["uri"].as_str() else {
            let view = self.accessors.buffers.view(index(&image["bufferView"])?, Item::Scene(0)).ok()?;
            return Some((view.length <= room).then(|| view.read(0..view.length))?.ok()?.into_owned());
        };
        // It is found just as a buffer is.
        let data = self.container.buffer(0, Some(uri), room as u64).ok()?;
        Some((data.len() <= room).then(|| data.read(0..data.len()))?.ok()?.into_owned())
    }
}

impl Face {
    /// With its last two corners swapped, as a mirror or a flip swaps them.
    pub fn reversed(mut self) -> Self {
        self.uvs.swap(1, 2);
        if let Some(colours) = &mut self.colours {
            colours.swap(1, 2);
        }
        self
    }
}
