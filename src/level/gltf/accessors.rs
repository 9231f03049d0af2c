//! Reads numbers out of a glTF file's buffers.

use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use glam::Vec3;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, Root};

use super::item;
use crate::level::error::Fault;
use crate::level::{MAX_TRIANGLES, files};

pub(super) struct Accessors<'a> {
    root: &'a Root,
    folder: &'a Path,
    /// Each is loaded when it is first needed, so one that holds only textures may be missing.
    buffers: Vec<OnceCell<Result<Vec<u8>, Fault>>>,
}

/// Where some elements lie in a buffer view, and what they are made of.
struct Layout {
    view: Index<View>,
    offset: USize64,
    count: USize64,
    component: ComponentType,
    width: usize,
}

impl<'a> Accessors<'a> {
    /// `blob` is a GLB file's own buffer.
    pub(super) fn new(root: &'a Root, blob: Option<Vec<u8>>, folder: &'a Path) -> Self {
        let mut buffers = vec![OnceCell::new(); root.buffers.len()];
        if let (Some(blob), Some(Buffer { uri: None, .. })) = (blob, root.buffers.first()) {
            buffers[0] = OnceCell::from(Ok(blob));
        }
        Self { root, folder, buffers }
    }

    pub(super) fn positions(&self, index: Index<Accessor>) -> Result<Vec<Vec3>, Fault> {
        let numbers = self.numbers(index, Type::Vec3)?;
        let positions: Vec<Vec3> =
            numbers.as_chunks().0.iter().map(|&xyz| glam::DVec3::from_array(xyz).as_vec3()).collect();
        match positions.iter().position(|position| !position.is_finite()) {
            Some(vertex) => Err(Fault::new(format!("vertex {vertex} of accessor {index} is not a finite number"))),
            None => Ok(positions),
        }
    }

    pub(super) fn indices(&self, index: Index<Accessor>) -> Result<Vec<usize>, Fault> {
        Ok(self.numbers(index, Type::Scalar)?.into_iter().map(|number| number as usize).collect())
    }

    fn numbers(&self, index: Index<Accessor>, shape: Type) -> Result<Vec<f64>, Fault> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let broken = |problem: &str| Fault::new(format!("accessor {index} {problem}"));
        let (Checked::Valid(component), true) = (accessor.component_type, accessor.type_ == Checked::Valid(shape))
        else {
            return Err(broken(&format!("does not hold numbers of the type {shape:?}")));
        };
        let (component, width, count) = (component.0, shape.multiplicity(), accessor.count);
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                self.read(Layout { view, offset: accessor.byte_offset.unwrap_or_default(), count, component, width })?
            }
            None if count.0 <= MAX_TRIANGLES as u64 / 10 => vec![0.0; count.0 as usize * width],
            None => return Err(broken(&format!("claims {} elements but has no data", count.0))),
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(place_type) = sparse.indices.component_type else {
                return Err(broken("has unknown sparse indices"));
            };
            let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count);
            let places = Layout {
                view: places.buffer_view,
                offset: places.byte_offset,
                count,
                component: place_type.0,
                width: 1,
            };
            let values = Layout { view: values.buffer_view, offset: values.byte_offset, count, component, width };
            for (place, value) in self.read(places)?.into_iter().zip(self.read(values)?.chunks(width)) {
                let element = numbers.chunks_mut(width).nth(place as usize);
                element.ok_or_else(|| broken("has a sparse index past its end"))?.copy_from_slice(value);
            }
        }
        if accessor.normalized {
            numbers.iter_mut().for_each(|number| *number = normalise(*number, component));
        }
        Ok(numbers)
    }

    fn read(&self, Layout { view: index, offset, count, component, width }: Layout) -> Result<Vec<f64>, Fault> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let bytes = slice(buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0).ok_or_else(|| {
            Fault::new(format!("buffer view {index} runs past the end of its buffer, which has {} bytes", buffer.len()))
        })?;
        let size = component.size() * width;
        let stride = view.byte_stride.map_or(size, |stride| stride.0.max(size));
        let extent =
            count.0.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(bytes, offset.0, extent)
            .ok_or_else(|| Fault::new(format!("{} elements do not fit in buffer view {index}", count.0)))?;
        let components = bytes.chunks(stride).flat_map(|element| element[..size].chunks(component.size()));
        Ok(components.map(|bytes| decode(bytes, component)).collect())
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8], Fault> {
        let buffer = item(&self.root.buffers, index, "buffer")?;
        let load = || match buffer.uri.as_deref() {
            None => Err(Fault::new(format!("buffer {index} has no data"))),
            Some(uri) if uri.starts_with("data:") => {
                let decoded = base64::prelude::BASE64_STANDARD.decode(uri.split_once(',').unwrap_or_default().1);
                decoded.map_err(|error| Fault::new(format!("buffer {index} is not valid base64: {error}")))
            }
            Some(uri) => {
                let path = self.folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
                files::read_file(&path).map_err(|fault| Fault::new(format!("its buffer {}", fault.in_file(&path))))
            }
        };
        self.buffers[index.value()].get_or_init(load).as_deref().map_err(Fault::clone)
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn decode(bytes: &[u8], component: ComponentType) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    match component {
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
        ComponentType::F32 => f32::from_bits(bits).into(),
    }
}

fn normalise(number: f64, component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => (number / 127.0).max(-1.0),
        ComponentType::U8 => number / 255.0,
        ComponentType::I16 => (number / 32767.0).max(-1.0),
        ComponentType::U16 => number / 65535.0,
        ComponentType::U32 | ComponentType::F32 => number,
    }
}
