//! A hash of the inputs of some work, by which its result is recognised later, on any machine.

use std::hash::Hasher;

use twox_hash::XxHash64;

#[derive(Clone, Default)]
pub(crate) struct Fingerprint(XxHash64);

impl Fingerprint {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.write(bytes);
        self
    }

    /// Any number of 32 bits is exact as an `f64`.
    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = impl Into<f64>>) -> &mut Self {
        numbers.into_iter().for_each(|number| self.0.write(&number.into().to_le_bytes()));
        self
    }

    /// This is slow, and may differ in another release.
    pub(crate) fn debug(&mut self, value: impl std::fmt::Debug) -> &mut Self {
        self.bytes(format!("{value:?}").as_bytes())
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0.finish()
    }
}
