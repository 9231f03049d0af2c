//! The triangles of a glTF mesh's primitives, in the mesh's own frame.

use glam::Vec3;
use gltf::accessor::{DataType, Dimensions};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessors::Elements;
use super::buffers::Buffers;
use super::document::{Document, Error, Item};
use super::draco::{self, DracoMesh};

/// The most sets of joints and weights that are read. Each set is four joints for a vertex, and nearly all files have one.
const MAX_JOINT_SETS: u32 = 8;

/// How many triangles a primitive's accessors claim. It is `None` for lines and points.
pub(super) fn triangle_count(document: &Document, item: &Item<mesh::Primitive>) -> Result<Option<usize>, Error> {
    let Valid(mode) = item.fields.mode else { return Err(item.label.error("has a primitive of an unknown mode")) };
    let has_area = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let positions = item.fields.attributes.get(&Valid(Semantic::Positions));
    let Some(&positions) = positions.filter(|_| has_area) else { return Ok(None) };
    let corners = document.get(item.fields.indices.unwrap_or(positions), item.label)?.fields.count.0 as usize;
    Ok(Some(if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }))
}

/// A primitive that has triangles, with its data at hand.
pub(super) struct Primitive<'a> {
    pub(super) item: Item<'a, mesh::Primitive>,
    pub(super) triangle_count: usize,
    /// The index of its material, which may not exist.
    pub(super) material: Option<usize>,
    buffers: &'a Buffers<'a>,
    draco: Option<DracoMesh>,
    indices: Option<Elements<'a>>,
    positions: Option<Elements<'a>>,
}

impl<'a> Primitive<'a> {
    /// `triangle_count` is how many triangles its accessors claim.
    pub(super) fn load(
        item: Item<'a, mesh::Primitive>,
        triangle_count: usize,
        buffers: &'a Buffers<'a>,
    ) -> Result<Self, Error> {
        let (label, indices) = (item.label, item.fields.indices);
        let material = item.other("material").as_u64().and_then(|index| index.try_into().ok());
        let mut primitive =
            Self { item, triangle_count, material, buffers, draco: None, indices: None, positions: None };
        if let Some(extension) = primitive.item.other("extensions").get(draco::EXTENSION)
            && !primitive.has_plain_copy()
        {
            let mesh = DracoMesh::decode(extension, triangle_count, buffers, label)?;
            (primitive.triangle_count, primitive.draco) = (mesh.triangle_count(), Some(mesh));
        } else if let Some(accessor) = indices {
            let indices = Elements::new(buffers, accessor, Dimensions::Scalar, label)?;
            if indices.component == DataType::F32 {
                return Err(indices.label.error("has indices that are not whole numbers"));
            }
            primitive.indices = Some(indices);
        }
        primitive.positions = primitive.attribute(Semantic::Positions, Dimensions::Vec3)?;
        Ok(primitive)
    }

    /// A compressed primitive may come with a plain copy, which has not lost any precision.
    fn has_plain_copy(&self) -> bool {
        let Item { fields, label, .. } = &self.item;
        let mut accessors = fields.indices.iter().chain(fields.attributes.get(&Valid(Semantic::Positions)));
        accessors.all(|&index| {
            self.buffers.document.get(index, *label).is_ok_and(|accessor| accessor.fields.buffer_view.is_some())
        })
    }

    /// One of the attributes of its vertices, if it has that one.
    pub(super) fn attribute(&self, semantic: Semantic, shape: Dimensions) -> Result<Option<Elements<'a>>, Error> {
        let (name, label) = (semantic.to_string(), self.item.label);
        let Some(&index) = self.item.fields.attributes.get(&Valid(semantic)) else { return Ok(None) };
        if let Some(mesh) = &self.draco {
            // An attribute may be left out of the compressed mesh, and have a buffer view of its own.
            let accessor = self.buffers.document.get(index, label)?;
            if mesh.holds(&name) || accessor.fields.buffer_view.is_none() {
                return Elements::from_draco(mesh, &name, &accessor, shape).map(Some);
            }
        }
        Elements::new(self.buffers, index, shape, label).map(Some)
    }

    /// The joints and the weights of its vertices. Broken sets are left out, so they cannot stop a file from loading.
    pub(super) fn joint_sets(&self) -> Vec<(Elements<'a>, Elements<'a>)> {
        let read = |semantic| self.attribute(semantic, Dimensions::Vec4).ok().flatten();
        (0..MAX_JOINT_SETS).map_while(|set| read(Semantic::Joints(set)).zip(read(Semantic::Weights(set)))).collect()
    }

    /// The vertices at the corners of a triangle. `n` must be less than the count of triangles.
    pub(super) fn triangle(&self, n: usize) -> [usize; 3] {
        let corners = match (&self.draco, self.item.fields.mode) {
            (Some(mesh), _) => return mesh.triangle(n),
            (None, Valid(Mode::TriangleStrip)) => [n, n + 1 + n % 2, n + 2 - n % 2],
            (None, Valid(Mode::TriangleFan)) => [n + 1, n + 2, 0],
            (None, _) => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        self.indices.as_ref().map_or(corners, |indices| corners.map(|corner| indices.integer(corner)))
    }

    pub(super) fn position(&self, vertex: usize) -> Result<Vec3, Error> {
        let Some(positions) = &self.positions else { return Err(self.item.label.error("has no positions")) };
        match positions.vector(vertex).map(Vec3::from) {
            Some(position) if position.is_finite() => Ok(position),
            Some(_) => {
                Err(positions.label.error(format_args!("has an element, {vertex}, that is not a finite number")))
            }
            None => {
                let user = self.indices.as_ref().map_or(self.item.label, |indices| indices.label);
                Err(user.error(format_args!("uses vertex {vertex}, but there are only {}", positions.count)))
            }
        }
    }
}
