//! What a glTF file's triangles look like. This is for the sandbox alone, and is no part of the library's interface.
//!
//! The looks are read apart from the geometry, so a bake never pays for them, and no fault in them can stop a bake.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, Vec4};
use gltf::accessor::Dimensions;
use gltf::json::Index;
use gltf::json::mesh::Semantic;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::accessors::Elements;
use super::buffers::Buffers;
use super::container::Container;
use super::document::{Document, Label};
use super::primitives::Primitive;
use super::triangles;
use crate::common::files::disk;

/// Once a file's encoded images take this many bytes, the rest are left out.
const MAX_IMAGE_BYTES: usize = 512 << 20;

/// The materials of a glTF file, and which triangles have each.
pub struct Looks {
    /// The looks of each of the model's triangles, in order.
    pub faces: Vec<Face>,
    /// The file's whole JSON, with its materials, textures and samplers.
    pub json: Value,
    /// The encoded bytes of each image that could be found.
    pub images: Vec<Option<Vec<u8>>>,
    /// The buffers and images that are files of their own.
    pub files: Vec<PathBuf>,
}

/// The looks of one triangle.
#[derive(Clone, Copy)]
pub struct Face {
    /// The index of its material in the JSON.
    pub material: Option<usize>,
    /// The texture coordinates of its corners.
    pub uvs: [Vec2; 3],
    /// The vertex colours of its corners, in linear RGBA.
    pub colours: Option<[Vec4; 3]>,
}

impl Looks {
    /// Reads a file's looks. Returns `None` unless the file is glTF, and still has this many triangles.
    pub fn load(path: &Path, triangles: usize) -> Option<Self> {
        ["gltf", "glb"].contains(&&*disk::extension(path)).then_some(())?;
        let bytes = disk::read_file(path).ok()?;
        let container = Container::parse(&bytes).ok()?;
        let document = Document::parse(container.json()).ok()?;
        let buffers = Buffers::new(&document, container.binary, disk::folder(path));
        let json: Value = serde_json::from_str(container.json()).ok()?;

        let mut primitives = FxHashMap::default();
        let face = |primitive: &_, vertices, _| {
            let Primitive { item, .. } = primitive;
            primitives.entry(item.label).or_insert_with(|| PrimitiveLooks::new(primitive, &json)).face(vertices)
        };
        let (faces, _) = triangles::collect(&buffers, face).ok().filter(|(faces, _)| faces.len() == triangles)?;

        let items = |list: &str| json[list].as_array().into_iter().flatten();
        let mut total_bytes = 0;
        let read_image = |image: &Value| {
            let bytes = match image["uri"].as_str() {
                _ if total_bytes > MAX_IMAGE_BYTES => return None,
                Some(uri) => buffers.read_uri(uri).ok()?,
                None => buffers.view(Index::deserialize(&image["bufferView"]).ok()?, Label::default()).ok()?.0.to_vec(),
            };
            total_bytes += bytes.len();
            Some(bytes)
        };
        let images = items("images").map(read_image).collect();
        let uris = items("buffers").chain(items("images")).filter_map(|item| item["uri"].as_str());
        let files = uris.filter_map(|uri| buffers.file_path(uri)).collect();
        Some(Self { faces, json, images, files })
    }
}

/// A primitive's material, and those of its attributes that can be read.
struct PrimitiveLooks<'a> {
    material: Option<usize>,
    uvs: Option<Elements<'a>>,
    rgba: Option<Elements<'a>>,
    rgb: Option<Elements<'a>>,
}

impl<'a> PrimitiveLooks<'a> {
    fn new(primitive: &Primitive<'a>, json: &Value) -> Self {
        let material = primitive.material;
        let texture = material.map(|index| &json["materials"][index]["pbrMetallicRoughness"]["baseColorTexture"]);
        let uv_set = texture.and_then(|texture| u32::deserialize(&texture["texCoord"]).ok()).unwrap_or(0);
        let read = |semantic, shape| primitive.attribute(semantic, shape).ok().flatten();
        let [rgba, rgb] = [Dimensions::Vec4, Dimensions::Vec3].map(|shape| read(Semantic::Colors(0), shape));
        Self { material, uvs: read(Semantic::TexCoords(uv_set), Dimensions::Vec2), rgba, rgb }
    }

    fn face(&self, vertices: [usize; 3]) -> Face {
        let uv = |vertex| self.uvs.as_ref().and_then(|uvs| uvs.vector(vertex)).map_or(Vec2::ZERO, Vec2::from);
        let colours = match (&self.rgba, &self.rgb) {
            (Some(rgba), _) => Some(vertices.map(|vertex| rgba.vector(vertex).map_or(Vec4::ONE, Vec4::from))),
            (_, Some(rgb)) => Some(vertices.map(|vertex| rgb.vector(vertex).map_or(Vec3::ONE, Vec3::from).extend(1.0))),
            (None, None) => None,
        };
        Face { material: self.material, uvs: vertices.map(uv), colours }
    }
}

impl Face {
    /// Swaps the last two corners, to match a triangle that was mirrored or flipped.
    pub fn reversed(mut self) -> Self {
        self.uvs.swap(1, 2);
        if let Some(colours) = &mut self.colours {
            colours.swap(1, 2);
        }
        self
    }
}
