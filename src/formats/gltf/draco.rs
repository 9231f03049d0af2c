//! Decodes primitives that are compressed with Draco, as Blender's "Compression" option writes them.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::Index;
use gltf::json::buffer::View;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::document::{Error, Label};

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

/// The most bytes of attributes for each triangle: three vertices of its own, at the longest stride that glTF allows.
/// Without a limit, a few bytes of Draco could decode to gigabytes.
const MAX_BYTES_PER_TRIANGLE: u64 = 3 * 252;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: Index<View>,
    /// The id in the Draco mesh of each attribute, by its name in glTF.
    attributes: BTreeMap<String, Value>,
}

pub(super) struct DracoMesh {
    mesh: Mesh,
    ids: BTreeMap<String, Value>,
}

impl DracoMesh {
    /// `extension` is the extension's object in the primitive, and `triangles` is how many its accessors claim.
    pub(super) fn decode(extension: &Value, triangles: usize, buffers: &Buffers, label: Label) -> Result<Self, Error> {
        let failed = |cause: String| label.error(format_args!("has Draco data that cannot be decoded: {cause}"));
        let compression = Compression::deserialize(extension).map_err(|error| failed(error.to_string()))?;
        let (source, _) = buffers.view(compression.buffer_view, label)?;
        let limits = DecodeLimits::default().with_max_faces(triangles as u64);
        let limits =
            limits.with_max_decoded_bytes(limits.max_decoded_bytes.min(triangles as u64 * MAX_BYTES_PER_TRIANGLE));
        let (mut source, mut mesh) = (DecoderBuffer::new(source).with_limits(limits), Mesh::new());
        MeshDecoder::new().decode(&mut source, &mut mesh).map_err(|error| failed(error.to_string()))?;
        let bytes = (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data().len() as u64).sum();
        buffers.document.spend(bytes, label)?;
        Ok(Self { mesh, ids: compression.attributes })
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.mesh.num_faces()
    }

    pub(super) fn triangle(&self, number: usize) -> [usize; 3] {
        self.mesh.faces()[number].map(|vertex| vertex.0 as usize)
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    /// `width` numbers for each vertex, and whether they were stored as integers. It is `None` if the mesh has no
    /// such attribute of that width.
    pub(super) fn attribute(&self, name: &str, width: usize) -> Option<(Vec<f32>, bool)> {
        let attribute = self.mesh.attribute_by_unique_id(self.ids.get(name)?.as_u64()? as u32)?;
        let is_integer = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        let has_width = usize::from(attribute.num_components()) == width;
        has_width.then(|| (attribute.read_f32s(self.mesh.num_points(), width), is_integer))
    }
}
