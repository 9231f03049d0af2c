//! The small values that the format is made of, both ways.

use glam::Vec3;

use crate::common::area::AreaType;
use crate::common::files::{Bytes, Fault};
use crate::common::geometry::MAX_HEIGHT;
use crate::common::link::{Link, LinkKind};

/// In the order of their numbers in the file.
pub(super) const LINK_KINDS: [LinkKind; 5] =
    [LinkKind::Walk, LinkKind::Drop, LinkKind::Jump, LinkKind::Ladder, LinkKind::Teleport];

#[derive(Default)]
pub(super) struct Sink(pub(super) Vec<u8>);

impl Sink {
    pub(super) fn number(&mut self, number: usize) {
        self.varint(number as u64);
    }

    fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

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

    /// One of a few things, by its place among them.
    pub(super) fn choice<T: PartialEq>(&mut self, all: &[T], chosen: T) {
        self.number(all.iter().take_while(|&other| *other != chosen).count());
    }

    /// One that is not finite is left out, as it is from a world.
    pub(super) fn links(&mut self, links: &[Link]) {
        let is_finite =
            |link: &&Link| link.from.is_finite() && link.to.is_finite() && link.cost.is_none_or(f32::is_finite);
        self.number(links.iter().filter(is_finite).count());
        for link in links.iter().filter(is_finite) {
            self.points([link.from, link.to]);
            self.choice(&LINK_KINDS, link.kind);
            self.number(link.two_way.into());
            self.optional(link.cost);
        }
    }
}

impl Bytes<'_> {
    /// A number that must be less than `limit`.
    #[inline]
    pub(super) fn number(&mut self, limit: usize, what: &str) -> Result<usize, Fault> {
        match self.varint()? {
            number if number < limit as u64 => Ok(number as usize),
            number => Err(self.too_great(number, limit, what)),
        }
    }

    #[cold]
    fn too_great(&self, number: u64, limit: usize, what: &str) -> Fault {
        self.fault(format_args!("{what} is {number}, but must be less than {limit}"))
    }

    /// A count, and then that many items. Each takes at least a byte, so a wild count allocates nothing.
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

    /// A number that is at most `limit` either way.
    pub(super) fn signed(&mut self, limit: i64, what: &str) -> Result<i64, Fault> {
        let folded = self.varint()?;
        let number = (folded >> 1) as i64 ^ -((folded & 1) as i64);
        let is_valid = (-limit..=limit).contains(&number);
        is_valid.then_some(number).ok_or_else(|| self.fault(format_args!("{what} is {number}, which is out of range")))
    }

    pub(super) fn flag(&mut self) -> Result<bool, Fault> {
        Ok(self.number(2, "a flag")? == 1)
    }

    pub(super) fn optional<T>(&mut self, read: fn(&mut Self) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        self.flag()?.then(|| read(self)).transpose()
    }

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

    pub(super) fn links(&mut self) -> Result<Vec<Link>, Fault> {
        self.list("links", |file| {
            let (from, to, kind) = (file.vec3()?, file.vec3()?, file.choice(&LINK_KINDS, "a link's kind")?);
            Ok(Link { from, to, kind, two_way: file.flag()?, cost: file.optional(Self::f32)? })
        })
    }

    pub(super) fn end(&self) -> Result<(), Fault> {
        match self.rest().len() {
            0 => Ok(()),
            left => Err(Fault::new(format!("{left} bytes are left over")).at_byte(self.position())),
        }
    }
}
