//! Reads numbers out of a glTF file's buffers. They are read in place, since many primitives may share one accessor.

use std::borrow::Cow;

use gltf::accessor::{DataType, Dimensions, Item as _};
use gltf::json::accessor::{GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::document::{Error, Item, Label};
use super::draco::DracoMesh;

/// The most elements in an accessor with no buffer view. They are zeros, which cost the file nothing.
const MAX_ZERO_ELEMENTS: usize = 2_000_000;

/// Enough for the largest element, a 4×4 matrix of floats.
const ZEROS: &[u8] = &[0; 64];

/// The elements of an accessor, which are known to lie within their buffer.
pub(super) struct Elements<'a> {
    pub(super) label: Label,
    pub(super) count: usize,
    pub(super) component: DataType,
    bytes: Cow<'a, [u8]>,
    stride: usize,
    /// Whether integers stand for fractions of their greatest value.
    is_normalised: bool,
    /// The elements that a sparse accessor replaces, by their index.
    sparse: FxHashMap<usize, &'a [u8]>,
}

impl<'a> Elements<'a> {
    /// `user` is the item that refers to the accessor, and needs its elements to have this shape.
    pub(super) fn new(
        buffers: &'a Buffers,
        index: Index<Accessor>,
        shape: Dimensions,
        user: Label,
    ) -> Result<Self, Error> {
        let accessor = buffers.document.get(index, user)?;
        let Item { label, ref fields, .. } = accessor;
        let mut elements = Self::zeros(&accessor, shape)?;
        let (count, size) = (elements.count, elements.component.size() * shape.multiplicity());
        if let Some(view) = fields.buffer_view {
            let (bytes, stride) = slice(buffers, view, fields.byte_offset.unwrap_or_default().0, count, size, label)?;
            (elements.bytes, elements.stride) = (bytes.into(), stride);
        } else if count > MAX_ZERO_ELEMENTS {
            return Err(label.error(format_args!("claims {count} elements but has no data")));
        }
        let Some(sparse) = &fields.sparse else { return Ok(elements) };

        let (indices, values, changes) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
        let Valid(IndexComponentType(index_type)) = indices.component_type else {
            return Err(label.error("has sparse indices of an unknown type"));
        };
        let (indices, index_stride) =
            slice(buffers, indices.buffer_view, indices.byte_offset.0, changes, index_type.size(), label)?;
        let (values, value_stride) = slice(buffers, values.buffer_view, values.byte_offset.0, changes, size, label)?;
        buffers.document.spend(sparse.count.0 * size_of::<(usize, &[u8])>() as u64, label)?;
        for (index, value) in indices.chunks(index_stride).zip(values.chunks(value_stride)) {
            let index = unsigned(index, index_type);
            if index >= count {
                return Err(label.error("has a sparse index past its end"));
            }
            elements.sparse.try_reserve(1).map_err(|_| label.error("needs more memory than there is"))?;
            elements.sparse.insert(index, value);
        }
        Ok(elements)
    }

    /// The attribute of a Draco mesh that an accessor describes.
    pub(super) fn from_draco(
        mesh: &DracoMesh,
        name: &str,
        accessor: &Item<Accessor>,
        shape: Dimensions,
    ) -> Result<Self, Error> {
        let (bytes, component) = mesh.attribute(name, shape.multiplicity()).map_err(|why| accessor.label.error(why))?;
        let stride = component.size() * shape.multiplicity();
        let count = bytes.len() / stride;
        Ok(Self { count, component, bytes: bytes.into(), stride, ..Self::zeros(accessor, shape)? })
    }

    fn zeros(Item { label, fields, .. }: &Item<Accessor>, shape: Dimensions) -> Result<Self, Error> {
        let (Valid(GenericComponentType(component)), true) = (fields.component_type, fields.type_ == Valid(shape))
        else {
            let shape = format!("{shape:?}").to_uppercase();
            return Err(label.error(format_args!("does not hold numbers of the type {shape}")));
        };
        let (count, is_normalised, sparse) = (fields.count.0 as usize, fields.normalized, FxHashMap::default());
        Ok(Self { label: *label, count, component, bytes: ZEROS.into(), stride: 0, is_normalised, sparse })
    }

    fn element(&self, index: usize) -> &[u8] {
        self.sparse.get(&index).copied().unwrap_or_else(|| &self.bytes[index * self.stride..])
    }

    /// An element of a scalar accessor. `index` must be less than the count.
    pub(super) fn integer(&self, index: usize) -> usize {
        unsigned(self.element(index), self.component)
    }

    /// `WIDTH` must match the accessor's shape. It is `None` past the end.
    pub(super) fn vector<const WIDTH: usize>(&self, index: usize) -> Option<[f32; WIDTH]> {
        let element = (index < self.count).then(|| self.element(index))?;
        let scale =
            |integer: f32, greatest: f32| if self.is_normalised { (integer / greatest).max(-1.0) } else { integer };
        Some(std::array::from_fn(|place| match self.component {
            DataType::I8 => scale(i8::from_slice(&element[place..]).into(), i8::MAX.into()),
            DataType::U8 => scale(element[place].into(), u8::MAX.into()),
            DataType::I16 => scale(i16::from_slice(&element[2 * place..]).into(), i16::MAX.into()),
            DataType::U16 => scale(u16::from_slice(&element[2 * place..]).into(), u16::MAX.into()),
            DataType::U32 => u32::from_slice(&element[4 * place..]) as f32,
            DataType::F32 => f32::from_slice(&element[4 * place..]),
        }))
    }
}

fn unsigned(bytes: &[u8], component: DataType) -> usize {
    match component.size() {
        1 => bytes[0].into(),
        2 => u16::from_slice(bytes).into(),
        _ => u32::from_slice(bytes) as usize,
    }
}

/// The bytes of `count` elements in a view, each of `size` bytes, and the stride from one to the next.
fn slice<'a>(
    buffers: &'a Buffers,
    view: Index<View>,
    offset: u64,
    count: usize,
    size: usize,
    accessor: Label,
) -> Result<(&'a [u8], usize), Error> {
    let (bytes, stride) = buffers.view(view, accessor)?;
    let stride = stride.max(size);
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    match bytes.get(offset as usize..).and_then(|rest| rest.get(..length)) {
        Some(bytes) => Ok((bytes, stride)),
        None => Err(accessor.error(format_args!("has {count} elements, which do not fit in buffer view {view}"))),
    }
}
