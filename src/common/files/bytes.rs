//! Reads a binary file value by value, and tracks the position for errors. Numbers are little-endian.

use glam::Vec3;

use super::Fault;

#[derive(Clone)]
pub(crate) struct Bytes<'a> {
    rest: &'a [u8],
    /// The offset of `rest` in the file.
    at: usize,
    /// The offset of the value that was last read.
    last: usize,
}

impl<'a> Bytes<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Self {
        Self::at_offset(file, 0)
    }

    /// Reads a piece that begins at an offset in its file.
    pub(crate) fn at_offset(piece: &'a [u8], offset: usize) -> Self {
        Self { rest: piece, at: offset, last: offset }
    }

    pub(crate) fn position(&self) -> usize {
        self.at
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// An error at the value that was last read.
    #[cold]
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(cause).at_byte(self.last)
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        self.last = self.at;
        let Some((taken, rest)) = self.rest.split_at_checked(length) else { return Err(self.cut_short(length)) };
        (self.rest, self.at) = (rest, self.at + length);
        Ok(taken)
    }

    #[cold]
    fn cut_short(&self, needed: usize) -> Fault {
        self.fault(format_args!(
            "the file is cut short or corrupt: {needed} bytes are needed, but {} are left",
            self.rest.len()
        ))
    }

    /// Splits off a reader for the next `length` bytes.
    pub(crate) fn part(&mut self, length: usize) -> Result<Self, Fault> {
        Ok(Self { rest: self.take(length)?, at: self.last, last: self.last })
    }

    /// An unsigned number of `length` bytes, which must be at most four.
    #[inline]
    pub(crate) fn unsigned(&mut self, length: usize) -> Result<u32, Fault> {
        Ok(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<u32, Fault> {
        self.unsigned(4)
    }

    pub(crate) fn u64(&mut self) -> Result<u64, Fault> {
        Ok(u64::from(self.u32()?) | u64::from(self.u32()?) << 32)
    }

    /// A LEB128 number: groups of seven bits, the lowest first. Each byte but the last has its top bit set.
    #[inline]
    pub(crate) fn varint(&mut self) -> Result<u64, Fault> {
        if let [byte @ ..0x80, rest @ ..] = self.rest {
            (self.rest, self.last, self.at) = (rest, self.at, self.at + 1);
            return Ok((*byte).into());
        }
        self.long_varint()
    }

    fn long_varint(&mut self) -> Result<u64, Fault> {
        // A 64-bit number takes at most ten bytes.
        let length = self.rest.iter().take(9).take_while(|&&byte| byte >= 0x80).count() + 1;
        Ok(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7F)))
    }

    #[inline]
    pub(crate) fn f32(&mut self) -> Result<f32, Fault> {
        let number = Some(f32::from_bits(self.u32()?)).filter(|number| number.is_finite());
        number.ok_or_else(|| self.fault("this is not a finite number"))
    }

    pub(crate) fn vec3(&mut self) -> Result<Vec3, Fault> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }
}
