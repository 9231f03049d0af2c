//! The sealed state of something that is running, for a saved game.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The layout of the states that this release writes.
const VERSION: u32 = 1;

/// The state of a `T` at one moment, such as a [`Crowd`](crate::crowd::Crowd)'s. Put it in your saved game with any
/// `serde` format.
///
/// It holds the state as one text with a checksum. So every number comes back exactly, even from JSON, and damage is
/// noticed.
#[derive(Serialize, Deserialize)]
pub struct Saved<T> {
    version: u32,
    checksum: u32,
    state: String,
    #[serde(skip)]
    of: PhantomData<fn() -> T>,
}

/// Why a [`Saved`] state cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// A later release wrote it, with this version.
    #[error("the saved state has version {0}, and this release of wayglass reads only up to version {VERSION}")]
    Version(u32),
    /// It has been changed or cut short.
    #[error("the saved state is damaged: its checksum does not match")]
    Damaged,
    /// It is the state of something else.
    #[error("the saved state is of another kind: {0}")]
    OtherKind(String),
}

impl<T> Saved<T> {
    pub(crate) fn seal(state: &impl Serialize) -> Self {
        let state = ron::to_string(state).expect("the states have no values that RON lacks");
        Self { version: VERSION, checksum: crc32fast::hash(state.as_bytes()), state, of: PhantomData }
    }

    pub(crate) fn open<State: DeserializeOwned>(&self) -> Result<State, RestoreError> {
        if self.version > VERSION {
            return Err(RestoreError::Version(self.version));
        }
        if self.checksum != crc32fast::hash(self.state.as_bytes()) {
            return Err(RestoreError::Damaged);
        }
        ron::from_str(&self.state).map_err(|error| RestoreError::OtherKind(error.code.to_string()))
    }
}

impl<T> Clone for Saved<T> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }
}

impl<T> std::fmt::Debug for Saved<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Saved").field("bytes", &self.state.len()).finish_non_exhaustive()
    }
}
