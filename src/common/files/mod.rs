//! What every file format needs: reading within limits, saving safely, and saying what is wrong with a file.

pub(crate) mod atomic;
mod bytes;
pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod limits;
#[cfg(target_family = "wasm")]
pub(crate) mod memory;

pub(crate) use bytes::Bytes;
pub(crate) use error::Fault;
pub use error::LoadError;
