//! Writes and reads the small values that the format is built from: numbers, flags, lists and links.

use glam::Vec3;

use super::{FIRST_INDEXED_VERSION, VERSION};
use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::MAX_HEIGHT;
use crate::common::link::{Link, LinkId, LinkKind};

/// The kinds of link that a version has, in the order of their numbers in the file.
pub(super) fn link_kinds(version: u32) -> &'static [LinkKind] {
    let last = if version < FIRST_INDEXED_VERSION { LinkKind::Teleport } else { LinkKind::Ride };
    &LinkKind::ALL[..=last as usize]
}

/// The bytes written so far.
#[derive(Default)]
pub(super) struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub(super) fn number(&mut self, number: usize) {
        self.varint(number as u64);
    }

    /// Writes an unsigned LEB128 number: seven bits per byte, with the top bit set on all but the last.
    pub(super) fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// Writes a number in zigzag encoding, so that small negative numbers stay short.
    pub(super) fn signed(&mut self, number: i64) {
        self.varint((number << 1 ^ number >> 63) as u64);
    }

    pub(super) fn floats(&mut self, floats: &[f32]) {
        self.0.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }

    pub(super) fn optional(&mut self, float: Option<f32>) {
        self.number(float.is_some().into());
        self.floats(float.as_slice());
    }

    pub(super) fn points(&mut self, points: [Vec3; 2]) {
        self.floats(points.map(|point| point.to_array()).as_flattened());
    }

    /// Writes a value's index in `all`.
    pub(super) fn choice<T: PartialEq>(&mut self, all: &[T], chosen: T) {
        self.number(all.iter().take_while(|&other| *other != chosen).count());
    }

    /// Writes a list of links. Links with a number that is not finite are left out, as they are from a world.
    pub(super) fn links(&mut self, links: &[Link]) {
        // A saved world's doors are carved for good, so an agent would wait at one for ever.
        let is_kept = |link: &&Link| {
            link.ends().iter().chain(&link.half_widths).all(|point| point.is_finite())
                && link.cost.is_none_or(f32::is_finite)
                && link.kind != LinkKind::Door
        };
        self.number(links.iter().filter(is_kept).count());
        for link in links.iter().filter(is_kept) {
            self.points([link.from, link.to]);
            self.choice(link_kinds(VERSION), link.kind);
            self.number(link.two_way.into());
            self.optional(link.cost);
            self.varint(link.id().0);
            self.varint(link.tag.into());
            self.points(link.half_widths);
            self.optional(link.max_radius.filter(|radius| !radius.is_nan()).map(|radius| radius.clamp(0.0, f32::MAX)));
        }
    }
}

impl Bytes<'_> {
    /// Reads a number that must be less than `limit`.
    #[inline]
    pub(super) fn number(&mut self, limit: usize, what: &str) -> Result<usize, Fault> {
        match self.varint()? {
            number if number < limit as u64 => Ok(number as usize),
            number => Err(self.too_large(number, limit, what)),
        }
    }

    #[cold]
    fn too_large(&self, number: u64, limit: usize, what: &str) -> Fault {
        self.fault(format_args!("{what} is {number}, but must be less than {limit}"))
    }

    /// Reads a count, and then that many items. Each item takes at least a byte, so an absurd count is refused at once.
    pub(super) fn list<T>(
        &mut self,
        what: &str,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let count = self.varint()?;
        if count > self.rest().len() as u64 {
            return Err(self.fault(format_args!("there is no room in the file for {count} {what}")));
        }
        (0..count).map(|_| read(self)).collect()
    }

    /// Reads a zigzag-encoded number from `-limit` to `limit`.
    pub(super) fn signed(&mut self, limit: i64, what: &str) -> Result<i64, Fault> {
        let zigzag = self.varint()?;
        let number = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
        if !(-limit..=limit).contains(&number) {
            return Err(self.fault(format_args!("{what} is {number}, which is out of range")));
        }
        Ok(number)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Fault> {
        Ok(self.number(2, "a flag")? == 1)
    }

    pub(super) fn optional<T>(&mut self, read: fn(&mut Self) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        self.flag()?.then(|| read(self)).transpose()
    }

    /// Reads a height. The limit is twice the bake's, so that rounding never makes a saved world unreadable.
    #[inline]
    pub(super) fn height(&mut self) -> Result<f32, Fault> {
        let height = Some(self.f32()?).filter(|height| f64::from(height.abs()) <= 2.0 * MAX_HEIGHT);
        height.ok_or_else(|| self.fault("this height is out of range"))
    }

    pub(super) fn choice<T: Copy>(&mut self, all: &[T], what: &str) -> Result<T, Fault> {
        Ok(all[self.number(all.len(), what)?])
    }

    #[inline]
    pub(super) fn area(&mut self) -> Result<AreaType, Fault> {
        Ok(AreaType(self.number(AreaType::COUNT, "an area type")? as u8))
    }

    pub(super) fn links(&mut self, version: u32) -> Result<Vec<Link>, Fault> {
        self.list("links", |file| {
            let (from, to, kind) = (file.vec3()?, file.vec3()?, file.choice(link_kinds(version), "a link's kind")?);
            let link = Link { two_way: file.flag()?, cost: file.optional(Self::f32)?, ..Link::one_way(kind, from, to) };
            if version < FIRST_INDEXED_VERSION {
                return Ok(link);
            }
            let (fixed_id, tag) = (Some(LinkId(file.varint()?)), file.varint()?);
            let tag = tag.try_into().map_err(|_| file.fault("a link's tag is too large"))?;
            let half_widths = [file.vec3()?, file.vec3()?];
            Ok(Link { fixed_id, tag, half_widths, max_radius: file.optional(Self::f32)?, ..link })
        })
    }

    /// Checks that every byte has been read.
    pub(super) fn end(&self) -> Result<(), Fault> {
        match self.rest().len() {
            0 => Ok(()),
            left => Err(Fault::new(format!("{left} bytes are left over")).at_byte(self.position())),
        }
    }
}
