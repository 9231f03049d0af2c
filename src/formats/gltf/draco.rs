//! Decodes primitives that are compressed with Draco, as Blender's "Compression" option writes them.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};
use gltf::json::Index;
use gltf::json::accessor::ComponentType;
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
        // The decoder applies its limit on faces only where they are compressed.
        if mesh.num_faces() > triangles {
            return Err(failed(format!("it has {} faces, but its accessors claim {triangles}", mesh.num_faces())));
        }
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

    /// Whether an attribute is among those that are compressed.
    pub(super) fn holds(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    /// An attribute's element for each vertex, packed as in a buffer view, and the type of its `width` components. An
    /// error reads on from the name of the attribute's accessor.
    pub(super) fn attribute(&self, name: &str, width: usize) -> Result<(Vec<u8>, ComponentType), String> {
        let missing = || format!("has no data, and the Draco mesh has no {name} to match it");
        let id = self.ids.get(name).and_then(Value::as_u64);
        let attribute = id.and_then(|id| self.mesh.attribute_by_unique_id(id as u32)).ok_or_else(missing)?;
        let component = match attribute.data_type() {
            _ if usize::from(attribute.num_components()) != width => return Err(missing()),
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(missing()),
        };
        let (size, stride, count) =
            (width * component.size(), attribute.byte_stride() as usize, self.mesh.num_points());
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(count.saturating_mul(size)).map_err(|_| "needs more memory than there is")?;
        for vertex in 0..count as u32 {
            // Draco stores a value once for all the vertices that share it.
            let start = stride.saturating_mul(attribute.mapped_index(PointIndex(vertex)).0 as usize);
            bytes.extend(attribute.buffer().data().get(start..start.saturating_add(size)).ok_or_else(missing)?);
        }
        Ok((bytes, component))
    }
}
