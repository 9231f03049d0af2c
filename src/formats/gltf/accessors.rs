//! Reads numbers out of a glTF file's buffers.

use std::ops::Range;

use super::buffers::Buffers;
use super::container::Container;
use super::document::{Accessor, Document, Flaw, Item};
use crate::common::files::limits::{MAX_TRIANGLES, MAX_VERTICES};

/// The most bytes from one element to the next that glTF allows.
const MAX_STRIDE: usize = 252;

const ELEMENTS_AT_ONCE: usize = 1 << 14;

/// The most elements that are read in all. Any number of accessors can share the same bytes.
const MAX_ELEMENTS: usize = 6 * MAX_TRIANGLES;

/// The most elements that are made up for accessors with no data, which are all zeros.
const MAX_ZEROS: usize = 2_000_000;

/// How many elements of this type take as much memory as the most vertices do.
pub(super) const fn most_at_once<T>() -> usize {
    MAX_VERTICES * size_of::<[f32; 3]>() / size_of::<T>()
}

pub(super) struct Accessors<'a> {
    document: &'a Document,
    pub(super) buffers: Buffers<'a>,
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
        Self { document, buffers: Buffers::new(document, container), elements_read: 0, zeros_made: 0 }
    }

    /// How many elements it claims to have.
    pub(super) fn count(&self, index: usize) -> usize {
        self.document.accessors.get(index).map_or(0, |accessor| accessor.count)
    }

    /// `user` is the item that refers to the accessor.
    pub(super) fn vectors<const WIDTH: usize>(&mut self, index: usize, user: Item) -> Result<Vec<[f32; WIDTH]>, Flaw> {
        let (elements, component) = self.elements(index, user)?;
        let is_normalised = self.document.accessors[index].normalized;
        let vectors: Vec<[f32; WIDTH]> = match component {
            // By far the commonest kind, and nothing has to be done to it.
            Component::F32 => elements.into_iter().map(|element| element.map(f32::from_bits)).collect(),
            _ => elements.into_iter().map(|element| element.map(|bits| component.float(bits, is_normalised))).collect(),
        };
        match vectors.as_flattened().iter().position(|number| !number.is_finite()) {
            Some(place) => Err(Item::Accessor(index)
                .flaw(format_args!("has an element, {}, that is not a finite number", place / WIDTH))),
            None => Ok(vectors),
        }
    }

    pub(super) fn indices(&mut self, index: usize, user: Item) -> Result<Vec<u32>, Flaw> {
        whole_numbers(self.elements(index, user)?, index)
    }

    /// Some of the indices of an accessor that lies in this view, and is not sparse.
    pub(super) fn some_indices(
        &mut self,
        index: usize,
        view: usize,
        window: Range<usize>,
        user: Item,
    ) -> Result<Vec<u32>, Flaw> {
        let (&Accessor { byte_offset: offset, count, .. }, component) = self.find::<1>(index, user)?;
        let elements = self.read(Layout { view, offset, count, component }, window, Item::Accessor(index))?;
        whole_numbers((elements, component), index)
    }

    fn find<const WIDTH: usize>(&self, index: usize, user: Item) -> Result<(&'a Accessor, Component), Flaw> {
        let (item, shape) = (Item::Accessor(index), ["SCALAR", "VEC2", "VEC3", "VEC4"][WIDTH - 1]);
        let accessor = item.among(&self.document.accessors, user)?;
        match Component::of(accessor.component_type).filter(|_| accessor.shape == shape) {
            Some(component) => Ok((accessor, component)),
            None => Err(item.flaw(format_args!("does not hold numbers of the type {shape}"))),
        }
    }

    /// The bits of each component.
    fn elements<const WIDTH: usize>(
        &mut self,
        index: usize,
        user: Item,
    ) -> Result<(Vec<[u32; WIDTH]>, Component), Flaw> {
        let (accessor, component) = self.find::<WIDTH>(index, user)?;
        let (item, count) = (Item::Accessor(index), accessor.count);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read(Layout { view, offset: accessor.byte_offset, count, component }, 0..count, item)?,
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
            let places = self.read(places, 0..sparse.count, item)?;
            for ([place], value) in places.into_iter().zip(self.read(values, 0..sparse.count, item)?) {
                *elements.get_mut(place as usize).ok_or_else(|| item.flaw("has a sparse index past its end"))? = value;
            }
        }
        Ok((elements, component))
    }

    fn read<const WIDTH: usize>(
        &mut self,
        Layout { view: index, offset, count, component }: Layout,
        window: Range<usize>,
        accessor: Item,
    ) -> Result<Vec<[u32; WIDTH]>, Flaw> {
        let size = component.size();
        let stride = Item::View(index).among(&self.document.buffer_views, accessor)?.byte_stride.max(size * WIDTH);
        if stride > MAX_STRIDE {
            return Err(Item::View(index).flaw(format_args!("has a stride of {stride}, but glTF allows {MAX_STRIDE}")));
        }
        let view = self.buffers.view(index, accessor)?;
        let end_of = |count: usize| {
            let extent =
                count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size * WIDTH));
            extent.saturating_add(offset)
        };
        if end_of(count) > view.length {
            return Err(accessor.flaw(format_args!("has {count} elements, which do not fit in buffer view {index}")));
        }
        let most = most_at_once::<[u32; WIDTH]>();
        if window.len() > most {
            return Err(
                accessor.flaw(format_args!("has more than {most} elements, which is the limit; split its mesh"))
            );
        }
        self.elements_read += window.len();
        if self.elements_read > MAX_ELEMENTS {
            return Err(accessor.flaw(format_args!("takes the file past {MAX_ELEMENTS} elements, which is the limit")));
        }
        let mut elements = Vec::with_capacity(window.len());
        for first in window.clone().step_by(ELEMENTS_AT_ONCE) {
            let bytes = view.read(offset + first * stride..end_of(window.end.min(first + ELEMENTS_AT_ONCE)))?;
            match size {
                1 => unpack(&bytes, stride, |[byte]| byte.into(), &mut elements),
                2 => unpack(&bytes, stride, |pair| u16::from_le_bytes(pair).into(), &mut elements),
                _ => unpack(&bytes, stride, u32::from_le_bytes, &mut elements),
            }
        }
        Ok(elements)
    }
}

fn unpack<const SIZE: usize, const WIDTH: usize>(
    bytes: &[u8],
    stride: usize,
    bits: impl Fn([u8; SIZE]) -> u32 + Copy,
    elements: &mut Vec<[u32; WIDTH]>,
) {
    // Without gaps, the compiler makes a plain copy of it.
    if stride == SIZE * WIDTH {
        elements.extend(bytes.as_chunks().0.as_chunks().0.iter().map(|element| element.map(bits)));
    } else {
        elements.extend(bytes.chunks(stride).map(|own| std::array::from_fn(|place| bits(own.as_chunks().0[place]))));
    }
}

fn whole_numbers((elements, component): (Vec<[u32; 1]>, Component), accessor: usize) -> Result<Vec<u32>, Flaw> {
    match component {
        Component::F32 => Err(Item::Accessor(accessor).flaw("has indices that are not whole numbers")),
        _ => Ok(elements.into_flattened()),
    }
}
