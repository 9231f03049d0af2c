//! Reads numbers out of a glTF file's buffers.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::container::Container;
use super::document::{Document, Flaw, Item};
use super::extensions::refuse_compression;
use crate::level::limits::{MAX_MODEL_BYTES, MAX_TRIANGLES};

/// The most elements that are read in all. Any number of accessors can share the same bytes.
const MAX_ELEMENTS: usize = 6 * MAX_TRIANGLES;

/// The most elements that are made up for accessors with no data, which are all zeros.
const MAX_ZEROS: usize = 2_000_000;

pub(super) struct Accessors<'a> {
    document: &'a Document,
    container: &'a Container<'a>,
    /// Each is loaded when it is first needed, so one that holds only textures may be missing.
    buffers: FxHashMap<usize, Vec<u8>>,
    bytes_loaded: u64,
    elements_read: usize,
    zeros_made: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: usize) -> Option<Self> {
        let codes = [
            (5120, Self::I8),
            (5121, Self::U8),
            (5122, Self::I16),
            (5123, Self::U16),
            (5125, Self::U32),
            (5126, Self::F32),
        ];
        codes.into_iter().find(|&(own, _)| own == code).map(|(_, component)| component)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn float(self, bits: u32, is_normalised: bool) -> f32 {
        let (number, greatest) = match self {
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32767.0),
            Self::U16 => (bits as f32, 65535.0),
            Self::U32 => return bits as f32,
            Self::F32 => return f32::from_bits(bits),
        };
        if is_normalised { (number / greatest).max(-1.0) } else { number }
    }
}

/// Where some elements lie in a buffer view, and what they are made of.
struct Layout {
    view: usize,
    offset: usize,
    count: usize,
    component: Component,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, container: &'a Container) -> Self {
        Self { document, container, buffers: FxHashMap::default(), bytes_loaded: 0, elements_read: 0, zeros_made: 0 }
    }

    /// `user` is the item that refers to the accessor.
    pub(super) fn vectors<const WIDTH: usize>(&mut self, index: usize, user: Item) -> Result<Vec<[f32; WIDTH]>, Flaw> {
        let (elements, component) = self.elements(index, user)?;
        let is_normalised = self.document.accessors[index].normalized;
        let vectors: Vec<[f32; WIDTH]> =
            elements.into_iter().map(|element| element.map(|bits| component.float(bits, is_normalised))).collect();
        match vectors.as_flattened().iter().position(|number| !number.is_finite()) {
            Some(place) => Err(Item::Accessor(index)
                .flaw(format_args!("has an element, {}, that is not a finite number", place / WIDTH))),
            None => Ok(vectors),
        }
    }

    pub(super) fn indices(&mut self, index: usize, user: Item) -> Result<Vec<u32>, Flaw> {
        match self.elements::<1>(index, user)? {
            (_, Component::F32) => Err(Item::Accessor(index).flaw("has indices that are not whole numbers")),
            (elements, _) => Ok(elements.into_flattened()),
        }
    }

    /// The bits of each component.
    fn elements<const WIDTH: usize>(
        &mut self,
        index: usize,
        user: Item,
    ) -> Result<(Vec<[u32; WIDTH]>, Component), Flaw> {
        let item = Item::Accessor(index);
        let accessor = item.among(&self.document.accessors, user)?;
        let (shape, count) = (["SCALAR", "VEC2", "VEC3", "VEC4"][WIDTH - 1], accessor.count);
        let Some(component) = Component::of(accessor.component_type).filter(|_| accessor.shape == shape) else {
            return Err(item.flaw(format_args!("does not hold numbers of the type {shape}")));
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read(Layout { view, offset: accessor.byte_offset, count, component }, item)?,
            None if count <= MAX_ZEROS - self.zeros_made => {
                self.zeros_made += count;
                vec![[0; WIDTH]; count]
            }
            None => return Err(item.flaw(format_args!("claims {count} elements but has no data"))),
        };
        if let Some(sparse) = &accessor.sparse {
            let place_type =
                Component::of(sparse.indices.component_type).ok_or_else(|| item.flaw("has unknown sparse indices"))?;
            let [places, values] =
                [(&sparse.indices, place_type), (&sparse.values, component)].map(|(part, component)| Layout {
                    view: part.buffer_view,
                    offset: part.byte_offset,
                    count: sparse.count,
                    component,
                });
            for ([place], value) in self.read(places, item)?.into_iter().zip(self.read(values, item)?) {
                *elements.get_mut(place as usize).ok_or_else(|| item.flaw("has a sparse index past its end"))? = value;
            }
        }
        Ok((elements, component))
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&mut self, index: usize, user: Item) -> Result<&[u8], Flaw> {
        let view = Item::View(index).among(&self.document.buffer_views, user)?;
        let buffer = Item::Buffer(view.buffer).among(&self.document.buffers, Item::View(index))?;
        let buffer = match self.buffers.entry(view.buffer) {
            Entry::Occupied(loaded) => loaded.into_mut(),
            Entry::Vacant(entry) => {
                let loaded =
                    self.container.buffer(view.buffer, buffer, MAX_MODEL_BYTES.saturating_sub(self.bytes_loaded));
                // A compressed view may point at a plain copy that is not really there.
                let loaded = loaded
                    .or_else(|flaw| refuse_compression(view.extensions.keys(), Item::View(index)).and(Err(flaw)))?;
                self.bytes_loaded += loaded.len() as u64;
                entry.insert(loaded)
            }
        };
        slice(buffer, view.byte_offset, view.byte_length).ok_or_else(|| {
            Item::View(index).flaw(format_args!("runs past the end of its buffer, which has {} bytes", buffer.len()))
        })
    }

    fn read<const WIDTH: usize>(&mut self, layout: Layout, accessor: Item) -> Result<Vec<[u32; WIDTH]>, Flaw> {
        let Layout { view: index, offset, count, component } = layout;
        let view = Item::View(index).among(&self.document.buffer_views, accessor)?;
        self.elements_read = self.elements_read.saturating_add(count);
        let is_past_limit = self.elements_read > MAX_ELEMENTS;
        let bytes = self.view(index, accessor)?;
        let size = component.size();
        let stride = view.byte_stride.max(size * WIDTH);
        let extent = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size * WIDTH));
        let bytes = slice(bytes, offset, extent).ok_or_else(|| {
            accessor.flaw(format_args!("has {count} elements, which do not fit in buffer view {index}"))
        })?;
        if is_past_limit {
            return Err(accessor.flaw(format_args!("takes the file past {MAX_ELEMENTS} elements, which is the limit")));
        }
        let bits = |bytes: &[u8]| bytes[..size].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        Ok(bytes.chunks(stride).map(|element| std::array::from_fn(|place| bits(&element[place * size..]))).collect())
    }
}

fn slice(bytes: &[u8], start: usize, length: usize) -> Option<&[u8]> {
    bytes.get(start..)?.get(..length)
}
